"""The room's display and web pages."""
