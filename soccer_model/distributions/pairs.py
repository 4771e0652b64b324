"""Two sides' small counts together, draw by draw. Their tie leaves each side's own unchanged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soccer_model.distributions.arrays import Array

_NEGLIGIBLE = 1e-10


def by_draw(mean: Array, dispersion: Array | float = 0.0) -> Array:
    """Probabilities from 0 up, on a new last axis, where the variance is mean + dispersion mean².

    It is a negative binomial above 0, a Poisson at 0, and a binomial below.
    """
    spread = np.where(np.abs(dispersion) < 1e-9, 1e-9, dispersion)
    spread = np.maximum(spread, -0.5 / mean)
    terms, step = [np.exp(-np.log1p(spread * mean) / spread)], mean / (1 + spread * mean)
    while len(terms) <= mean.max() or terms[-1].max() > _NEGLIGIBLE:
        count = len(terms)
        terms.append(terms[-1] * step * np.maximum(1 + spread * (count - 1), 0) / count)
    pmf = np.stack(terms, -1)
    return pmf / pmf.sum(-1, keepdims=True)


def among_low_scores(pmf: Array) -> Array:
    """Dixon and Coles's tie, which is only between 0 and 1, scaled so that it is always valid."""
    lean = np.zeros_like(pmf)
    lean[..., :2] = pmf[..., 1:2] / pmf[..., :2].sum(-1, keepdims=True) - np.arange(2)
    return lean


def by_rank(pmf: Array) -> Array:
    """The Farlie-Gumbel-Morgenstern tie: the chance of more, less the chance of fewer."""
    return 1 - 2 * pmf.cumsum(-1) + pmf


@dataclass(frozen=True, eq=False)
class Pair:
    """P(x, y) = P(x) P(y) (1 + tie lean(x) lean(y)). Both are sides by draws by counts."""

    pmf: Array
    lean: Array
    tie: Array

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        home, away = self.pmf * self.lean
        return np.array([self.pmf[0], self.tie[:, None] * home]), np.array([self.pmf[1], away])

    def grid(self) -> Array:
        """The probability of each home count and away count."""
        home, away = self._factors
        return (home.swapaxes(1, 2) @ away).sum(0) / len(self.tie)

    def scores(self) -> Array:
        """The home count and the away count at each place in the grid."""
        return np.indices((self.pmf.shape[-1],) * 2)

    def expected(self, values: Array) -> Array:
        """For each draw, the mean of a value that is given for each place in the grid."""
        home, away = self._factors
        return ((home @ values.astype(float)) * away).sum((0, 2))


def simulated_scores(
    means: Array, dispersion: Array, tie: Array, rng: np.random.Generator
) -> Array:
    """Scores, sides first, with the tie `among_low_scores`. A binomial's trials are rounded."""
    size = np.broadcast_to(1 / np.maximum(np.abs(dispersion), 1e-6), means.shape)
    steady, scores = np.broadcast_to(dispersion < 0, means.shape), np.empty(means.shape, "i2")
    trials = np.maximum(size[steady], 2 * means[steady]).round()
    scores[steady] = rng.binomial(trials.astype(int), means[steady] / trials)
    scores[~steady] = rng.poisson(rng.gamma(size[~steady], means[~steady] / size[~steady]))
    low = (scores <= 1).all(0)
    step = means[:, low] / np.maximum(
        1 + np.broadcast_to(dispersion, low.shape)[low] * means[:, low], 0.5
    )
    home, away = step / (1 + step)
    shift = np.broadcast_to(tie, low.shape)[low] * home * away * (1 - home) * (1 - away)
    cells = [(1 - home) * (1 - away) + shift, (1 - home) * away - shift, home * (1 - away) - shift]
    scores[:, low] = np.divmod((rng.random(len(home)) > np.cumsum(cells, 0)).sum(0), 2)
    return scores
