"""Convergence, checks of fit, comparison and backtests."""
