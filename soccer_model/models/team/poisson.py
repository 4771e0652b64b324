"""`poisson`: a rate for each team."""

import numpy as np
import pandas as pd

from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import generator
from soccer_model.models import earlier
from soccer_model.models.base import Effort, StanInput
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.priors import Constants, Prior, Shape, made_up_counts
from soccer_model.models.team.one_sided import OneSided, by_team


class Poisson(OneSided):
    name = "poisson"
    program = "poisson.stan"
    priors = (
        Prior("alpha", "Gamma", ("alpha_shape", "alpha_rate")),
        Prior("beta", "Gamma", ("beta_shape", "beta_rate")),
    )
    default_priors = {"alpha_shape": 30, "alpha_rate": 1, "beta_shape": 20, "beta_rate": 10}
    variables = {"alpha": (), "beta": (), "lambda": ("team",)}
    effort = Effort(warmup=100, adapt_delta=0.7)

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        teams = rows.groupby("team")["observed"].agg(["size", "sum"])
        data = {"T": len(teams), "matches": teams["size"], "total": teams["sum"]}
        return [StanInput(data, {"team": list(teams.index)})]

    def rates(self, fit: Fit, teams: pd.Index, p: Array) -> Array:
        def newcomer(team: str) -> Array:
            return generator(team).gamma(fit.draws("alpha"), 1 / fit.draws("beta"))

        return by_team(fit, "lambda", teams, newcomer)

    def rates_at_means(self, fit: Fit, teams: pd.Index, p: Array) -> Array:
        return self.rates(fit, teams, p).mean(1)

    def rates_at_levels(self, fit: Fit, p: Array) -> Array:
        from scipy import stats

        alpha, beta = (fit.draws(name).mean() for name in ("alpha", "beta"))
        return np.tile(stats.gamma.ppf(stats.norm.cdf(earlier.LEVELS), alpha) / beta, (len(p), 1))

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        drawn = self.prior_draws(constants, rng, shape[0])
        return made_up_counts(rng.gamma(drawn["alpha"], 1, shape) / drawn["beta"], rng)

    def prior_densities(self, constants: Constants, rng: np.random.Generator) -> dict[str, Array]:
        alpha, beta = (prior.draw(constants, rng, 100_000) for prior in self.priors)
        return {"alpha / beta, the overall mean": alpha / beta}
