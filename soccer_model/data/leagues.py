"""Gives every match a league, whose teams can all be compared with each other."""

import re

import numpy as np
import pandas as pd

from soccer_model.data import names
from soccer_model.data.report import Report
from soccer_model.data.schema import GOALS, LEAGUES, NO_LEAGUE, SHOTS

_NEARBY = pd.Timedelta(days=400)
_FEWEST_IN_GROUP = 20  # matches; fewer may be unconnected only because the season is young


def placed(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """One name for each league, and a league for each row whose teams show which it is."""
    unnamed = table.league.isna().groupby(table.file).transform("all")
    # A file called women.csv says as much as a league column would.
    kind = table.file.map(
        {label: names.kind_of_side(label) or None for label in table.file.unique()}
    )
    table = table.assign(league=table.league.mask(unnamed, kind.astype("str")))
    table = table.assign(league=table.league.replace(_other_names(table, report)))
    table = table.assign(league=table.league.fillna(_of_their_teams(table, unnamed, report)))
    league = table.league.fillna(_of_their_files(table[unnamed & table.league.isna()], report))
    if any(map(names.kind_of_side, league.dropna().unique())):
        league = league.mask(unnamed & league.isna(), "men")
    return table.assign(league=league)


def _of_their_files(table: pd.DataFrame, report: Report) -> pd.Series:
    """Files with no league that have few teams in common are leagues, named after the first."""
    groups: dict[str, set[str]] = {}
    title_of = {}
    for label, rows in table.groupby("file", sort=False):
        teams = {*rows.home, *rows.away}
        alike = (
            t for t, held in groups.items() if len(held & teams) > min(len(held), len(teams)) / 4
        )
        title_of[label] = title = next(alike, _title(label))
        groups.setdefault(title, set()).update(teams)
    league = table.file.map(title_of).astype("str")
    league = league.where(league.map(league.value_counts()) >= _FEWEST_IN_GROUP)
    if league.nunique() < 2:
        return league.mask(league.notna())
    titles = ", ".join(league.dropna().unique())
    report.notes.append(f"These files have few teams in common, so each is a league: {titles}.")
    return league


def _of_their_teams(table: pd.DataFrame, unnamed: pd.Series, report: Report) -> pd.Series:
    blank = table[table.league.isna()]
    if blank.empty or len(blank) == len(table):
        return blank.league
    known = table.dropna(subset="league")
    known = known[~known.league.map(names.is_cup).astype(bool)]
    played = known.melt(["date", "league"], ["home", "away"], value_name="team").sort_values("date")

    def league_of(side: str) -> pd.Series:
        rows = blank[["date"]].assign(team=blank[side]).sort_values("date")
        found = pd.merge_asof(
            rows, played, "date", by="team", direction="nearest", tolerance=_NEARBY
        )
        return found.league.set_axis(rows.index)[blank.index]

    home = league_of("home")
    league = home.where(home == league_of("away"))
    # A file with no league at all is taken as a whole, or a lower division would lose its best.
    for _, own in league[unnamed[blank.index]].groupby(blank.file):
        shares = own.value_counts() / len(own)
        clear = len(shares) and shares.max() > 0.6 and not names.kind_of_side(shares.idxmax())
        league[own.index] = shares.idxmax() if clear else np.nan
    report.note(blank[league.notna()], "Without a league, and placed in that of their teams")
    return league


def divided(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Groups of teams that never meet are separate leagues, whatever their rows call them."""
    from scipy.sparse import coo_array, csgraph

    league = table.league.fillna(NO_LEAGUE)
    ends, teams = pd.factorize(pd.concat([league + "\n" + table[s] for s in ("home", "away")]))
    links = coo_array((np.ones(len(table)), tuple(ends.reshape(2, -1))), (len(teams), len(teams)))
    _, component = csgraph.connected_components(links, directed=False)
    group = pd.Series(component[ends[: len(table)]], table.index)
    large = group[group.map(group.value_counts()) >= _FEWEST_IN_GROUP]
    names_given = league.copy()
    for name, groups in large.groupby(league):
        if groups.nunique() == 1:
            continue
        titles = table.file.groupby(groups).first().map(_title)
        if titles.duplicated().any():
            titles = "with " + table.home.groupby(groups).min()
        if name != NO_LEAGUE or titles.str.startswith("with ").all():
            titles = f"{LEAGUES.get(name, name)} (" + titles + ")"
        names_given[groups.index] = groups.map(titles)
        report.notes.append(
            f"These groups of teams never meet, so each is a league: {', '.join(titles)}."
        )
    return table.assign(league=names_given)


def _title(label: str) -> str:
    """A sheet's name, or a file's without its ending."""
    file, _, sheet = label.partition(", sheet ")
    return sheet or re.sub(r"\.\w+$", "", file)


def _other_names(table: pd.DataFrame, report: Report) -> dict[str, str]:
    """Two sources' names for one league, known by their holding the same matches."""
    if table.league.nunique() < 2:
        return {}
    rows = table.dropna(subset="league").drop_duplicates(["date", "home", "away", "league"])
    rows = rows[["date", "home", "away", "league", *GOALS, *SHOTS]]
    near = pd.concat(rows.assign(date=rows.date + pd.Timedelta(days=n)) for n in (-1, 0, 1))
    pairs = rows.merge(near.astype(rows.dtypes), on=["date", "home", "away"], suffixes=("", "_2"))
    pairs = pairs[pairs.league < pairs.league_2]

    def equal(columns: tuple[str, str]) -> pd.Series:
        return (pairs[columns[0]] == pairs[f"{columns[0]}_2"]) & (
            pairs[columns[1]] == pairs[f"{columns[1]}_2"]
        )

    sizes, renamed = rows.league.value_counts(), dict[str, str]()
    agreement = (equal(GOALS) | equal(SHOTS)).groupby([pairs.league, pairs.league_2])
    for both, same in agreement:
        if same.mean() > 0.5 and same.sum() >= min(10, sizes[list(both)].min() / 2):
            other, usual = sorted(both, key=lambda name: (name in LEAGUES, sizes[name]))
            renamed[other] = renamed.get(usual, usual)
            report.notes.append(f"{other} holds the same matches as {usual}, so is that league.")
    return renamed
