"""A backtest's rows, summed up into the small tables of a track record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from soccer_model import statistics
from soccer_model.evaluation import results, scores
from soccer_model.models.base import Model
from soccer_model.statistics import Measure, Statistic, Subject
from soccer_model.tables import Group

LEFT_OUT = "a model lacks their odds, or enough earlier data"

_TENTHS = 10


@dataclass(frozen=True, eq=False)
class Record(Group):
    """One statistic's. A player's has `reliability`, and a count's has `calibration`."""

    scores: pd.DataFrame
    differences: pd.DataFrame  # between each pair of forecasters
    calibration: pd.DataFrame | None = None
    reliability: pd.DataFrame | None = None
    results: pd.DataFrame | None = None  # of win, draw and lose, where the count is the score
    results_reliability: pd.DataFrame | None = None


def tuned_on(chosen: Iterable[Model], first: pd.Timestamp, last: pd.Timestamp) -> list[str]:
    """A warning for each model whose constants were chosen on part of a backtest's period."""
    return [
        f"The constants of {model} were chosen on European leagues from {began} to {ended}. "
        "This backtest overlaps those years, and so may flatter it."
        for model in dict.fromkeys(chosen)
        if model.tuned_on
        for began, ended in [model.tuned_on]
        if began <= f"{last:%Y-%m}" and f"{first:%Y-%m}" <= ended
    ]


def track_record(rows: pd.DataFrame, stat: Statistic) -> Record:
    """Gains are over the first forecaster in `rows`, which is the simplest baseline."""
    by_model = dict(iter(rows.groupby("model", sort=False)))
    reference = next(iter(by_model))
    pairs = [
        {"model": a, "against": b} | _difference(by_model[a], by_model[b])
        for a in by_model
        for b in by_model
    ]
    differences = pd.DataFrame(pairs)
    gains = differences[differences.against == reference].set_index("model")[["gain", "gain_se"]]
    table = pd.DataFrame.from_dict(
        {name: _scores(part, stat) for name, part in by_model.items()}, "index"
    )
    table = table.join(gains).assign(first=rows.date.min(), last=rows.date.max())
    table["left_out"] = rows.attrs.get("left_out", {}).get(stat.key, 0)

    def curves(curve: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        return pd.concat(curve(part).assign(model=name) for name, part in by_model.items())

    return Record(
        table,
        differences,
        None if stat.yes_or_no else curves(_calibration),
        curves(partial(by_tenths, yes_or_no=stat.yes_or_no))
        if stat.subject is Subject.PLAYER
        else None,
        *(_of_results(rows) if stat.is_score else ()),
    )


def _of_results(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    found = results.forecasts(rows)
    curves = (
        by_tenths(
            pd.DataFrame({"mean": said[:, i], "observed": seen[:, i]}), yes_or_no=True
        ).assign(model=name, outcome=outcome)
        for name, (said, seen) in found.items()
        for i, outcome in enumerate(results.OUTCOMES)
    )
    return results.scores(found), pd.concat(curves)


def _scores(rows: pd.DataFrame, stat: Statistic) -> dict[str, float]:
    figures = {
        "rows": len(rows),
        "log_score": rows.log_score.mean(),
        "crps": rows.crps.mean(),
        "mae": (rows.observed - rows["mean"]).abs().mean(),
    }
    if stat.measure is Measure.ANY:
        figures["starters_log_score"] = rows.log_score[rows.started == 1].mean()
    if stat.yes_or_no:
        return figures
    of_teams = stat.subject is Subject.TEAM
    for prefix in ("", "total_") if of_teams else ("",):
        held = scores.coverage(*rows[[f"{prefix}pit_low", f"{prefix}pit_high"]].to_numpy().T).held
        figures |= {f"{prefix}cover_{100 * level:.0f}": share for level, share in held.items()}
    totals = ["total_log_score", "independent_total_log_score"] if of_teams else []
    return figures | rows[["hdi_80_held", "hdi_80_stated", *totals]].mean().to_dict()


def _difference(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, float]:
    """Paired differences. Rows of one match are not independent, so errors are taken by match."""
    teams = np.sort(
        ours.reindex(columns=["team", "opponent"]).astype("str").fillna("").to_numpy(str), axis=1
    )
    match = ours.groupby([ours.date, *teams.T]).ngroup().to_numpy()
    if not match.any() or ours.team.isna().all():
        match = np.arange(len(ours))
    figures: dict[str, float] = {}
    for name, column in {"gain": "log_score", "crps": "crps"}.items():
        gap = ours[column].to_numpy() - theirs[column].to_numpy()
        error = np.sqrt(np.sum(np.bincount(match, gap - gap.mean()) ** 2)) / len(gap)
        figures |= {name: gap.mean(), f"{name}_se": error}
    return figures


def _calibration(rows: pd.DataFrame) -> pd.DataFrame:
    levels = np.linspace(0, 1, 21)
    below = scores.pit_below(rows.pit_low.to_numpy(), rows.pit_high.to_numpy(), levels)
    return pd.DataFrame({"forecast": levels, "observed": below})


def by_tenths(rows: pd.DataFrame, *, yes_or_no: bool) -> pd.DataFrame:
    """By tenths of the forecasts, with bands that all ten stay within 99 times in 100."""
    from scipy import stats

    tenth = (rows["mean"].rank(method="min") - 1) * _TENTHS // len(rows)
    bins = rows.groupby(tenth).agg(
        forecast=("mean", "mean"), observed=("observed", "mean"), rows=("mean", "size")
    )
    mass = 0.99 ** (1 / len(bins))
    if yes_or_no:
        low, high = stats.binom.interval(mass, bins.rows, bins.forecast)
    else:
        variance = ((rows.observed - rows["mean"]) ** 2).groupby(tenth).sum()
        low, high = stats.norm.interval(mass, bins.rows * bins.forecast, np.sqrt(variance))
    return bins.assign(low=low / bins.rows, high=high / bins.rows).reset_index(drop=True)


def by_statistic(rows: pd.DataFrame) -> dict[Statistic, Record]:
    parts = {statistics.get(key): part for key, part in rows.groupby("stat", sort=False)}
    return {stat: track_record(part, stat) for stat, part in parts.items()}
