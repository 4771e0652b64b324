"""`negative-binomial`: the regression, with matches that vary more than a Poisson allows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from soccer_model.distributions.arrays import Array
from soccer_model.models.base import Effort, StanInput
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.priors import Prior
from soccer_model.models.team.poisson_regression import PoissonRegression


class NegativeBinomial(PoissonRegression):
    name = "negative-binomial"
    program = "negative_binomial.stan"
    priors = (
        *PoissonRegression.priors,
        Prior("r", "Uniform", (0, "r_most")),
    )
    default_priors = {**PoissonRegression.default_priors, "r_most": 50}
    variables = PoissonRegression.variables | {"r": ()}
    effort = Effort()

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        (run,) = super().stan_inputs(spec, rows)
        above = len(rows) - np.bincount(rows.observed).cumsum()
        return [replace(run, data=run.data | {"Y": len(above), "above": above})]

    def size(self, fit: Fit) -> Array:
        return fit.draws("r")

    def binding_bound(self, fit: Fit) -> float | None:
        """The prior's bound on r, if the data presses against it."""
        bound = fit.spec.priors["r_most"]
        # Under the flat prior alone, a tenth of the draws would lie in the top tenth.
        return bound if (fit.draws("r") > 0.9 * bound).mean() >= 0.2 else None
