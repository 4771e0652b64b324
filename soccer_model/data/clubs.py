"""Tells clubs apart: those that share a name, and names that may be slips for another."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
import pandas as pd

from soccer_model.data import aliases, names
from soccer_model.data.report import Report, places
from soccer_model.data.schema import LEAGUES

_TEAMS = ["home", "away"]
_ROUND_ROBIN = 0.4  # the share of its possible pairings that a league, unlike a cup, has played
_MOST_LOOKALIKES = 50


def kept_apart(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Adds its league to each of two clubs with one name. Promotions and cups divide no club."""
    played = table.dropna(subset="league").melt(["date", "league"], _TEAMS, value_name="team")
    sizes = played.groupby(["team", "league"]).size()
    shared = sizes[sizes.groupby("team").transform("size") > 1].sort_values(ascending=False)
    if shared.empty:
        return table
    members = played.groupby("league").team.agg(set)
    unconnected = _unconnected(table, played)
    renamed: dict[tuple[str, str], str] = {}
    for team, own in shared.groupby("team"):
        clubs: list[list[str]] = []
        for league in sorted(own.index.get_level_values("league"), key=names.is_cup):
            open_to = [club for club in clubs if not any(unconnected(league, x) for x in club)]
            if open_to:
                max(open_to, key=lambda club: len(members[club[0]] & members[league])).append(
                    league
                )
            else:
                clubs.append([league])
        if len(clubs) > 1:
            for club in clubs:
                title = f"{team} ({LEAGUES.get(club[0], club[0])})"
                renamed |= dict.fromkeys(((league, team) for league in club), title)
    if renamed:
        titles = list(dict.fromkeys(renamed.values()))
        report.notes.append(
            "Clubs of one name in unconnected competitions are kept apart: "
            f"{', '.join(titles[:6])}{' and others' if titles[6:] else ''}."
        )
    return _renamed(table, renamed)


def named_as_in(fixtures: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """Fixtures under the names that `kept_apart` gave their teams."""
    played = matches.melt("league", _TEAMS)[["league", "value"]].drop_duplicates()
    known = set(played.itertuples(index=False, name=None))
    renamed = {(league, names.without_league(team)): team for league, team in known}
    return _renamed(fixtures, {key: team for key, team in renamed.items() if key not in known})


def spelt_as_in(table: pd.DataFrame, columns: list[str], teams: Iterable[str]) -> pd.DataFrame:
    """Names that differ from one of these only in case take its spelling."""
    usual = {team.casefold(): team for team in teams}
    return table.assign(
        **{c: table[c].str.casefold().map(usual).astype("str").fillna(table[c]) for c in columns}
    )


def _renamed(table: pd.DataFrame, titles: dict[tuple[str, str], str]) -> pd.DataFrame:
    if not titles:
        return table
    return table.assign(
        **{
            side: [titles.get(key, key[1]) for key in zip(table.league, table[side], strict=True)]
            for side in _TEAMS
        }
    )


def _unconnected(table: pd.DataFrame, played: pd.DataFrame) -> Callable[[str, str], bool]:
    """A test of whether no club can belong to both of two competitions."""
    matches, sides = table.groupby("league"), played.groupby("league")

    @cache
    def dates(league: str, unit: str) -> set[tuple[str, object]]:
        rows = sides.get_group(league)
        return set(zip(rows.team, rows.date.to_numpy().astype(f"M8[{unit}]").tolist(), strict=True))

    def overlap(first: str, second: str, unit: str) -> float:
        """Of the days or months on which shared teams play in one, the share spent in both."""
        ours, theirs = dates(first, unit), dates(second, unit)
        teams = {team for team, _ in ours} & {team for team, _ in theirs}
        fewest = min(sum(team in teams for team, _ in own) for own in (ours, theirs))
        return len(ours & theirs) / fewest

    @cache
    def is_round_robin(league: str) -> bool:
        rows = matches.get_group(league)
        shares = []
        for _, year in rows.groupby((rows.date - rows.date.min()).dt.days // 365):
            count = len({*year.home, *year.away})
            met = len(set(map(frozenset, zip(year.home, year.away, strict=True))))
            shares.append(met / (count * (count - 1) / 2) if count > 2 else 0)
        return bool(np.median(shares) >= _ROUND_ROBIN)

    @cache
    def unconnected(first: str, second: str) -> bool:
        if names.kind_of_side(first) != names.kind_of_side(second):
            return True
        if first in LEAGUES and second in LEAGUES:
            return first.rstrip("0123C") != second.rstrip("0123C")
        if names.is_cup(first) or names.is_cup(second):
            return False
        side_by_side = is_round_robin(first) and is_round_robin(second)
        return overlap(first, second, "D") > 0.2 or (
            side_by_side and overlap(first, second, "M") > 0.5
        )

    return unconnected


def lookalikes(table: pd.DataFrame, columns: list[str]) -> list[dict[str, str]]:
    """Names that look like a commoner one, and never play on the same day as it."""
    from rapidfuzz import distance, fuzz, process

    played = table.melt(["date", "file", "line"], columns, value_name="club").dropna(subset="club")
    days = played.groupby("club").date.agg(set)
    teams, known = list(days.index), aliases.known()
    folded = [names.fold(team) for team in teams]
    spelt = [(names.fold(alias), team) for alias, team in known.items() if team in days.index]
    spelt += zip(folded, teams, strict=True)
    slips = process.cdist(
        folded, [s for s, _ in spelt], scorer=distance.OSA.distance, score_cutoff=1, dtype="u1"
    )
    alike = process.cdist(folded, folded, scorer=fuzz.token_set_ratio, score_cutoff=88, dtype="u1")
    count = Counter(days.map(len).to_dict())
    pairs = {
        (teams[i], spelt[j][1])
        for i, j in zip(*np.nonzero(slips <= 1), strict=True)
        if len(folded[i]) > 3 and 2 * count[teams[i]] <= count[spelt[j][1]]
    } | {
        (teams[i], teams[j])
        for i, j in zip(*alike.nonzero(), strict=True)
        if (count[teams[i]], i) < (count[teams[j]], j)
    }
    usual = set(known.values())
    doubtful = [
        (name, like)
        for name, like in pairs
        if days[name].isdisjoint(days[like])
        and not {name, like} <= usual
        and re.findall(r"\d+$", name) in ([], re.findall(r"\d+$", like))
        and names.without_league(name) != names.without_league(like)
    ]
    doubtful.sort(key=lambda pair: (count[pair[0]], pair))
    return [
        {
            "name": name,
            "like": like,
            "place": places(played[played.club == name]),
        }
        for name, like in doubtful[:_MOST_LOOKALIKES]
    ]
