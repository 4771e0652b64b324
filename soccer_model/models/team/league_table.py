"""A league's table, and its final one simulated from the posterior."""

import numpy as np
import pandas as pd

from soccer_model.data import schema
from soccer_model.distributions import pairs
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import generator
from soccer_model.models.fit import Fit
from soccer_model.models.team.tracked import MatchGoals

_SEASONS = 8000
_AT_ONCE = 20  # fixtures


def tallies(scores: Array, matches: pd.DataFrame, teams: pd.Index) -> Array:
    """Wins, draws, defeats, goals for and against, by team and by the scores' last axis."""
    totals = np.zeros((5, len(teams), scores.shape[-1]), "f4")
    for side, (ours, theirs) in {"home": scores, "away": scores[::-1]}.items():
        plays = (teams.get_indexer(matches[side]) == np.arange(len(teams))[:, None]).astype("f4")
        for i, figure in enumerate([ours > theirs, ours == theirs, ours < theirs, ours, theirs]):
            totals[i] += plays @ figure.astype("f4")
    return totals.astype(int)


def points_and_places(
    totals: Array, deducted: Array, lots: Array | float = 0.0
) -> tuple[Array, Array]:
    """Places count from 0, and go by points, goal difference, goals scored and then the `lots`."""
    won, drawn, _, scored, conceded = totals
    points = 3 * won + drawn - deducted[:, None]
    order = np.lexsort([-(scored + lots), conceded - scored, -points], axis=0)
    return points, order.argsort(0)


def simulated(fit: Fit[MatchGoals], league: str, remaining: pd.DataFrame, teams: pd.Index) -> Array:
    """The `tallies` of the remaining fixtures, in each of many seasons."""
    rng = generator(league)
    if remaining.empty:
        return np.zeros((5, len(teams), _SEASONS), int)
    cases = remaining.reindex(columns=["date", "home", "away", *schema.ODDS]).assign(league=league)
    said = fit.model.predict(fit, cases)
    draw = np.arange(_SEASONS) % said.tie.shape[1]
    totals = np.zeros((5, len(teams), _SEASONS), int)
    for first in range(0, len(cases), _AT_ONCE):
        part = slice(first, first + _AT_ONCE)
        means, dispersion, tie = (
            x[..., part, :][..., draw] for x in (said.means, said.dispersion, said.tie)
        )
        totals += tallies(pairs.simulated_scores(means, dispersion, tie, rng), cases[part], teams)
    return totals
