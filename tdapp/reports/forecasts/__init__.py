"""Forecasts as reports."""
