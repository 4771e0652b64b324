"""From the draws of `player-match` or `scorer-match` to a player's count in a coming match."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.distributions import counts, market
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import Chance, own_normals
from soccer_model.distributions.counts import Counts
from soccer_model.errors import SoccerModelError
from soccer_model.models.fit import Fit
from soccer_model.models.market import WITH_ODDS, WITHOUT_ODDS
from soccer_model.models.player import scorer_design
from soccer_model.models.player.base import PlayerPrediction
from soccer_model.models.player.rates import Rates
from soccer_model.models.player.roster import Roster
from soccer_model.models.player.scorer_design import COVARIATES, ROLES
from soccer_model.tables import Group, Lookup

_WHOLE_TEAM = 9  # players listed in an average match
_FEWEST_TEAMS = 4
_AT_ONCE = 200


@dataclass(frozen=True, eq=False)
class ScorerMatchTables(Group):
    positions: pd.DataFrame  # each one's usual time on the pitch by role, price and novelty
    time_spread: pd.DataFrame  # equally likely multiples of a usual time, by role
    known: pd.DataFrame  # which covariates the data had

    @cached_property
    def position(self) -> Lookup:
        return Lookup(self.positions)

    @cached_property
    def knows(self) -> dict[str, bool]:
        return dict(self.known.known.items())


@dataclass(frozen=True, eq=False)
class TeamStrengths(Group):
    teams: pd.DataFrame  # see `team_strengths`


class Prediction(PlayerPrediction):
    """Rates are worked out when they are asked for, since a week's would fill the memory."""

    def __init__(self, fit: Fit, cases: Arrays) -> None:
        self._fit = fit
        self._cases = {k: np.asarray(v) for k, v in _with_win_probabilities(fit, cases).items()}
        self.rates = lru_cache(1)(self._rates)

    def _rates(self, first: int, count: int = 1) -> Rates:
        return rates(self._fit, {k: v[first : first + count] for k, v in self._cases.items()})

    def blocks(self) -> Iterator[Rates]:
        return (self._rates(i, _AT_ONCE) for i in range(0, len(self._cases["player_id"]), _AT_ONCE))

    def means(self) -> Array:
        return np.hstack([[], *(block.figures().mean(1) for block in self.blocks())])

    def pmfs(self) -> Array:
        if self._fit.stat.yes_or_no:
            return super().pmfs()
        return counts.stacked([block.pmfs() for block in self.blocks()])

    def pooled(self) -> Rates:
        return Rates.joined([block.pooled() for block in self.blocks()])

    def chance(self, appearance: int) -> Chance:
        return self.rates(appearance).chance(self._cases["player_id"][appearance])

    def counts(self, appearance: int) -> Counts:
        return Counts(self.rates(appearance).pmfs()[0])


def rates(fit: Fit, rows: Arrays) -> Rates:
    """For appearances as they are known before kick-off. Any `log_ease` adds to the log rate."""
    players = _players(fit, rows)
    known = fit.tables[ScorerMatchTables].knows
    usable = np.array([known[name] for name in COVARIATES])
    priced = ~np.isnan(np.asarray(rows["market_goals"], float)) & known["market"]
    extra = np.broadcast_to(rows.get("log_ease", 0.0), priced.shape)

    size = fit.size
    shape, mean = np.empty((2, len(priced), size))
    for variant, used in {WITHOUT_ODDS: ~priced, WITH_ODDS: priced}.items():
        if not used.any():
            continue
        own = {name: values[used] for name, values in players.items()}
        covariates = scorer_design.covariates(rows, variant == WITH_ODDS)[used] * usable
        log_ease = covariates @ fit.draws("effect", variant=variant) + extra[used, None]
        log_ease += _of_teams(fit, "attack", variant, np.asarray(rows["team"])[used])
        log_ease += _of_teams(fit, "defence", variant, np.asarray(rows["opponent"])[used])
        # Exposure is stored at the posterior means. What moves it most is the player's own team.
        attack = _of_teams(fit, "attack", variant, own["team"])
        attack -= attack.mean(1, keepdims=True)
        exposure = own[variant][:, None] * np.exp(own["team_share"][:, None] * attack)
        prior_shape, base = (
            fit.draws(v, variant=variant, position=own["position"]) for v in ("shape", "base")
        )
        if "trait" in fit.posterior:
            traits = scorer_design.traits(own, own["usual_price"])
            base *= np.exp(traits @ fit.draws("trait", variant=variant))
        shape[used] = prior_shape + own["evidence"][:, None]
        mean[used] = shape[used] / (prior_shape / base + exposure) * np.exp(log_ease)

    substitute = (np.asarray(rows["started"]) == 0) & known["substitute"]
    time = np.where(substitute, players["substitute"], players["start"])
    spread = fit.tables[ScorerMatchTables].time_spread.to_numpy().T[substitute.astype(int)]
    weights = np.full(spread.shape, 1 / spread.shape[1])
    found = Rates(shape, mean, time[:, None] * spread, weights, fit.stat.yes_or_no)
    return found.planned(rows["plan"][0]) if rows.get("plan", [None])[0] else found


def substitute_ease(fit: Fit) -> float:
    """How many times a starter's rate a substitute has."""
    effects = (
        fit.draws("effect", covariate="substitute")
        * fit.tables[ScorerMatchTables].knows["substitute"]
    )
    return float(np.exp(effects).mean())


def _players(fit: Fit, rows: Arrays) -> dict[str, Array]:
    """Each row's player, who starts from their position and price if they have no record."""
    usual, teams = fit.tables[ScorerMatchTables].position, set(fit.labels("team").tolist())

    def newcomer(position: str, team: str, price: float) -> dict[str, Any]:
        # A position that the fit has never seen borrows from the commonest.
        known = position if usual(position) else fit.tables[Roster].players.position.mode()[0]
        typical = usual(known) or {}
        # Having no record says something only of a player whose team-mates have one.
        novelty = {"novelty": 1} if team in teams and typical.get("novelty") else {}
        return typical | novelty | {"position": known, "team": None, "price": price}

    prices = np.broadcast_to(rows.get("price", np.nan), len(rows["player_id"]))
    record = fit.tables[Roster].player
    records = [
        record(player) or newcomer(*rest)
        for player, *rest in zip(
            rows["player_id"], rows["position"], rows["team"], prices, strict=True
        )
    ]
    numbers = ["evidence", "team_share", "price", "novelty", WITH_ODDS, WITHOUT_ODDS, *ROLES]
    columns = {name: np.array([r.get(name, 0.0) for r in records], float) for name in numbers}
    columns |= {name: np.array([r[name] for r in records], object) for name in ("position", "team")}
    usual_prices = fit.tables[ScorerMatchTables].positions.get("price", {})
    return columns | {
        "usual_price": pd.Series(columns["position"]).map(usual_prices).to_numpy(float)
    }


def _of_teams(fit: Fit, variable: str, variant: str, teams: Array) -> Array:
    """A team's draws for each row. One that was not fitted is any team, and None an average one."""
    fitted = set(fit.labels("team").tolist())
    known = np.array([team in fitted for team in teams], bool)
    found = fit.draws(variable, variant=variant, team=teams[known])
    draws = np.zeros((len(teams), found.shape[-1]))
    draws[known] = found
    if len(fit.labels("team")):
        for team in {team for team in teams[~known] if isinstance(team, str)}:
            normals = own_normals(draws.shape[1], f"{variable} of {team}")[0]
            draws[teams == team] = fit.draws(f"{variable}_sd", variant=variant) * normals
    return draws


def _with_win_probabilities(fit: Fit, cases: Arrays) -> Arrays:
    """A win probability stands for the goals that it implies or, without odds, for an opponent."""
    chances = np.asarray(cases.get("win_probability", np.nan), float)
    if np.isnan(chances).all():
        return cases
    if fit.tables[ScorerMatchTables].knows["market"]:
        stated, implied = np.asarray(cases["market_goals"], float), market.implied_goals(chances)
        return {**cases, "market_goals": np.where(np.isnan(chances), stated, implied[:, 0])}
    if any(cases["opponent"]):
        raise SoccerModelError(
            "Without odds in the dataset, a win probability stands in for the opponent. "
            "Give one or the other."
        )
    ease = [_opponent_for(fit, *pair) for pair in zip(cases["team"], chances, strict=True)]
    return {**cases, "log_ease": np.nan_to_num(ease)}


def _opponent_for(fit: Fit, team: str, chance: float) -> float:
    """The `defence` of the typical opponent that this team beats with the given chance."""
    teams = fit.tables[TeamStrengths].teams
    log_goals, defences = teams.to_numpy().T
    ours = teams.loc[team] if team in teams.index else teams.mean()
    # Teams that concede more also score less, in the proportion seen across the fitted teams.
    defence = np.linspace(-2.5, 2.5, 101)
    slope = np.clip(log_goals.std() / defences.std(), 0.5, 2)
    their_goals = log_goals.mean() - slope * (defence - defences.mean())
    goals = np.exp(
        np.array([ours["log_goals"] + defence, their_goals + ours["defence"]]).clip(max=2)
    )
    return float(np.interp(chance, market.result_chances(*goals)[0], defence))


def team_strengths(fit: Fit, rows: pd.DataFrame) -> pd.DataFrame:
    """Each team's log goals against an average opponent, and its defence.

    Empty unless the data lists whole teams and their opponents.
    """
    rows = rows.dropna(subset=["team", "opponent"])
    matches = rows.drop_duplicates(["team", "date"])
    if len(rows) < _WHOLE_TEAM * len(matches) or matches.team.nunique() < _FEWEST_TEAMS:
        return pd.DataFrame({"log_goals": [], "defence": []})
    neutral = rows.assign(opponent=None, at_home=np.nan, market_goals=np.nan)
    goals = rates(fit.thinned(10), neutral).mean.mean(1) * rows.time * rows.recency
    per_match = goals.groupby(rows.team).sum() / matches.groupby("team").recency.sum()
    defence = fit.draws("defence", variant=WITHOUT_ODDS, team=per_match.index.to_numpy())
    return pd.DataFrame({"log_goals": np.log(per_match), "defence": defence.mean(1)})
