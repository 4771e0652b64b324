"""Completes FPL-Core-Insights' appearances from each round's `player_gameweek_stats.csv`.

That file has every player's totals for the round, while `playermatchstats.csv` can omit a player
or a whole match. `totals` is its rows, with each player's `team`.
"""

import numpy as np
import pandas as pd

from soccer_model.data.report import Notes, add_note
from soccer_model.data.sides import SIDE_MINUTES, is_side_complete

_PLAYER_ROUND = ["player_id", "round"]
_SIDE = ["match_id", "team"]
_ADDITIVE = ["minutes", "goals", "xg", "xa"]
_ROUNDING_MINUTES = 1  # between the two files' minutes for one appearance
_SIDE_MINUTES_TOLERANCE = 10
_FILE_NAME = "player_gameweek_stats.csv"
# The source replaced this season's assists with Fantasy Premier League's.
_REWRITTEN_SEASON = "25-26"
_MAX_STRICT_RATIO = 0.8  # Assists per goal are about 0.72 if strict, and 0.94 in that game.
_MIN_ASSISTS_TO_COMPARE = 40  # The definitions differ on about one assist in four.


def separate_assists(rows: pd.DataFrame, totals: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Move a season's `assists` to `fantasy_assists` if they follow that game's definition."""
    given = rows.groupby(_PLAYER_ROUND).assists.sum()
    fantasy = totals.set_index(_PLAYER_ROUND).fantasy_assists.reindex(given.index).dropna()
    if fantasy.sum() >= _MIN_ASSISTS_TO_COMPARE:
        is_rewritten = (given[fantasy.index] - fantasy).abs().sum() < 0.02 * fantasy.sum()
    else:
        is_generous = rows.assists.sum() > _MAX_STRICT_RATIO * rows.goals.sum()
        is_rewritten = is_generous and rows.match_id.str.startswith(_REWRITTEN_SEASON).any()
    if not is_rewritten:
        return rows
    remark = "Kept with fantasy_assists alone, since their assists are Fantasy Premier League's"
    add_note(notes, rows[rows.minutes > 0], remark)
    return rows.assign(fantasy_assists=rows.assists, assists=np.nan)


def complete_appearances(
    rows: pd.DataFrame, totals: pd.DataFrame, matches: pd.DataFrame, notes: Notes
) -> pd.DataFrame:
    """Add the omitted appearances in the finished `matches`, and the columns that `totals` adds."""
    added = _find_missing_appearances(rows, totals, matches)
    add_note(notes, added, f"Missing from playermatchstats.csv, and taken from {_FILE_NAME}")
    keys = ["match_id", "player_id"]
    replaced = pd.MultiIndex.from_frame(rows[keys]).isin(pd.MultiIndex.from_frame(added[keys]))
    rows = pd.concat([rows[~replaced], added[rows.columns.intersection(added.columns)]])
    return _copy_round_totals(rows.reset_index(drop=True), totals, notes)


def report_differences(
    rows: pd.DataFrame, totals: pd.DataFrame, matches: pd.DataFrame, notes: Notes
) -> None:
    """Note each player whose minutes, starts or goals in a round still differ from `totals`."""
    columns = ["minutes", "started", "goals"]
    played = pd.MultiIndex.from_frame(_list_sides(matches)[["round", "team"]])
    expected = totals[pd.MultiIndex.from_frame(totals[["round", "team"]]).isin(played)]
    actual = _sum_by_round(rows, expected, columns)
    differs = ((actual - expected[columns]).abs() > 0).any(axis=1)
    remark = f"Players whose minutes, starts or goals in a round differ from {_FILE_NAME}"
    add_note(notes, expected[differs], remark)


def _list_sides(matches: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(
        [
            matches.assign(team=matches.home, opponent=matches.away, at_home=1.0),
            matches.assign(team=matches.away, opponent=matches.home, at_home=0.0),
        ]
    )


def _sum_by_round(rows: pd.DataFrame, totals: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Return the sums of `columns` in `rows`, aligned with `totals`."""
    sums = rows.groupby(_PLAYER_ROUND)[columns].sum()
    return totals[_PLAYER_ROUND].join(sums, _PLAYER_ROUND)[columns].fillna(0)


def _find_missing_appearances(
    rows: pd.DataFrame, totals: pd.DataFrame, matches: pd.DataFrame
) -> pd.DataFrame:
    """Assign a player's unlisted minutes to their team's only match that lacks them."""
    played = rows[rows.minutes > 0]
    listed = _sum_by_round(played, totals, _ADDITIVE)
    residuals = totals.assign(**(totals[_ADDITIVE] - listed).clip(lower=0))
    residuals = residuals[residuals.minutes > 2 * _ROUNDING_MINUTES * (listed.minutes > 0)]
    candidates = residuals.drop(columns="fantasy_assists").merge(
        _list_sides(matches), on=["round", "team"]
    )
    keys = ["match_id", "player_id"]
    is_listed = pd.MultiIndex.from_frame(candidates[keys]).isin(
        pd.MultiIndex.from_frame(played[keys])
    )
    added = candidates[~is_listed].drop_duplicates(_PLAYER_ROUND, keep=False)

    side_minutes = pd.concat([played, added]).groupby(_SIDE).minutes.sum()
    has_room = added[_SIDE].join(side_minutes, _SIDE).minutes <= (
        SIDE_MINUTES + _SIDE_MINUTES_TOLERANCE
    )
    # `totals` is also written during a match, so an unlisted side must be complete in it.
    has_rows = pd.MultiIndex.from_frame(added[_SIDE]).isin(pd.MultiIndex.from_frame(played[_SIDE]))
    return added[has_room & (has_rows | is_side_complete(added, _SIDE))]


def _copy_round_totals(rows: pd.DataFrame, totals: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Copy a round's totals to the player's only appearance, and a red card to their last."""
    played = rows[rows.minutes > 0].sort_values("date")
    columns = ["minutes", "started", "fantasy_assists", "red_cards"]
    stated = played[[*_SIDE, "season", *_PLAYER_ROUND]].join(
        totals[totals.minutes > 0].set_index(_PLAYER_ROUND)[columns], _PLAYER_ROUND
    )
    is_only = ~played.duplicated(_PLAYER_ROUND, keep=False) & stated.minutes.notna()
    single = stated[is_only]
    side_minutes = single.groupby(_SIDE).minutes.transform("sum")
    is_final = is_side_complete(single, _SIDE)
    final = single[is_final & (side_minutes <= SIDE_MINUTES + _SIDE_MINUTES_TOLERANCE)]
    changed = (final.minutes - rows.minutes[final.index]).abs() > _ROUNDING_MINUTES
    add_note(notes, rows.loc[final.index[changed]], f"Given the minutes in {_FILE_NAME}")
    return rows.assign(
        minutes=final.minutes.reindex(rows.index).fillna(rows.minutes),
        fantasy_assists=rows.fantasy_assists.fillna(final.fantasy_assists),
        red_cards=stated.red_cards * ~played.duplicated(_PLAYER_ROUND, keep="last"),
    )
