"""Appearances, from a row for each player and match."""

import re

import pandas as pd

from soccer_model.data import limits
from soccer_model.data.cells import Cells
from soccer_model.data.schema import EXPECTED, PLAYER_COUNTS


def figures(cells: Cells) -> dict[str, pd.Series]:
    cells.leave_out_unplayed(["goals", "minutes"])
    return (
        {"date": cells.days()}
        | {column: cells.names(column) for column in ("player", "position", "team", "opponent")}
        | {column: cells.identifiers(column) for column in ("player_id", "match_id")}
        | {column: cells.flags(column) for column in ("at_home", "started")}
        | counts(cells)
    )


def counts(cells: Cells) -> dict[str, pd.Series]:
    return (
        {column: cells.counts(column, most) for column, most in PLAYER_COUNTS.items()}
        | {column: cells.numbers(column, limits.GOALS) for column in EXPECTED}
        | {"minutes": cells.numbers("minutes", limits.MINUTES)}
    )


def appearances(cells: Cells) -> pd.DataFrame:
    columns = figures(cells)
    goals = columns["goals"]
    if goals.min() > 0:
        blank = cells.names("goals").isna() & cells.kept
        cells.mistakes += [
            (line, "goals is empty, and no row has 0. Write 0 where a player did not score.")
            for line in blank.index[blank][:1]
        ]
    return cells.table(columns)


def listed_appearances(cells: Cells) -> pd.DataFrame:
    """The rows that the published analysis of API-Football's data keeps."""
    cells.leave_out(cells.identifiers("player_id").isna(), "no player id")
    return appearances(cells).assign(needs_position=True)


def own_appearances(cells: Cells) -> pd.DataFrame:
    """The file names the player, as in Ada_Lee_647.csv. Their team is in all their matches."""
    columns, home, away = figures(cells), cells.names("home"), cells.names("away")
    name = re.sub(r"[_ ]\d+$", "", cells.sheet.tab or cells.sheet.file.path.stem).replace("_", " ")
    lead = home_lead(columns["date"], home, away, pd.Series(0, home.index))
    clear, at_home = lead != 0, lead > 0
    return cells.table(
        columns
        | {
            "player": pd.Series(name, home.index, "str"),
            "team": home.where(at_home, away).where(clear),
            "opponent": away.where(at_home, home).where(clear),
            "at_home": at_home.astype(float).where(clear),
        }
    )


def home_lead(dates: pd.Series, home: pd.Series, away: pd.Series, player: pd.Series) -> pd.Series:
    """Of a player's four matches either side of each, how many more have its home team."""
    order = dates.sort_values().index
    sides = [side[order].groupby(player) for side in (home, away)]
    nearby = [side.shift(n).reindex(dates.index) for n in range(-4, 5) for side in sides]
    return sum((other == home).astype(int) - (other == away) for other in nearby)
