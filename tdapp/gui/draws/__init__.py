"""The Draw tab and its forms."""
