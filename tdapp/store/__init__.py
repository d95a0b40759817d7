"""Our SQLite file."""
