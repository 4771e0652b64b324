"""The posterior of one figure, such as a player's chance of scoring or their expected shots."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np

from soccer_model.distributions.arrays import Array
from soccer_model.distributions.counts import Counts, even_normals

REPEATS = 10  # samples for each posterior draw, where two chances are compared
_GRID = np.linspace(-12, 6, 451)
_BLOCK = 250  # draws at a time, whose densities stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Chance:
    """A mean and, unless it is a point estimate, the CDF at `points`.

    `sample` gives fixed values in step with the fit's draws, so differences keep what is shared.
    """

    mean: float
    points: Array | None = None
    cdf: Array | None = None
    sample: Callable[[], Array] | None = None

    @classmethod
    def of_draws(cls, draws: Array) -> Chance:
        cdf = np.linspace(0, 1, len(draws))
        return cls(float(draws.mean()), np.sort(draws), cdf, lambda: np.tile(draws, REPEATS))

    def draws(self) -> Array:
        """One value for each of the fit's draws, or none for a point estimate."""
        return self.sample().reshape(REPEATS, -1)[0] if self.sample else np.empty(0)

    def hdi(self, mass: float = 0.95) -> tuple[float, float] | None:
        if self.points is None or self.cdf is None:
            return None
        below = np.linspace(0, 1 - mass, 401)
        low, high = np.interp([below, below + mass], self.cdf, self.points)
        best = np.argmin(high - low)
        return float(low[best]), float(high[best])

    def bin_masses(self, edges: Array) -> Array:
        """The probability in each bin. Unlike the density, it is finite at 0."""
        if self.points is None or self.cdf is None:
            return np.histogram(self.mean, edges)[0].astype(float)
        return np.diff(np.interp(edges, self.points, self.cdf, left=0, right=1))

    def successes(self, trials: int) -> Counts:
        """How many of `trials` will come off. They share the one uncertain chance."""
        chances, weights = np.array([self.mean]), np.ones(1)
        if self.points is not None and self.cdf is not None:
            chances, weights = (self.points[1:] + self.points[:-1]) / 2, np.diff(self.cdf)
        k = np.arange(trials + 1)[:, None]
        ways = np.array([float(comb(trials, i)) for i in range(trials + 1)])
        return Counts(ways * ((chances**k * (1 - chances) ** (trials - k)) @ weights))


def expit(logit: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logit)


def filling(
    logits: Array, groups: Array, places: Array, give: Array | float = 1, open_to: Array | float = 1
) -> Array:
    """Chances that add up to each group's `places`, by one shift of its logits.

    Each logit moves by its `give` times the shift, and an infinite one stays a certainty. Each
    chance is a share of what it is `open_to`.
    """

    def shifted(shift: Array) -> Array:
        return open_to * expit(logits + give * shift[groups])

    low, high = np.full((2, len(places)), [[-1000.0], [1000.0]])
    for _ in range(45):
        over = np.bincount(groups, shifted(middle := (low + high) / 2), len(places)) > places
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return shifted((low + high) / 2)


def generator(key: str) -> np.random.Generator:
    """Random numbers that are the same whenever `key` is, so that answers never jitter."""
    return np.random.default_rng(zlib.crc32(key.encode()))


def own_normals(count: int, key: str) -> Array:
    """`even_normals` in an order of their own, so that two unknowns do not move as one."""
    return generator(key).permutation(even_normals(count), axis=1)


def beta_mixture(a: Array, b: Array) -> tuple[Array, Array]:
    """Points from 0 to 1, and there the CDF of an equal mixture of Beta(a, b)."""
    x = 1 / (1 + np.exp(-_GRID))
    peak = a * np.log(a / (a + b)) + b * np.log(b / (a + b))
    cdf = _mixed_cdf(np.array([a, b, -peak]), np.array([np.log(x), np.log1p(-x)]), a, b)
    return np.concatenate([[0], x, [1]]), cdf


def gamma_mixture(shape: Array, rate: Array) -> tuple[Array, Array]:
    """Points from 0 up, and there the CDF of an equal mixture of Gamma(shape, rate)."""
    x = np.exp(_GRID - 3) * max(1, float(np.mean(shape / rate)))
    peak = shape * (np.log(shape / rate) - 1)
    cdf = _mixed_cdf(np.array([shape, rate, -peak]), np.array([np.log(x), -x]), shape, rate * x[-1])
    return np.concatenate([[0], x, [2 * x[-1]]]), cdf


def _mixed_cdf(weights: Array, terms: Array, left_decay: Array, right_decay: Array) -> Array:
    """Integrates exp(weights · terms) over a log or logit grid, where it is smooth and finite.

    Beyond the grid it falls exponentially, at the given rates.
    """
    step = _GRID[1] - _GRID[0]
    terms = np.vstack([terms, np.ones_like(_GRID)]).astype("f4")
    trapezoid = np.r_[step / 2, np.full(len(_GRID) - 2, step), step / 2].astype("f4")
    mixed, below, count = np.zeros(len(_GRID)), 0.0, weights.shape[1]
    for start in range(0, count, _BLOCK):
        block = slice(start, start + _BLOCK)
        density = weights.T[block].astype("f4") @ terms
        np.exp(np.maximum(density, -60, out=density), out=density)
        left, right = density[:, 0] / left_decay[block], density[:, -1] / right_decay[block]
        share = 1 / (count * (density @ trapezoid + left + right))
        mixed += share.astype("f4") @ density
        below += share @ left
    inside = np.concatenate([[0], np.cumsum(mixed[1:] + mixed[:-1]) * step / 2])
    return np.concatenate([[0], np.minimum(below + inside, 1), [1]])
