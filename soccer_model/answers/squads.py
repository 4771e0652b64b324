"""A dataset's squads in its coming fixtures, with whatever team news the user has."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from enum import StrEnum

import numpy as np
import pandas as pd

from soccer_model import models, statistics
from soccer_model.answers import fixtures, schedule
from soccer_model.answers.players import directory
from soccer_model.caching import cache_on_owner
from soccer_model.data.schema import ELEVEN, GOALKEEPER, Status
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.descriptions import PlayerData, Squads
from soccer_model.models.fit import Fit
from soccer_model.models.market import expected_goals
from soccer_model.models.player.outlook import Outlook
from soccer_model.models.player.scorer_match import PlayerMatch
from soccer_model.models.player.standings import KNOWN_FOR
from soccer_model.statistics import SCORED, STARTED, Kind, Statistic
from soccer_model.store.dataset import Dataset

OWN_GOALS = 0.035  # of all goals


class News(StrEnum):
    """What the user knows of a player's first match in a ranking."""

    STARTS = "starts"
    BENCH = "bench"
    OUT = "out"


def members(dataset: Dataset) -> pd.DataFrame | None:
    return dataset.data(STARTED)[Squads].members if dataset.has(models.LINE_UP, STARTED) else None


def rate_fits(dataset: Dataset) -> dict[Statistic, Fit[PlayerMatch]]:
    fits = (fit for stat in dataset.stats() for fit in dataset.fits(stat))
    return {fit.stat: fit for fit in fits if isinstance(fit.model, PlayerMatch)}


def absences(dataset: Dataset, players: Iterable[str]) -> Iterator[str]:
    """Why any of these players may not play."""
    known, squads = directory(dataset), members(dataset)
    if squads is None:
        return
    for player in (player for player in players if player not in known.newcomers):
        if not known.record(player)["current"]:
            scope = " The forecast is for an unknown team." if player in known.departed else ""
            yield f"{known.names[player]} is in no current squad.{scope}"
        elif isinstance(status := squads.status.get(player), str) and status != Status.AVAILABLE:
            news = squads.news.dropna().get(player)
            yield f"{known.names[player]} is {status}" + (f": {news}." if news else ".")


def require_recent(dataset: Dataset, day: pd.Timestamp) -> None:
    kinds = (Kind.APPEARANCES, Kind.SQUADS)
    last = max(r["last_date"] for r in dataset.manifest["reports"] if r["kind"] in kinds)
    if day - pd.Timestamp(last) > KNOWN_FOR:
        raise SoccerModelError(
            f"The player data in {dataset.name} ends on {last}, which is too long before the match "
            f"of {day:%Y-%m-%d} to know the squads. Update it, or fit newer appearances."
        )


def coming_sides(dataset: Dataset) -> pd.DataFrame:
    """A row for each team whose squad is known and each of its coming fixtures."""
    return _coming_sides(dataset, schedule.minute(dataset))


@cache_on_owner(8)
def _coming_sides(dataset: Dataset, minute: datetime) -> pd.DataFrame:
    if (squads := members(dataset)) is None:
        raise SoccerModelError(
            f"The dataset {dataset.name} has no {models.LINE_UP} fit, so it does not know who will "
            "play. Update the Premier League (E0), or fit appearances that say who started."
        )
    ahead = schedule.coming(dataset)
    sides = None if ahead is None else both_sides(ahead)
    if sides is None or not len(sides := sides[sides.team.isin(squads.team)]):
        raise SoccerModelError(
            f"The dataset {dataset.name} has no coming fixtures for its players' teams. Update it, "
            "or fit it with a file of fixtures."
        )
    require_recent(dataset, first := sides.date.min())
    if not len(sides := sides[sides.team.isin(known_teams(dataset, first))]):
        raise SoccerModelError(
            f"{dataset.name} does not know the squad of any team with a fixture."
        )
    return sides


def known_teams(dataset: Dataset, day: pd.Timestamp) -> pd.Index:
    """Those whose squads were seen recently enough."""
    squads = dataset.data(STARTED)[Squads].members
    teams = squads.groupby("team").agg({"seen": "first", "last_match": "first", "price": "count"})
    return teams.index[
        (day - teams.seen <= KNOWN_FOR) & (teams.last_match.notna() | (teams.price > 0))
    ]


def unknown_squads(sides: pd.DataFrame) -> list[str]:
    """The teams that these `sides` will meet, but whose own squads are not known."""
    return sorted(set(sides.opponent) - set(sides.team))


def both_sides(matches: pd.DataFrame) -> pd.DataFrame:
    """Two rows for each fixture, which keep its index. `ahead` counts a team's from 1."""
    twice = matches.iloc[np.arange(len(matches)).repeat(2)]
    at_home = np.tile([True, False], len(matches))
    sides = twice[["date", "round"]].assign(
        team=twice.home.where(at_home, twice.away),
        opponent=twice.away.where(at_home, twice.home),
        at_home=at_home,
        market_goals=expected_goals(matches).ravel(),
    )
    return sides.assign(ahead=sides.groupby("team").cumcount() + 1)


def outlook(
    dataset: Dataset, sides: pd.DataFrame, matches: pd.DataFrame, news: Mapping[str, News]
) -> Outlook:
    """For these `sides` of these `matches`. `news` is by player id."""
    squads = dataset.data(STARTED)[Squads].members.reset_index()
    cases = sides.reset_index(names="fixture").merge(squads, on="team")
    cases = _with_news(cases.sort_values("ahead", kind="stable", ignore_index=True), news)
    fits, used = rate_fits(dataset), matches.loc[sides.index.unique()]
    at = used.index.get_indexer(cases.fixture), (~cases.at_home).to_numpy(int)
    totals = {
        stat: fixtures.expected(dataset, stat.team_total, used)[at] * _share(dataset, stat)
        for stat in statistics.OF_APPEARANCES
        if stat in fits and stat.team_total
    }
    return Outlook(dataset.fit(models.LINE_UP, STARTED), fits, cases, totals)


def _share(dataset: Dataset, stat: Statistic) -> float:
    """How many of a statistic a side's players have for each of the team's."""
    if not (stat.team_total and stat.team_total.is_score):
        return 1
    if not dataset.has(models.SCORER_MATCH, SCORED):
        return np.nan
    own, goals = (dataset.data(each)[PlayerData].by_season for each in (stat, SCORED))
    # A season that lacks the statistic may have had more goals, or fewer.
    goals = goals[goals.season.isin(own.season)]
    own_mean, mean_goals = (rows.goals.sum() / rows.appearances.sum() for rows in (own, goals))
    return float((1 - OWN_GOALS) * own_mean / mean_goals)


def next_matches(dataset: Dataset) -> Outlook:
    """Every squad's next fixture."""
    return _next_matches(dataset, tuple(coming_sides(dataset).query("ahead == 1").index))


@cache_on_owner(4)
def _next_matches(dataset: Dataset, listed: tuple[int, ...]) -> Outlook:
    sides = coming_sides(dataset).query("ahead == 1")
    return outlook(dataset, sides, dataset.rows[Kind.FIXTURES], {})


def _with_news(cases: pd.DataFrame, news: Mapping[str, News]) -> pd.DataFrame:
    """News is about each team's first fixture among `cases`."""
    is_first = cases.ahead == cases.groupby("team").ahead.transform("min")
    said = cases.player_id.map(news).where(is_first)
    cases = cases.assign(
        said=said,
        news_of_start=(said == News.STARTS).astype(float).where(said.notna()),
        ruled_out=said == News.OUT,
        status=cases.status.mask(said.isin([News.STARTS, News.BENCH]), str(Status.AVAILABLE)),
    )
    told = cases[is_first & cases.team.isin(cases.team[said.notna()])]
    for (team, keeper), group in told.groupby(["team", told.position == GOALKEEPER]):
        places, who = (1, "in goal") if keeper else (ELEVEN - 1, "outfield")
        named, left = (group.news_of_start == 1).sum(), (group.news_of_start != 0).sum()
        if named > places or left < min(places, len(group)):
            raise SoccerModelError(
                f"{team} start {places} {who}, but your team news "
                + (f"names {named}." if named > places else f"leaves only {left}.")
            )
    return cases
