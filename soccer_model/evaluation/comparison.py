"""DIC and PSIS-LOO from the pointwise likelihood, and how much the priors matter."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from arviz_stats.base import array_stats

from soccer_model.models.fit import Fit, Spec
from soccer_model.models.priors import Prior

FIGURES = (
    *("mean_deviance", "penalty", "dic", "elpd_loo", "elpd_se", "elpd_diff", "diff_se"),
    *("max_pareto_k", "high_pareto_k"),
)
_LOO_DRAWS = 1000
_EVEN = 0.25  # the sd of a row's log weights, under which smoothing changes its elpd by little
_POWERS = (0.99, 1.01)


def criteria(fit: Fit, rows: pd.DataFrame) -> tuple[dict[str, Any], np.ndarray]:
    """The figures, and each row's elpd, in an order that models of the same rows share."""
    blocks = []
    for block in fit.model.pointwise(fit, rows):
        terms = block.log_likelihood[:, :: max(1, block.log_likelihood.shape[1] // _LOO_DRAWS)]
        elpd, pareto_k = _leaving_out(terms)
        blocks.append(np.array([block.count, block.expected, block.at_means, elpd, pareto_k]))
    if not blocks:
        return {}, np.empty(0)
    terms = np.hstack(blocks)
    expected, at_means, elpd, pareto_k = terms[1:].repeat(terms[0].astype(int), axis=1)
    deviance, penalty = -2 * expected.sum(), 2 * (at_means - expected).sum()
    figures = {
        "mean_deviance": deviance,
        "penalty": penalty,
        "dic": deviance + penalty,
        "elpd_loo": elpd.sum(),
        "elpd_se": _standard_error(elpd),
        "max_pareto_k": pareto_k.max(),
    }
    high = int((pareto_k > 0.7).sum())
    return {name: float(value) for name, value in figures.items()} | {"high_pareto_k": high}, elpd


def _leaving_out(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's elpd and Pareto k. Weights that hardly vary need no smoothing, and have no k."""
    elpd = terms.min(1) - np.log(np.exp(terms.min(1, keepdims=True) - terms).mean(1))
    pareto_k, spread = np.full(len(terms), -np.inf), terms.std(1)
    uneven = spread >= min(_EVEN, spread.max())
    elpd[uneven], pareto_k[uneven], _ = array_stats.loo(terms[uneven, None])  # as one chain
    return elpd, pareto_k


def rank(elpds: Mapping[Fit, np.ndarray]) -> None:
    """Give each fit its elpd less the best one's, with that paired difference's standard error."""
    best = max(elpds.values(), key=np.sum, default=None)
    for fit, elpd in elpds.items():
        fit.info |= {
            "elpd_diff": float(np.sum(elpd - best)),
            "diff_se": _standard_error(elpd - best),
        }


def _standard_error(terms: np.ndarray) -> float:
    return float(np.sqrt(len(terms) * terms.var()))


def sensitivity(spec: Spec, run_draws: list[xr.Dataset]) -> pd.DataFrame:
    """How far each top-level parameter moves when its prior is power-scaled.

    Priors are taken as written, without Jacobians. A flat one is its own power, so cannot be
    tested. Where a parameter has several values or runs, the most sensitive counts.
    """

    def moved(prior: Prior, draws: xr.DataArray) -> float:
        values = np.moveaxis(draws.to_numpy().reshape(*draws.shape[:2], -1), -1, 0).astype(float)
        density = prior.distribution(spec.priors).logpdf(values**prior.power).sum(0)
        weights = (np.exp((power - 1) * (density - density.mean())) for power in _POWERS)
        weaker, stronger = (np.broadcast_to(own / own.sum(), values.shape) for own in weights)
        return float(np.max(array_stats.power_scale_sense(values, weaker, stronger, *_POWERS)))

    worst = {
        prior.parameter: max(moved(prior, draws[prior.parameter]) for draws in run_draws)
        for prior in spec.model.priors
        if not prior.is_flat
    }
    names = [prior.parameter for prior in spec.model.priors]
    return pd.Series(worst, names, float).to_frame("sensitivity")
