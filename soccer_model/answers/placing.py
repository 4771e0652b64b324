"""Finds the fixture, the team or player and the bet that a row of a price sheet means."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

import pandas as pd

from soccer_model import clock
from soccer_model.answers import schedule
from soccer_model.answers.bet_resolution import BetResolver, Teams
from soccer_model.answers.players import directory
from soccer_model.data import dates, names, schema
from soccer_model.data.bets import SIDES, Bet
from soccer_model.data.price_sheets import IF_STARTS
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.statistics import Kind, Subject
from soccer_model.store.dataset import Dataset
from soccer_model.store.ledger import SAME_MATCH

_JUST_PLAYED = timedelta(days=7)
_FLAGS = dict.fromkeys(["1", "true", "yes", "y"], True) | dict.fromkeys(
    ["", "0", "false", "no", "n"], False
)


@dataclass(frozen=True)
class Placed:
    fixture: int  # its row among the `fixtures`
    bet: Bet
    subject: str


def teams_of(dataset: Dataset) -> set[str]:
    teams = {
        t for stat in dataset.stats(Subject.TEAM) for t in dataset.data(stat)[TeamData].teams.index
    }
    if dataset.stats(Subject.PLAYER):
        teams |= directory(dataset).teams
    if (saved := dataset.rows.get(Kind.FIXTURES)) is not None:
        teams |= {*saved.home, *saved.away}
    return teams


class _Meetings:
    """The fixtures of some tables, indexed by their teams."""

    def __init__(self, *tables: pd.DataFrame | None) -> None:
        self._by_teams: dict[Teams, list[tuple[int, date]]] = defaultdict(list)
        for table in (table for table in tables if table is not None):
            for index, home, away, day in (
                table[[*SIDES]].assign(day=table.date.dt.date).itertuples()
            ):
                self._by_teams[home, away].append((index, day))

    def find_meetings(self, teams: Teams, days: Collection[date] = ()) -> list[tuple[int, date]]:
        """Return the index and day of those near any of `days` or, without any, of them all."""
        return [
            (index, day)
            for index, day in self._by_teams.get(teams, ())
            if not days or any(abs(day - typed) <= SAME_MATCH for typed in days)
        ]


class Placer:
    """A fixture that the dataset does not list is priced as one to come, under a negative index."""

    def __init__(self, dataset: Dataset, *, if_starts: bool = False) -> None:
        self._dataset, self._today = dataset, clock.today(dataset.now())
        self._teams, self._resolver = teams_of(dataset), BetResolver(dataset)
        self._if_starts = if_starts
        self._coming = _Meetings(schedule.coming(dataset))
        self._week = _Meetings(schedule.this_week(dataset))
        listed = (dataset.rows.get(kind) for kind in (Kind.FIXTURES, Kind.MATCHES))
        since, until = pd.Timestamp(self._today - _JUST_PLAYED), pd.Timestamp(self._today)
        self._recent = _Meetings(
            *(x[x.date.between(since, until)] for x in listed if x is not None)
        )
        self._unlisted: dict[tuple[pd.Timestamp | None, str, str], int] = {}
        self._used: set[int] = set()
        self._team, self._fixture = cache(self._find_team), cache(self._find_fixture)

    @property
    def fixtures(self) -> pd.DataFrame:
        """Those that any row was placed in."""
        own = pd.DataFrame(list(self._unlisted), list(self._unlisted.values()), ["date", *SIDES])
        own = schema.completed(Kind.FIXTURES, own.astype({"date": "M8[s]"})).astype(
            {"league": "str"}
        )
        parts = [self._dataset.rows.get(Kind.FIXTURES, own[:0]), own]
        parts = [part[part.index.isin(self._used)] for part in parts]
        return pd.concat([part for part in parts if len(part)] or [own[:0]])

    def place(self, row: Mapping[str, str]) -> Placed:
        if blank := [column for column in (*SIDES, "market", "pick") if not row[column]]:
            raise SoccerModelError(f"It has no {blank[0]}.")
        teams = self._team(row["home"]), self._team(row["away"])
        fixture = self._fixture(*teams, row["date"])
        bet = self._resolver.resolve_bet(row, teams)
        if (if_starts := _FLAGS.get(row.get(IF_STARTS, "").lower())) is None:
            raise SoccerModelError(f"{IF_STARTS} must be yes or no, got '{row[IF_STARTS]}'.")
        if bet.needs_to_play and (if_starts or self._if_starts):
            bet = replace(bet, if_starts=True)
        self._used.add(fixture)
        team = teams[SIDES.index(bet.side)] if bet.side else ""
        subject = directory(self._dataset).link_name(bet.player) if bet.player else team
        return Placed(fixture, bet, subject)

    def _find_team(self, typed: str) -> str:
        return names.find_team(typed, self._teams)

    def _find_fixture(self, home: str, away: str, when: str) -> int:
        if home == away:
            raise SoccerModelError(f"{home} cannot play itself.")
        days, title = dates.readings(when), f"{home} v {away}"
        if when and not days:
            raise SoccerModelError(f"The date is '{when}', but must be such as 2026-01-17.")
        if coming := self._coming.find_meetings((home, away), days):
            return coming[0][0]
        if self._recent.find_meetings((home, away), days) or (days and max(days) < self._today):
            raise SoccerModelError(f"{title} has kicked off.")
        if self._week.find_meetings((away, home), days):
            raise names.UnknownNameError(f"{title} is not a coming fixture.", [f"{away} v {home}"])
        if days and self._dataset.frozen_at:
            raise SoccerModelError(
                f"{self._dataset.name} is a replay of {self._today}, and does not have {title} on "
                f"{when}. Run update for this season's fixtures."
            )
        if other := self._coming.find_meetings((home, away)):
            raise SoccerModelError(f"{title} is on {other[0][1]}, not {when}.")
        if len(ahead := [day for day in days if day >= self._today]) > 1:
            raise SoccerModelError(f"The date {when} is ambiguous. Write it as YYYY-MM-DD.")
        key = pd.Timestamp(ahead[0]) if ahead else None, home, away
        return self._unlisted.setdefault(key, -1 - len(self._unlisted))
