"""Run and rate Scrabble tournaments, and keep a national ratings database."""

import os

# Before NumPy loads. Our matrices are small: more threads only spin, slow its start, and take the window's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "1.0.0"
