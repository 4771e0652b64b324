"""One search for any team or player, in whichever dataset knows the name."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from soccer_model.answers.players import directory
from soccer_model.data import names
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.statistics import Subject
from soccer_model.store import library
from soccer_model.store.dataset import Dataset

_MOST = 6


@dataclass(frozen=True)
class Hit:
    dataset: str
    subject: Subject
    key: str  # as an address has it
    label: str
    fits: bool  # and is not merely like what was typed


def find(typed: str, preferred: str = "") -> list[Hit]:
    """Those that fit, from the first dataset that has any, or else those that are alike."""
    order = [preferred, library.CURRENT, library.REPLAY, *library.DEFAULTS.values()]
    alike: list[Hit] = []
    for name in filter(library.exists, dict.fromkeys(order)):
        with suppress(SoccerModelError):
            hits = [*_teams(typed, dataset := library.load(name)), *_players(typed, dataset)]
            if fitting := [hit for hit in hits if hit.fits]:
                return fitting[:_MOST]
            alike = alike or hits
    return alike[:_MOST]


def _teams(typed: str, dataset: Dataset) -> Iterator[Hit]:
    for stat in dataset.stats(Subject.TEAM)[:1]:
        teams, words = dataset.data(stat)[TeamData].teams.index, set(names.fold(typed).split())
        try:
            found, fits = [names.find_team(typed, teams)], True
        except names.UnknownNameError as error:
            found = [team for team in teams if words <= set(names.fold(team).split())]
            found, fits = found or error.suggestions, bool(found)
        yield from (Hit(dataset.name, Subject.TEAM, team, team, fits) for team in found)


def _players(typed: str, dataset: Dataset) -> Iterator[Hit]:
    if not dataset.stats(Subject.PLAYER):
        return
    known = directory(dataset)
    fitting = known.fitting(typed) - set(known.newcomers)
    near = set() if fitting else set(names.similar(typed, set(known.players.name)))
    found = known.players[known.players.index.isin(fitting) | known.players.name.isin(near)]
    for player in known.rank_players(found.index)[:_MOST]:
        link, label = known.link_name(player), known.label_for_query(player, typed)
        yield Hit(dataset.name, Subject.PLAYER, link, label, bool(fitting))
