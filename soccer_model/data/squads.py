"""Checks who was at each club, from lists of squads and from rows for those who did not play."""

import pandas as pd

from soccer_model.data import limits, names, positions, schema
from soccer_model.data.report import Report
from soccer_model.statistics import Kind

_ONCE = ["date", "player_id", "team"]


def check_squads(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    limits.enforce(len(table), limits.APPEARANCES, "entries in squad lists")
    table = _tidied(schema.completed(Kind.SQUADS, table, "file", "line"))
    table = report.drop(table, table.team.isna(), "no team")
    table = report.drop(table, table.position.isna(), "not a known position")
    report.totals = {"players": table.player_id.nunique()}
    return table.sort_values(_ONCE, ignore_index=True)


def with_unused(
    squads: pd.DataFrame | None, given: pd.DataFrame, appearances: pd.DataFrame
) -> pd.DataFrame:
    """Adds what the rows `given` as appearances say of squads, beyond who played.

    A fantasy game has a row for everyone who was registered before a match.
    """
    rows = _tidied(schema.completed(Kind.SQUADS, given, "minutes"))
    listed = rows.listed.notna()
    rows = rows.assign(listed=listed, date=rows.date - pd.to_timedelta(listed.astype(int), "D"))
    rows = rows[listed | (rows.minutes == 0)].dropna(subset=["date", "player", "team"])
    rows = rows[rows.date <= appearances.date.max()]
    ids = _ids(rows, appearances)
    usual = appearances.groupby("player_id").position.last()
    rows = rows.assign(player_id=ids, position=rows.position.fillna(ids.map(usual)))
    rows = pd.concat([squads, rows.dropna(subset="position").drop(columns="minutes")])
    rows["date"] = rows.date.dt.as_unit("s")
    return rows.drop_duplicates(_ONCE).sort_values(_ONCE, ignore_index=True)


def _tidied(table: pd.DataFrame) -> pd.DataFrame:
    spelt = {text: positions.position(text) for text in table.position.dropna().unique()}
    position = table.position.map(spelt).astype("str")
    table = table.assign(position=position.where(position.isin(schema.POSITIONS)))
    return names.with_usual_teams(table, ["team"])


def _ids(rows: pd.DataFrame, appearances: pd.DataFrame) -> pd.Series:
    """A row without an id takes the one that its name has at its club, or else one of its own."""
    played = appearances.drop_duplicates(["player", "team"]).dropna(subset="team")
    known = {(names.unaccented(row.player), row.team): row.player_id for row in played.itertuples()}
    clubs = rows.groupby("player").team.nunique()
    taken = {*appearances.player_id, *clubs.index[clubs > 1]}

    def id_of(player: str, team: str) -> str:
        own = f"{player} at {team}" if player in taken else player
        return str(known.get((names.unaccented(player), team), own))

    without = rows[rows.player_id.isna()]
    found = pd.Series(
        [*map(id_of, without.player, without.team, strict=True)], without.index, "str"
    )
    return rows.player_id.astype("str").fillna(found)
