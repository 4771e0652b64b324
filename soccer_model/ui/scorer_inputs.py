"""The Scorers page's choice of each player's next match."""

from typing import Any

import streamlit as st

from soccer_model.answers import schedule
from soccer_model.answers.players import directory
from soccer_model.answers.situations import unsupported
from soccer_model.models.fit import Fit
from soccer_model.models.player.base import PlayerModel
from soccer_model.store.dataset import Dataset
from soccer_model.ui import address, controls, search
from soccer_model.ui.text import plain

_ALIKE, _EACH, FIXTURES = "The same for all", "One for each player", "From the fixtures"


def situations(dataset: Dataset, fit: Fit[PlayerModel], players: list[str]) -> dict[str, Any]:
    """The arguments of `scorers`. A control that the dataset cannot support is off, with why."""
    lacks = unsupported(fit)
    if not fit.model.uses_situation:
        if {"win", "opponent", "venue", "role", "next"} & set(address.current()):
            st.caption(lacks["win_probability"])
        return {}

    told = any(key.startswith(("win", "opponent", "venue", "role")) for key in address.current())
    is_open = told or address.texts("next") == [_EACH]
    with st.expander("The next match", is_open, type="compact"):
        return _described(dataset, fit, players, lacks)


def _described(
    dataset: Dataset, fit: Fit, players: list[str], lacks: dict[str, str]
) -> dict[str, Any]:
    ways = [_ALIKE, _EACH] if schedule.coming(dataset) is None else [_ALIKE, _EACH, FIXTURES]
    way = controls.view("Next match", "next", ways)
    chosen: dict[str, Any]
    if way == FIXTURES:
        chosen = {"next_match": True, "substitute": _is_substitute(lacks, "")}
    elif way == _EACH and players:
        names = directory(dataset).names
        rows = [_row(fit, lacks, f".{player}", names[player]) for player in players]
        chosen = {part: [row[part] for row in rows] for part in rows[0]}
    else:
        chosen = _row(fit, lacks, "")
    if lacks:
        st.caption(" ".join(lacks.values()))
    return chosen


def _row(fit: Fit, lacks: dict[str, str], suffix: str, name: str = "") -> dict[str, Any]:
    teams = [] if "opponent" in lacks else fit.labels("team").tolist()
    with st.container(horizontal=True):
        with st.container(width=330):
            opponent = search.one(
                f"Opponent of {plain(name)}" if name else "Opponent",
                f"opponent{suffix}",
                search.teams(teams),
                placeholder="An average team",
                disabled=not teams,
            )
        no_odds, no_venue = "win_probability" in lacks, "at_home" in lacks
        box = {"width": 170, "placeholder": "Any", "disabled": no_odds}
        win = controls.percent("Win probability, %", f"win{suffix}", **box)
        venues = {"Home": True, "Away": False}
        at_home = controls.segments(
            "Venue", f"venue{suffix}", venues, optional=True, disabled=no_venue
        )
        substitute = _is_substitute(lacks, suffix)
    return {
        "win_prob": None if no_odds else win,
        "opponent": opponent,
        "at_home": None if no_venue else at_home,
        "substitute": substitute,
    }


def _is_substitute(lacks: dict[str, str], suffix: str) -> bool:
    roles, off = {"Starts": False, "Substitute": True}, "substitute" in lacks
    return bool(controls.segments("Role", f"role{suffix}", roles, disabled=off)) and not off
