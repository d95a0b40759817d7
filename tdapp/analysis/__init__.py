"""Other rating models, back-tests and forecasts. Nothing here alters an official rating."""
