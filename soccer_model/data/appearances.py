"""Checks appearances, whatever their source."""

import pandas as pd

from soccer_model.data import clubs, identities, limits, names, positions, results, schema
from soccer_model.data.report import Report
from soccer_model.statistics import Kind

DID_NOT_PLAY = "did not play"

_FEWEST_SUBSTITUTES = 0.02  # of a file that marks them all
_WHOLE_SIDE = 7  # players, the fewest with which a match goes on


def season_of(dates: pd.Series) -> pd.Series:
    """Seasons such as 2018/19. They turn on 20 June, but 2019/20 ran on until 23 August."""
    day = dates.dt.month * 100 + dates.dt.day
    first = dates.dt.year - (day < 620).where(dates.dt.year != 2020, day < 824).astype(int)
    seasons = {year: f"{year:.0f}/{(year + 1) % 100:02.0f}" for year in first.dropna().unique()}
    return first.map(seasons).astype("str")


def check_appearances(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    limits.enforce(len(table), limits.APPEARANCES, "appearances")
    table = schema.completed(Kind.APPEARANCES, table, "file", "line", "needs_position")
    table = _with_opponents(names.with_usual_teams(table, ["team", "opponent"]))
    for column in ("date", "player"):
        table = report.drop(table, table[column].isna(), f"{column} is empty")
    table = report.drop(table, (table.minutes == 0) & ~(table.goals > 0), DID_NOT_PLAY)
    table = report.drop(table, table.goals.isna(), "goals is empty")
    table = results.with_believable_dates(table, report)
    if table.empty:
        return table
    table = _with_positions(identities.with_ids(_with_roles(table), report), report)
    table = identities.once_each(table, report)
    table = _without_false_starts(_without_false_xg(table, report), report)
    table = _without_false_counts(table, report)

    table["season"] = season_of(table.date)
    report.totals = {"total_goals": int(table.goals.sum()), "players": table.player_id.nunique()}
    report.lookalikes = clubs.lookalikes(table, ["team", "opponent"])
    table = table.sort_values(["date", "player_id"], ignore_index=True)
    return table[[*schema.APPEARANCE_COLUMNS, "file", "line"]]


def _with_opponents(table: pd.DataFrame) -> pd.DataFrame:
    """Where a match id covers two teams, each is the other's opponent."""
    teams = table.groupby(["date", "match_id"]).team
    first, last = teams.transform("min"), teams.transform("max")
    other = first.where(table.team == last, last)
    paired = (teams.transform("nunique") == 2) & table.team.notna()
    return table.assign(opponent=table.opponent.fillna(other.where(paired)))


def _with_roles(table: pd.DataFrame) -> pd.DataFrame:
    """A file that gives every substitute the position Sub also tells who started."""
    spelt = {text: positions.position(text) for text in table.position.dropna().unique()}
    position = table.position.map(spelt).astype("str")
    came_on = position == positions.SUBSTITUTE
    as_a_rule = came_on.groupby(table.file).transform("mean") > _FEWEST_SUBSTITUTES
    started = (~came_on).astype(float).where(as_a_rule | came_on)
    return table.assign(
        position=position.mask(came_on),
        spelt=table.position,
        came_on=came_on,
        started=table.started.fillna(started),
    )


def _with_positions(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """A row without a position takes the player's usual one."""
    if unknown := list(table.spelt[table.position.isna() & ~table.came_on].dropna().unique()[:8]):
        report.notes.append(f"Positions that were not understood: {', '.join(unknown)}.")
    played = table.groupby(["position", "player_id"]).size().sort_values(kind="stable")
    usual = played.reset_index("position").position.groupby("player_id").last()
    borrowed = table.player_id.map(usual).astype("str").where(table.needs_position.isna())
    position = table.position.fillna(borrowed)
    report.note(
        table[table.position.isna() & position.notna()], "Given the player's usual position"
    )
    table = table.assign(position=position)
    table = report.drop(table, position.isna() & table.spelt.isna(), "position is empty")
    return report.drop(table, table.position.isna(), "not a known position")


def _without_false_xg(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Sources write 0 where they have no figure. No whole team, or scorer, really has none.

    A row is judged by that day and earlier ones alone, so that a backtest learns nothing early.
    """
    side = table.groupby(["date", "team"]).xg
    so_far = table.sort_values("date", kind="stable").groupby("player_id")[["xg", "goals"]].cummax()
    false = (side.transform("max") == 0) & (side.transform("size") >= 9)
    false |= ((so_far.xg == 0) & (so_far.goals > 0)).reindex(table.index)
    report.note(table[false], "Kept without expected goals, which are all 0")
    return table.assign(xg=table.xg.mask(false))


def _without_false_counts(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    side = table.groupby(["date", "team"]).xa
    false = (side.transform("max") == 0) & (side.transform("size") >= 9)
    report.note(table[false], "Kept without expected assists, which are all 0")
    impossible = table.shots_on_target > table.shots
    report.note(table[impossible], "Kept without shots, since more were on target than were taken")
    return table.assign(
        xa=table.xa.mask(false),
        shots=table.shots.mask(impossible),
        shots_on_target=table.shots_on_target.mask(impossible),
    )


def _without_false_starts(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Likewise no side is all substitutes, and no substitute plays the whole match."""
    side = table.groupby(["date", table.team.fillna("")])
    whole = (side.started.transform("size") >= _WHOLE_SIDE) | (side.minutes.transform("max") >= 90)
    false = whole & (side.started.transform("max") == 0)
    false &= side.started.transform("count") == side.started.transform("size")
    report.note(table[false], "Kept without who started, since their side has no starter")
    return table.assign(started=table.started.mask(false))
