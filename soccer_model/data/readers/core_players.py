"""Joins FPL-Core-Insights' lists of players to its other rows, and builds the squads."""

import numpy as np
import pandas as pd

from soccer_model.data.readers.core_dates import compute_list_dates
from soccer_model.data.report import mark_problems
from soccer_model.data.schema import OTHER_NAMES, Status

_PLAYER_COLUMNS = ["player_code", "player", *OTHER_NAMES, "position", "team_code"]


def join_players(rows: pd.DataFrame, rosters: pd.DataFrame) -> pd.DataFrame:
    """Add each player's names and club from the row's round, else the next list that has them.

    The season's own list counts as the last. `of_round` is whether the round's list was used.
    """
    lists = rosters.assign(list_round=rosters["round"].fillna(np.inf)).dropna(subset="player_id")
    lists = lists.sort_values("list_round")[["player_id", "list_round", *_PLAYER_COLUMNS]]
    keys = rows[["player_id"]].assign(round=rows["round"].fillna(np.inf)).sort_values("round")
    found = pd.merge_asof(
        keys, lists, left_on="round", right_on="list_round", by="player_id", direction="forward"
    ).set_axis(keys.index)
    latest = lists.groupby("player_id")[_PLAYER_COLUMNS].last()
    rows = rows.assign(
        **{c: found[c].fillna(rows.player_id.map(latest[c])) for c in _PLAYER_COLUMNS},
        of_round=found.list_round.reindex(rows.index) == rows["round"],
    )
    problems = {
        "the source names no player": rows.player_id.isna(),
        "the player is not in players.csv": rows.player_code.isna(),
    }
    return mark_problems(rows, problems)


def build_squads(
    statuses: pd.DataFrame, rosters: pd.DataFrame, matches: pd.DataFrame, clubs: pd.Series
) -> pd.DataFrame:
    """Return one dated row for each player and round."""
    statuses = statuses.sort_values("by_round", kind="stable")
    statuses = statuses.drop_duplicates(["player_id", "round"])
    list_dates = compute_list_dates(matches)
    rows = _apply_transfers(join_players(statuses, rosters), rosters, list_dates.index)
    rows = rows.assign(
        date=list_dates.reindex(rows["round"]).array, team=rows.team_code.map(clubs), listed=True
    )
    # Players are only ever added, so a list that is longer than the next round's was made later.
    sizes = rows.groupby("round").size()
    late = rows["round"].isin(sizes.index[sizes > sizes.shift(-1)])
    problems = {
        "its round has no date": ~rows["round"].isin(matches["round"]),
        "a list from the future": rows.date.isna(),
        "taken long after its round, since it has players who joined later": late,
        "superseded by a later round's list of the same day": rows["round"]
        < rows["round"].mask(late).groupby(rows.date).transform("max"),
    }
    chance = rows.chance.where(rows.status == Status.DOUBTFUL)
    return mark_problems(rows.assign(chance=chance, back=_parse_return_dates(rows)), problems)


def _apply_transfers(
    rows: pd.DataFrame, rosters: pd.DataFrame, dated_rounds: pd.Index
) -> pd.DataFrame:
    """Update the last round's rows from the season's list, since a round's own list is locked."""
    last_round = rows["round"][rows["round"].isin(dated_rounds)].max()
    current = rosters[rosters["round"].isna()].drop_duplicates("player_id")
    is_outdated = len(current) < (rosters["round"] == last_round).sum()
    if is_outdated or pd.isna(last_round):
        return rows
    is_last = rows["round"] == last_round
    team_code = rows.player_id.map(current.set_index("player_id").team_code).where(is_last)
    signings = current[~current.player_id.isin(rows.player_id[is_last])].assign(round=last_round)
    rows = rows.assign(team_code=team_code.fillna(rows.team_code))
    return pd.concat([rows, signings], ignore_index=True)


def _parse_return_dates(rows: pd.DataFrame) -> pd.Series:
    """Return the day in news such as "Expected back 17 Jan", which can be some weeks overdue."""
    pattern = r"(?:Expected back|Suspended until) (\d\d? [A-Z][a-z]{2})"
    day = rows.news.str.extract(pattern)[0].astype("str")
    earliest = rows.date - pd.Timedelta(days=60)
    this_year, next_year = (
        pd.to_datetime(
            day + (earliest + pd.DateOffset(years=offset)).dt.strftime(" %Y"),
            format="%d %b %Y",
            errors="coerce",
        )
        for offset in (0, 1)
    )
    return this_year.where(this_year >= earliest, next_year)
