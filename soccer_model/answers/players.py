"""Finds players by id, by any spelling of their name, or by part of it if only one fits."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import pandas as pd

from soccer_model import models
from soccer_model.caching import cache_on_owner
from soccer_model.data.names import AmbiguousNameError, UnknownNameError, fold, similar
from soccer_model.data.schema import POSITIONS
from soccer_model.evaluation.descriptions import PlayerData
from soccer_model.models.player import roster
from soccer_model.statistics import SCORED, STARTED, Subject
from soccer_model.store.dataset import Dataset
from soccer_model.tables import Lookup

_TOP_SCORERS = 40
_MAX_SUGGESTIONS = 10


class Directory:
    """`labels` tells every player apart. `link_name` is the shortest text that finds each."""

    def __init__(self, dataset: Dataset) -> None:
        stat = next(iter(dataset.stats(Subject.PLAYER)), SCORED)
        dataset.models(stat)
        self.players = dataset.data(stat)[PlayerData].players
        positions = [p for p in POSITIONS if p in set(self.players.position)]
        self.newcomers = {roster.newcomer(position): position for position in positions}
        new = {key: key for key in self.newcomers}
        self.departed = _find_departed(self.players, dataset)
        labels = self.players.label
        labels = labels.mask(
            labels.index.isin(self.departed), labels.str.replace(" (", " (formerly ")
        )
        self.labels: dict[str, str] = labels.to_dict() | new
        self.names: dict[str, str] = self.players.name.to_dict() | new
        self.teams = set(self.players.team.dropna())
        self.top_scorers: list[str] = (
            self.players.sort_values(["current", "goals"], ascending=False, kind="stable")
            .index[:_TOP_SCORERS]
            .tolist()
        )
        self._record = Lookup(self.players.filter(["team", "position", "price", "current"]))
        any_label = [*self.players.label.items(), *self.labels.items()]
        self._by_label = {label: player for player, label in any_label}
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        for player, spellings in (self.players.spellings.to_dict() | new).items():
            for spelling in [*spellings.split("\n"), self.names[player], self.labels[player]]:
                self._by_spelling[fold(spelling)].add(player)

    @cached_property
    def _any_name(self) -> list[tuple[str, str]]:
        spellings = self.players.filter(["spellings", "other_names"]).stack().dropna()
        others = ((key, name) for (key, _), text in spellings.items() for name in text.split("\n"))
        return [*self.names.items(), *others]

    @cached_property
    def _names_by_word(self) -> dict[str, set[tuple[str, str]]]:
        index = defaultdict(set)
        for player, name in self._any_name:
            for word in fold(name).split():
                index[word].add((player, name))
        return dict(index)

    def _find_by_words(self, typed: str) -> set[str]:
        """Return the players who have every typed word in one of their names."""
        matches = [self._names_by_word.get(word, set()) for word in fold(typed).split()]
        return {player for player, _ in set.intersection(*matches or [set()])}

    def record(self, player: str) -> dict[str, Any]:
        """Their team today, position and price, and whether they are in its squad."""
        # Having no record of a team is not the same as playing for an average one.
        unknown = {"team": f"the team of {player}", "position": self.newcomers.get(player)}
        record = self._record(player) or unknown
        return record | {"team": unknown["team"]} if player in self.departed else record

    def team(self, player: str) -> str | None:
        team = (self._record(player) or {}).get("team")
        return team if isinstance(team, str) and player not in self.departed else None

    def fitting(self, typed: str) -> set[str]:
        if typed in self.labels:
            return {typed}
        if typed in self._by_label:
            return {self._by_label[typed]}
        if found := self._by_spelling.get(fold(typed)) or self._find_by_words(typed):
            return found
        name, bracket, team = typed.partition(" (")
        candidates = self._find_by_words(name) if bracket else set()
        return {player for player in candidates if self.labels[player].endswith(bracket + team)}

    def rank_players(self, players: Iterable[str]) -> list[str]:
        """Sort current players first, and then by their number of appearances."""
        rows = self.players[["current", "appearances"]].astype(int).reindex(sorted(players))
        return list(rows.sort_values(list(rows), ascending=False, kind="stable").index)

    def label_for_query(self, player: str, typed: str) -> str:
        """Return the label, with any typed word that only the player's full name has."""
        name, label = self.names[player], self.labels[player]
        missing = set(fold(typed).split()) - set(fold(name).split())
        words = (word for key, full in self._any_name if key == player for word in full.split())
        extra = {fold(word): word for word in words if fold(word) in missing}
        longer = " ".join([name, *extra.values()]) + label.removeprefix(name)
        return longer if self.fitting(longer) == {player} else label

    def find(self, typed: str, among: Iterable[str] = ()) -> str:
        """Where several fit, only those `among` these players count."""
        found = self.fitting(typed)
        found = found.intersection(among) or found
        if len(found) == 1:
            return next(iter(found))
        if found:
            likeliest = self.rank_players(found)[:_MAX_SUGGESTIONS]
            labels = sorted(self.label_for_query(player, typed) for player in likeliest)
            raise AmbiguousNameError(f"'{typed}' fits {len(found)} players.", labels)
        near = similar(typed, set(self.names.values()))
        labels = [self.labels[p] for name in near for p in sorted(self._by_spelling[fold(name)])]
        raise UnknownNameError(f"There is no player '{typed}' here.", labels)

    def short_name(self, player: str) -> str:
        """What a shirt would say."""
        others = self.players.get("other_names", {}).get(player)
        return min(
            [self.names[player], *(others.split("\n") if isinstance(others, str) else ())], key=len
        )

    def link_name(self, player: str) -> str:
        name = self.names[player]
        return name if self._by_spelling[fold(name)] == {player} else self.labels[player]


def _find_departed(players: pd.DataFrame, dataset: Dataset) -> set[str]:
    """Return those whose last club has a current squad without them."""
    if not dataset.has(models.LINE_UP, STARTED):
        return set()
    return set(players.index[~players.current & players.team.isin(players.team[players.current])])


@cache_on_owner(1)
def directory(dataset: Dataset) -> Directory:
    return Directory(dataset)
