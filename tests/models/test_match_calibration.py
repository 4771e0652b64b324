"""Simulation-based calibration of each form of `match`, on exact counts."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from soccer_model import models, statistics
from soccer_model.data import simulate
from soccer_model.inference import sampling
from soccer_model.models.team import match_design, match_paths
from tests.helpers import checked, stan_inputs
from tests.models import plain_counts
from tests.models.ranks import EFFORT, last_ranks, p_value

GAMES = simulate.matches(6, 20, seed=1).assign(home_yellow_cards=2, away_yellow_cards=2)
TABLES = checked(GAMES.assign(referee=np.resize(["A Whistle", "B Whistle"], len(GAMES))))
WIDE = {
    "effect_sd": 0.4,
    "spread_rate": 15,
    "tie_sd": 0.5,
    "dispersion_mean": -0.01,
    "dispersion_sd": 0.01,
}

pytestmark = pytest.mark.usefixtures("stan")


def runs(spec):
    return stan_inputs(spec, spec.model.rows(spec, TABLES))


def ranked(spec, run, data, truth, rng):
    seed = int(rng.integers(2**30))
    program = type("Raw", (type(spec.model),), {"draws_to_keep": lambda self, run, draws: draws})
    spec, run = replace(spec, model=program()), replace(run, data=run.data | data)
    return last_ranks(sampling.sample(spec, run, EFFORT, seed).draws, truth, rng)


def tracked_truth(data, tie_mean, rng):
    truth = {"effect": rng.normal(0, 0.4, 7), "spread": rng.gamma(3, 1 / 15)}
    truth |= {f"lasting_{x}": rng.normal(0, truth["spread"], 6) for x in ("attack", "defence")}
    truth["tie"] = next(x for x in rng.normal(tie_mean, 0.5, 99) if abs(x) < 1)
    log_mean = data["typical"] + data["covariates"] @ truth["effect"]
    log_mean += (
        truth["lasting_attack"][data["team"] - 1] + truth["lasting_defence"][data["opponent"] - 1]
    )
    return truth, np.exp(log_mean)


def of_goals(**wrong):
    spec = models.MATCH_GOALS.spec(statistics.GOALS, **WIDE | wrong)
    run, goals = runs(spec)[0], np.arange(60)

    def ranks(seed):
        rng, scores = np.random.default_rng(seed), []
        truth, mean = tracked_truth(run.data, 0.3, rng)
        truth["dispersion"] = rng.normal(-0.01, 0.01)
        for pair in mean.reshape(2, -1).T:
            grid = plain_counts.scores(*pair, truth["dispersion"], truth["tie"], len(goals))
            scores.append(divmod(rng.choice(grid.size, p=grid.ravel() / grid.sum()), len(goals)))
        return ranked(spec, run, {"count": np.ravel(scores, "F")}, truth, rng)

    return ranks


def test_goals_are_calibrated(simulations):
    assert p_value(of_goals(), simulations) > 0.01


def test_a_wrong_tie_is_caught(simulations):
    assert p_value(of_goals(tie_mean=-0.3), simulations // 2) < 0.001


@pytest.mark.parametrize("dispersion", [-0.05, 0.3])
def test_cards_and_corners_are_calibrated(simulations, dispersion):
    """Their tie is learnt in a second step, from ranks, and is tested by recovery."""
    narrow = {"effect_sd": 0.1, "spread_rate": 100, "dispersion_sd": abs(dispersion) / 6}
    spec = models.MATCH_COUNTS.spec(statistics.YELLOW_CARDS, dispersion_mean=dispersion, **narrow)
    run, counts = runs(spec)[0], np.arange(60)[:, None]
    data = run.data

    def ranks(seed):
        rng = np.random.default_rng(seed)
        truth = {
            "effect": rng.normal(0, 0.1, 7),
            "spread": rng.gamma(3, 0.01),
            "referee_sd": rng.gamma(3, 1 / 35),
        }
        truth |= {
            "dispersion": rng.normal(dispersion, abs(dispersion) / 6),
            "strictness": rng.normal(0, truth["referee_sd"], 2),
        }
        attack, defence = rng.normal(0, truth["spread"], (2, 6))
        log_mean = (
            data["typical"]
            + data["covariates"] @ truth["effect"]
            + truth["strictness"][data["referee"] - 1]
        )
        mean = np.exp(log_mean + attack[data["team"] - 1] + defence[data["opponent"] - 1])
        pmf = plain_counts.pmf(counts, mean, truth["dispersion"])
        count = (rng.random(len(mean)) > pmf.cumsum(0) / pmf.sum(0)).sum(0)
        return ranked(spec, run, {"count": count, "together": 0 * data["together"]}, truth, rng)

    assert p_value(ranks, simulations // 2) > 0.01


def test_shots_are_calibrated(simulations):
    """Stan's normal approximation, against Poisson counts with a mean of about 4."""
    spec = models.MATCH.spec(statistics.SHOTS)
    run = runs(spec)[0]
    data = run.data | run.context["matches"]
    home, away, period = (data[key] for key in ("home", "away", "period"))

    def ranks(seed):
        rng = np.random.default_rng(seed)
        scales = {"spread": 35, "form_sd": 35, "drift": 40, "noise": 18}
        truth = {name: rng.gamma(3, 1 / rate) for name, rate in scales.items()}
        truth |= {"effect": rng.normal(0, 0.4, 5), "base": 2}
        usual = rng.normal(
            0, np.hypot(truth["spread"], data["form_common"] ** 0.5 * truth["form_sd"]), 6
        )
        team = usual + truth["form_sd"] * data["form_basis"] @ rng.normal(size=(data["P"], 6))
        level = 2 + truth["drift"] * data["drift_basis"] @ rng.normal(size=data["P"])
        pace = level[period] + team[period, home] + team[period, away]
        pace += data["covariates"] @ (data["typical_slope"] + truth["effect"])
        counts = rng.poisson(rng.normal(pace, truth["noise"]) ** 2, (2, len(pace)))
        matches = run.context["matches"] | (roots := match_design.roots(*counts, 1))
        own = replace(run, data=run.data | roots | match_paths.rotated(matches)[0])
        own = replace(own, context=run.context | {"matches": matches})
        draws = sampling.sample(spec, own, EFFORT, seed).draws
        draws["team"] = draws.lasting + draws.form
        return last_ranks(draws, truth | {"team": team[-1]}, rng)

    assert p_value(ranks, simulations // 2) > 0.01


@pytest.mark.parametrize(
    ("mean", "holds"), [(0.5, False), (match_design.FEWEST_ROOTED, True), (5, True), (40, True)]
)
def test_where_the_root_of_a_count_gives_back_its_mean(mean, holds):
    root = stats.poisson(mean).expect(lambda y: np.sqrt(y + 0.25))
    assert (abs(root**2 / mean - 1) < 0.02) == holds
