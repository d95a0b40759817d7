"""Build a report once, and write it in any format."""
