"""Players, tournaments, games and standings, as immutable values."""
