"""Reports of the rating models. They load NumPy, so import them only when one is asked for."""
