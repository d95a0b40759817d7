"""Bring other people's files into a database: read, check, preview, then apply in one step."""
