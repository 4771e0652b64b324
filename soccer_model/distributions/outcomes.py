"""Each row's outcome under each of several draws, in one family that suits every model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from soccer_model.distributions.arrays import Array

_NEGLIGIBLE = 1e-7
_LARGEST = 600


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`mean` is rows by draws, and a count's variance is mean + `dispersion` mean².

    That is a negative binomial above 0, a Poisson at 0 and a binomial below. None is a yes or no.
    """

    mean: Array
    dispersion: Array | float | None = 0.0

    def _terms(self) -> Iterator[Array]:
        """The probabilities of 0, 1, 2 and so on, without end."""
        mean = self.mean
        if self.dispersion is None:
            spread, term, step = np.array(-1.0), 1 - mean, mean / np.maximum(1 - mean, 1e-300)
        else:
            spread = np.where(np.abs(self.dispersion) < 1e-9, 1e-9, self.dispersion)
            spread = np.maximum(spread, -0.5 / np.maximum(mean, 1e-9))
            term, step = np.exp(-np.log1p(spread * mean) / spread), mean / (1 + spread * mean)
        for count in range(_LARGEST):
            yield term
            term = term * step * (np.maximum(1 + spread * count, 0) / (count + 1))

    def log_likelihood(self, observed: Array) -> Array:
        chances = np.zeros(self.mean.shape)
        for count, term in zip(range(observed.max() + 1), self._terms(), strict=False):
            chances[observed == count] = term[observed == count]
        return np.log(np.maximum(chances, 1e-300))

    def mixed(self, weights: Array | None = None) -> Array:
        """Each row's probabilities from 0 up, averaged over the draws."""
        shares = np.full(self.mean.shape, 1 / self.mean.shape[1]) if weights is None else weights
        columns, left = [], np.ones(len(shares))
        for term in self._terms():
            columns.append(np.einsum("ij,ij->i", term, shares))
            if (left := left - columns[-1]).max() < _NEGLIGIBLE:
                break
        return np.column_stack(columns)

    def simulated(self, rng: np.random.Generator) -> Array:
        left, counts = rng.random(self.mean.shape), np.zeros(self.mean.shape, "i2")
        for term in self._terms():
            left -= term
            if not (beyond := left > _NEGLIGIBLE).any():
                break
            counts += beyond
        return counts

    def any(self) -> Outcomes:
        """Whether the count is above 0."""
        return Outcomes(1 - next(self._terms()), None)
