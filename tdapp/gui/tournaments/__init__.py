"""The Tournaments section: the list of them, and the tabs that follow a tournament's day."""
