"""Turns a fit's checks into plain words."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from soccer_model.evaluation.checks import UNLIKELY, Checks, OtherPicks
from soccer_model.evaluation.convergence import SENSITIVE, Diagnostics, faults
from soccer_model.models.fit import Fit


@dataclass(frozen=True)
class Verdict:
    passed: bool | None  # None where the check cannot be made
    text: str


def convergence(fit: Fit) -> Verdict:
    if Diagnostics not in fit.tables:
        return Verdict(None, "A point estimate has no chains to check.")
    table = fit.tables[Diagnostics].convergence
    if found := faults(table, fit.info["divergences"]):
        return Verdict(False, f"Not converged, so do not trust this fit: {'; '.join(found)}.")
    return Verdict(
        True,
        f"Converged: R-hat is at most {table.rhat.max():.3f}, every parameter has at least "
        f"{table.filter(like='ess_').min(axis=None):,.0f} effective draws, and no step diverged.",
    )


def sensitivity(fit: Fit) -> Verdict:
    moved = fit.tables[Diagnostics].sensitivity.sensitivity
    flat = list(moved.index[moved.isna()])
    shape = (
        f"on {' and '.join(flat)} together is flat, though not on either alone"
        if flat[1:]
        else f"on {''.join(flat)} is flat"
    )
    untested = f" The prior {shape}, and so cannot be tested this way." if flat else ""
    if moved.isna().all():
        return Verdict(None, untested.strip())
    if flagged := ", ".join(moved.index[moved > SENSITIVE]):
        return Verdict(False, f"The priors shape the answer for {flagged}.{untested}")
    return Verdict(True, f"Strengthening or weakening the priors changes little.{untested}")


def _judged(fit: Fit, check: str, passing: str, failing: str) -> Verdict:
    p_values = fit.tables[Checks].p_values
    if p_values is None:
        return Verdict(
            None,
            f"{fit.model}: these are its own fitted values, which cannot judge it. Fit it again "
            "for a verdict.",
        )
    passed = bool(p_values.p[check] > UNLIKELY)
    return Verdict(passed, f"{fit.model}: {passing if passed else failing}")


def dispersion(fit: Fit) -> Verdict:
    """Whether outcomes vary about their forecasts as much as the model says, in every group."""
    bins = fit.tables[Checks].by_fitted
    ratio = (bins.squared @ bins.rows) / (bins.variance @ bins.rows)
    worst = bins.loc[((bins.squared - bins.variance).abs() / bins.variance**0.5).idxmax()]
    told = f"outcomes vary {ratio:.2f} times as much as it expects"
    return _judged(
        fit,
        "variance",
        f"{told}, which is within chance.",
        f"{told} overall. In places the gap is more than chance allows. Where it forecasts "
        f"{worst.fitted:.3g}, the variance is {worst.squared:.3g} against {worst.variance:.3g}.",
    )


def residuals(fit: Fit, table: str) -> Verdict:
    """Whether the errors follow a pattern in one of the `Checks` tables."""
    return _judged(
        fit, table, "no pattern beyond chance.", "its errors show a pattern that it misses."
    )


def coverage(fit: Fit) -> Verdict:
    table = fit.tables[Checks].coverage
    levels, held, stated = (
        "{:.0%}, {:.0%} and {:.0%}".format(*x)
        for x in (table.index, table.held, table.get("stated", table.index))
    )
    told = f"its {levels} HDIs hold {held} of outcomes, where it expects {stated}"
    return _judged(fit, "coverage", f"{told}.", f"{told}. The gap is more than chance.")


def shrinkage(pooled: pd.DataFrame, key: str | None, labels: Mapping[str, str]) -> str:
    """What pooling does to this team or player, or else to the one that it moves furthest."""
    chosen = key or (pooled.fitted - pooled.observed).abs().idxmax()
    raw, fitted, rows = pooled.loc[chosen, ["observed", "fitted", "rows"]]
    record = f"{rows:.0f} {'match' if rows == 1 else 'matches'}"
    return (
        f"Pooling moves {labels.get(chosen, chosen)}{'' if key else ' furthest:'} from a raw "
        f"{raw:.3g} to {fitted:.3g}, on a record of {record}."
    )


def picks(fit: Fit) -> Verdict:
    """How much the random pick of sides adds to the doubt about a team."""
    table = fit.tables[OtherPicks].other_picks
    return Verdict(
        None,
        f"{fit.model}: another pick typically moves a team's rate by {table.pick_sd.median():.2f}, "
        f"beside a posterior sd of {table.posterior_sd.median():.2f}.",
    )


def ranking(fits: list[Fit]) -> Verdict:
    """Which of the models that share their rows predicts best, by LOO."""
    rated = sorted((f for f in fits if "elpd_loo" in f.info), key=lambda f: -f.info["elpd_loo"])
    if len(rated) < 2:
        return Verdict(None, "Fewer than two models here share their rows, so none is ranked.")
    if doubtful := sum(fit.info["high_pareto_k"] for fit in rated):
        return Verdict(False, f"LOO is unreliable here: {doubtful} Pareto k values exceed 0.7.")
    best, second = rated[:2]
    gap, error = -second.info["elpd_diff"], second.info["diff_se"]
    margin = f"{gap:,.0f} ± {error:,.0f} in elpd, the log score of left-out rows"
    among = f"Of the {len(rated)} models that share their rows"
    if gap > max(2 * error, 4):
        return Verdict(
            True,
            f"{among}, {best.model} predicts best, clearly ahead of {second.model} by {margin}.",
        )
    return Verdict(
        None, f"{among}, {best.model} and {second.model} are too close to call: {margin}."
    )
