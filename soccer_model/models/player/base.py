"""What every model of a player's appearances provides, and what it predicts."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import Chance
from soccer_model.distributions.counts import Counts
from soccer_model.models.base import Model, Runs
from soccer_model.models.fit import Fit
from soccer_model.models.player.rates import Plan
from soccer_model.models.player.roster import Ranking
from soccer_model.statistics import Measure, Subject


@dataclass(frozen=True)
class Situation:
    """What is known of a player's next match. By default: a start against an average team."""

    win_probability: float | None = None
    opponent: str | None = None
    substitute: bool = False
    at_home: bool | None = None
    market_goals: float | None = None  # the team's, as the odds imply
    plan: Plan | None = None  # for one player, where their whole squad has been forecast


class PlayerPrediction(ABC):
    """For some appearances, by position among them. Each supposes that the player plays."""

    @abstractmethod
    def means(self) -> Array:
        """Every appearance's figure: its chance of a yes, or its expected count."""

    def pmfs(self) -> Array:
        """Every appearance's probabilities from 0 up, or of no and yes."""
        chance = self.means()
        return np.column_stack([1 - chance, chance])

    @abstractmethod
    def chance(self, appearance: int) -> Chance:
        """The posterior of that figure."""

    def counts(self, appearance: int) -> Counts | None:
        """The count in the match, if the model has one."""
        return None


class PlayerModel(Model):
    subject = Subject.PLAYER
    measure = Measure.ANY
    unit = "player_id"
    uses_situation: ClassVar[bool] = False

    @abstractmethod
    def predict(self, fit: Fit, cases: Arrays) -> PlayerPrediction:
        """Cases are appearances as they are known before kick-off, or what `next_matches` makes."""

    @abstractmethod
    def position(self, fit: Fit, position: str, situation: Situation) -> Chance:
        """The mean chance of the players in a position."""

    def ranking(self, fit: Fit, cases: Arrays) -> pd.DataFrame:
        """The `mean`, `low` and `high` of many players' figures."""
        return fit.tables[Ranking].ranking.reindex(cases["player_id"]).dropna(subset="mean")

    def fitted(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        return self.predict(fit, rows).means()

    def unsupported(self, fit: Fit) -> set[str]:
        """The fields of a `Situation` that this fit cannot use."""
        return {field.name for field in fields(Situation)} - {"market_goals", "plan"}


def next_matches(players: Mapping[str, Mapping[str, Any]], situation: Situation) -> dict[str, Any]:
    """Cases for these players, by id, each in the same situation."""
    own = {
        name: np.array([record.get(name) for record in players.values()], object)
        for name in ("team", "position", "price")
    }
    shared = {
        "opponent": situation.opponent,
        "at_home": situation.at_home,
        "started": not situation.substitute,
        "market_goals": situation.market_goals,
        "win_probability": situation.win_probability,
        "plan": situation.plan,
    }
    alike = {name: np.full(len(players), value, object) for name, value in shared.items()}
    return {"player_id": np.array([*players], object)} | own | alike
