"""The whole-history model: each player's strength is a random walk, and all games are fitted at once."""
