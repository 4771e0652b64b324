"""Simulation-based calibration: a true value ranks uniformly among its posterior's draws.

The datasets are tiny, so that the priors, and any fault in them, matter. `--simulations` sets how
many there are.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from soccer_model import models, statistics
from soccer_model.inference import programs, sampling
from soccer_model.models.base import Effort
from tests.helpers import stan_inputs

EFFORT = Effort(warmup=150, draws=99, thin=3, chains=1, adapt_delta=0.9)
NARROW = {"mu_mean": 2.3, "mu_sd": 0.2, "b_mean": 1, "b_sd": 0.4, "tau_shape": 2, "tau_scale": 0.05}
WIDE = {"alpha_shape": 3, "alpha_rate": 0.3, "beta_shape": 3, "beta_rate": 3}
CONSTANTS = {
    "poisson": WIDE,
    "poisson-regression": NARROW,
    "negative-binomial": NARROW,
    "scorer": {},
}

pytestmark = pytest.mark.usefixtures("stan")


def simulated(name, rng):
    """Parameters from the priors, and rows from them."""
    if name == "scorer":
        m, v = next((m, v) for m, v in rng.uniform(0, [1, 0.1], (99, 2)) if v < m * (1 - m))
        k, player = m * (1 - m) / v - 1, np.arange(3).repeat(2)
        goals = rng.binomial(1, rng.beta(m * k, (1 - m) * k, 3)[player])
        return {"m": m, "v": v}, pd.DataFrame(
            {"player_id": player, "goals": goals, "usual": "Forward", "team": ""}
        )
    team, p = np.arange(3).repeat(4), rng.uniform(0.1, 0.9, 12)
    if name == "poisson":
        truth = {"alpha": rng.gamma(3, 1 / 0.3), "beta": rng.gamma(3, 1 / 3)}
        truth["lambda"] = rng.gamma(truth["alpha"], 1 / truth["beta"], 3)
        mean = truth["lambda"][team]
    else:
        truth = {
            "mu": rng.normal(2.3, 0.2),
            "b": rng.normal(1, 0.4),
            "tau": np.sqrt(0.05 / rng.gamma(2)),
        }
        truth["a"] = rng.normal(truth["mu"], truth["tau"], 3)
        mean = np.exp(truth["a"][team] + truth["b"] * p)
    if name == "negative-binomial":
        truth["r"] = rng.uniform(0, 50)
        mean = rng.gamma(truth["r"], mean / truth["r"])
    return truth, pd.DataFrame({"team": team, "p": p, "observed": rng.poisson(mean)})


def worst_p_value(name, simulations, constants=None):
    """Of the tests that each parameter's ranks are uniform, corrected for their number."""
    model = models.get(name)
    spec = model.spec(statistics.of(model.subject)[0], **CONSTANTS[name] | (constants or {}))

    def ranks(seed):
        rng = np.random.default_rng(seed)
        truth, rows = simulated(name, rng)
        draws = sampling.sample(spec, *stan_inputs(spec, rows), EFFORT, seed).draws
        below = {
            key: (draws[key].to_numpy().reshape(99, -1)[:, 0] < np.ravel(value)[0]).sum()
            for key, value in truth.items()
        }
        return {key: (count + rng.random()) / 100 for key, count in below.items()}

    table = pd.DataFrame(sampling.in_parallel(ranks, list(range(simulations))))
    return table.shape[1] * min(
        stats.cramervonmises(column, "uniform").pvalue for _, column in table.items()
    )


@pytest.mark.parametrize("name", CONSTANTS)
def test_calibrated(name, simulations):
    assert worst_p_value(name, simulations) > 0.01


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("poisson", {"alpha_rate": 0.15}),
        ("poisson-regression", {"b_mean": 1.4}),
        ("negative-binomial", {"r_most": 30}),
        ("scorer", {"v_most": 0.06}),
    ],
)
def test_a_wrong_prior_is_caught(name, wrong, simulations):
    assert worst_p_value(name, simulations, wrong) < 0.001


def test_a_missing_jacobian_is_caught(simulations, monkeypatch):
    broken = programs.source("poisson.stan").replace("target += log(alpha) + log(beta);", "")
    monkeypatch.setattr(programs, "source", lambda name: broken)
    assert worst_p_value("poisson", simulations) < 0.001
