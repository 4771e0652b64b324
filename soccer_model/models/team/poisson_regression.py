"""`poisson-regression`: a rate for each team that grows with its win probability."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
import xarray as xr
from numpy.polynomial import chebyshev

from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import own_normals
from soccer_model.models import earlier
from soccer_model.models.base import Effort, StanInput
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.priors import Constants, Prior, Shape, made_up_counts
from soccer_model.models.team.one_sided import OneSided, by_team

_TOLERANCE = 1e-9


class PoissonRegression(OneSided):
    name = "poisson-regression"
    program = "poisson_regression.stan"
    priors: ClassVar[tuple[Prior, ...]] = (
        Prior("mu", "Normal", ("mu_mean", "mu_sd")),
        Prior("tau", "InvGamma", ("tau_shape", "tau_scale"), power=2),
        Prior("b", "Normal", ("b_mean", "b_sd")),
    )
    default_priors = {
        "mu_mean": 0,
        "mu_sd": 1000,
        "tau_shape": 0.5,
        "tau_scale": 0.5,
        "b_mean": 0,
        "b_sd": 100,
    }
    variables = {"mu": (), "tau": (), "b": (), "level": ("team",)}
    # The program is scaled by its starting guesses, so the sampler need not learn any scale.
    effort = Effort(warmup=100, adapt_delta=0.7, metric="unit_e")
    needs_odds = True

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        team, teams = pd.factorize(rows.team, sort=True)
        y, p = rows.observed.to_numpy(), rows.p.to_numpy()
        guesses = _guesses(team, y, p)
        steepest = abs(guesses["b_guess"]) + 10 * guesses["b_scale"]
        nodes, weights = interpolation(p, steepest)
        data = {
            "T": len(teams),
            "total": np.bincount(team, y),
            "total_times_p": y @ p,
            "K": len(nodes),
            "node": nodes,
            "weight": pd.DataFrame(weights).groupby(team).sum().to_numpy(),
            "weight_times_y": pd.DataFrame(weights * y[:, None]).groupby(team).sum().to_numpy(),
        }
        return [StanInput(data | guesses, {"team": list(teams)})]

    def draws_to_keep(self, run: StanInput, draws: xr.Dataset) -> xr.Dataset:
        centre = xr.DataArray(run.data["centre"], dims="team")
        return draws.assign(a=draws.level - draws.b * centre).drop_vars("level")

    def rates(self, fit: Fit, teams: pd.Index, p: Array) -> Array:
        b = fit.draws("b")

        def newcomer(team: str) -> Array:
            return fit.draws("mu") + fit.draws("tau") * own_normals(len(b), team)[0]

        return np.exp(by_team(fit, "a", teams, newcomer) + b * p[:, None])

    def rates_at_means(self, fit: Fit, teams: pd.Index, p: Array) -> Array:
        return np.exp(fit.draws("a", team=teams.to_numpy()).mean(1) + fit.draws("b").mean() * p)

    def rates_at_levels(self, fit: Fit, p: Array) -> Array:
        mu, tau, b = (fit.draws(name).mean() for name in ("mu", "tau", "b"))
        return np.exp(mu + tau * earlier.LEVELS + b * p[:, None])

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        drawn = self.prior_draws(constants, rng, shape[0])
        chances = rng.beta(2.3, 3.8, shape)  # as a league's win probabilities are spread
        log_rates = rng.normal(drawn["mu"], drawn["tau"], shape) + drawn["b"] * chances
        return made_up_counts(np.exp(log_rates.clip(max=30)), rng, 1 / drawn.get("r", np.inf))


def interpolation(p: Array, steepest: float) -> tuple[Array, Array]:
    """Nodes, and weights such that f(p) = weights @ f(nodes) for the likelihoods' terms.

    Chebyshev interpolation converges at a rate set by the nearest singularity, which for
    log(r + exp(a + b p)) is pi / b away. There are enough nodes for any |b| up to `steepest`.
    """
    middle, half = (p.max() + p.min()) / 2, (p.max() - p.min()) / 2
    if half < 1e-12:
        return np.array([middle]), np.ones((len(p), 1))
    rate = np.arcsinh(np.pi / (steepest * half))
    count = int(np.clip(np.ceil(-np.log(_TOLERANCE) / rate), 2, 100))
    nodes = chebyshev.chebpts1(count)
    basis = chebyshev.chebvander((p - middle) / half, count - 1)
    return middle + half * nodes, basis @ np.linalg.inv(chebyshev.chebvander(nodes, count - 1))


def _guesses(team: np.ndarray, y: np.ndarray, p: Array) -> dict[str, Any]:
    matches, total = np.bincount(team), np.bincount(team, y) + 0.5
    centre, level = np.bincount(team, p) / matches, np.log(total / matches)
    tau = np.sqrt(level.var() / 2 + 1 / len(level))
    within, rate = p - centre[team], np.exp(level)[team]
    between = (centre - centre.mean()) / (tau**2 + 1 / total)
    precision = rate @ within**2 + between @ centre + 1e-4
    b = (y @ within + between @ level) / precision
    return {
        "centre": centre,
        "level_guess": level,
        "level_scale": (total + tau**-2) ** -0.5,
        "b_guess": b,
        "b_scale": precision**-0.5,
        "tau_guess": tau,
    }
