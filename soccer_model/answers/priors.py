"""What a model's priors imply, for its own constants or for others that a user tries."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_model.answers import chains
from soccer_model.answers.verdicts import Verdict
from soccer_model.distributions.arrays import Array
from soccer_model.evaluation.checks import UNLIKELY
from soccer_model.evaluation.convergence import Diagnostics
from soccer_model.evaluation.descriptions import Counted
from soccer_model.models.base import Model
from soccer_model.models.fit import Fit
from soccer_model.models.priors import Constants
from soccer_model.store.dataset import Dataset

_DATASETS, _ROWS = 500, 300
_RELIABLE_K = 0.7
_FEWEST_ALLOWED = 100  # draws


def alternatives(value: float) -> list[float]:
    """Other values to try for a constant: steps around a location, and multiples of the rest."""
    if value <= 0:
        return [value + step / 2 for step in range(-6, 9)]
    smallest = 1e-4 if value >= 100 else 0.002 if value < 1 else 0.1
    factors = [factor for factor in (1e-4, 3e-4, 0.001, 0.002, 0.01, 0.03) if factor >= smallest]
    return [
        float(f"{value * factor:.3g}")
        for factor in [*factors, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10]
    ]


def predictive(dataset: Dataset, fit: Fit, constants: Constants) -> tuple[pd.Series, Array]:
    """The observed histogram, and datasets by rows that are made up from the priors alone."""
    observed = dataset.data(fit.stat)[Counted].histogram.rows
    with np.errstate(all="ignore"):
        made_up = fit.model.prior_counts(constants, np.random.default_rng(0), (_DATASETS, _ROWS))
    if fit.stat.yes_or_no:
        return pd.Series([observed[0], observed[1:].sum()]), made_up.clip(max=1)
    return observed, made_up


def plausibility(observed: pd.Series, made_up: Array) -> list[Verdict]:
    """Whether the priors allow data like these, and then how much else they allow."""
    mean = np.average(observed.index, weights=observed)
    variance = np.average((observed.index - mean) ** 2, weights=observed)
    means, nudge = made_up.mean(1), 1 / made_up.shape[1]
    figures = {"mean": (mean, means)}
    if len(observed) > 2:
        spread = (made_up.var(1) + nudge) / (means + nudge)
        figures["ratio of variance to mean"] = (variance + nudge) / (mean + nudge), spread
    ruled_out = [
        f"a {name} as {side} as the observed {seen:.3g}"
        for name, (seen, drawn) in figures.items()
        for side, share in (("low", np.mean(drawn <= seen)), ("high", np.mean(drawn >= seen)))
        if share < UNLIKELY / 2
    ]
    if ruled_out:
        rare = f"under {UNLIKELY / 2:.1%} of made-up datasets have {' or '.join(ruled_out)}"
        first = Verdict(False, f"The priors conflict with the data: {rare}.")
    else:
        first = Verdict(True, "The priors do not rule out the observed data.")
    near = np.mean((means > mean / 3) & (means < 3 * mean))
    vague = (
        " They are vague, and mostly expect data unlike football."
        if near < 0.5 and not ruled_out
        else ""
    )
    told = (
        f"{near:.0%} of {len(means)} made-up datasets have a mean within a factor of 3 of the "
        f"observed {mean:.3g}."
    )
    return [first, Verdict(None, told + vague)]


def densities(model: Model, constants: Constants) -> dict[str, tuple[Array, Array]]:
    """A curve for each top-level parameter, and for whatever else the model adds."""
    curves = {}
    for prior in model.priors:
        # Heavy tails would flatten all the rest.
        ends = (
            [0, 1]
            if prior.is_flat
            else [0.001, 0.8 if prior.family in ("InvGamma", "LogNormal") else 0.999]
        )
        with np.errstate(divide="ignore"):
            quantiles = prior.distribution(constants).ppf(ends)
        low, high = np.minimum(quantiles, 1e100) ** (1 / prior.power)
        x = np.linspace(low, high, 150)
        curves[prior.parameter] = x, prior.density(x, constants)
    for name, draws in model.prior_densities(constants, np.random.default_rng(0)).items():
        heights, edges = np.histogram(
            draws, 50, (draws.min(), np.quantile(draws, 0.999)), density=True
        )
        curves[name] = (edges[1:] + edges[:-1]) / 2, heights
    return curves


def beside_posterior(fit: Fit, name: str) -> tuple[Array, Callable[[Array], Array]]:
    """A top-level parameter's draws, and its prior density."""
    model, variable = fit.model, fit.tables[Diagnostics].convergence.variable[name]
    constants = fit.spec.priors
    prior = next(prior for prior in model.priors if prior.parameter == variable)

    def density(x: Array) -> Array:
        # A prior that is flat jointly is not flat in each of its parameters.
        if prior.is_flat and variable in (curves := densities(model, constants)):
            return np.interp(x, *curves[variable], right=0)
        return prior.density(x, constants)

    return chains.of_parameter(fit, name).ravel(), density


@dataclass(frozen=True, eq=False)
class Reweighting:
    """`means` has `fitted` and `moved` for each top-level parameter, as `Diagnostics` names it."""

    means: pd.DataFrame
    pareto_k: float  # the worst of the fit's runs, and infinite where no draw can tell

    @property
    def is_reliable(self) -> bool:
        return self.pareto_k <= _RELIABLE_K


def top_level(fit: Fit) -> pd.DataFrame:
    table = fit.tables[Diagnostics].convergence
    return table[table.variable.isin([prior.parameter for prior in fit.model.priors])]


def reweighted(fit: Fit, constants: Constants) -> Reweighting:
    """Posterior means under other constants, by Pareto-smoothed importance sampling."""
    table = top_level(fit)
    table = table[["variable", "sd"]].assign(fitted=table["mean"], moved=table["mean"])
    changed = [p for p in fit.model.priors if p.values(constants) != p.values(fit.spec.priors)]
    if not changed:
        return Reweighting(table, -np.inf)
    draws = np.array([chains.of_parameter(fit, name).ravel() for name in table.index])
    ratios, worst = np.zeros_like(draws), -np.inf
    for prior in changed:
        own = (table.variable == prior.parameter).to_numpy()
        new, old = (prior.distribution(c) for c in (constants, fit.spec.priors))
        ratios[own] = new.logpdf(draws[own] ** prior.power)
        if prior.is_flat:
            # No draw lies past a bound, so raising one that binds cannot be judged from them.
            bound = old.support()[1]
            worst = np.inf if new.support()[1] > bound < draws[own].max() / 0.95 else worst
        else:
            ratios[own] -= old.logpdf(draws[own] ** prior.power)
    moved, runs = table.fitted.to_numpy(float, copy=True), _runs(fit)
    for own in (runs == run for run in set(runs)):
        weights, k = _smoothed(ratios[own].sum(0))
        moved[own], worst = draws[own] @ weights, max(worst, k)
    return Reweighting(table.assign(moved=moved), worst)


def _runs(fit: Fit) -> Array:
    """For each top-level parameter, which of the fit's independent runs it belongs to."""
    labels = (
        str(
            sorted(
                x
                for x in json.loads(row.at).items()
                if x[0] not in fit.model.variables[row.variable]
            )
        )
        for row in top_level(fit).itertuples()
    )
    return pd.factorize(np.array([*labels]))[0]


def _smoothed(log_ratios: Array) -> tuple[Array, float]:
    """Weights that add up to 1, and their Pareto k."""
    from arviz_stats.base import array_stats

    allowed, weights = np.isfinite(log_ratios), np.zeros(len(log_ratios))
    if allowed.sum() < _FEWEST_ALLOWED:
        return weights, np.inf
    if np.ptp(log_ratios[allowed]) < 1e-9:  # only a bound has moved
        return allowed / allowed.sum(), -np.inf
    # ArviZ takes the logs of the ratios' inverses, as leaving a row out would give them.
    with np.errstate(over="ignore"):
        logs, k = array_stats.psislw(-log_ratios[allowed])
    weights[allowed] = np.exp(logs - logs.max())
    return weights / weights.sum(), float(np.nan_to_num(k, nan=np.inf, posinf=np.inf))


def movers(fit: Fit, before: pd.Series, after: pd.Series) -> pd.Index:
    """Of each top-level parameter's values, the one that moves furthest for its doubt."""
    table = top_level(fit)
    return pd.Index(
        ((after - before).abs() / table.sd)
        .fillna(0)[table.index]
        .groupby(table.variable, sort=False)
        .idxmax()
    )
