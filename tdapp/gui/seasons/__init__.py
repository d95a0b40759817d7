"""The Club seasons section: weekly meetings, grades, standings and promotion."""
