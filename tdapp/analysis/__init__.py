"""Other rating models, back-tests and forecasts. Nothing here alters an official rating."""

import os

# Our matrices are small: more threads only spin, slow NumPy's start, and take the window's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
