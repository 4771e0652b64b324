"""Simulation-based calibration of `line-up`, and of a player's rate with xG in its evidence."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from soccer_model import models, statistics
from soccer_model.data.schema import completed
from soccer_model.inference import fitting, sampling
from soccer_model.models.player import line_up, scorer_design
from soccer_model.models.player.base import Situation, next_matches
from soccer_model.models.player.line_up_design import Step
from soccer_model.statistics import Kind
from tests.models.ranks import EFFORT, last_ranks, p_value, rank

OF_RATES = {"base_log_sd": 0.3, "shape_log_sd": 0.4, "effect_sd": 0.3}
PLAYERS, MATCHES = 40, 14

pytestmark = pytest.mark.usefixtures("stan")


def selection_ranks(seed, **priors):
    """Twice as many rows as count exactly, so that the summary of the older ones is tested too."""
    rng, size = np.random.default_rng(seed), 2 * line_up.EXACT_ROWS
    truth = {"team_sd": rng.gamma(3, 1 / 15), "effect": rng.normal(0, 0.7, 2)}
    truth["team_effect"] = rng.normal(0, truth["team_sd"], 6)
    team, x = rng.integers(6, size=size), pd.DataFrame({"base": 1.0, "x": rng.normal(size=size)})
    chance = special.expit(x @ (truth["effect"] + [0, -0.5]) + truth["team_effect"][team])
    rows = pd.DataFrame(
        {"date": pd.Timestamp("2025-01-01"), "team": team, "started": rng.binomial(1, chance)}
    )
    spec = models.LINE_UP.spec(statistics.STARTED, effect_sd=0.7, **priors)
    step = Step("starts", "started >= 0", "started == 1", typical={"x": -0.5})
    run = line_up.stan_input(step, rows, x, pd.RangeIndex(6), 0.7)
    draws = sampling.sample(spec, run, EFFORT, seed).draws
    return last_ranks(draws, truth, rng)


def rate_ranks(seed, stat):
    """Each shot has a quality, which is its xG and its chance of being a goal."""
    rng, counted = np.random.default_rng(seed), stat.measure is statistics.Measure.COUNT
    log_mean = 0.3 if counted else -1.3
    base, shape = np.exp(rng.normal([log_mean, 1.5], [0.3, 0.4]))
    venue, novelty = rng.normal(0, 0.3, 2)
    time = scorer_design.time_of(np.array(90))
    rate = rng.gamma(shape, base * np.exp(novelty / (1 + MATCHES * time / 0.1)) / shape, PLAYERS)
    player, at_home = np.arange(PLAYERS).repeat(MATCHES), np.resize([0, 1], PLAYERS * MATCHES)
    mean = rate[player] * time * np.exp(venue * (at_home - 0.5))
    shots = rng.poisson(mean if counted else mean * 8)
    quality, taker = rng.beta(0.7, 4.9, shots.sum()), np.arange(len(shots)).repeat(shots)
    rows = pd.DataFrame(
        {"player_id": player.astype(str), "at_home": at_home, "shots": shots}
    ).assign(
        date=pd.Timestamp("2025-01-01"),
        position="Forward",
        minutes=90,
        xg=np.bincount(taker, quality, len(shots)),
        goals=np.bincount(taker, rng.binomial(1, quality), len(shots)),
    )
    model = models.PLAYER_MATCH if counted else models.SCORER_MATCH
    spec = model.spec(stat, base_log_mean=log_mean, **OF_RATES)
    rows = model.rows(spec, {Kind.APPEARANCES: completed(Kind.APPEARANCES, rows)})
    (run,) = model.stan_inputs(spec, rows)
    draws = sampling.sample(spec, run, EFFORT, seed).draws
    fit = fitting.combined(spec, rows, [(run, draws)])
    said = model.predict(
        fit, next_matches({str(i): {"position": "Forward"} for i in range(3)}, Situation())
    )
    figures = rate * time if counted else -np.expm1(-rate * time)
    own = [np.interp(figures[i], said.chance(i).points, said.chance(i).cdf) for i in range(3)]
    shared = {
        "shape": rank(draws["shape"], shape, rng),
        "venue": rank(draws.effect[..., 0], venue, rng),
    }
    return pd.concat([pd.DataFrame({"player": own}), pd.DataFrame([shared])])


def test_line_up_is_calibrated(simulations):
    assert p_value(selection_ranks, simulations) > 0.01


def test_a_wrong_prior_of_line_up_is_caught(simulations):
    assert p_value(lambda seed: selection_ranks(seed, team_rate=40), simulations) < 0.001


@pytest.mark.parametrize("stat", [statistics.SCORED, statistics.PLAYER_SHOTS])
def test_a_players_rate_is_calibrated(stat, simulations):
    assert p_value(lambda seed: rate_ranks(seed, stat), simulations) > 0.01


def test_counting_xg_for_too_much_is_caught(simulations, monkeypatch):
    measured = scorer_design._steadiness
    monkeypatch.setattr(scorer_design, "_steadiness", lambda *given: 2.5 * measured(*given))
    assert p_value(lambda seed: rate_ranks(seed, statistics.SCORED), simulations // 2) < 0.001
