"""The Match page's choice of teams and prices."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from soccer_model import models
from soccer_model.answers import schedule
from soccer_model.answers.match import find_referee
from soccer_model.answers.teams import team_directory
from soccer_model.data.schema import LEAGUES
from soccer_model.models.team.tracked_forecast import referees
from soccer_model.statistics import Statistic
from soccer_model.store.dataset import Dataset
from soccer_model.ui import address, choose, controls, frame, search

_NEW = "A promoted team"
_SIDES = ("home", "away")
_EXAMPLE = "Arsenal"
_PRICES = {
    "home_odds": "Home odds",
    "draw_odds": "Draw odds",
    "away_odds": "Away odds",
    "over_odds": "Over 2.5 goals",
    "under_odds": "Under 2.5 goals",
}
_OF_ONE_FIXTURE = (*_PRICES, "win", "referee", *choose.BET)
_USUAL_PRICE = "1.9"
_STYLES = "Decimal (2.5 or 2,5), fractional (6/4) or American (+150)."


def teams(dataset: Dataset, stat: Statistic) -> tuple[str, str, str]:
    """The league, the home team and the away team."""
    known = team_directory(dataset, dataset.fit(models.MATCH, stat))
    everyone = [*known.league_of, _NEW]
    given = {side: search.teams(everyone).resolved(address.texts(side) or []) for side in _SIDES}
    named = [team for found in given.values() for team in found.values() if isinstance(team, str)]
    likely = (known.league_of.get(team, "") for team in [*named, _EXAMPLE])
    first, *columns = st.columns(3)
    with first:
        league = controls.select(
            "League",
            "league",
            known.leagues,
            next((code for code in likely if code in known.leagues), known.leagues[0]),
            title=lambda code: LEAGUES.get(code, code),
            then=address.dropping(*_SIDES, *_OF_ONE_FIXTURE),
        )
    members = known.members(league)
    names = search.teams(everyone, [*members[:39], _NEW])
    defaults = (team for team in [*_next_up(dataset, members), *members] if team not in named)
    chosen = []
    for column, side in zip(columns, _SIDES, strict=True):
        with column:
            label, default = (
                f"{side.capitalize()} team",
                _NEW if given[side] else next(defaults, _NEW),
            )
            then = address.dropping(*_OF_ONE_FIXTURE)
            chosen.append(search.one(label, side, names, default, then=then))
    home, away = chosen
    if not (home and away):
        frame.stop("Choose both teams to see the forecast.")
    return league, home, away


def _next_up(dataset: Dataset, members: list[str]) -> list[str]:
    ahead = schedule.coming(dataset)
    pairs = [] if ahead is None else ahead[["home", "away"]].to_numpy().tolist()
    return next((pair for pair in pairs if set(pair) <= set(members)), [])


def details(dataset: Dataset, stat: Statistic, league: str) -> dict[str, Any]:
    """The arguments of `match` for whatever has been said of the fixture."""
    is_open = any(map(address.texts, (*_PRICES, "win", "referee")))
    with st.expander(
        "Odds and referee" if stat.tracked and stat.tracked.refereed else "Odds",
        is_open,
        type="compact",
    ):
        return _odds() | {"referee": _referee(dataset, stat, league)}


def _odds() -> dict[str, Any]:
    with st.container(horizontal=True):
        typed = [
            controls.text(label, key, width=125, help=None if i else _STYLES)
            for i, (key, label) in enumerate(_PRICES.items())
        ]
        win = controls.percent("Or home win, %", "win", width=125)
    result, goals = (tuple(part) if all(part) else None for part in (typed[:3], typed[3:]))
    notices = st.container()
    if any(typed[:3]) and not result:
        notices.warning(
            "Type all three of home, draw and away. Until then those odds are not used."
        )
    if any(typed[3:]) and not (goals and (result or win)):
        notices.warning(
            "The goals line needs both of its prices, and the result odds or a win probability."
        )
        goals = None
    return {"odds": result, "goals_odds": goals, "win_prob": win}


def _referee(dataset: Dataset, stat: Statistic, league: str) -> str | None:
    fit = dataset.fit(models.MATCH, stat)
    if not (known := sorted(referees(fit, league))):
        return None
    with st.container(width=300):
        names = search.Names(lambda typed: find_referee(typed, fit, league), examples=known)
        return search.one("Referee", "referee", names, placeholder="Any")


def prices(titles: Sequence[str]) -> dict[str, str]:
    """The prices on both sides of a line, as they were typed."""
    boxes = {"width": 160, "placeholder": _USUAL_PRICE, "help": _STYLES}
    return {
        title: controls.text(f"Price on {title}", key, **boxes) or _USUAL_PRICE
        for title, key in zip(titles, ("over_price", "under_price"), strict=True)
    }
