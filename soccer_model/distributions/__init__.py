"""Counts, chances, intervals and odds: the maths that knows no model."""
