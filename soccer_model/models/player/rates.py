"""Players' rates as gamma posteriors, with their likely times on the pitch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist

import numpy as np
import pandas as pd

from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import REPEATS, Chance, gamma_mixture, generator

_BY_ROW = ("shape", "mean", "times", "weights")
_TAILS = 21  # the ways of sharing out an interval's two tails that are tried


@dataclass(frozen=True)
class Plan:
    """One player's rate and times in a fixture, as the forecast of their whole squad has them."""

    shape: float
    rate: float
    times: tuple[float, ...]
    weights: tuple[float, ...]


@dataclass(frozen=True)
class Rates:
    """`shape` and `mean` are rows by draws. Each row's `times` have these `weights`.

    A row's figure is its chance of any at all if `yes_or_no`, and otherwise its expected count.
    """

    shape: Array
    mean: Array
    times: Array
    weights: Array
    yes_or_no: bool

    @classmethod
    def joined(cls, parts: Sequence[Rates]) -> Rates:
        shape, mean, times, weights = (np.vstack([getattr(p, n) for p in parts]) for n in _BY_ROW)
        return cls(shape, mean, times, weights, parts[0].yes_or_no)

    def __getitem__(self, rows: Array) -> Rates:
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_ROW})

    def pooled(self) -> Rates:
        """One gamma for each row, with the mean and variance of all its draws' together."""
        mean = self.mean.mean(1, keepdims=True)
        variance = (self.mean**2 / self.shape + (self.mean - mean) ** 2).mean(1, keepdims=True)
        return replace(self, shape=mean**2 / variance, mean=mean)

    def planned(self, plan: Plan) -> Rates:
        shape, mean = (np.full(self.mean.shape, value) for value in (plan.shape, plan.rate))
        return Rates(shape, mean, np.array([plan.times]), np.array([plan.weights]), self.yes_or_no)

    def expected(self) -> Array:
        return self.mean * (self.times * self.weights).sum(1, keepdims=True)

    def figures(self) -> Array:
        """Rows by draws."""
        if not self.yes_or_no:
            return self.expected()
        scale = self.mean / self.shape
        return self._any(lambda time: np.exp(-self.shape * np.log1p(scale * time)))

    def at(self, rate: Array) -> Array:
        """Each row's figures if its rate were known to be each of `rate`."""
        if not self.yes_or_no:
            return replace(self, mean=rate).expected()
        return self._any(lambda time: np.exp(-rate * time))

    def _any(self, none: Callable[[Array], Array]) -> Array:
        pairs = zip(self.times.T[..., None], self.weights.T[..., None], strict=True)
        return np.asarray(sum(weight * (1 - none(time)) for time, weight in pairs))

    def pmfs(self) -> Array:
        """Each row's probabilities from 0 up."""
        rows, draws = self.mean.shape
        means = (self.times[..., None] * self.mean[:, None]).reshape(rows, -1)
        shapes = np.tile(self.shape, self.times.shape[1])
        return counts.mixture(means, shapes, self.weights.repeat(draws, 1) / draws)

    def hdis(self, mass: float = 0.95) -> Array:
        """The HDI of each `pooled` row's figure, by Wilson and Hilferty's quantiles of a gamma."""
        below = np.linspace(1e-4, 1 - mass - 1e-4, _TAILS)
        z = np.array([*map(NormalDist().inv_cdf, [*below, *(below + mass)])])
        quantiles = self.mean * (1 - 1 / (9 * self.shape) + z / (3 * self.shape**0.5)).clip(0) ** 3
        ends = self.at(quantiles).reshape(-1, 2, _TAILS)
        return ends[np.arange(len(ends)), :, np.argmin(ends[:, 1] - ends[:, 0], axis=1)]

    def summary(self) -> pd.DataFrame:
        low, high = self.pooled().hdis().T
        return pd.DataFrame({"mean": self.figures().mean(1), "low": low, "high": high})

    def chance(self, key: str) -> Chance:
        """The posterior of the first row's figure."""

        @cache
        def sample() -> Array:
            shape, mean = np.tile(self.shape, REPEATS), np.tile(self.mean, REPEATS)
            return self.at(generator(key).gamma(shape, mean / shape))[0]

        rate, cdf = gamma_mixture(self.shape[0], self.shape[0] / self.mean[0])
        return Chance(float(self.figures().mean()), self.at(rate[None])[0], cdf, sample)
