"""The Forecasts section, and a tournament's Odds tab."""
