"""Predictive distributions of counts, averaged over draws and never simulated."""

from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

import numpy as np

from soccer_model.distributions.arrays import Array

_NEGLIGIBLE = 1e-9
_LARGEST = 600
_BLOCK = 40_000  # numbers at a time, which stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Counts:
    """The probability of each whole number from `first` up."""

    pmf: Array
    first: int = 0

    @property
    def values(self) -> np.ndarray:
        return self.first + np.arange(len(self.pmf))

    @property
    def mean(self) -> float:
        return float(self.values @ self.pmf)

    def hdi(self, mass: float = 0.95) -> tuple[int, int, float]:
        """The shortest run that holds at least `mass` (of equals, the fullest), and its mass."""
        below = np.concatenate([[0], self.pmf.cumsum()])
        ends = np.searchsorted(below, below[:-1] + min(mass, below[-1]) - 1e-12)
        (starts,) = np.nonzero(ends < len(below))
        ends = ends[starts]
        held = below[ends] - below[starts]
        best = np.lexsort([-held, ends - starts])[0]
        return self.first + int(starts[best]), self.first + int(ends[best]) - 1, float(held[best])

    def over(self, line: float) -> float:
        return float(self.pmf[self.values > line].sum())

    def under(self, line: float) -> float:
        return float(self.pmf[self.values < line].sum())

    def split(self, line: float) -> tuple[float, float, float]:
        """A stake's shares that go over, push and go under. A quarter line is two half stakes."""
        halves = (line - 0.25, line + 0.25) if line % 0.5 else (line, line)
        over, push, under = (
            sum(map(share, halves)) / 2 for share in (self.over, self.exactly, self.under)
        )
        return over, push, under

    def exactly(self, line: float) -> float:
        return float(self.pmf[self.values == line].sum())


def hdis(pmfs: Array, mass: float = 0.95) -> Array:
    """The ends of each row's HDI."""
    return np.array([Counts(pmf).hdi(mass)[:2] for pmf in pmfs])


def within_hdis(pmfs: Array, mass: float) -> Array:
    """Whether each count is among its row's likeliest that hold `mass`: the HDI, given one peak."""
    order = np.argsort(-pmfs, axis=1, kind="stable")
    ordered, inside = np.take_along_axis(pmfs, order, 1), np.empty(pmfs.shape, bool)
    np.put_along_axis(inside, order, ordered.cumsum(1) - ordered < mass - 1e-12, 1)
    return inside


def mixture(mean: Array, size: Array | None = None, weights: Array | None = None) -> Array:
    """Probabilities from 0 up of each row's Poisson, or negative binomial, averaged over its draws.

    `mean` is rows by draws, as are any `weights`. With `size` r, the variance is mean + mean² / r.
    """
    given = [None if x is None else np.broadcast_to(x, mean.shape) for x in (size, weights)]
    rows = max(1, _BLOCK // mean.shape[1])
    return stacked(
        [
            _mixed(mean[i : i + rows], *(None if x is None else x[i : i + rows] for x in given))
            for i in range(0, len(mean), rows)
        ]
    )


def _mixed(mean: Array, size: Array | None, weights: Array | None) -> Array:
    # Either distribution has P(k + 1) = P(k) (start + k step) / (k + 1).
    if size is None:
        term, factor, step = np.exp(-mean), mean, None
    else:
        step = mean / (size + mean)
        term, factor = np.exp(size * np.log1p(-step)), size * step
    if weights is not None:
        term *= weights * mean.shape[1]
    share = np.full(mean.shape[1], 1 / mean.shape[1])
    columns = [term @ share]
    left = 1 - columns[0]
    while left.max() > _NEGLIGIBLE and len(columns) <= _LARGEST:
        term *= factor
        term *= 1 / len(columns)
        if step is not None:
            factor += step
        columns.append(term @ share)
        left -= columns[-1]
    return np.array(columns).T


def stacked(blocks: list[Array]) -> Array:
    """Rows of probabilities, padded with zeros to one length."""
    width = max(block.shape[-1] for block in blocks)
    return np.concatenate([padded(block, width) for block in blocks])


def by_turns(first: Array, second: Array) -> Array:
    """A row of probabilities from `first`, then one from `second`, and so on."""
    both = stacked([first, second]).reshape(2, len(first), -1)
    return both.swapaxes(0, 1).reshape(2 * len(first), -1)


def sums(first: Array, second: Array) -> Array:
    """Row by row, the probabilities of the sum of two independent counts."""
    return np.array([np.convolve(*pair) for pair in zip(first, second, strict=True)])


def padded(pmf: Array, width: int) -> Array:
    wide = np.zeros((*pmf.shape[:-1], max(width, pmf.shape[-1])))
    wide[..., : pmf.shape[-1]] = pmf
    return wide


def interval(draws: Array, mass: float = 0.95) -> Array:
    """The shortest interval that holds `mass` of the draws on the last axis.

    This is ArviZ's `hdi`, which takes seconds to import and so is kept off the way to an answer.
    """
    ordered = np.sort(draws, axis=-1)
    count = ordered.shape[-1]
    span = min(int(mass * count), count - 1)
    low = np.argmin(ordered[..., span:] - ordered[..., : count - span], axis=-1)[..., None]
    return np.take_along_axis(ordered, np.concatenate([low, low + span], axis=-1), axis=-1)


def log_pmf(observed: np.ndarray, mean: Array, size: Array | None = None) -> Array:
    """Log probabilities of each row's count under its draws of `mean`, and of `size` if given."""
    y, steps = observed[:, None], np.arange(observed.max())[:, None]

    def log_rising(start: Array) -> Array:
        terms = np.log(start + steps)
        return np.vstack([np.zeros_like(start), terms.cumsum(0)])[observed]

    kernel = y * np.log(mean) - log_rising(np.ones(1))
    if size is None:
        return kernel - mean
    return kernel + log_rising(size) + size * np.log(size) - (size + y) * np.log(size + mean)


@cache
def even_normals(count: int) -> Array:
    """Two rows of standard normal values, evenly spread in the plane and in no particular order.

    Paired with posterior draws, they average over a match's own noise with no jitter.
    """
    ranks = np.arange(count)
    quantiles = np.array([NormalDist().inv_cdf((rank + 0.5) / count) for rank in ranks])
    golden = np.argsort(np.argsort(ranks * (np.sqrt(5) - 1) / 2 % 1))
    pairs = np.array([quantiles, quantiles[golden]]) / quantiles.std()
    return np.random.default_rng(0).permutation(pairs, axis=1)


def joint(first: Array, second: Array) -> Array:
    """The probability of each pair of counts, averaged over paired draws of two Poisson means."""
    largest = max(first.max(), second.max())
    terms = np.empty((min(int(largest + 7 * np.sqrt(largest) + 8), _LARGEST), 2, len(first)))
    means = np.array([first, second])
    terms[0] = np.exp(-means)
    for k in range(1, len(terms)):
        np.multiply(terms[k - 1], means * (1 / k), out=terms[k])
    return terms[:, 0] @ terms[:, 1].T / len(first)
