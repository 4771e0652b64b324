"""How well a model forecasts its rows from earlier ones, as tables that hold none of the rows.

Each row's team or player is known only by their earlier rows. If the model is right, the errors of
such forecasts are uncorrelated, so outcomes drawn from the forecasts show what chance alone allows.
"""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np
import pandas as pd

from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.evaluation.scores import LEVELS
from soccer_model.models import earlier
from soccer_model.models.base import select_observed
from soccer_model.tables import Group

UNLIKELY = 0.01  # the p-value at or under which a check fails

_BINS = 20
_REPLICATES = 199


@dataclass(frozen=True, eq=False)
class Checks(Group):
    """The `by_` tables hold observed and forecast means: by date, size, unit and win probability.

    Fits that were saved without `p_values` hold their own rows' fitted means there instead.
    """

    by_order: pd.DataFrame
    by_fitted: pd.DataFrame
    by_unit: pd.DataFrame
    rootogram: pd.DataFrame
    coverage: pd.DataFrame  # the share that each HDI `held`, and the probability `stated` for it
    by_chance: pd.DataFrame | None = None
    pooling: pd.DataFrame | None = None  # each unit's observed mean, and that fitted to every row
    p_values: pd.DataFrame | None = None  # by the name of a table above, or "variance"

    @property
    def pooled(self) -> pd.DataFrame:
        return self.by_unit if self.pooling is None else self.pooling

    @property
    def is_of_counts(self) -> bool:
        """The spread of a yes or no follows from its chance, which leaves nothing more to check."""
        return len(self.rootogram) > 2


@dataclass(frozen=True, eq=False)
class OtherPicks(Group):
    other_picks: pd.DataFrame  # each team's rate, and its spread over other picks of sides


def pooling(units: pd.Series, observed: Array, fitted: Array) -> pd.DataFrame:
    grouped = pd.DataFrame({"observed": observed, "fitted": fitted}).groupby(units.to_numpy())
    return grouped.mean().assign(rows=grouped.size()).astype("f4")


def of_forecasts(rows: pd.DataFrame, unit: str, pmf: Array) -> Checks:
    """Check the rows whose outcome is known against `pmf`, as forecast from earlier rows."""
    pmf, rows = pmf[rows.observed.notna()], select_observed(rows)
    y = rows.observed.to_numpy()
    pmf = counts.padded(pmf, max(2, y.max() + 1))
    values = np.arange(pmf.shape[1])
    mean = pmf @ values
    variance = np.maximum(pmf @ values**2 - mean**2, 1e-9)
    table = pd.DataFrame(
        {"observed": y, "fitted": mean, "variance": variance, "squared": (y - mean) ** 2}
    )
    groups = {"by_order": _binned(np.arange(len(y))), "by_fitted": _binned(mean)}
    if "p" in rows and rows.p.notna().mean() >= 0.5:
        groups["by_chance"] = _binned(rows.p.fillna(rows.p.median()).to_numpy())
    tables = {name: _summarised(table, bins) for name, bins in groups.items()}
    tables["by_order"]["date"] = rows.date.groupby(groups["by_order"]).median().dt.floor("D")
    if "by_chance" in groups:
        tables["by_chance"]["p"] = rows.p.groupby(groups["by_chance"]).mean()

    versions = _with_replicates(y, pmf)
    squared = (versions - mean[:, None].astype("f4")) ** 2
    hdis = [counts.within_hdis(pmf, level) for level in LEVELS]
    held = np.array([np.take_along_axis(inside, versions, 1).mean(0) for inside in hdis])
    p_values = {name: _p_value(_totals(versions, bins)) for name, bins in groups.items()} | {
        "by_unit": _persistence(y - mean, variance, rows[unit]),
        "variance": _p_value(_totals(squared, groups["by_fitted"])),
        "coverage": _p_value(held),
    }
    coverage = {"held": held[:, 0], "stated": [(pmf * inside).sum(1).mean() for inside in hdis]}
    rootogram = pd.DataFrame(
        {"observed": np.bincount(y, minlength=len(values)), "expected": pmf.sum(0)}
    )
    return Checks(
        by_unit=_summarised(table, rows[unit].to_numpy()).astype("f4"),
        rootogram=rootogram[: np.flatnonzero(rootogram.max(axis=1) >= 0.5).max() + 1],
        coverage=pd.DataFrame(coverage, pd.Index(LEVELS, name="level")),
        p_values=pd.Series(p_values).to_frame("p"),
        **tables,
    )


def _binned(values: Array) -> Array:
    """Groups of equal size, in order of the values."""
    bins = min(_BINS, max(2, len(values) // 25))
    return np.argsort(np.argsort(values, kind="stable")) * bins // len(values)


def _summarised(table: pd.DataFrame, groups: Array) -> pd.DataFrame:
    grouped = table.groupby(groups)
    means = grouped.mean()
    # Scaled after averaging, or the rows with the smallest means would outweigh the rest.
    residual = (means.observed - means.fitted) / np.sqrt(means.variance)
    return means.assign(residual=residual, rows=grouped.size())


def _with_replicates(observed: Array, pmf: Array) -> Array:
    """Rows by versions: first what was observed, and then outcomes drawn from the forecasts."""
    luck = np.random.default_rng(0).random((len(observed), _REPLICATES), "f4")
    drawn = np.zeros(luck.shape, "i2")
    for below in pmf.cumsum(1).T[:-1].astype("f4"):
        drawn += luck > below[:, None]
    return np.column_stack([observed.astype("i2"), drawn])


def _totals(values: Array, groups: Array) -> Array:
    return np.eye(groups.max() + 1, dtype="f4")[groups].T @ values.astype("f4")


def _p_value(totals: Array) -> float:
    """The share of versions, in columns, whose totals stray at least as far as the first's."""
    gaps = totals - totals.mean(1, keepdims=True)
    strays = (gaps**2 / np.maximum(gaps.var(1, keepdims=True), 1e-12)).sum(0)
    return float(np.mean(strays >= strays[0]))


def _persistence(residual: Array, variance: Array, units: pd.Series) -> float:
    """The p-value of the link between each residual and its team's or player's earlier ones."""
    lean = earlier.totals(residual, units) / (earlier.totals(variance, units) + variance.mean() * 5)
    z = (residual @ lean) / np.sqrt(max(variance @ lean**2, 1e-12))
    return erfc(abs(z) / sqrt(2))
