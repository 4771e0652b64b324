"""Convergence and comparison of a dataset's models."""

from typing import Any

from soccer_model import statistics
from soccer_model.answers import verdicts
from soccer_model.answers.source import dataset_for
from soccer_model.statistics import Statistic, Subject
from soccer_model.store.dataset import Dataset

_FIGURES = (
    *("observations", "max_rhat", "min_ess_bulk", "min_ess_tail", "divergences"),
    *("sampling_seconds", "dic", "mean_deviance", "penalty"),
    *("elpd_loo", "elpd_se", "elpd_diff", "diff_se", "max_pareto_k"),
)


def diagnose(
    dataset: str | Dataset | None = None, *, stat: str | Statistic | None = None
) -> dict[str, Any]:
    """Report each model's convergence and fit, with None where undefined, and verdicts in words.

    Parameters
    ----------
    dataset
        A dataset or its name. By default `current`, or else the shipped one.
    stat
        By default, shots and scoring, whichever the dataset has.

    Examples
    --------
    >>> diagnose("europe-2011-2017")["models"]["poisson"]["max_rhat"] <= 1.01
    True
    """
    asked = statistics.get(stat or statistics.SHOTS)
    dataset = dataset_for(dataset, asked)
    stats = [asked] if stat else [s for subject in Subject for s in dataset.stats(subject)[:1]]
    return {
        "dataset": dataset.name,
        "last_date": dataset.manifest["last_date"],
        "models": {
            fit.model.name: {"stat": fit.stat.key}
            | {name: fit.info.get(name) for name in _FIGURES}
            | {"verdict": verdicts.convergence(fit).text}
            for each in stats
            for fit in dataset.fits(each)
        },
        "comparison": {s.key: verdicts.ranking(dataset.fits(s)).text for s in stats},
    }
