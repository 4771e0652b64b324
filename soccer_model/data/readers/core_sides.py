"""Makes each side of FPL-Core-Insights add up: its players, its eleven starters and its counts."""

import numpy as np
import pandas as pd

from soccer_model.data.readers.players import home_lead
from soccer_model.data.report import Notes, add_note
from soccer_model.data.schema import ELEVEN

_APPEARANCE = ["match_id", "player_id"]
# For each count: the outcomes in `shots.csv` that make it up, and how far the players' total may
# be below and above their team's. A shot is sometimes revised, and own goals are nobody's.
_COUNTS = {
    "shots": (("goal", "save", "miss", "block", "post"), -1, 1),
    "shots_on_target": (("goal", "save"), -1, 1),
    "goals": (("goal",), -2, np.inf),
}


def reconcile_counts(rows: pd.DataFrame, shots: pd.DataFrame | None, notes: Notes) -> pd.DataFrame:
    rows = rows.assign(**{count: _reconciled(rows, count, shots, notes) for count in _COUNTS})
    rows.loc[rows.goals.isna(), "problem"] = "the players' goals do not add up to their team's"
    return rows


def cut_short(rows: pd.DataFrame) -> pd.Index:
    """The matches whose own figures stop before the end, as their players' higher totals show."""
    matches = rows[rows.problem.isna()].groupby("match_id")
    goals, shots = (
        matches[count].sum() - matches[f"home_{count}"].first() - matches[f"away_{count}"].first()
        for count in ("goals", "shots")
    )
    return goals.index[(shots > 2) | ((goals > 0) & ~(shots.abs() <= 2))]


def with_final_scores(matches: pd.DataFrame, rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """The source can leave a score as it stood during the match, though its players' are final."""
    sides = ["away_goals", "home_goals"]
    scored = rows[rows.problem.isna()].groupby(["match_id", "at_home"]).goals.sum().unstack()
    scored = scored.reindex(index=matches.match_id, columns=[0.0, 1.0]).to_numpy()
    behind = (scored > matches[sides].to_numpy()) & matches[["problem"]].isna().to_numpy()
    add_note(notes, matches[behind.any(1)], "Given the score that their players' goals make")
    return matches.assign(
        **dict(zip(sides, np.where(behind, scored, matches[sides]).T, strict=True))
    )


def assign_sides(rows: pd.DataFrame) -> pd.DataFrame:
    """A season's one list has only a player's last club, so their other matches overrule it."""
    listed = (rows.team == rows.home).astype(int) - (rows.team == rows.away)
    nearby = home_lead(rows.date, rows.home, rows.away, rows.player_id)
    lead = listed.where(rows.of_round & (listed != 0), 2 * nearby + listed)
    # Someone with one match for an earlier club played for the side whose minutes they fill.
    home, away = (
        rows.minutes.where(side, 0).groupby(rows.match_id).transform("sum") + rows.minutes
        for side in (lead > 0, lead < 0)
    )
    at_home = lead.where(lead != 0, (away - 90 * ELEVEN).abs() - (home - 90 * ELEVEN).abs()) > 0
    return rows.assign(
        team=rows.home.where(at_home, rows.away),
        opponent=rows.away.where(at_home, rows.home),
        at_home=at_home.astype(float),
    )


def infer_starts(
    rows: pd.DataFrame, totals: pd.DataFrame, line_ups: pd.DataFrame | None, notes: Notes
) -> pd.Series:
    """Pick at most eleven starters a side: by line-up, by the round's `totals`, then by minutes.

    A known substitute is never picked, so a side that lacks a starter's row has only ten.
    """

    def look_up(table: pd.DataFrame | None, keys: list[str], column: str) -> pd.Series:
        if table is None:
            return pd.Series(np.nan, rows.index)
        return rows[keys].join(table.groupby(keys)[column].first(), keys)[column]

    # A player without minutes in `totals` has not been updated there yet.
    starts = look_up(totals[totals.minutes != 0], ["player_id", "round"], "started")
    named = look_up(line_ups, _APPEARANCE, "named")
    own_order = rows.groupby(["player_id", "round"]).minutes.rank("first", ascending=False)
    came_on = (rows.start_min > 0) | (rows.minutes == 0)
    hint = named.fillna((own_order <= starts).astype(float).where(starts.notna())).fillna(0.5)
    side = [rows.match_id, rows.team]
    rank = (1000 * hint - 300 * came_on + rows.minutes).groupby(side).rank("first", ascending=False)
    unsure = (hint == 0.5) & ~came_on & ((~came_on).groupby(side).transform("sum") > ELEVEN)
    _note(notes, rows[unsure], "Sides whose starters are taken to be the eleven who played longest")
    is_substitute = (starts == 0) | ((hint < 1) & came_on)
    return ((rank <= ELEVEN) & (rows.minutes > 0) & ~is_substitute).astype(float)


def _reconciled(
    rows: pd.DataFrame, count: str, shots: pd.DataFrame | None, notes: Notes
) -> pd.Series:
    """The players' counts where they make their team's, else those in `shots.csv`, else none."""
    outcomes, least, most = _COUNTS[count]
    total = rows[f"home_{count}"].where(rows.at_home == 1, rows[f"away_{count}"])

    def adds_up(counts: pd.Series) -> pd.Series:
        side = [rows.match_id, rows.team]
        gap = counts.groupby(side).transform("sum") - total
        # A player whose count is unknown accounts for any shortfall.
        return (gap <= most) & ((gap >= least) | counts.isna().groupby(side).transform("any"))

    wrong = total.notna() & rows[count].notna() & ~adds_up(rows[count])
    recount, words = pd.Series(np.nan, rows.index), count.replace("_", " ")
    if shots is not None:
        taken = shots.drop_duplicates(["match_id", "shot_index"])
        taken = taken.outcome.isin(outcomes).groupby([taken[key] for key in _APPEARANCE]).sum()
        recount = rows[_APPEARANCE].join(taken, _APPEARANCE).outcome.fillna(0)
        anonymous = shots.match_id[shots.player_id.isna() & shots.outcome.isin(outcomes)]
        is_attributed = rows.match_id.isin(shots.match_id) & ~rows.match_id.isin(anonymous)
        recount = recount.where(adds_up(recount) & is_attributed)
    fault = f"Sides whose players' {words} do not add up to their team's"
    _note(notes, rows[wrong & recount.notna()], f"{fault}, and are taken from shots.csv")
    _note(notes, rows[wrong & recount.isna()], f"{fault}, and are left out")
    return rows[count].mask(wrong, recount)


def _note(notes: Notes, rows: pd.DataFrame, remark: str) -> None:
    add_note(notes, rows.drop_duplicates(["match_id", "team"]), remark)
