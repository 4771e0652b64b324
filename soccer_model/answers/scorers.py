"""Who is likelier to score, and how sure that is. Every chance supposes that the player plays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from soccer_model import models, statistics
from soccer_model.answers import situations, squads
from soccer_model.answers.display import Displayed
from soccer_model.answers.players import directory
from soccer_model.answers.source import Source, dataset_for
from soccer_model.answers.words import figure, percent, span
from soccer_model.caching import cache_on_owner
from soccer_model.charts import chances, kits
from soccer_model.charts.counts import LegendEntry
from soccer_model.charts.style import Figure
from soccer_model.data import names
from soccer_model.data.schema import POSITIONS
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import Chance
from soccer_model.distributions.counts import Counts, interval
from soccer_model.errors import SoccerModelError
from soccer_model.models.base import Model
from soccer_model.models.fit import Fit
from soccer_model.models.player.base import PlayerModel, Situation, next_matches
from soccer_model.models.player.roster import Roster
from soccer_model.statistics import SCORED, Kind, Statistic, Subject
from soccer_model.store.dataset import Dataset

Interval = tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Player:
    id: str
    name: str
    label: str
    team: str | None
    position: str
    appearances: int
    scored: int  # the appearances with any
    total: int
    stat: Statistic
    situation: Situation
    chance: Chance  # of scoring or, for another statistic, the expected count
    counts: Counts | None  # in one match

    @property
    def goals(self) -> Counts | None:
        return self.counts if self.stat.yes_or_no else None

    @property
    def mean(self) -> float:
        return self.chance.mean

    @cached_property
    def hdi(self) -> Interval:
        return self.chance.hdi()

    @property
    def fixture(self) -> str:
        """Whom they face, as words to follow their name."""
        venue = {True: "at home to", False: "away to", None: "against"}[self.situation.at_home]
        return f", {venue} {self.situation.opponent}" if self.situation.opponent else ""

    @property
    def record(self) -> str:
        if not self.appearances:
            return "no record, so this is the position's wider forecast"
        if self.stat.yes_or_no:
            return f"scored in {self.scored} of {self.appearances}"
        return f"{self.total} in {self.appearances} matches"

    def __repr__(self) -> str:
        interval = f" (95% HDI {span(self.hdi, self.stat)})" if self.hdi else ""
        what = "chance of scoring" if self.stat.yes_or_no else f"{self.stat.words} expected"
        return (
            f"{self.label}{self.fixture}: {figure(self.mean, self.stat)} {what}{interval}; "
            f"{self.record}."
        )


@dataclass(frozen=True, eq=False)
class Scorers(Displayed):
    players: list[Player]
    situation: Situation  # the players', if they share one
    fit: Fit[PlayerModel]
    source: Source
    notes: list[str]

    @cached_property
    def positions(self) -> dict[str, Chance]:
        """The mean chance of each position's players."""
        held = set(self.fit.tables[Roster].players.position)
        return {p: self.position(p) for p in POSITIONS if p in held}

    def position(self, position: str) -> Chance:
        return _position(self.fit, position, replace(self.situation, plan=None))

    def peers(self, player: Player) -> Chance:
        """The mean chance of the player's position, in the player's own match."""
        return _position(self.fit, player.position, replace(player.situation, plan=None))

    def references(self) -> dict[str, Chance]:
        """Each different `peers`, with a title that says whose match it is if they differ."""
        titles: dict[Chance, str] = {}
        for player in self.players:
            own_match = any(other.situation != player.situation for other in self.players)
            whose = f" in {player.name}'s match" if own_match else ""
            titles.setdefault(self.peers(player), f"{player.position.lower()}s{whose}")
        return {title: chance for chance, title in titles.items()}

    def is_clear_of_position(self, player: Player, mass: float = 0.95) -> bool | None:
        """Whether the player's HDI lies wholly above that of their position's mean."""
        own, usual = player.chance.hdi(mass), self.peers(player).hdi(mass)
        return own[0] > usual[1] if own and usual else None

    def above_position(self, player: Player) -> float | None:
        return _share_above_zero(difference(player.chance, self.peers(player)))

    def likelier(self, first: Player, second: Player) -> float | None:
        """The probability that `first` has the higher chance. None for point estimates."""
        return _share_above_zero(difference(first.chance, second.chance))

    def gap(self, first: Player, second: Player) -> str:
        """The difference between two players' figures, with its 95% HDI."""
        if (draws := difference(first.chance, second.chance)) is None:
            return ""
        scale, digits, unit = (
            (100, 1, "points") if first.stat.yes_or_no else (1, 2, first.stat.words)
        )
        lead, (low, high) = scale * (first.mean - second.mean), scale * interval(draws)
        return (
            f"{first.label} is ahead of {second.label} by {lead:.{digits}f} "
            f"{unit}, with a 95% HDI of {low:+z.{digits}f} to {high:+z.{digits}f}."
        )

    def verdict(self, first: Player, second: Player) -> str:
        ahead, behind = sorted([first, second], key=lambda player: -player.mean)
        a, b = (p.name if first.name != second.name else p.label for p in (ahead, behind))
        stat = self.fit.stat
        gap = f"{figure(ahead.mean, stat)} against {figure(behind.mean, stat)} for {b}"
        claim = "is likelier to score" if stat.yes_or_no else f"should have more {stat.words}"
        sure = self.likelier(ahead, behind)
        doubt = "A point estimate cannot say how sure that is."
        if sure is not None:
            doubt = f"The probability that this order is right is {percent(sure)}."
        lead = "Of the top two, " if len(self.players) > 2 else ""
        return f"{lead}{a} {claim}: {gap}. {doubt}"

    def __repr__(self) -> str:
        best = sorted(self.players, key=lambda player: -player.mean)[:2]
        verdict = [self.verdict(*best)] if best[1:] else []
        return "\n".join(map(str, [*self.players, *verdict, *self.notes, self.source]))

    @property
    def headline(self) -> str:
        best = sorted(self.players, key=lambda player: -player.mean)[:2]
        return self.verdict(*best) if best[1:] else "".join(map(str, best))

    def to_frame(self) -> pd.DataFrame:
        """A row for each player, with their mean and its 95% HDI."""
        own = ["id", "name", "team", "position", "appearances", "scored", "mean"]
        rows = [[*(getattr(p, x) for x in own), *(p.hdi or [np.nan] * 2)] for p in self.players]
        return pd.DataFrame(rows, columns=[*own, "hdi_low", "hdi_high"])

    def _chart(self) -> Figure:
        shades = kits.colours({player.label: player.team for player in self.players})
        curves = {LegendEntry(p.label, shades[p.label]): p.chance for p in self.players}
        return chances.posteriors(curves, self.references(), {}, 0.95, self.fit.stat)

    def as_dict(self) -> dict[str, Any]:
        own = ("id", "name", "team", "position", "appearances", "scored", "mean", "hdi")
        return {
            "model": self.fit.model.name,
            "stat": self.fit.stat.key,
            "notes": self.notes,
            **self.source.as_dict(),
            "players": [
                {name: getattr(player, name) for name in own}
                | {"position_mean": self.peers(player).mean}
                | {"above_position": self.above_position(player)}
                | (
                    {f"{player.stat.column}_pmf": player.counts.pmf.tolist()}
                    if player.counts
                    else {}
                )
                for player in self.players
            ],
            "positions": {
                name: {"mean": c.mean, "hdi": c.hdi()} for name, c in self.positions.items()
            },
            "comparisons": [
                {"first": a.id, "second": b.id, "first_likelier": self.likelier(a, b)}
                for a, b in combinations(self.players[:10], 2)
            ],
        }


def difference(first: Chance, second: Chance) -> Array | None:
    """Draws of one chance less another."""
    return first.sample() - second.sample() if first.sample and second.sample else None


def _share_above_zero(draws: Array | None) -> float | None:
    return None if draws is None else float(np.mean(draws > 0))


@cache_on_owner(64)
def _position(fit: Fit[PlayerModel], position: str, situation: Situation) -> Chance:
    return fit.model.position(fit, position, situation)


@cache_on_owner(64)
def _player(dataset: Dataset, fit: Fit[PlayerModel], player: str, situation: Situation) -> Player:
    known, played = directory(dataset), fit.tables[Roster].player(player) or {}
    record = known.record(player) | ({"position": played["position"]} if played else {})
    prediction = fit.model.predict(fit, next_matches({player: record}, situation))
    appearances, scored, total = (int(played.get(x, 0)) for x in ("appearances", "scored", "goals"))
    return Player(
        player,
        known.names[player],
        known.labels[player],
        known.team(player),
        record["position"],
        appearances,
        scored,
        total,
        fit.stat,
        situation,
        prediction.chance(0),
        prediction.counts(0),
    )


def scorers(
    players: Iterable[str],
    *,
    model: str | Model | None = None,
    stat: str | Statistic = SCORED,
    win_prob: float | Sequence[float | None] | None = None,
    opponent: str | Sequence[str | None] | None = None,
    substitute: bool | Sequence[bool] = False,
    at_home: bool | Sequence[bool | None] | None = None,
    next_match: bool = False,
    dataset: str | Dataset | None = None,
) -> Scorers:
    """Compare players' chances of scoring in a match, or their counts, given that they play.

    Parameters
    ----------
    players
        Names or ids. "New forward" and the like stand for players with no record.
    model
        By default `scorer`, or `scorer-match` where anything is said about the match.
    stat
        `scored`, `player_shots`, `player_shots_on_target` or `assists`.
    win_prob, opponent, substitute, at_home
        The match: one value for all, or a list with one for each player.
    next_match
        Take the opponent, the venue and the odds from the dataset's coming fixtures.
    dataset
        A dataset or its name. By default `current`, unless the shipped one knows more of the names.

    Examples
    --------
    >>> answer = scorers(["Neymar", "Messi"])
    >>> [round(player.mean, 2) for player in answer.players]
    [0.33, 0.37]
    """
    typed = [players] if isinstance(players, str) else list(players)
    given = situations.described(
        len(typed),
        win_probability=win_prob,
        opponent=opponent,
        substitute=substitute,
        at_home=at_home,
    )
    opponents = {situation.opponent for situation in given if situation.opponent}

    def find(dataset: Dataset, name: str) -> str:
        known = directory(dataset)
        return names.find_team(name, known.teams) if name in opponents else known.find(name)

    model = models.get(model) if model else None
    if (stat := statistics.get(stat, Subject.PLAYER)) not in statistics.OF_APPEARANCES:
        raise SoccerModelError(f"This supposes that players play. For {stat.words}, ask `players`.")
    dataset = dataset_for(dataset, stat, model, [*map(str, typed), *opponents], find)
    particular = next_match or any(situation != Situation() for situation in given)
    if particular and not model and dataset.has(models.SCORER_MATCH, stat):
        model = models.SCORER_MATCH
    fit = dataset.fit(model, stat)
    if next_match and (reason := situations.unsupported(fit).get("opponent")):
        raise SoccerModelError(f"Cannot use the fixtures. {reason}")

    found = []
    for name, situation in zip(typed, given, strict=True):
        key, situation = directory(dataset).find(str(name)), situations.checked(fit, situation)
        _require_record(dataset, key)
        team = directory(dataset).team(key)
        if team and team == situation.opponent:
            raise SoccerModelError(
                f"{directory(dataset).names[key]} plays for {team}. Choose another opponent."
            )
        if next_match:
            situation = situations.from_fixtures(dataset, fit, key, situation)
        found.append(_player(dataset, fit, key, situation))
    shared = {player.situation for player in found}
    usual = shared.pop() if len(shared) == 1 else Situation()
    found, source = list(dict.fromkeys(found)), Source.of(dataset, Kind.APPEARANCES)
    return Scorers(found, usual, fit, source, [*squads.absences(dataset, [p.id for p in found])])


def _require_record(dataset: Dataset, player: str) -> None:
    """A player who is known only from an old squad list has nothing to be forecast from."""
    known = directory(dataset)
    if player in known.players.index and not (
        known.players.current[player] or known.players.appearances[player]
    ):
        raise SoccerModelError(
            f"{known.names[player]} is in no current squad, and has no appearance in "
            f"{dataset.name}. Choose a dataset that has their matches."
        )


def point_estimates(answer: Scorers, dataset: Dataset) -> dict[Player, float]:
    """The logistic baseline's chance for each player, if the dataset has it."""
    if not dataset.has(models.LOGISTIC, answer.fit.stat):
        return {}
    fit = dataset.fit(models.LOGISTIC, answer.fit.stat)
    return {player: _player(dataset, fit, player.id, Situation()).mean for player in answer.players}
