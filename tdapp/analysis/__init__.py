"""Other rating models, back-tests and forecasts. None of it alters an official rating."""
