"""A logistic regression's likelihood as a quadratic about its peak, which many rows make it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import expit

_MOST_STEPS = 50


@dataclass(frozen=True)
class Rows:
    """A row's logit is its `offset`, its covariates' effects, and `lever` times its team's."""

    covariates: Array
    offset: Array
    team: Array
    lever: Array
    yes: Array
    weight: Array

    def __getitem__(self, part: slice) -> Rows:
        return Rows(*(values[part] for values in vars(self).values()))

    def _terms(self, effects: Array) -> tuple[Array, Array]:
        chance = expit(self.offset + self.covariates @ effects)
        return self.weight * (self.yes - chance), self.weight * chance * (1 - chance)

    def peak(self, prior_sd: float) -> Array:
        """The likeliest effects if teams were alike, by Newton's method."""
        x, effects = self.covariates, np.zeros(self.covariates.shape[1])
        for _ in range(_MOST_STEPS):
            residual, variance = self._terms(effects)
            precision = x.T * variance @ x + np.eye(len(effects)) / prior_sd**2
            step = np.linalg.solve(precision, residual @ x - effects / prior_sd**2)
            effects += step / max(1, np.abs(step).max() / 3)
            if step @ precision @ step < 0.01:
                break
        return effects

    def quadratic(self, effects: Array, teams: int) -> dict[str, Any]:
        """The log likelihood's slopes there, and minus its second derivatives."""
        x, (residual, variance) = self.covariates, self._terms(effects)
        by_team = pd.DataFrame(x * (variance * self.lever)[:, None]).groupby(self.team).sum()
        return {
            "slope": residual @ x,
            "team_slope": np.bincount(self.team, residual * self.lever, teams),
            "curvature": x.T * variance @ x,
            "cross_curvature": by_team.reindex(range(teams), fill_value=0).to_numpy(float).T,
            "team_curvature": np.bincount(self.team, variance * self.lever**2, teams),
        }
