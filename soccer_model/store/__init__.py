"""Saved datasets: those that ship with the package, and the user's own."""
