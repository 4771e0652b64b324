"""Models of a team's counts."""
