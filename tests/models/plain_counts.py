"""The likelihood of goals, corners and cards, written out with SciPy."""

import numpy as np
from scipy import special, stats


def pmf(count, mean, dispersion):
    """A negative binomial, or a binomial whose number of trials need not be whole."""
    n = np.abs(1 / dispersion)
    with np.errstate(all="ignore"):
        steady = special.binom(n, count) * (mean / n) ** count * (1 - mean / n) ** (n - count)
    wide = stats.nbinom.pmf(count, n, n / (n + mean))
    return np.where(dispersion > 0, wide, np.where(count < n + 1, steady, 0))


def scores(home, away, dispersion, tie, most=40):
    """The grid of scores, in which 0-0 and 1-1 gain as much as 1-0 and 0-1 lose."""
    ours, theirs = (pmf(np.arange(most), mean, dispersion) for mean in (home, away))
    grid = np.outer(ours, theirs)
    grid[:2, :2] += (
        tie * grid[0, 0] * grid[1, 1] / grid[:2, :2].sum() * np.array([[1, -1], [-1, 1]])
    )
    return grid
