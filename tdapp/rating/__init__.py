"""The official rating rules, as pure functions."""
