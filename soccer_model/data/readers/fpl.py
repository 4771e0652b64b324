"""Fantasy Premier League gameweek files, with `players_raw.csv` to follow players over seasons."""

import pandas as pd

from soccer_model.data.appearances import season_of
from soccer_model.data.cells import Cells
from soccer_model.data.nicknames import known_as
from soccer_model.data.readers import players

_POSITIONS = {"1": "GK", "2": "DEF", "3": "MID", "4": "FWD", "5": "AM"}
_MANAGER = "AM"


def gameweek(cells: Cells) -> pd.DataFrame:
    columns = players.figures(cells)
    # Until 2020 names were written as Ada_Lee_376.
    columns["player"] = columns["player"].str.replace(r"_\d+$|_", " ", regex=True).str.strip()
    ids = {name: cells.identifiers(name) for name in ("element", "fixture", "opponent_team")}
    return cells.table(columns | ids | {"price": cells.numbers("price") / 10}).assign(listed=True)


def names(cells: Cells) -> dict[str, pd.Series]:
    """Each player's name in full, as people use it, and as the game shows it."""
    first, second, short = (cells.names(f"{part}_name") for part in ("first", "second", "web"))
    parts = zip(first.fillna(""), second.fillna(""), short.fillna(""), strict=True)
    return {
        "player": (first + " " + second).fillna(short),
        "known_as": pd.Series([known_as(*each) or None for each in parts], short.index, "str"),
        "short_name": short,
    }


def roster(cells: Cells) -> pd.DataFrame:
    return cells.table(
        {name: cells.identifiers(name) for name in ("id", "code", "team")}
        | names(cells)
        | {"position": cells.identifiers("element_type").map(_POSITIONS).astype("str")}
    ).assign(folder=str(cells.sheet.file.path.parent))


def clubs(cells: Cells) -> pd.DataFrame:
    table = cells.table({"id": cells.identifiers("id"), "name": cells.names("name")})
    return table.assign(folder=str(cells.sheet.file.path.parent))


def joined(
    rows: pd.DataFrame, rosters: list[pd.DataFrame], teams: list[pd.DataFrame], notes: list[str]
) -> pd.DataFrame:
    rows = rows.assign(season=season_of(rows.date).fillna(""))
    rows["match_id"] = rows.season + "-" + rows.fixture
    by_id = [table.groupby("id").first() for table in rosters]
    seasons, matched = [], set()
    for _, season in rows.groupby("season"):
        # Ids start again every season, so a list of players is known by the names that it gives.
        fitting = (r for r in by_id if (season.element.map(r.player) == season.player).mean() > 0.5)
        if (found := next(fitting, None)) is not None:
            season = _from_roster(season, found, teams)
            matched.add(found.file.iloc[0])
        seasons.append(season)
    table = pd.concat(seasons).sort_index()
    if table.player_id[table.problem.isna()].isna().any():
        table["player_id"] = table.player_id.fillna(_ids_by_name(table))
        others = ", ".join(sorted({r.file.iloc[0] for r in by_id} - matched))
        notes.append(
            f"{others} is there, but gives other names for these ids, so players are followed by "
            "name."
            if others
            else "Without a season's players_raw.csv, its players are followed by name."
        )
    manager = (table.position == _MANAGER).map({True: "a manager, not a player"})
    return table.assign(problem=table.problem.fillna(manager))


def _from_roster(
    season: pd.DataFrame, roster: pd.DataFrame, teams: list[pd.DataFrame]
) -> pd.DataFrame:
    """Lasting player codes, and the positions and teams that older gameweek files lack."""
    listed = roster.reindex(season.element).set_axis(season.index)
    # The list has only a player's last team. The opponent's opponent is right for the day.
    opponents = season.groupby("fixture").opponent_team
    first, last = opponents.transform("min"), opponents.transform("max")
    number = (
        first.where(season.opponent_team == last, last).where(first != last).fillna(listed.team)
    )
    beside = [table for table in teams if (table.folder == roster.folder.iloc[0]).any()]
    known = dict(zip(beside[0].id, beside[0].name, strict=True)) if beside else {}
    team = number.map(known).astype("str").fillna("Team " + number + " of " + season.season)
    return season.assign(
        player_id=listed.code,
        known_as=listed.known_as,
        short_name=listed.short_name,
        position=season.position.fillna(listed.position),
        team=season.team.fillna(team),
    )


def _ids_by_name(table: pd.DataFrame) -> pd.Series:
    """Where no code is known, a name is one player, unless a season has two who share it."""
    name = table.groupby(["season", "element"]).player.transform("last")
    shared = table.groupby([table.season, name]).element.transform("nunique") > 1
    coded = table.player_id.groupby(name).agg(["first", "nunique"])
    by_name = name.map(coded["first"][coded["nunique"] == 1]).astype("str").fillna(name)
    return by_name.mask(shared, name + " " + table.season + "/" + table.element)
