"""Checks matches and fixtures, whatever their source."""

import numpy as np
import pandas as pd

from soccer_model import statistics
from soccer_model.data import clubs, leagues, limits, names, odds, results, schema
from soccer_model.data.appearances import season_of
from soccer_model.data.report import Report, places
from soccer_model.data.schema import RESULT_ODDS, SHOTS
from soccer_model.statistics import Kind, Subject

_FEWEST_MINUTES = 20
_FEWEST_SHOTS = 2.5
_MOVED_DAYS = 3
_USUALLY = 0.6
_TEAMS = ["home", "away"]


def check_fixtures(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    limits.enforce(len(table), limits.FIXTURES, "fixtures")
    table = _once_each(_with_teams(table, report), report, by_league=True)
    return _finished(table, report)[[*schema.FIXTURE_COLUMNS, "file", "line"]]


def check_matches(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    limits.enforce(len(table), limits.MATCHES, "matches")
    table = _with_teams(table, report)
    for pair in map(list, schema.BY_SIDE):
        table.loc[table[pair].isna().any(axis=1), pair] = np.nan
    counts = table[[column for pair in schema.RESULTS for column in pair]]
    table = report.drop(table, counts.isna().all(axis=1), "nothing recorded")
    # Where results have their shots as a rule, a goalless match without them is only a fixture,
    # unless its source marks it as finished.
    goalless = counts.loc[table.index].max(axis=1) == 0
    has_shots = table[SHOTS[0]].notna().astype(float).mask(goalless)
    alike = [table.file, table.league.fillna(""), season_of(table.date)]
    share = has_shots.groupby(alike).transform("mean")
    blank = goalless & (share.fillna(has_shots.groupby(table.file).transform("mean")) > _USUALLY)
    blank &= table.finished.ne(True)
    unplayed = blank | (table[list(SHOTS)] == 0).all(axis=1)
    table = report.drop(table, unplayed, "no shot for either side, so not played or awarded")
    table = report.drop(
        table, table.minutes < _FEWEST_MINUTES, f"under {_FEWEST_MINUTES} minutes played"
    )
    table = results.with_believable_dates(table, report)
    if table.empty:
        return table
    table = clubs.kept_apart(leagues.placed(table, report), report)
    table, renamed = _once_under_any_name(_once_each(table, report), report)
    table = leagues.divided(table, report)
    if len(table) > 3 and (mean := table[list(SHOTS)].mean(axis=None)) < _FEWEST_SHOTS:
        report.notes.append(f"A side averages only {mean:.1f} shots here. Are these goals?")

    for stat in statistics.of(Subject.TEAM):
        sides = list(stat.sides)
        if whole := stat.part_of:
            impossible = (table[sides].to_numpy() > table[list(whole.sides)].to_numpy()).any(axis=1)
            report.note(table[impossible], f"Kept without {stat.words}, which exceed {whole.words}")
            table.loc[impossible, sides] = np.nan
        if total := int(table[sides].sum().sum()):
            report.totals[f"total_{stat}"] = total
    alike = clubs.lookalikes(table, _TEAMS)
    report.lookalikes = list({(p["name"], p["like"]): p for p in [*renamed, *alike]}.values())
    return _finished(table, report)[[*schema.MATCH_COLUMNS, "file", "line"]]


def _with_teams(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    table = schema.completed(Kind.MATCHES, table, "file", "line", "finished")
    table["referee"] = names.one_spelling(table.referee)
    table = report.drop(table, table.date.isna(), "no date")
    table = report.drop(table, table.home.isna() | table.away.isna(), "a team has no name")
    league = names.one_spelling(table.league).map(names.league_code, na_action="ignore")
    table = names.with_usual_teams(table.assign(league=league.astype("str")), _TEAMS)
    return report.drop(table, table.home == table.away, "a team plays itself")


def _once_each(table: pd.DataFrame, report: Report, *, by_league: bool = False) -> pd.DataFrame:
    """One row a match. Two files may date a match days apart, or disagree on who was at home."""
    in_order = table.home < table.away
    pair = table.home.where(in_order, table.away) + "\n" + table.away.where(in_order, table.home)
    if by_league:
        pair += "\n" + table.league.fillna(table.league.groupby(pair).transform("first")).fillna("")
    keys = table[["date", "file", "home"]].assign(pair=pair).sort_values(["pair", "date", "home"])
    before = keys.shift()
    days = (keys.date - before.date).dt.days
    same_way = keys.home == before.home
    close = (days <= np.where(same_way, _MOVED_DAYS, 1)).where(
        keys.file != before.file, (days == 0) & same_way
    )
    match = (~(close & (keys.pair == before.pair))).cumsum()[table.index]

    turned = table.home != table.home.groupby(match).transform("first")
    for home, away in (_TEAMS, *schema.BY_SIDE, ("home_odds", "away_odds")):
        table.loc[turned, [home, away]] = table.loc[turned, [away, home]].to_numpy()
    groups = (["league"], *schema.BY_SIDE, RESULT_ODDS, schema.GOALS_ODDS)
    table = table.assign(**table[["kickoff", "round", "referee"]].groupby(match).transform("first"))
    return results.first_copies(table, match, groups, report, "a match")


def _once_under_any_name(
    table: pd.DataFrame, report: Report
) -> tuple[pd.DataFrame, list[dict[str, str]]]:
    """One team, day and score in two files is one match, whatever they call the opponent."""
    pairs = []
    score = [
        table[goals].fillna(-table[shots]) for goals, shots in zip(schema.GOALS, SHOTS, strict=True)
    ]
    for side, other in (_TEAMS, _TEAMS[::-1]):
        first = table.groupby(["date", side, *score])[["file", other]].transform("first")
        again = (table.file != first.file) & (table[other] != first[other])
        for (name, like), rows in table[again].groupby([other, first[other]]):
            pairs.append({"name": name, "like": like, "place": places(rows)})
        table = report.drop(table, again, "a match given twice, with another name for one team")
    return table, pairs


def _finished(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    unusable = ~odds.usable(table)
    priced = table[list(RESULT_ODDS)].notna().any(axis=1)
    report.note(table[unusable & priced], "Kept without odds, which are unusable")
    report.note(table[~priced & priced.any()], "Kept without odds, which are missing")
    table.loc[unusable, list(schema.ODDS)] = np.nan
    report.totals["teams"] = len({*table.home, *table.away})
    return table.sort_values(["date", "home", "away"], ignore_index=True)
