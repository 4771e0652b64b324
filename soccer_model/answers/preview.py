"""All that is forecast of each fixture, as plain values that can be shown or frozen."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.answers import fixtures, squads
from soccer_model.answers.board import column_of
from soccer_model.answers.players import directory
from soccer_model.caching import cache_on_owner
from soccer_model.distributions.arrays import Array
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Kind, Statistic, Subject
from soccer_model.store.dataset import Dataset

Preview = dict[str, Any]
_DIGITS = 6


def previews(
    dataset: Dataset, matches: pd.DataFrame, stats: tuple[Statistic, ...] | None = None
) -> dict[int, Preview]:
    """By row, for some of the dataset's coming fixtures and by default all its statistics.

    `result` has the chances of home, draw and away, and `counts` each side's probabilities from 0
    up, by statistic. The figures of `players` allow for not playing.
    """
    held = tuple(stat for stat in dataset.stats() if stats is None or stat in stats)
    return _previews(dataset, tuple(matches.index), held)


@cache_on_owner(16)
def _previews(
    dataset: Dataset, rows: tuple[int, ...], stats: tuple[Statistic, ...]
) -> dict[int, Preview]:
    matches = dataset.rows[Kind.FIXTURES].loc[list(rows)]
    found: dict[int, Preview] = {row: {"counts": {}, "players": []} for row in rows}
    for stat in (stat for stat in stats if stat.subject is Subject.TEAM):
        for index, said in fixtures.predictions(dataset, stat, matches):
            for i, row in enumerate(index):
                found[row]["counts"][stat.key] = [_kept(said.home[i]), _kept(said.away[i])]
                if stat.is_score:
                    lead = said.joint(i)[3]
                    found[row]["result"] = _kept(
                        np.array([lead.over(0), lead.exactly(0), lead.under(0)])
                    )
    # Without current squads, a fixture is forecast for its teams alone.
    with suppress(SoccerModelError):
        for row, players in _players(dataset, matches, stats).groupby("fixture"):
            found[row]["players"] = players.drop(columns="fixture").to_dict("records")
    return {row: own for row, own in found.items() if own["counts"] or own["players"]}


def _kept(chances: Array) -> list[float]:
    return np.trim_zeros(chances.round(_DIGITS), "b").tolist()


def _players(dataset: Dataset, matches: pd.DataFrame, stats: tuple[Statistic, ...]) -> pd.DataFrame:
    sides = squads.coming_sides(dataset)
    if not len(sides := sides[sides.index.isin(matches.index)]):
        return pd.DataFrame(columns=["fixture"])
    outlook = squads.outlook(dataset, sides, matches, {})
    cases, line_ups = outlook.cases, outlook.line_ups
    figures = {"p_start": line_ups.start, "p_play": line_ups.bands.sum(1).clip(max=1)}
    for stat in (stat for stat in squads.rate_fits(dataset) if stat in stats):
        figures[column_of(stat)] = outlook.each(stat, line_ups.bands).figures()[:, 0]
    about = cases[["fixture", "team", "position"]].assign(
        id=cases.player_id,
        name=cases.player_id.map(directory(dataset).names),
        status=cases.status.fillna(""),
    )
    return about.assign(**figures).round(_DIGITS)
