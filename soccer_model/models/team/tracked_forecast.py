"""From the draws of `match` for small counts to both sides' distribution in a coming match."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from soccer_model.distributions import counts, pairs
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import own_normals
from soccer_model.models.fit import Fit
from soccer_model.models.market import WITH_ODDS, WITHOUT_ODDS, expected_goals
from soccer_model.models.team import tracked_design as design
from soccer_model.models.team import tracker
from soccer_model.models.team.base import TeamPrediction
from soccer_model.models.team.both_sides import MatchTables, club
from soccer_model.models.team.match_forecast import NEXT_MATCH

MEASURES = ["attack", "defence"]
Lean = Callable[[Array], Array]


@dataclass(frozen=True, eq=False, kw_only=True)
class PairPrediction(TeamPrediction):
    """`dispersion` and `tie` are fixtures by draws."""

    dispersion: Array
    tie: Array
    lean: Lean

    def pair(self, fixture: int, step: int = 1) -> pairs.Pair:
        pmf = pairs.by_draw(self.means[:, fixture, ::step], self.dispersion[fixture, ::step])
        return pairs.Pair(pmf, self.lean(pmf), self.tie[fixture, ::step])

    def grid(self, fixture: int) -> Array:
        return self._grids[fixture]

    @cached_property
    def _grids(self) -> list[Array]:
        return [self.pair(fixture).grid() for fixture in range(len(self.tie))]

    def _each(self, which: int) -> Array:
        return counts.stacked([self.joint(i)[which].pmf[None] for i in range(len(self.tie))])

    @cached_property
    def home(self) -> Array:
        return self._each(0)

    @cached_property
    def away(self) -> Array:
        return self._each(1)

    @cached_property
    def total(self) -> Array:
        return self._each(2)


def predicted(fit: Fit, cases: Arrays, lean: Lean) -> PairPrediction:
    table, goals = pd.DataFrame(cases).reset_index(drop=True), expected_goals(cases)
    size = fit.size
    rates, noise = np.zeros((2, 2, len(table), size))
    shared = {name: np.zeros((len(table), size)) for name in ("dispersion", "tie")}
    for league, variant in product(set(table.league), (WITH_ODDS, WITHOUT_ODDS)):
        priced = ~np.isnan(goals[:, 0]) & fit.tables[MatchTables].leagues.has_odds[league]
        (where,) = np.nonzero(
            (table.league == league).to_numpy() & (priced == (variant == WITH_ODDS))
        )
        if not len(where):
            continue
        at = {"variant": variant, "competition": league}
        rates[:, where], noise[:, where] = _log_means(fit, at, table.iloc[where], goals[where])
        for name in shared:
            shared[name][where] = fit.draws(name, **at)
    return PairPrediction(
        np.exp(rates + noise),
        np.exp(rates),
        dispersion=shared["dispersion"],
        tie=shared["tie"],
        lean=lean,
    )


def _unknown(sd: Array | float, normals: Array) -> Array:
    """A departure on the log scale that leaves the mean as it is."""
    return sd * normals - sd**2 / 2


def strength(fit: Fit, at: dict[str, str], team: str, dates: Array) -> Array:
    """A team's attack and defence on some dates, by draws. Each draw drifts in a way of its own."""
    how, league = design.tracking(fit.stat, at["variant"]), at["competition"]
    last = fit.tables[MatchTables].leagues.last_date[league]
    record = fit.tables[MatchTables].club(club(league, team))
    if record and record["absent"] <= tracker.AWAY_DAYS:
        now = fit.draws("strength", variant=at["variant"], club=club(league, team))
        days = np.nan_to_num(
            (dates - last.to_datetime64()) / np.timedelta64(1, "D"), nan=NEXT_MATCH
        )
        # A season's own fixtures can be far off too, but they lead on from one that is near.
        variance = how.drift**2 * days.clip(0) / 365 + how.summer**2 * (
            days.min() > tracker.BREAK_DAYS
        )
    else:
        now, variance = fit.draws("newcomer", **at), np.full(len(dates), how.newcomer**2)
    change = np.linalg.cholesky(tracker.paired(how, 1)) @ own_normals(now.shape[1], team)
    return now[:, None] + _unknown(max(how.trust[1:]) * np.sqrt(variance)[:, None], change[:, None])


def _log_means(
    fit: Fit, at: dict[str, str], fixtures: pd.DataFrame, goals: Array
) -> tuple[Array, Array]:
    """Sides by fixtures by draws: the long-run average, and what one match adds to it."""
    how, level = design.tracking(fit.stat, at["variant"]), fit.draws("level", **at)
    rates, noise = np.zeros((2, 2, len(fixtures), len(level)))
    rates += level
    if at["variant"] == WITH_ODDS:
        effects = fit.draws("effect", **at, covariate=design.MARKET)
        rates += design.market_terms(goals).swapaxes(0, 1) @ (
            np.c_[[*how.market]] + how.leeway * effects
        )
    teams, dates = fixtures.filter(["home", "away"]).to_numpy().T, fixtures.date.to_numpy()
    for team in set(teams.ravel()):
        side, fixture = np.nonzero(teams == team)
        attack, defence = strength(fit, at, team, dates[fixture])
        rates[side, fixture] += attack
        rates[1 - side, fixture] += defence
    if "away" in fixtures:
        rates += np.multiply.outer([[0.5], [-0.5]], fit.draws("advantage", **at))
    else:
        noise += _unknown(
            max(how.trust[1:]) * how.spread, own_normals(len(level), "anyone")[:, None]
        )
    if design.settings(fit.stat).refereed:
        for i, referee in enumerate(fixtures.get("referee", [None] * len(fixtures))):
            if referee in referees(fit, at["competition"]):
                rates[:, i] += np.nan_to_num(
                    fit.draws(
                        "strictness",
                        variant=at["variant"],
                        referee=club(at["competition"], referee),
                    )
                )
            elif referees(fit, at["competition"]):
                noise[:, i] += fit.draws("referee_sd", **at) * own_normals(len(level), "referee")[0]
    return rates, noise


def referees(fit: Fit, league: str) -> list[str]:
    """Those whose strictness the fit knows."""
    labels, prefix = (
        fit.labels("referee").tolist() if "strictness" in fit.posterior else [],
        club(league, ""),
    )
    return [label.removeprefix(prefix) for label in labels if label.startswith(prefix)]
