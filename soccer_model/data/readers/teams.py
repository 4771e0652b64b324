"""Matches, from a row for each match, a row for each team and match, or a row for each shot."""

import numpy as np
import pandas as pd

from soccer_model.data import limits, names, report, scores
from soccer_model.data.cells import Cells
from soccer_model.data.layouts import BOOKS
from soccer_model.data.schema import (
    EXPECTED,
    GOALS,
    MATCH_MINUTES,
    ODDS,
    RESULT_ODDS,
    SHOTS,
    SIDE_COUNTS,
)
from soccer_model.data.sheets import bare

_SIDES = ("home", "away")
_ON_TARGET = ("goal", "savedshot", "saved", "ontarget", "savedtopost")
_OFF_TARGET = (
    *("missedshots", "missed", "miss", "offtarget", "offt", "wayward", "savedofftarget"),
    *("blockedshot", "blocked", "shotonpost", "post", "woodwork"),
)


def _occasion(cells: Cells) -> dict[str, pd.Series]:
    when = {"date": cells.days(), "kickoff": cells.kickoffs()}
    return when | {column: cells.names(column) for column in ("league", "season", "referee")}


def _odds(cells: Cells) -> dict[str, pd.Series]:
    """A row's own prices or, market by market, those of the first bookmaker that has them all."""
    odds = cells.prices(ODDS)
    for book in BOOKS:
        offered = cells.prices(book)
        for market in (slice(len(RESULT_ODDS)), slice(len(RESULT_ODDS), None)):
            better = np.isnan(odds[:, market]).all(axis=1) & (offered[:, market] > 0).all(axis=1)
            odds[better, market] = offered[better, market]
    return {column: pd.Series(x, cells.lines) for column, x in zip(ODDS, odds.T, strict=True)}


def _figures(cells: Cells, column: str, most: int) -> pd.Series:
    return cells.numbers(column, most, whole=set(column.split("_")).isdisjoint(EXPECTED))


def matches(cells: Cells) -> pd.DataFrame:
    counts = {f"{side}_{name}": most for name, most in SIDE_COUNTS.items() for side in _SIDES}
    cells.leave_out_unplayed([*counts, "score"])
    columns = _occasion(cells) | {side: cells.names(side) for side in _SIDES}
    figures = {column: _figures(cells, column, most) for column, most in counts.items()}
    if "score" in cells:
        figures |= _parse_scores(cells)
        columns["is_fixture"] = pd.DataFrame(figures).isna().all(axis=1)
    return cells.table(columns | figures | _odds(cells) | {"minutes": _parse_minutes(cells)})


def _parse_scores(cells: Cells) -> dict[str, pd.Series]:
    text = cells.text("score").fillna("")
    pairs = [scores.parse_score(each) or (np.nan, np.nan) for each in text]
    goals = pd.DataFrame(pairs, cells.lines, list(GOALS), float)
    is_valid = goals.le(limits.GOALS).all(axis=1) | text.map(scores.is_placeholder)
    cells.refuse("score", ~is_valid & cells.is_decided("score"), "a score such as 2-1")
    return dict(goals.items())


def _parse_minutes(cells: Cells) -> pd.Series:
    """Extra time in the status, the score or a column of its own overrules a plain 90 minutes."""
    remarks = cells.text("score").fillna("") + " " + cells.text("status").fillna("")
    extra_time = remarks.isin([*filter(scores.mentions_extra_time, remarks.unique())])
    extra_time |= cells.text("extra_time").str.fullmatch("(?i)y|yes|true|1|aet")
    minutes = cells.numbers("minutes", limits.MINUTES)
    return minutes.mask(extra_time & ~(minutes > MATCH_MINUTES), scores.EXTRA_TIME_MINUTES)


def sides(cells: Cells) -> pd.DataFrame:
    """Each team's row as a match with, as a rule, only its own side filled in."""
    cells.leave_out_unplayed(SIDE_COUNTS)
    team, opponent, venue = cells.names("team"), cells.names("opponent"), cells.flags("at_home")
    # On neutral ground, both rows must still agree on which side to call home.
    at_home = (venue == 1) | (venue.isna() & (team < opponent))
    cells.leave_out(cells.names("at_home").isna(), "no venue")
    penalties = cells.counts("pkatt", limits.GOALS).fillna(0)
    scored_penalties = cells.counts("pk", limits.GOALS).fillna(0)
    extra = {"shots": penalties, "shots_on_target": scored_penalties}
    columns = {"home": team.where(at_home, opponent), "away": opponent.where(at_home, team)}
    for name, most in SIDE_COUNTS.items():
        own = _figures(cells, name, most) + extra.get(name, 0)
        theirs = _figures(cells, f"{name}_against", most)
        columns[f"home_{name}"] = own.where(at_home, theirs)
        columns[f"away_{name}"] = theirs.where(at_home, own)
    if penalties.any():
        cells.notes.append(
            f"{cells.sheet.label} counts {cells.counts('shots').sum():,.0f} shots and, apart from "
            f"them, {penalties.sum():,.0f} penalties (pkatt). The penalties are added."
        )
    return cells.table(_occasion(cells) | columns | {"at_home": at_home})


def paired(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Joins the two teams' rows of each match, which may be in different files."""
    unfit = rows.problem.notna() | rows[["date", *_SIDES]].isna().any(axis=1)
    usable = rows[~unfit]
    usual = names.with_usual_teams(usable, list(_SIDES))
    match = [usual.date, usual.league.fillna(""), usual.home, usual.away]
    # A row that is given again starts a second copy of its match, to be compared with the first.
    copy = usable.groupby([*match, usable.at_home]).cumcount()
    number = usable.groupby([*match, copy]).ngroup()
    joined, pairs = usable.groupby(number).first(), usable.groupby(number)
    shots = usable[list(SHOTS)].groupby(match).transform("first")
    joined[list(SHOTS)] = joined[list(SHOTS)].fillna(shots.groupby(number).first())
    disputed = joined[(pairs[list(SHOTS)].nunique() > 1).any(axis=1)]
    if len(disputed):
        notes.append(
            "Matches whose two rows disagree on the shots, where the first is kept: "
            f"{len(disputed):,} ({report.places(disputed)})."
        )
    lone = (pairs.size() == 1) & (joined[list(SHOTS)].count(axis=1) == 1)
    joined["problem"] = lone.map({True: "the other team has no row for the match"})
    return pd.concat([joined.assign(rows=pairs.size()), rows[unfit]], ignore_index=True)


def shots(cells: Cells) -> pd.DataFrame:
    """Adds up each match. An own goal counts for the other side, and is not a shot."""
    at_home, outcome = cells.flags("at_home"), cells.names("outcome").map(bare, na_action="ignore")
    cells.refuse("at_home", cells.names("at_home").isna(), "h or a")
    known = outcome.isin([*_ON_TARGET, *_OFF_TARGET, "owngoal"])
    cells.refuse("outcome", ~known, "Goal, Saved, Missed, Blocked, Post or Own goal")
    own_goal = outcome == "owngoal"
    tallies = {}
    for side, taken in {"home": at_home == 1, "away": at_home == 0}.items():
        tallies[f"{side}_shots"] = taken & ~own_goal
        tallies[f"{side}_shots_on_target"] = taken & outcome.isin(_ON_TARGET)
        tallies[f"{side}_goals"] = (taken & (outcome == "goal")) | (~taken & own_goal)
    rows = cells.table(
        _occasion(cells)
        | {side: cells.names(side) for side in _SIDES}
        | {column: cells.counts(column, limits.GOALS) for column in GOALS}
    )
    usual = names.with_usual_teams(
        rows.assign(league=names.one_spelling(rows.league)), list(_SIDES)
    )
    number = usual.groupby(["date", "league", *_SIDES, "problem"], dropna=False).ngroup()
    table, counted = rows.groupby(number).first(), pd.DataFrame(tallies).groupby(number).sum()
    # One player's or one team's shots would otherwise pass for whole matches.
    partial = (table[list(GOALS)] - counted[list(GOALS)]).abs().max(axis=1) > 0
    # A slip in one row's names makes a second match for the other team, and shortens the first.
    matches = usual.groupby(number).first()[table.problem.isna()]
    for side in _SIDES:
        twice = matches.duplicated(["date", "league", side], keep=False)
        partial |= twice.reindex(table.index, fill_value=False)
    one_sided = (counted[list(SHOTS)] == 0).any(axis=1)
    partial |= one_sided & (one_sided.mean() > 0.5)
    table["problem"] = table.problem.fillna(
        partial.map({True: "only some of the match's shots are listed, or some are listed twice"})
    )
    if own_goal.any():
        cells.notes.append(
            f"Own goals in {cells.sheet.label}, which are not shots: {own_goal.sum():,}."
        )
    return table.assign(**counted.astype(float), rows=number.value_counts())
