"""Checks files, fits the models that they support, and saves a dataset."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

import cmdstanpy
import pandas as pd

from soccer_model import __version__, clock
from soccer_model.data import report
from soccer_model.data.files import Sources
from soccer_model.data.layout import Columns
from soccer_model.data.reading import Reading, read
from soccer_model.evaluation import descriptions
from soccer_model.evaluation.convergence import LEAST_ESS
from soccer_model.inference import sampling
from soccer_model.memory import Memory, fingerprint
from soccer_model.models.fit import Spec
from soccer_model.models.plan import Plan, Task, plan
from soccer_model.models.priors import Constants
from soccer_model.progress import Outcome, Progress
from soccer_model.store import library
from soccer_model.store.dataset import Dataset, Files, data_files, fit_entry, fit_files, row_files
from soccer_model.tasks import pipeline
from soccer_model.tasks.check import announce
from soccer_model.tasks.keeping import keep


def fit(
    files: Sources,
    name: str,
    *,
    models: Iterable[str] = (),
    priors: Constants | None = None,
    columns: Columns | None = None,
    seed: int = 1,
    replace: bool = False,
    progress: Progress | None = None,
) -> Dataset:
    """Fit models to files, and save them as a dataset. A failure changes nothing that is saved.

    Parameters
    ----------
    files
        A file, a folder, a zip or a DataFrame, or several of them.
    name
        What to call the dataset.
    models
        The models to fit. By default, all that the files support.
    priors
        Constants to change, as in ``{"tau_scale": 0.1}``, in every fitted model that has them.
    columns
        Your own heading for any of our columns, as in ``{"home": "Heim"}``.
    seed
        Sets the sampler, and which side of each match the classic models use.
    replace
        Whether a dataset of this name may be replaced, with its track record.
    progress
        Receives the job's events. By default, only cautions are logged.

    Examples
    --------
    >>> fit("matches.csv", "mine", models=["poisson"]).models("shots")
    [Model('poisson')]
    """
    progress = progress or Progress()
    library.target(name, replace=replace)
    reading = read(files, columns)
    announce(reading, progress)
    if (before := library.entry(name)) and before.has_record:
        progress.caution(
            f"The track record of {name} is of its earlier fit, and goes with it. Run the "
            "backtest again for a new one."
        )
    manifest, content = build(reading, plan(reading.tables, models, seed, priors), progress)
    manifest["priors"] = {constant: float(value) for constant, value in (priors or {}).items()}
    rows = row_files(reading.tables)
    saved = library.save(name, manifest, content | rows, replace=replace)
    keep(saved, progress, record=False)
    progress.tell(Outcome(f"Saved {name}, with {saved.reach}."))
    return saved


def described(reading: Reading) -> dict[str, Any]:
    """The part of a manifest that says what was read."""
    digests = "".join(sorted(file.digest() for file in reading.files))
    summary = report.summary(reading.reports)
    return {
        "source": {
            "files": [file.label for file in reading.files],
            "sha256": hashlib.sha256(digests.encode()).hexdigest(),
            "credits": reading.credits,
            "unused": reading.unused_files + report.unused_columns(reading.sheets),
        },
        "first_date": summary["first_date"],
        "last_date": summary["last_date"],
        "reports": summary["tables"],
    }


def build(
    reading: Reading,
    planned: Plan,
    progress: Progress,
    least_ess: int = LEAST_ESS,
    before: Dataset | None = None,
    memory: Memory | None = None,
) -> tuple[dict[str, Any], Files]:
    """A dataset's manifest and files, without the rows themselves.

    Any fit of the dataset `before` that would be given the same rows again is kept as it is.
    """
    source, seed = described(reading), planned.tasks[0].spec.seed
    for reason in planned.skipped:
        progress.caution(reason)
    for remark in planned.unused:
        progress.note(remark)
    marks = {task: _fingerprint(task, planned) for task in planned.tasks}
    held = {
        (stat, model): entry
        for stat, own in (before.manifest["fits"] if before else {}).items()
        for model, entry in own.items()
        if entry.get("fingerprint") in marks.values()
    }
    new = [task for task in planned.tasks if _key(task.spec) not in held]
    fits = pipeline.fit_all(new, reading.tables, progress, least_ess, memory)

    folders = tuple(f"{stat}/{model}/" for stat, model in held)
    content = {k: v for k, v in before.files.items() if k.startswith(folders)} if before else {}
    for task, fitted, files in zip(new, fits, sampling.in_parallel(fit_files, fits), strict=True):
        content |= files
        held[_key(task.spec)] = fit_entry(fitted) | {"fingerprint": marks[task]}
    figures: dict[str, dict[str, Any]] = {}
    for stat_key, model in (_key(task.spec) for task in planned.tasks):
        figures.setdefault(stat_key, {})[model] = held[stat_key, model]
    stats = {task.spec.stat for task in planned.tasks}
    for stat, groups in descriptions.describe(reading.tables, stats, seed).items():
        content |= data_files(stat, *groups)
    versions = {name: version(name) for name in ("cmdstanpy", "arviz-stats", "numpy", "pandas")}
    if before and not new:
        fitted_at, cmdstan = before.manifest["fitted_at"], before.manifest["versions"]["cmdstan"]
    else:
        fitted_at = clock.now().isoformat(timespec="seconds")
        cmdstan = ".".join(map(str, cmdstanpy.cmdstan_version() or ()))
    return {
        "fitted_at": fitted_at,
        **source,
        "seed": seed,
        "versions": {"soccer-model": __version__, "cmdstan": cmdstan} | versions,
        "skipped": planned.skipped + planned.unused,
        "fits": figures,
    }, content


def _key(spec: Spec) -> tuple[str, str]:
    return spec.stat.key, spec.model.name


def _fingerprint(task: Task, planned: Plan) -> str:
    """Of all that a fit depends on. It is compared with the other models of its statistic."""
    rivals = [str(other.spec) for other in planned.tasks if other.spec.stat is task.spec.stat]
    rows = pd.util.hash_pandas_object(task.rows, index=False).to_numpy()
    return fingerprint(str(task.spec), dict(task.spec.priors), task.spec.seed, rivals, rows)
