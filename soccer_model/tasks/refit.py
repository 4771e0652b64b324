"""Fits a dataset's models again under other priors, as a new dataset."""

from collections.abc import Iterable
from dataclasses import replace as replaced
from typing import Any

from soccer_model import clock, statistics
from soccer_model import models as registry
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation import comparison
from soccer_model.evaluation.convergence import LEAST_ESS
from soccer_model.models.fit import Fit
from soccer_model.models.plan import Task, with_priors
from soccer_model.models.priors import Constants
from soccer_model.models.summaries import Summaries
from soccer_model.progress import Outcome, Progress
from soccer_model.store import ledger, library
from soccer_model.store.dataset import Dataset, fit_entry, fit_files
from soccer_model.tasks import pipeline


def obstacle(dataset: Dataset, fit: Fit) -> str:
    """Why this fit cannot be repeated, if it cannot."""
    if dataset.has_all_rows or Summaries in fit.tables:
        return ""
    return (
        f"Refitting {fit.model} needs every row, which {dataset.name} does not hold. Use a dataset "
        "of your own, or one of the classic models."
    )


def refit(
    dataset: str | Dataset,
    name: str,
    *,
    priors: Constants,
    models: Iterable[str] = (),
    stats: Iterable[str] = (),
    replace: bool = False,
    progress: Progress | None = None,
) -> Dataset:
    """Copy a dataset, with some of its models fitted again under your own priors.

    Parameters
    ----------
    dataset
        A dataset or its name. Of a shipped one, only the classic models can be refitted.
    name
        What to call the copy.
    priors
        The constants to change, as in ``{"tau_scale": 0.1}``. The rest stay as they were.
    models, stats
        The fits to repeat. By default, all that have one of the constants.
    replace
        Whether another dataset of this name may be replaced.
    progress
        Receives the job's events. By default, only cautions are logged.

    Examples
    --------
    >>> weak = {"tau_shape": 0.001, "tau_scale": 0.001}
    >>> mine = refit("europe-2011-2017", "mine", priors=weak, models=["negative-binomial"])
    >>> round(float(mine.fit("negative-binomial", "shots").posterior.tau.mean()), 2)
    0.07
    """
    progress, original = progress or Progress(), library.load(dataset)
    if name == original.name:
        raise SoccerModelError("A refit is kept beside its original. Give it another name.")
    library.target(name, replace=replace)
    fits = _refitted(original, _chosen(original, priors, models, stats), priors, progress)

    stale = tuple(f"{fit.stat}/{part}/" for fit in fits for part in (fit.model, "record"))
    files = {path: file for path, file in original.files.items() if not path.startswith(stale)}
    for fit in fits:
        files |= fit_files(fit)
    manifest = {key: x for key, x in original.manifest.items() if key != "updated_leagues"} | {
        "fitted_at": clock.now().isoformat(timespec="seconds"),
        "refit_of": original.name,
        "origin": ledger.origin(original),
        "priors": original.manifest.get("priors", {}) | {k: float(v) for k, v in priors.items()},
        "fits": _figures(original, fits),
    }
    saved = library.save(name, manifest, files, replace=replace)
    told = ", ".join(str(fit.spec) for fit in fits)
    progress.tell(Outcome(f"Saved {name}: {original.name} with your priors in {told}."))
    return saved


def _chosen(
    dataset: Dataset, priors: Constants, models: Iterable[str], stats: Iterable[str]
) -> list[Fit]:
    if not priors:
        raise SoccerModelError("Name at least one prior to change, as in tau_scale=0.1.")
    names = [str(registry.get(model)) for model in models]
    counted = [*map(statistics.get, stats)] or dataset.stats()
    held = [fit for stat in dict.fromkeys(counted) for fit in dataset.fits(stat)]
    if lacks := [name for name in names if name not in [str(fit.model) for fit in held]]:
        raise SoccerModelError(f"The dataset {dataset.name} has no {lacks[0]} fit to repeat.")
    asked = [fit for fit in held if not names or str(fit.model) in names]
    with_priors([fit.spec for fit in asked], priors)
    chosen = [fit for fit in asked if set(priors) & set(fit.spec.priors)]
    if idle := [name for name in names if name not in [str(fit.model) for fit in chosen]]:
        raise SoccerModelError(f"{idle[0]} has none of these priors, so it would not change.")
    if reason := next(filter(None, (obstacle(dataset, fit) for fit in chosen)), ""):
        raise SoccerModelError(reason)
    return chosen


def _refitted(
    dataset: Dataset, fits: list[Fit], priors: Constants, progress: Progress
) -> list[Fit]:
    specs = with_priors([fit.spec for fit in fits], priors)
    if not dataset.has_all_rows:
        return [pipeline.from_summaries(*pair, progress) for pair in zip(specs, fits, strict=True)]
    tasks = [Task(spec, spec.model.rows(spec, dataset.rows)) for spec in specs]
    return pipeline.fit_all(tasks, dataset.rows, progress, LEAST_ESS)


def _figures(original: Dataset, fits: list[Fit]) -> dict[str, dict[str, Any]]:
    """The manifest's entries, with the models compared afresh or, without rows, not at all."""
    figures = {stat: dict(own) for stat, own in original.manifest["fits"].items()}
    for stat in {fit.stat for fit in fits}:
        new = {fit.model: fit for fit in fits if fit.stat is stat}
        own = [
            new.get(old.model) or replaced(old, info=dict(old.info)) for old in original.fits(stat)
        ]
        if any("elpd_loo" in original.fit(model, stat).info for model in new):
            _compare(own, original)
        figures[stat.key] = {fit.model.name: fit_entry(fit) for fit in own}
    return figures


def _compare(fits: list[Fit], original: Dataset) -> None:
    if original.has_all_rows:
        rated = [fit for fit in fits if "elpd_loo" in fit.info]
        comparison.rank(
            {
                fit: comparison.criteria(fit, fit.model.rows(fit.spec, original.rows))[1]
                for fit in rated
            }
        )
        return
    for fit in fits:
        fit.info = {key: value for key, value in fit.info.items() if key not in comparison.FIGURES}
