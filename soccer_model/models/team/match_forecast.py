"""From the `match` model's draws to each side's Poisson mean in a coming match."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import own_normals
from soccer_model.distributions.counts import even_normals
from soccer_model.models.fit import Fit
from soccer_model.models.market import WITH_ODDS, WITHOUT_ODDS, expected_goals
from soccer_model.models.team import match_design
from soccer_model.models.team.base import TeamPrediction
from soccer_model.models.team.both_sides import MatchTables, club
from soccer_model.models.team.match_design import ASPECTS

_FEWEST_POINTS = 1000  # with fewer draws, each is paired with several values of the noise
NEXT_MATCH = 4  # days
_NEW = {"finishing": 0, "leaking": 0, "promoted": 1}


def predicted(fit: Fit, cases: Arrays) -> TeamPrediction:
    goals, anyone = expected_goals(cases), "away" not in cases
    home, leagues, dates = (np.asarray(cases[column]) for column in ("home", "league", "date"))
    means, rates, order = [], [], []
    for league, variant in product(set(leagues), (WITH_ODDS, WITHOUT_ODDS)):
        about = fit.tables[MatchTables].league(league) or {}
        priced = ~np.isnan(goals[:, 0]) & about["has_odds"]
        (where,) = np.nonzero((leagues == league) & (priced == (variant == WITH_ODDS)))
        if not len(where):
            continue
        days = (dates[where] - about["last_date"].to_datetime64()) / np.timedelta64(1, "D")
        ours = _sides(fit, league, home[where], goals[where, 0])
        if anyone:
            theirs = dict.fromkeys(_NEW, np.zeros(len(where))) | {"market": goals[where, 1]}
        else:
            theirs = _sides(fit, league, np.asarray(cases["away"])[where], goals[where, 1])
        days = np.nan_to_num(days, nan=NEXT_MATCH)
        mean, doubt, noise = _predict(fit, league, variant, ours, theirs, days, anyone=anyone)
        means.append(_means(mean, doubt + noise))
        # Teams without a record are each unknown in a way of their own.
        rate = _means(mean, doubt, "".join(sorted(set(home[where][~ours["known"]]))))
        rates.append(rate + np.resize(noise.sum(0), rate.shape[-1]))
        order.append(where)
    as_given = np.argsort(np.concatenate(order))
    one_match, long_run = (np.concatenate(parts, axis=1)[:, as_given] for parts in (means, rates))
    return TeamPrediction(one_match, long_run, linked=True)


def _sides(fit: Fit, league: str, teams: Iterable[str], market: Array) -> dict[str, Array]:
    clubs = [club(league, team) for team in teams]
    records = [fit.tables[MatchTables].club(key) or _NEW for key in clubs]
    columns = {name: np.array([record[name] for record in records], float) for name in _NEW}
    known = np.array([record is not _NEW for record in records])
    return columns | {"club": np.array(clubs, object), "known": known, "market": market}


def _predict(
    fit: Fit,
    league: str,
    variant: str,
    home: Arrays,
    away: Arrays,
    days: np.ndarray,
    *,
    anyone: bool = False,
) -> tuple[Array, Array, Array]:
    """For pace and edge: the mean, the variance of what is unknown, and a match's own."""
    years = np.maximum(days, 0)[:, None] / 365
    fade = np.exp(-years * 365 / match_design.FORM_DAYS)
    results = []
    for aspect, sign in ASPECTS.items():
        at = {"variant": variant, "aspect": aspect}
        level, spread, form_sd, drift, noise, slope = (
            fit.draws(name, **at, competition=league)
            for name in ("level", "spread", "form_sd", "drift", "noise", "slope")
        )
        mean = match_design.covariates(home, away, sign, variant) @ slope
        doubt, own, stranger = np.zeros_like(mean), noise**2, spread**2 + form_sd**2
        if not (anyone and sign < 0):
            mean += level
            doubt += drift**2 * years
        for side, weight in [(home, 1)] if anyone else [(home, 1), (away, sign)]:
            known = side["known"]
            clubs = side["club"][known]
            lasting, form = (fit.draws(name, **at, club=clubs) for name in ("lasting", "form"))
            mean[known] += weight * (lasting + fade[known] * form)
            doubt += np.where(known[:, None], form_sd**2 * (1 - fade**2), stranger)
        results.append((mean, doubt, (own + anyone * stranger)[None]))
    mean, doubt, own = map(np.array, zip(*results, strict=True))
    return mean, doubt, own


def _means(mean: Array, variance: Array, stranger: str = "") -> Array:
    repeats = -(-_FEWEST_POINTS // mean.shape[-1])
    mean, spread = np.tile(mean, repeats), np.tile(np.sqrt(variance), repeats)
    count = mean.shape[-1]
    normals = own_normals(count, stranger) if stranger else even_normals(count)
    pace, edge = mean + spread * normals[:, None]
    return np.array([pace + edge, pace - edge]) ** 2
