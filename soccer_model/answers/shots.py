"""How many shots to expect of a team at a given win probability."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccer_model import statistics
from soccer_model.answers import about, staleness
from soccer_model.answers.display import Displayed
from soccer_model.answers.source import Source
from soccer_model.answers.teams import team_directory, team_fit
from soccer_model.answers.words import percent, require_probability
from soccer_model.charts import kits
from soccer_model.charts.counts import LegendEntry, distributions
from soccer_model.charts.style import Figure
from soccer_model.data import names
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.counts import Counts
from soccer_model.errors import SoccerModelError
from soccer_model.models.base import Model
from soccer_model.models.fit import Fit
from soccer_model.models.team.base import TeamModel, TeamPrediction, against_anyone
from soccer_model.statistics import Kind, Statistic
from soccer_model.store.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Shots(Displayed):
    """`hdi` is for one match, and `rate_hdi` for the team's average over many such matches."""

    team: str
    league: str
    win_prob: float
    mass: float
    fit: Fit[TeamModel]
    notes: list[str]
    source: Source
    date: np.datetime64  # NaT for the league's next match day

    def _at(self, chances: ArrayLike) -> TeamPrediction:
        cases = against_anyone(self.team, self.league, np.asarray(chances), self.date)
        return self.fit.model.predict(self.fit, cases)

    @cached_property
    def _here(self) -> TeamPrediction:
        return self._at([self.win_prob])

    @cached_property
    def counts(self) -> Counts:
        return Counts(self._here.home[0])

    @property
    def pmf(self) -> Array:
        return self.counts.pmf

    @property
    def mean(self) -> float:
        return self.counts.mean

    @property
    def hdi(self) -> tuple[int, int]:
        return self.counts.hdi(self.mass)[:2]

    @property
    def hdi_mass(self) -> float:
        return self.counts.hdi(self.mass)[2]

    @property
    def rate_hdi(self) -> tuple[float, float]:
        low, high = counts.interval(self._here.rates[0, 0], self.mass).tolist()
        return low, high

    @property
    def uses_win_prob(self) -> bool:
        return self.fit.model.uses_odds(self.fit, self.league)

    @property
    def meaning(self) -> str:
        """What this model takes the win probability to be."""
        model = self.fit.model
        taken = (
            "1 divided by the decimal odds, margin left in"
            if model.needs_odds
            else "a fair chance, with no margin"
        )
        return f"For {model}, the win probability is {taken}." if self.uses_win_prob else ""

    def over(self, line: float) -> float:
        return self.counts.over(line)

    def gain_per_ten_points(self) -> float:
        """The share by which shots grow over the 10 points of win probability around this one."""
        middle = np.clip(self.win_prob, 0.06, 0.94)
        before, after = self._at([middle - 0.05, middle + 0.05]).rates[0].mean(1)
        return float(after / before - 1)

    def against(self, other: Shots) -> str:
        """How this team's average compares with another's, in words."""
        higher = np.mean(self._here.rates[0] > other._here.rates[0])
        return (
            f"Expect {other.mean:.1f} from {other.team}. The probability that {self.team} average "
            f"more is {percent(float(higher))}."
        )

    def sweep(self) -> pd.DataFrame:
        """The mean and both intervals at win probabilities from 10% to 90%, and at this one."""
        chances = np.union1d(np.arange(10, 91, 10) / 100, [self.win_prob])
        predicted = self._at(chances)
        pmf, rates = predicted.home, predicted.rates[0]
        table = pd.DataFrame(counts.interval(rates, self.mass), chances, ["rate_low", "rate_high"])
        table[["low", "high"]] = [Counts(row).hdi(self.mass)[:2] for row in pmf]
        return table.assign(mean=[Counts(row).mean for row in pmf])

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.source}"

    @property
    def headline(self) -> str:
        when = f" at a {100 * self.win_prob:.3g}% chance of winning" if self.uses_win_prob else ""
        return (
            f"Expect {self.mean:.1f} {self.fit.stat.words} from {self.team}{when}. One match will "
            f"have {self.hdi[0]} to {self.hdi[1]}, with probability {percent(self.hdi_mass)}."
        )

    def to_frame(self) -> pd.DataFrame:
        """The probability of each count, and whether it is in the HDI."""
        table = pd.DataFrame({self.fit.stat.key: self.counts.values, "probability": self.pmf})
        return table.assign(in_hdi=table.iloc[:, 0].between(*self.hdi))

    def _chart(self) -> Figure:
        entry = LegendEntry(self.team, kits.colours([self.team])[self.team])
        return distributions({entry: self.counts}, self.fit.stat.words.capitalize(), self.mass)

    def as_dict(self) -> dict[str, Any]:
        own = ("team", "win_prob", "mean", "hdi", "hdi_mass", "rate_hdi", "notes")
        fitted = {"model": self.fit.model.name, "stat": self.fit.stat.key} | self.source.as_dict()
        return fitted | {name: getattr(self, name) for name in own} | {"pmf": self.pmf.tolist()}


def shots(
    team: str,
    win_prob: float = 0.5,
    *,
    model: str | Model | None = None,
    stat: str | Statistic = statistics.SHOTS,
    dataset: str | Dataset | None = None,
    mass: float = 0.95,
) -> Shots:
    """Forecast a team's shots, or another of its counts, in one match.

    Parameters
    ----------
    team
        Any of the team's names.
    win_prob
        Its chance of winning, above 0 and below 1.
    model
        By default `negative-binomial`, or the nearest that the dataset has.
    stat
        The statistic to forecast.
    dataset
        A dataset or its name. By default `current`, unless only the shipped one knows the team.
    mass
        How much probability the intervals should hold.

    Examples
    --------
    >>> shots("Manchester United", 0.75, dataset="europe-2011-2017").hdi
    (8, 28)
    """
    require_probability(win_prob, "The win probability")
    require_probability(mass, "The interval's mass")
    dataset, fit = team_fit(dataset, stat, model, [team])
    teams = team_directory(dataset, fit)
    record = teams.records.loc[team := names.find_team(team, teams.league_of)]
    if not fit.model.covers(fit, record.league):
        raise SoccerModelError(
            f"{team}'s league, {record.league}, has too few matches for {fit.model}."
        )

    notes = about.remarks(fit)
    if caveat := teams.caveat(team, record.league):
        notes.append(f"{team}: {caveat}")
    if not fit.model.uses_odds(fit, record.league):
        notes.append(f"The {fit.model} model ignores win probability here.")
    elif win_prob < record.lowest_p or win_prob > record.highest_p:
        notes.append(
            f"{team} have only played at {record.lowest_p:.0%} to {record.highest_p:.0%} in this "
            f"data, so {win_prob:.0%} is an extrapolation."
        )
    source, date = Source.of(dataset, Kind.MATCHES), staleness.get_forecast_date(dataset)
    return Shots(team, record.league, win_prob, mass, fit, notes, source, date)
