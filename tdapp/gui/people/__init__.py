"""The Players section: everyone in the database, their pages, their clubs and likely duplicates."""
