"""What the data looks like, as totals and bins that hold none of its rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_model.data.appearances import season_of
from soccer_model.data.schema import Tables
from soccer_model.models.player import standings
from soccer_model.models.player.directory import directory
from soccer_model.models.team import sides
from soccer_model.statistics import SCORED, Kind, Measure, Statistic, Subject
from soccer_model.tables import Group

_SQUARE = 3.5  # metres


@dataclass(frozen=True, eq=False)
class Counted(Group):
    histogram: pd.DataFrame  # how many rows have each count


@dataclass(frozen=True, eq=False)
class TeamData(Counted):
    teams: pd.DataFrame  # each one's league, record and range of win probabilities
    by_chance: pd.DataFrame  # the mean count in each band of win probability


@dataclass(frozen=True, eq=False)
class PlayerData(Counted):
    """All but `players`, the `directory`, hold totals: `scored` and `goals` count the statistic."""

    players: pd.DataFrame
    positions: pd.DataFrame
    by_season: pd.DataFrame
    by_position: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Squads(Group):
    members: pd.DataFrame  # see `standings.past_and_present`


@dataclass(frozen=True, eq=False)
class ShotMaps(Group):
    places: pd.DataFrame  # by player and square of the pitch: its middle, `shots` and `goals`


def describe(
    tables: Tables, stats: Collection[Statistic], seed: int
) -> dict[Statistic, list[Group]]:
    of_players = [stat for stat in stats if stat.subject is Subject.PLAYER]
    has_sides = of_players and len(standings.whole_sides(tables[Kind.APPEARANCES]))
    past, present = standings.past_and_present(tables) if has_sides else (None, None)
    players = directory(tables, present) if of_players else None
    found: dict[Statistic, list[Group]] = {}
    for stat in stats:
        if stat.measure is Measure.PLACE:
            found[stat] = [_of_players(past, stat, players), Squads(present)]
        elif stat in of_players:
            found[stat] = [_of_players(tables[Kind.APPEARANCES], stat, players)]
        else:
            found[stat] = [_matches(sides.with_counts(tables[Kind.MATCHES], stat), seed)]
    if Kind.ATTEMPTS in tables and (of_scoring := found.get(SCORED)):
        of_scoring.append(_shot_maps(tables[Kind.ATTEMPTS]))
    return found


def _shot_maps(attempts: pd.DataFrame) -> ShotMaps:
    out = (attempts.out // _SQUARE + 0.5) * _SQUARE
    across = (attempts.across / _SQUARE).round() * _SQUARE
    squares = attempts.groupby([attempts.player_id, out, across]).goals
    return ShotMaps(squares.agg(shots="size", goals="sum").reset_index(["out", "across"]))


def _histogram(values: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"rows": np.bincount(values.astype(int))})


def _leagues(both: pd.DataFrame) -> pd.Series:
    """Each team's current league. A few cup ties do not move it, but a promotion does at once."""
    in_cup = (
        both.groupby(["league", "team"])
        .date.transform("size")
        .groupby(both.league)
        .transform("mean")
        < 8
    )
    regular = both[~in_cup | in_cup.groupby(both.team).transform("all")]
    recent = regular[
        regular.date > regular.groupby("team").date.transform("max") - pd.Timedelta(days=60)
    ]
    played = recent.groupby(["team", "league"], as_index=False).date.agg(["size", "max"])
    return played.sort_values(["size", "max"]).groupby("team").league.last()


def _matches(counted: pd.DataFrame, seed: int) -> TeamData:
    both = sides.both_sides(counted)
    teams = both.groupby("team").agg(
        matches=("observed", "size"),
        mean=("observed", "mean"),
        median=("observed", "median"),
        lowest_p=("p", "min"),
        highest_p=("p", "max"),
    )
    picked = sides.one_side(counted, seed).team.value_counts()
    by_chance = both.groupby((both.p * 20) // 1).agg(
        p=("p", "mean"), mean=("observed", "mean"), sd=("observed", "std"), rows=("p", "size")
    )
    teams = teams.assign(league=_leagues(both), picked=picked.reindex(teams.index, fill_value=0))
    return TeamData(_histogram(both.observed), teams, by_chance[by_chance.rows >= 5])


def _of_players(rows: pd.DataFrame, stat: Statistic, players: pd.DataFrame) -> PlayerData:
    rows = rows.dropna(subset=stat.column)
    count = rows[stat.column].astype(int)
    rows = rows.assign(scored=count > 0, goals=count, season=season_of(rows.date))

    def totals(*keys: str) -> pd.DataFrame:
        return rows.groupby(list(keys)).agg(
            appearances=("goals", "size"), scored=("scored", "sum"), goals=("goals", "sum")
        )

    return PlayerData(
        _histogram(rows.goals),
        players,
        totals("position"),
        totals("player_id", "season").reset_index("season"),
        totals("player_id", "position").reset_index("position"),
    )
