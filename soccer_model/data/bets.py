"""What a bet is on, and what it pays. Pricing and settling both ask `Bet.net`."""

import re
from dataclasses import asdict, dataclass, fields
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from soccer_model import statistics
from soccer_model.distributions.arrays import Array
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Measure, Statistic, Subject

SIDES = ("home", "away")
RESULTS = ("home", "draw", "away")
NOT_DRAW = "not_draw"  # a pick on the result: either side wins
SCORE = re.compile(r"(\d\d?) ?[-–—:] ?(\d\d?)")


class Market(StrEnum):
    """The markets on the score. Every statistic is a market too."""

    RESULT = "result"
    BOTH_SCORE = "both_score"
    HANDICAP = "handicap"
    THREE_WAY_HANDICAP = "three_way_handicap"
    SCORE = "score"


class _Count(Enum):
    HOME = auto()  # or a player's own
    AWAY = auto()
    TOTAL = auto()
    FEWER = auto()
    LEAD = auto()
    MARGIN = auto()
    MISS = auto()  # the distance from the score that was picked


@dataclass(frozen=True)
class _Terms:
    """Every bet is over or under a line on some count."""

    count: _Count
    line: float
    over: bool
    target: float = 0  # the home side's lead that MARGIN is measured from


@dataclass(frozen=True)
class Bet:
    """`side` is that of its team or `player`, and blank for both teams.

    A bet `if_starts` is void unless its player starts. A draw's `line` is the home side's.
    """

    market: str
    pick: str
    line: float | None = None
    side: str = ""
    player: str = ""
    if_starts: bool = False

    def __post_init__(self) -> None:
        if self.line is not None and self.line % 0.25:
            raise SoccerModelError("The line must be a whole, half or quarter, as in 2.25.")
        _ = self.terms

    @classmethod
    def from_terms(cls, terms: dict[str, Any]) -> Bet:
        return cls(**{field.name: terms.get(field.name, field.default) for field in fields(cls)})

    def to_terms(self) -> dict[str, Any]:
        """Return the fields as the ledger stores them, with `if_starts` only if it is set."""
        return {name: value for name, value in asdict(self).items() if value is not False}

    @cached_property
    def stat(self) -> Statistic:
        return statistics.GOALS if self.market in list(Market) else statistics.get(self.market)

    @property
    def needs_to_play(self) -> bool:
        """Whether it is void if its player does not."""
        return bool(self.player) and self.stat.measure is not Measure.PLACE

    def net(self, home: ArrayLike, away: ArrayLike = 0) -> Array:
        """The share of the stake that wins, or the negative of that which loses."""
        home, away = np.broadcast_arrays(home, away)
        match self.terms.count:
            case _Count.HOME:
                count = home
            case _Count.AWAY:
                count = away
            case _Count.TOTAL:
                count = home + away
            case _Count.FEWER:
                count = np.minimum(home, away)
            case _Count.LEAD:
                count = home - away
            case _Count.MARGIN:
                count = abs(home - away - self.terms.target)
            case _Count.MISS:
                first, second = map(int, self.pick.split("-"))
                count = abs(home - first) + abs(away - second)
        # A quarter line is half a stake on each line beside it, so a margin of 0.25 wins half.
        return np.clip((2 if self.terms.over else -2) * (count - self.terms.line), -1.0, 1.0)

    def is_like(self, other: Bet) -> bool:
        """Whether the two always pay alike, as a win and a handicap of -0.5 do."""
        same = self.stat is other.stat and self.player == other.player and self.terms == other.terms
        return same and (self.terms.count is not _Count.MISS or self.pick == other.pick)

    @property
    def book(self) -> tuple[tuple[object, ...], int]:
        """What it shares with the other picks of its market, and how many picks that has."""
        if self.pick in RESULTS and self.line is None:
            return (self.stat, RESULTS), len(RESULTS)
        if self.market == Market.THREE_WAY_HANDICAP:
            home_line = (self.line or 0) * (-1 if self.pick == "away" else 1)
            return (self.market, home_line), len(RESULTS)
        score = self.pick if self.terms.count is _Count.MISS else ""
        return (self.stat, self.player, self.terms.count, self.terms.line, score), 2

    @cached_property
    def terms(self) -> _Terms:
        pick, line = self.pick, self.line
        match self.market:
            case Market.HANDICAP:
                self._allow(*SIDES, lined=True)
            case Market.THREE_WAY_HANDICAP:
                return self._get_three_way_terms()
            case Market.RESULT if pick == NOT_DRAW:
                self._allow(pick, lined=False)
                return _Terms(_Count.MARGIN, 0.5, over=True)
            case Market.RESULT:
                self._allow(*RESULTS, lined=False)
            case Market.BOTH_SCORE:
                self._allow("yes", "no", lined=False)
                return _Terms(_Count.FEWER, 0.5, pick == "yes")
            case Market.SCORE:
                self._allow(pick if SCORE.fullmatch(pick) else "a score such as 2-1", lined=False)
                return _Terms(_Count.MISS, 0.5, over=False)
            case _ if pick not in RESULTS or self.stat.subject is Subject.PLAYER:
                return self._on_a_count()
        if pick == "draw":
            self._allow(pick, lined=False)
            return _Terms(_Count.MARGIN, 0.5, over=False)
        given = -0.5 if line is None else line
        return _Terms(_Count.LEAD, -given if pick == "home" else given, pick == "home")

    def _get_three_way_terms(self) -> _Terms:
        """The draw takes the score at which an Asian handicap would push."""
        self._allow(*RESULTS, lined=True)
        if (line := self.line or 0) % 1:
            raise SoccerModelError(f"A three-way handicap's line must be whole, got {line:g}.")
        if self.pick == "draw":
            return _Terms(_Count.MARGIN, 0.5, over=False, target=-line)
        return Bet(Market.HANDICAP, self.pick, line - 0.5).terms

    def _on_a_count(self) -> _Terms:
        plain = self.pick in ("yes", "no")
        if not (plain and self.line == 0.5):
            self._allow("over", "under", "yes", "no", lined=not plain)
        line, most = 0.5 if self.line is None else self.line, self.stat.most * (2 - bool(self.side))
        if not 0 <= line < most:
            raise SoccerModelError(f"A line on {self.market} must be from 0 to under {most}.")
        count = _Count.HOME if self.player else _Count[self.side.upper() or "TOTAL"]
        return _Terms(count, line, self.pick in ("over", "yes"))

    def _allow(self, *picks: str, lined: bool) -> None:
        if self.pick not in picks:
            choice = f"{', '.join(picks[:-1])} or {picks[-1]}" if picks[1:] else picks[0]
            raise SoccerModelError(f"The pick on {self.market} is {choice}, not '{self.pick}'.")
        if lined != (self.line is not None):
            needs = "needs a line" if lined else "takes no line"
            raise SoccerModelError(f"The pick '{self.pick}' on {self.market} {needs}.")

    def in_words(self, home: str, away: str, subject: str) -> str:
        who = {"home": home, "away": away}.get(self.pick, "Draw")
        if self.market == Market.SCORE:
            return f"Score {self.pick}"
        if self.market == Market.BOTH_SCORE:
            return f"Both to score: {self.pick}"
        if self.pick == NOT_DRAW:
            return "Either side to win"
        if self.market == Market.THREE_WAY_HANDICAP:
            given = f"{(self.line or 0) + 0.0:+g}"
            return (
                f"{who} {given}, three-way" if self.pick in SIDES else f"Draw with {home} {given}"
            )
        if self.pick in RESULTS:
            counted = "" if self.stat.is_score else f" on {self.stat.unit}"
            to_win = " to win" if self.pick in SIDES else ""
            return who + (to_win if self.line is None else f" {self.line + 0.0:+g}") + counted
        whose = f"{subject}: " if subject else "Total: "
        if self.stat.measure is Measure.PLACE:
            return whose + ("to start" if self.terms.over else "not to start")
        claim = f"{self.pick} {self.terms.line:g} {self.stat.unit}"
        if self.pick in ("yes", "no"):
            claim = self.stat.one if self.terms.over else f"no {self.stat.unit}"
        return whose + claim + (", if they start" if self.if_starts else "")


def profit(net: Array, odds: float | Array) -> Array:
    """On a stake of 1."""
    return np.where(net > 0, net * (odds - 1), net)
