"""Finds what a dataset's tables say of each match in the ledger."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from soccer_model import statistics
from soccer_model.data import aliases, book_prices
from soccer_model.data.schema import ELEVEN, MATCH_MINUTES, Tables
from soccer_model.data.sides import is_side_complete
from soccer_model.statistics import Kind, Subject
from soccer_model.store.ledger import LONGEST_POSTPONEMENT, SAME_MATCH, Json

_MAX_STOPPAGE_MINUTES = 22
_MIN_DURATION_RATIO = 0.95
_MIN_RESULTS_FOR_DURATION = 5  # to show that a league plays shorter matches


class Facts:
    """What some tables say of a match. What they do not know stays as it was.

    `date` is its real day, or None if it is postponed, and `began_by` comes with a result.
    `counts` has both sides' and `players` each one's, by statistic. `whole` lists the teams all of
    whose players are known, and `closing` has prices. `irregular` says why a match has no counts
    for the 90 minutes.
    """

    def __init__(self, tables: Tables, prices: Sequence[Path] = ()) -> None:
        self._tables, self._prices = tables, prices
        # An alias can be added after a match was recorded, so teams are compared by this key.
        self._get_key = aliases.make_key_function()

    def of(self, match: Json) -> Json:
        before: Json = match["facts"]
        day = pd.Timestamp(match["date"])
        first = min(day - SAME_MATCH, pd.Timestamp(match["at"][:10]))
        found = [
            row
            for row in self._meetings.get(self._get_teams(match), ())
            if first <= row["date"] <= day + LONGEST_POSTPONEMENT
        ]
        real = min(found, key=lambda row: (not row["played"], abs(row["date"] - day)), default=None)
        if real and real["played"]:
            return self._describe_result(match, real)
        if "began_by" in before and "counts" in before:
            return before
        if len(self._select_appearances(match, day)):
            return self._describe_result(match, {"date": day, "kickoff": None})
        if "began_by" in before:
            return before
        if real:
            moved = real["date"] != day or "date" in before
            return before | {"date": f"{real['date']:%Y-%m-%d}"} if moved else before
        return before | {"date": None} if self._is_overtaken(match, day) else before

    def _get_teams(self, match: Json) -> tuple[str, str]:
        return self._get_key(match["home"]), self._get_key(match["away"])

    @cached_property
    def _meetings(self) -> dict[tuple[str, str], list[Json]]:
        meetings: dict[tuple[str, str], list[Json]] = {}
        for kind in filter(self._tables.__contains__, (Kind.MATCHES, Kind.FIXTURES)):
            table = self._tables[kind].assign(played=kind.holds_results)
            if kind.holds_results:
                league = table.league.fillna("")
                usual = table.minutes.fillna(MATCH_MINUTES).groupby(league).transform("median")
                is_known = league.groupby(league).transform("size") >= _MIN_RESULTS_FOR_DURATION
                table["usual_minutes"] = usual.where(is_known, MATCH_MINUTES).clip(
                    upper=MATCH_MINUTES
                )
            for row in table.to_dict("records"):
                meetings.setdefault(self._get_teams(row), []).append(row)
        return meetings

    def _is_overtaken(self, match: Json, day: pd.Timestamp) -> bool:
        """Return whether the teams' league has results from before `day` to well after it.

        A team that the tables lack may have been renamed, which shows no postponement.
        """
        matches, teams = self._tables.get(Kind.MATCHES), self._get_teams(match)
        if matches is None or not set(teams) <= {team for pair in self._meetings for team in pair}:
            return False
        theirs = matches.league[matches.home.map(self._get_key).isin(teams) & (matches.date < day)]
        days = matches.date[matches.league.isin(theirs.tail(1))]
        return bool(days.max() > day + SAME_MATCH)

    def _describe_result(self, match: Json, row: Json) -> Json:
        before, day = match["facts"], row["date"]
        facts = {key: value for key, value in before.items() if key != "irregular"}
        # A source can misdate a match that it has already reported, which must not void its bets.
        if "began_by" not in before or abs(day - pd.Timestamp(match["date"])) <= SAME_MATCH:
            facts |= {
                "date": f"{day:%Y-%m-%d}",
                "began_by": _compute_latest_start(day, row["kickoff"]),
            }
        appearances = self._select_appearances(match, day)
        if cause := self._find_irregularity(row, appearances):
            return facts | {"irregular": cause, "counts": {}, "players": {}, "whole": []}
        if counts := {
            stat.key: [int(row[side]) for side in stat.sides]
            for stat in statistics.of(Subject.TEAM)
            if all(pd.notna(row.get(side)) for side in stat.sides)
        }:
            facts["counts"] = before.get("counts", {}) | counts
        if len(appearances):
            facts |= self._describe_players(match, appearances)
        closing = self._closing.get((day, *self._get_teams(match)))
        return facts | {"closing": closing} if closing else facts

    def _find_irregularity(self, row: Json, appearances: pd.DataFrame) -> str:
        """Return why the figures are not those of 90 minutes, or an empty string."""
        minutes, usual = row.get("minutes"), row.get("usual_minutes", MATCH_MINUTES)
        if pd.isna(minutes) and len(appearances) >= ELEVEN:
            minutes, usual = appearances.minutes.max(), self._usual_player_minutes
        if pd.notna(minutes) and minutes > usual + _MAX_STOPPAGE_MINUTES:
            return "Went to extra time, and the source lacks the figures after 90 minutes"
        if pd.notna(minutes) and minutes < usual * _MIN_DURATION_RATIO:
            return f"Abandoned after {minutes:.0f} minutes"
        return ""

    @cached_property
    def _usual_player_minutes(self) -> float:
        return float(min(MATCH_MINUTES, self._tables[Kind.APPEARANCES].minutes.max()))

    def _describe_players(self, match: Json, rows: pd.DataFrame) -> Json:
        stats, known = statistics.of(Subject.PLAYER), match["facts"].get("players", {})
        recorded_names = {self._get_key(match[side]): match[side] for side in ("home", "away")}
        players, whole = {}, {}
        for row in rows[rows.minutes != 0].to_dict("records"):
            team = recorded_names[self._get_key(row["team"])]
            # The id of a namesake without one has their team's name in it.
            player = row["player_id"].replace(f" at {row['team']}", f" at {team}")
            counts = {s.key: int(row[s.column]) for s in stats if pd.notna(row[s.column])}
            players[player], whole[team] = known.get(player, {}) | counts, row["is_complete"]
        return {"players": players, "whole": [team for team in whole if whole[team]]}

    def _select_appearances(self, match: Json, day: pd.Timestamp) -> pd.DataFrame:
        rows, indexes = self._appearances
        return rows.iloc[
            [i for team in self._get_teams(match) for i in indexes.get((day, team), ())]
        ]

    @cached_property
    def _appearances(self) -> tuple[pd.DataFrame, dict[tuple[pd.Timestamp, str], list[int]]]:
        """The rows, and their indexes by day and team."""
        if (rows := self._tables.get(Kind.APPEARANCES)) is None:
            return pd.DataFrame(), {}
        indexes = rows.groupby(["date", rows.team.map(self._get_key, "ignore")]).indices
        columns = [
            "player_id",
            "team",
            "minutes",
            *(s.column for s in statistics.of(Subject.PLAYER)),
        ]
        return rows[columns].assign(is_complete=is_side_complete(rows, ["date", "team"])), indexes

    @cached_property
    def _closing(self) -> dict[tuple[pd.Timestamp, str, str], list[list[object]]]:
        table = book_prices.read(self._prices, closing=True)
        found: dict[tuple[pd.Timestamp, str, str], list[list[object]]] = {}
        for day, home, away, market, pick, line, odds in table.itertuples(index=False):
            price = [market, pick, None if pd.isna(line) else line, odds]
            found.setdefault((day, self._get_key(home), self._get_key(away)), []).append(price)
        return found


def _compute_latest_start(day: pd.Timestamp, kickoff: pd.Timestamp | None) -> str:
    """Its kick-off or, without one, the end of its day."""
    moment = day.tz_localize("UTC") + pd.Timedelta(days=1) if pd.isna(kickoff) else kickoff
    return str(pd.Timestamp(moment).isoformat(timespec="seconds"))
