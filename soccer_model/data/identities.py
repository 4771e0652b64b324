"""Tells players apart, and finds the same appearance given twice."""

import re

import pandas as pd

from soccer_model.data import limits, names, results
from soccer_model.data.report import Report
from soccer_model.data.schema import EXPECTED, PLAYER_COUNTS
from soccer_model.errors import SoccerModelError

_DETAILS = ("team", "opponent", "at_home", "started", "minutes", *PLAYER_COUNTS, *EXPECTED)
_MOST_LISTED = 50


def with_ids(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """A row without an id takes the one that its name has elsewhere, or else the name itself."""
    _refuse_reused_ids(table)
    table = table.assign(player_id=_strangers_apart(table, report))
    name = names.one_spelling(table.player, names.unaccented)
    without = table.player_id.isna()
    ids = table.player_id
    for keys in ([name, table.team], [name]):
        given = table.player_id.groupby(keys)
        ids = ids.fillna(given.transform("first").where(given.transform("nunique") == 1))
    shared = table[ids.isna() & (given.transform("nunique") > 1)].drop_duplicates("player")
    _refuse(
        [
            f"{row.file}, line {row.line}: several players are called {row.player}. Give a "
            "player_id."
            for row in shared.itertuples()
        ]
    )
    ids = ids.fillna(name)
    limits.enforce(ids.nunique(), limits.PLAYERS, "players")

    namesakes = _at_two_clubs_at_once(table, ids) & without & table.team.notna()
    report.note(
        table[namesakes].drop_duplicates(["player", "team"]),
        "Names at two clubs at once, which count as one player for each unless given a player_id",
    )
    return table.assign(player_id=ids.mask(namesakes, name + " at " + table.team))


def _at_two_clubs_at_once(table: pd.DataFrame, ids: pd.Series) -> pd.Series:
    """A transfer or a loan changes team now and then, but not overnight or back and forth."""
    rows = table.assign(id=ids).dropna(subset="team").sort_values("date", kind="stable")
    before = rows.groupby("id")[["team", "date"]].shift()
    moved = before.team.notna() & (rows.team != before.team)
    overnight = moved & (rows.date - before.date <= pd.Timedelta(days=1))
    recent_moves = rows.date[moved].groupby(rows.id[moved]).diff(2) < pd.Timedelta(days=120)
    # A few matches for a country, between many for a club, are one player's.
    main_share = rows.groupby(["id", "team"]).size().groupby("id").max() / rows.id.value_counts()
    restless = recent_moves.reindex(rows.index, fill_value=False) & (rows.id.map(main_share) < 0.7)
    return ids.isin(rows.id[overnight | restless])


def _are_strangers(first: str, second: str) -> bool:
    from rapidfuzz import fuzz

    ours, theirs = names.fold(first), names.fold(second)
    return set(ours.split()).isdisjoint(theirs.split()) and fuzz.partial_ratio(ours, theirs) < 70


def _refuse_reused_ids(table: pd.DataFrame) -> None:
    """Files that each number their players from 1 would merge strangers."""
    seen = table.dropna(subset="player_id").drop_duplicates(["player_id", "file"])
    first = seen.groupby("player_id")[["player", "file"]].transform("first")
    again = seen.join(first.add_prefix("first_"))[seen.file != first.file]
    renamed = again[again.player != again.first_player]
    strangers = [r for r in renamed.itertuples() if _are_strangers(r.player, r.first_player)]
    if len(strangers) > len(again) / 4:
        row = strangers[0]
        raise SoccerModelError(
            f"{row.file}, line {row.line}: the player_id {row.player_id} is {row.player} here but "
            f"{row.first_player} in {row.first_file}. Use the same ids in every file, or none."
        )


def _strangers_apart(table: pd.DataFrame, report: Report) -> pd.Series:
    """Ids, with a new one where an id has two unlike names that no nickname would explain."""
    ids = table.player_id.copy()
    spelt = table[["player_id", "player"]].dropna().drop_duplicates()
    spelt["usual"] = spelt.groupby("player_id").player.transform("first")
    rows_of = table.groupby(["player_id", "player"]).groups
    for player_id, other, usual in spelt[spelt.player != spelt.usual].to_numpy().tolist():
        if not _are_strangers(other, usual):
            continue
        ours, theirs = (table.loc[rows_of[player_id, name]] for name in (usual, other))
        together, team_mates = (theirs[c].isin(ours[c]).any() for c in ("date", "team"))
        # A nickname is one word, and an initial may go with a second surname.
        in_full = all(len(re.findall(r"\w\w+", name)) > 1 for name in (usual, other))
        if together or not team_mates or in_full:
            ids[theirs.index] = f"{player_id} {other}"
            report.note(theirs, f"{other} has the player_id of {usual}, and is kept apart")
    return ids


def once_each(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Two files may date an appearance a day apart. One file cannot hold two different ones."""
    ordered = table.sort_values(["player_id", "date"], kind="stable")
    before = ordered.shift()
    days, same_file = (ordered.date - before.date).dt.days, ordered.file == before.file

    def differs(*columns: str) -> pd.Series:
        ours, theirs = ordered[list(columns)], before[list(columns)]
        return ((ours != theirs) & ours.notna() & theirs.notna()).any(axis=1)

    again = (ordered.player_id == before.player_id) & (days <= ~same_file)
    unlike = differs("team") | (same_file & differs("position", *_DETAILS))
    clashes = ordered.join(before.add_prefix("other_"))[again & unlike & (days == 0)]
    _refuse(
        [
            f"{row.file}, line {row.line}: {row.player} already appears on that day with other "
            f"figures ({row.other_file}, line {row.other_line:.0f}). If they are two players, "
            "give each a player_id; otherwise remove the wrong row."
            for row in clashes.drop_duplicates("player_id").itertuples()
        ]
    )
    same = (~again | unlike).cumsum()[table.index]
    return results.first_copies(table, same, [[c] for c in _DETAILS], report, "an appearance")


def _refuse(mistakes: list[str]) -> None:
    if mistakes:
        raise SoccerModelError("\n".join(mistakes[:_MOST_LISTED]))
