"""The markets on a fixture's score, all from its one joint distribution."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.pairs import Pair

_LEAST_LISTED = 1e-6


@dataclass(frozen=True)
class Event:
    """Its probability, and the 95% HDI of that over the posterior."""

    chance: float
    hdi: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Scoreline:
    pair: Pair

    @cached_property
    def grid(self) -> Array:
        """The probability of each score, with the home side's goals first."""
        return self.pair.grid()

    @cached_property
    def events(self) -> dict[str, Event]:
        home, away = self.pair.scores()
        happens = {
            "home": home > away,
            "draw": home == away,
            "away": home < away,
            "both_score": (home > 0) & (away > 0),
            "over_2.5": home + away > 2.5,
            "home_clean_sheet": away == 0,
            "away_clean_sheet": home == 0,
        }
        draws = {name: self.pair.expected(where) for name, where in happens.items()}
        return {
            name: Event(float(x.mean()), tuple(counts.interval(x).tolist()))
            for name, x in draws.items()
        }

    @property
    def result(self) -> dict[str, float]:
        return {side: self.events[side].chance for side in ("home", "draw", "away")}

    @property
    def scores(self) -> dict[str, float]:
        """Such as "2-1", the likeliest first."""
        listed = sorted(np.ndenumerate(self.grid), key=lambda score: -score[1])
        return {f"{x}-{y}": float(chance) for (x, y), chance in listed if chance > _LEAST_LISTED}

    def as_dict(self) -> dict[str, Any]:
        return {
            "result": self.result,
            "result_hdi": {side: self.events[side].hdi for side in self.result},
            "both_score": self.events["both_score"].chance,
            "clean_sheet": {s: self.events[f"{s}_clean_sheet"].chance for s in ("home", "away")},
            "scores": self.scores,
        }
