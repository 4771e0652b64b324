"""Each player's next match: as the user describes it, or from a dataset's coming fixtures."""

from dataclasses import replace
from typing import Any

import numpy as np

from soccer_model import models
from soccer_model.answers import schedule, squads
from soccer_model.answers.players import directory
from soccer_model.answers.words import require_probability
from soccer_model.data import names
from soccer_model.errors import SoccerModelError
from soccer_model.models.fit import Fit
from soccer_model.models.player.base import PlayerModel, Situation
from soccer_model.store.dataset import Dataset

_LACKS = {
    "opponent": "This dataset does not say who played whom.",
    "substitute": "This dataset does not say who started and who came on.",
    "at_home": "This dataset does not say who was at home.",
    "win_probability": "This dataset has no odds, nor whole teams to rate.",
}


def described(count: int, **parts: Any) -> list[Situation]:
    """A situation for each of `count` players, from parts that are one value or a list of them."""
    lists = {part: list(x) if isinstance(x, list | tuple) else [x] for part, x in parts.items()}
    for part, values in lists.items():
        if len(values) not in (1, count):
            raise SoccerModelError(
                f"Give one {part.replace('_', ' ')} for all, or one for each of the {count} "
                "players."
            )
    return [Situation(**{part: x[i % len(x)] for part, x in lists.items()}) for i in range(count)]


def unsupported(fit: Fit[PlayerModel]) -> dict[str, str]:
    """The parts of a situation that a fit cannot use, each with the reason."""
    alike = f"The {fit.model} model treats every appearance alike; {models.SCORER_MATCH} does not."
    lacks = fit.model.unsupported(fit)
    return {
        p: why if fit.model.uses_situation else alike for p, why in _LACKS.items() if p in lacks
    }


def checked(fit: Fit[PlayerModel], situation: Situation) -> Situation:
    """The situation with its opponent's usual name, if the fit can use all of it."""
    for part, reason in unsupported(fit).items():
        if getattr(situation, part) != getattr(Situation, part):
            raise SoccerModelError(f"Cannot use {part.replace('_', ' ')}. {reason}")
    if situation.win_probability is not None:
        require_probability(situation.win_probability, "The win probability")
    if situation.opponent is None:
        return situation
    return replace(situation, opponent=names.find_team(situation.opponent, fit.labels("team")))


def from_fixtures(dataset: Dataset, fit: Fit, player: str, situation: Situation) -> Situation:
    """The player's first coming fixture, with its odds. Only the role is kept from `situation`."""
    if situation != Situation(substitute=situation.substitute):
        raise SoccerModelError("The fixtures already give the opponent, the venue and the odds.")
    known, ahead = directory(dataset), schedule.coming(dataset)
    team = known.team(player)
    if player in known.departed:
        former_team = known.players.team[player]
        raise SoccerModelError(f"{known.names[player]} is no longer in the squad of {former_team}.")
    if ahead is None or not len(own := ahead[(ahead.home == team) | (ahead.away == team)]):
        raise SoccerModelError(
            f"{dataset.name} has no coming fixture for {team or 'a player without a team'}."
        )
    side = squads.both_sides(own[:1]).set_index("team").loc[team]
    squads.require_recent(dataset, side.date)
    gone = SoccerModelError(f"{known.names[player]} is no longer in the squad of {team}.")
    if not known.record(player)["current"]:
        raise gone
    fixture = {
        "opponent": side.opponent,
        "at_home": bool(side.at_home),
        "market_goals": side.market_goals,
    }
    if squads.members(dataset) is None:
        return replace(situation, **fixture)
    outlook = squads.next_matches(dataset)
    if not len(cases := np.flatnonzero(outlook.cases.player_id == player)):
        raise gone
    bands = outlook.line_ups.if_comes_on if situation.substitute else outlook.line_ups.if_starts
    return replace(situation, **fixture, plan=outlook.plan(fit.stat, int(cases[0]), bands))
