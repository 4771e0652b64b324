"""What the forms of `match` share: both sides of each league's recent matches."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from soccer_model.data import odds
from soccer_model.data.schema import Tables
from soccer_model.distributions.arrays import Array
from soccer_model.models.base import Runs, StanInput
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.market import WITH_ODDS, WITHOUT_ODDS, for_prices
from soccer_model.models.team import match_design, sides
from soccer_model.models.team.base import TeamModel
from soccer_model.statistics import Kind
from soccer_model.tables import Group, Lookup

_AWAY_DAYS = 150


def club(league: Any, team: Any) -> Any:
    """A team's label within one league. Ratings do not carry between leagues."""
    return league + ": " + team


@dataclass(frozen=True, eq=False)
class MatchTables(Group):
    clubs: pd.DataFrame  # when each last played, and its covariates since
    leagues: pd.DataFrame  # each one's last date, and whether it was fitted with odds

    @cached_property
    def club(self) -> Lookup:
        return Lookup(self.clubs)

    @cached_property
    def league(self) -> Lookup:
        return Lookup(self.leagues)

    @classmethod
    def of(cls, rows: pd.DataFrame, runs: Runs, **latest: str) -> MatchTables:
        """`latest` names any more columns whose last values the clubs keep."""
        kept = {name: (column, "last") for name, column in latest.items()}
        clubs = rows.groupby(["league", "team"], as_index=False).agg(
            last_played=("date", "max"), **kept
        )
        leagues = rows.groupby("league").date.max().to_frame("last_date")
        priced = [
            run.labels["competition"] for run, _ in runs if run.labels["variant"] == WITH_ODDS
        ]
        clubs.index = pd.Index(club(clubs.league, clubs.team), name="club")
        return cls(clubs, leagues.assign(has_odds=leagues.index.isin(priced)))


@dataclass(frozen=True, eq=False)
class Ratings(Group):
    ratings: pd.DataFrame  # each club's attack and defence over time, with 80% bands


@dataclass(frozen=True, eq=False)
class Expected(Group):
    expected: pd.DataFrame  # for each team's latest matches, the mean and 80% HDI from earlier ones


def team_of(label: str, fit: Fit) -> str:
    """The team in one of `club`'s labels."""
    return str((fit.tables[MatchTables].club(label) or {})["team"])


def variants(priced: Array) -> dict[str, Array]:
    """The matches that each variant is fitted to, if there are enough."""
    both = {WITHOUT_ODDS: priced | True, WITH_ODDS: priced}
    fewest = max(sides.FEWEST_MATCHES, min(len(priced) / 2, 300))
    return {variant: used for variant, used in both.items() if used.sum() >= fewest}


class BothSides(TeamModel):
    name = "match"

    @abstractmethod
    def league_inputs(self, spec: Spec, league: pd.DataFrame) -> list[StanInput]:
        """The Stan runs for one league's rows."""

    def left_out(self, spec: Spec, tables: Tables, rows: pd.DataFrame) -> dict[str, int]:
        counted = sides.with_counts(tables[Kind.MATCHES], spec.stat)
        causes = match_design.unfit(counted, spec.stat).value_counts().to_dict()
        return {"that do not record it": len(tables[Kind.MATCHES]) - len(counted)} | causes

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        return [run for _, own in rows.groupby("league") for run in self.league_inputs(spec, own)]

    def inputs_to_forecast(
        self, spec: Spec, rows: pd.DataFrame, upcoming: pd.DataFrame
    ) -> list[StanInput]:
        needed = []
        for name, league in rows[rows.league.isin(upcoming.league)].groupby("league"):
            priced = odds.usable(upcoming[upcoming.league == name])
            needed += for_prices(self.league_inputs(spec, league), priced)
        return needed

    def inputs_of_rows(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        """Only those of the `stan_inputs` that have the last word on some of the rows."""
        return [
            run
            for _, own in rows.groupby("league")
            for run in for_prices(self.league_inputs(spec, own), own.market.notna().to_numpy())
        ]

    def knows(self, fit: Fit, team: str, league: str) -> bool:
        return fit.tables[MatchTables].club(club(league, team)) is not None

    def long_gone(self, fit: Fit, team: str, league: str) -> pd.Timestamp | None:
        record = fit.tables[MatchTables].club(club(league, team))
        last = fit.tables[MatchTables].leagues.last_date[league]
        if record and (last - record["last_played"]).days >= _AWAY_DAYS:
            return record["last_played"]
        return None

    def covers(self, fit: Fit, league: str) -> bool:
        return league in fit.tables[MatchTables].leagues.index

    def uses_odds(self, fit: Fit, league: str) -> bool:
        return bool(fit.tables[MatchTables].leagues.has_odds[league])
