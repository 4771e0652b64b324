"""A whole fixture at a glance: every statistic, and who is likely to play."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import pandas as pd

from soccer_model import models
from soccer_model.answers import rankings, schedule
from soccer_model.answers.match import Match, match
from soccer_model.answers.players import directory
from soccer_model.caching import cache_on_owner
from soccer_model.data.schema import ELEVEN, GOALKEEPER
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Statistic, Subject
from soccer_model.store.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Overview:
    matches: dict[Statistic, Match]
    squads: Dataset | None  # that knows both teams' players
    players: list[pd.DataFrame]  # each side's, as `rankings.of_match` gives them

    @property
    def line_ups(self) -> list[pd.DataFrame]:
        """Each side's likeliest goalkeeper and ten likeliest others, if selection is forecast."""
        if not self.squads or not all("p_start" in side for side in self.players):
            return []
        elevens = []
        for side in (side.sort_values("p_start", ascending=False) for side in self.players):
            keeper = side[side.position == GOALKEEPER].head(1)
            eleven = pd.concat([keeper, side[side.position != GOALKEEPER]]).head(ELEVEN)
            elevens.append(eleven.assign(name=eleven.index.map(directory(self.squads).short_name)))
        return elevens


def overview(dataset: Dataset, asked: Statistic, home: str, away: str, **known: Any) -> Overview:
    """`known` has more arguments of `match`. Only the statistic `asked` for has to be there."""
    squads = rankings.dataset_with_squads((home, away), dataset)
    return _overview(dataset, asked, home, away, squads, schedule.minute(dataset), **known)


@cache_on_owner(32)
def _overview(
    dataset: Dataset,
    asked: Statistic,
    home: str,
    away: str,
    squads: Dataset | None,
    minute: datetime,
    **known: Any,
) -> Overview:
    first = match(home, away, stat=asked, dataset=dataset, **known)
    matches, unrefereed = {}, known | {"referee": None}
    for stat in (stat for stat in dataset.stats(Subject.TEAM) if dataset.has(models.MATCH, stat)):
        with suppress(SoccerModelError):
            matches[stat] = (
                first
                if stat is asked
                else match(home, away, stat=stat, dataset=dataset, **unrefereed)
            )
    if squads:
        with suppress(SoccerModelError):
            return Overview(matches, squads, rankings.of_match(first, squads))
    return Overview(matches, None, [])
