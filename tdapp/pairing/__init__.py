"""Grades, draws, starts and tables, as pure functions."""
