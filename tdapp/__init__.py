"""Run and rate Scrabble tournaments, and keep a national ratings database."""

__version__ = "1.0.0"
