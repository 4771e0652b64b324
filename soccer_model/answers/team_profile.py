"""One team: its matches, its seasons, its squad and what comes next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from soccer_model import models, statistics
from soccer_model.answers import schedule
from soccer_model.answers.players import directory
from soccer_model.caching import cache_on_owner
from soccer_model.data.appearances import season_of
from soccer_model.data.schema import LEAGUES, SIDE_COUNTS
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.models.team.both_sides import Expected, Ratings, club
from soccer_model.statistics import GOALS, PLAYER_SHOTS, Kind, Statistic, Subject
from soccer_model.store.dataset import Dataset

_RECENT = 10  # matches


@dataclass(frozen=True, eq=False)
class TeamProfile:
    dataset: Dataset
    team: str
    stat: Statistic

    @property
    def record(self) -> pd.Series:
        return self.dataset.data(self.stat)[TeamData].teams.loc[self.team]

    @property
    def league(self) -> str:
        return str(LEAGUES.get(self.record.league, self.record.league))

    @cached_property
    def matches(self) -> pd.DataFrame:
        """From the team's side: each count, and the opponent's after `against_`."""
        if (rows := self.dataset.rows.get(Kind.MATCHES)) is None:
            return pd.DataFrame()
        rows = rows[(rows.home == self.team) | (rows.away == self.team)]
        at_home = rows.home == self.team
        own = {"opponent": rows.away.where(at_home, rows.home), "at_home": at_home}
        for count in SIDE_COUNTS:
            home, away = rows[f"home_{count}"], rows[f"away_{count}"]
            own |= {count: home.where(at_home, away), f"against_{count}": away.where(at_home, home)}
        return rows[["date"]].assign(season=rows.season.fillna(season_of(rows.date)), **own)

    @cached_property
    def recent(self) -> pd.DataFrame:
        """The latest matches, with the count `observed` and any `mean`, `low` and `high`."""
        if self.matches.empty:
            return self.matches
        rows = self.matches.assign(observed=self.matches[self.stat.column]).dropna(
            subset="observed"
        )
        expected = pd.DataFrame(columns=["mean", "low", "high"], dtype=float)
        if self._has_match and (
            held := self.dataset.fit(models.MATCH, self.stat).tables.get(Expected)
        ):
            own = held.expected[held.expected.index == self.team]
            expected = own.drop_duplicates("date").set_index("date")
        rows = rows.tail(_RECENT).reset_index(drop=True)
        return rows.join(expected.reindex(rows.date).reset_index(drop=True))

    @property
    def _has_match(self) -> bool:
        return self.dataset.has(models.MATCH, self.stat)

    @property
    def ratings(self) -> pd.DataFrame:
        if not self._has_match:
            return pd.DataFrame()
        ratings = self.dataset.fit(models.MATCH, self.stat).tables[Ratings].ratings
        return ratings[ratings.index == club(self.record.league, self.team)]

    @cached_property
    def seasons(self) -> pd.DataFrame:
        """The matches played in each, and the means of points and of every count."""
        rows = self.matches
        lead = rows[GOALS.column] - rows[f"against_{GOALS.column}"]
        rows = rows.assign(points=np.sign(lead).map({1: 3, 0: 1, -1: 0}))
        means = rows.groupby("season").mean(numeric_only=True).dropna(axis=1, how="all")
        return means.assign(played=rows.groupby("season").size())

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each player's share of the team's shots in its latest season, the largest first."""
        rows = self.dataset.rows.get(Kind.APPEARANCES)
        if rows is None or not self.dataset.stats(Subject.PLAYER):
            return pd.DataFrame()
        rows = rows[rows.team == self.team].dropna(subset=PLAYER_SHOTS.column)
        seasons = season_of(rows.date)
        rows = rows[seasons == seasons.max()] if len(rows) else rows
        counts = [stat.column for stat in statistics.OF_APPEARANCES]
        totals = rows.groupby("player_id")[["minutes", *counts]].sum()
        shots = totals[PLAYER_SHOTS.column]
        totals = totals.assign(
            season=seasons.max(),
            share=shots / shots.sum(),
            name=totals.index.map(directory(self.dataset).names),
        )
        return totals[shots > 0].sort_values("share", ascending=False)

    def fixtures(self, most: int) -> pd.DataFrame | None:
        ahead = schedule.coming(self.dataset)
        return (
            None
            if ahead is None
            else ahead[(ahead.home == self.team) | (ahead.away == self.team)].head(most)
        )

    @property
    def headline(self) -> str:
        words = self.stat.words
        if self.recent.empty:
            mean, count = self.record["mean"], self.record.matches
            return f"{self.team} averaged {mean:.1f} {words} in {count} matches."
        rows = self.recent
        mean = rows.observed.mean()
        told = f"{self.team} averaged {mean:.1f} {words} in their last {len(rows)} matches"
        return (
            f"{told}, where {rows['mean'].mean():.1f} were expected."
            if rows["mean"].notna().all()
            else f"{told}."
        )


team_profile = cache_on_owner(16)(TeamProfile)
