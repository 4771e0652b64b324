"""Any parameter's draws, chain by chain."""

import json
from collections import defaultdict

from soccer_model.answers.players import directory
from soccer_model.caching import cache_on_owner
from soccer_model.distributions.arrays import Array
from soccer_model.evaluation.convergence import Diagnostics, mixing
from soccer_model.models.fit import Fit
from soccer_model.models.player.base import PlayerModel, Situation, next_matches
from soccer_model.models.team.both_sides import team_of
from soccer_model.store.dataset import Dataset


@cache_on_owner(8)
def parameters(fit: Fit) -> dict[str | None, list[str]]:
    """The stored parameters of each team, and under None those that belong to no team."""
    by_team = defaultdict(list)
    for name, labels in fit.tables[Diagnostics].convergence["at"].items():
        at = json.loads(labels)
        by_team[team_of(at["club"], fit) if "club" in at else at.get("team")].append(name)
    return dict(by_team)


def of_parameter(fit: Fit, name: str) -> Array:
    row = fit.tables[Diagnostics].convergence.loc[name]
    return _by_chain(fit, fit.draws(row["variable"], **json.loads(row["at"])))


def of_player(dataset: Dataset, fit: Fit[PlayerModel], player: str) -> Array:
    """A player's own figure was integrated out, so it is drawn on demand."""
    cases = next_matches({player: directory(dataset).record(player)}, Situation())
    prediction = fit.model.predict(fit, cases)
    return _by_chain(fit, prediction.chance(0).draws())


def _by_chain(fit: Fit, draws: Array) -> Array:
    return draws.reshape(fit.posterior.sizes["chain"], -1)


def diagnostics(draws: Array) -> tuple[float, float, float]:
    """R-hat, and the bulk and tail effective sample sizes."""
    rhat, bulk, tail = map(float, mixing(draws).values())
    return rhat, bulk, tail
