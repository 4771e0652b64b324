"""A top-level prior, stated once for Stan's data, the pages and the checks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Constants = Mapping[str, float]
Shape = tuple[int, int]  # datasets by rows

# Each family's SciPy distribution and its arguments.
_FAMILIES: dict[str, Callable[..., tuple[str, dict[str, float]]]] = {
    "Normal": lambda mean, sd: ("norm", {"loc": mean, "scale": sd}),
    "LogNormal": lambda mean, sd: ("lognorm", {"s": sd, "scale": np.exp(mean)}),
    "Gamma": lambda shape, rate: ("gamma", {"a": shape, "scale": 1 / rate}),
    "InvGamma": lambda shape, scale: ("invgamma", {"a": shape, "scale": scale}),
    "Uniform": lambda low, high: ("uniform", {"loc": low, "scale": high - low}),
}


@dataclass(frozen=True)
class Prior:
    """`parameter` to the `power` has this distribution. Text arguments name a model's constants."""

    parameter: str
    family: str
    arguments: tuple[str | float, ...]
    power: int = 1

    @property
    def is_flat(self) -> bool:
        return self.family == "Uniform"

    def values(self, constants: Constants) -> list[float]:
        return [constants[a] if isinstance(a, str) else a for a in self.arguments]

    def distribution(self, constants: Constants) -> Any:
        from scipy import stats

        name, arguments = _FAMILIES[self.family](*self.values(constants))
        return getattr(stats, name)(**arguments)

    def density(self, at: np.ndarray, constants: Constants) -> np.ndarray:
        """The density of the parameter itself."""
        stretch = self.power * np.abs(at) ** (self.power - 1)
        return self.distribution(constants).pdf(at**self.power) * stretch

    def draw(self, constants: Constants, rng: np.random.Generator, size: Any = None) -> Any:
        drawn = self.distribution(constants).rvs(size, random_state=rng)
        return np.minimum(drawn, 1e100) ** (1 / self.power)


def made_up_counts(
    mean: np.ndarray, rng: np.random.Generator, dispersion: np.ndarray | float = 0.0
) -> np.ndarray:
    """Counts whose variance is mean + dispersion mean². Absurd means are held to a million."""
    mean = np.nan_to_num(mean).clip(1e-12, 1e6)
    size = 1 / np.maximum(np.abs(dispersion), 1e-9)
    trials = np.maximum(size.round(), np.ceil(2 * mean)).astype(int)
    wider = rng.poisson(np.minimum(mean * rng.gamma(size, 1 / size, mean.shape), 1e9))
    return np.where(np.less(dispersion, 0), rng.binomial(trials, mean / trials), wider).astype(
        float
    )
