"""Models of a player's goals."""
