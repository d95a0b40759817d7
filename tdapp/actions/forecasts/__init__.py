"""Forecasts, for both front ends. These modules load NumPy, so import them only when one is wanted."""
