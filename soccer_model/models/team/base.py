"""What every model of a team's counts provides, and what it predicts."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from soccer_model.data import schema
from soccer_model.distributions import counts, pairs
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.counts import Counts
from soccer_model.models.base import Model
from soccer_model.models.fit import Fit
from soccer_model.statistics import Subject


@dataclass(frozen=True, eq=False)
class TeamPrediction:
    """Draws for some fixtures, as sides by fixtures by draws, and the distributions that follow.

    A side's count is Poisson around `means` or, with a `size`, negative binomial.
    """

    means: Array
    rates: Array  # each side's average over many such matches
    size: Array | None = None
    linked: bool = False  # whether the sides' means move together within a match

    @cached_property
    def home(self) -> Array:
        """For each fixture, probabilities from 0 up."""
        return counts.mixture(self.means[0], self.size)

    @cached_property
    def away(self) -> Array:
        return counts.mixture(self.means[1], self.size)

    @cached_property
    def total(self) -> Array:
        if self.linked:
            return counts.mixture(self.means.sum(0))
        return counts.sums(self.home, self.away)

    def grid(self, fixture: int) -> Array:
        """The probability of each home count and away count."""
        if self.linked:
            return counts.joint(*self.means[:, fixture])
        return np.outer(*counts.stacked([self.home[[fixture]], self.away[[fixture]]]))

    def pair(self, fixture: int, step: int = 1) -> pairs.Pair:
        """Both counts for every `step`th draw of the rates, to show how far a chance is in doubt.

        A match's own noise enters by its variances and covariance, so the shape is approximate.
        """
        means, rates = self.means[:, fixture], self.rates[:, fixture]
        noise, mean = np.cov(means) - np.cov(rates), means.mean(1)
        extra = np.diag(noise).clip(0)
        pmf = pairs.by_draw(rates[:, ::step], (extra / mean**2)[:, None])
        # This tie gives two normal counts a correlation of tie / pi.
        tie = np.clip(np.pi * noise[0, 1] / np.sqrt(np.prod(mean + extra)), -1, 1)
        return pairs.Pair(pmf, pairs.by_rank(pmf), np.full(pmf.shape[1], tie))

    def joint(self, fixture: int) -> tuple[Counts, Counts, Counts, Counts]:
        """The home side's count, the away side's, their sum and their difference."""
        grid = self.grid(fixture)
        most, (ours, theirs) = len(grid) - 1, np.indices(grid.shape).reshape(2, -1)
        total, lead = (np.bincount(x, grid.ravel()) for x in (ours + theirs, ours - theirs + most))
        return Counts(grid.sum(1)), Counts(grid.sum(0)), Counts(total), Counts(lead, -most)


class TeamModel(Model):
    subject = Subject.TEAM
    unit = "team"
    needs_odds: ClassVar[bool] = False

    @abstractmethod
    def predict(self, fit: Fit, cases: Arrays) -> TeamPrediction:
        """Cases are fixtures in the plain format, or what `against_anyone` makes.

        An undated fixture is the league's next, and unknown teams are drawn from the hierarchy.
        """

    @abstractmethod
    def knows(self, fit: Fit, team: str, league: str) -> bool:
        """Whether the fit used any of this team's matches."""

    def long_gone(self, fit: Fit, team: str, league: str) -> pd.Timestamp | None:
        """When the team last played in this league, if that is long enough ago to matter."""
        return None

    def covers(self, fit: Fit, league: str) -> bool:
        return True

    def uses_odds(self, fit: Fit, league: str) -> bool:
        return self.needs_odds


def against_anyone(team: str, league: str, chances: Array, date: np.datetime64) -> Arrays:
    """Cases with no `away` team: on neutral ground against any of the league, at these chances."""
    same = {"date": date, "league": league, "home": team}
    cases = {name: np.full(len(chances), value) for name, value in same.items()}
    prices = {column: np.full(len(chances), np.nan) for column in schema.ODDS}
    return cases | prices | {"home_odds": 1 / chances}
