"""Backtests of files, and track records saved with a dataset."""

from collections.abc import Iterable
from datetime import date

import pandas as pd

from soccer_model import statistics
from soccer_model.data import dates
from soccer_model.data.files import Sources
from soccer_model.data.layout import Columns
from soccer_model.data.reading import read
from soccer_model.data.schema import Tables
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation import baselines, record
from soccer_model.evaluation.backtest import walk_forward
from soccer_model.models.fit import Spec
from soccer_model.models.plan import plan, recorded
from soccer_model.progress import Outcome, Progress
from soccer_model.statistics import Statistic, Subject
from soccer_model.store import library
from soccer_model.store.dataset import Dataset, Files, record_files
from soccer_model.tasks.check import announce


def backtest(
    files: Sources,
    start: str | date,
    *,
    models: Iterable[str] = (),
    stats: Iterable[str] = (),
    columns: Columns | None = None,
    seed: int = 1,
    without_odds: bool = False,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Forecast week by week from earlier matches only: a row for each outcome and forecaster.

    Parameters
    ----------
    files
        A file, a folder, a zip or a DataFrame, or several of them.
    start
        The first day to forecast.
    models, stats
        By default, all that the files support. The baselines are always included.
    columns
        Your own heading for any of our columns, as in ``{"home": "Heim"}``.
    seed
        Sets the sampler, and which side of each match the classic models use.
    without_odds
        Forecast as though each fixture's own odds were unknown, without the models that need them.
    progress
        Receives the job's events. By default, only cautions are logged.

    Examples
    --------
    >>> rows = backtest("appearances.csv", "2024-02-20", models=["scorer"])
    >>> sorted(set(rows.model))
    ['position-mean', 'scorer']
    """
    progress, first = progress or Progress(), pd.Timestamp(dates.day(start))
    reading = read(files, columns)
    announce(reading, progress)
    return walk_forward(
        reading.tables,
        first,
        chosen(reading.tables, models, stats, seed),
        progress,
        without_odds=without_odds,
    )


def track_record(
    dataset: str | Dataset, start: str | date | None = None, *, progress: Progress | None = None
) -> Dataset:
    """Backtest a dataset's models on its own rows, and save the scores with it.

    Parameters
    ----------
    dataset
        One of your own datasets, or its name.
    start
        The first day to forecast. By default, a year before each statistic's last.
    progress
        Receives the job's events. By default, only cautions are logged.

    Examples
    --------
    >>> import soccer_model
    >>> mine = soccer_model.fit("appearances.csv", "mine", models=["scorer"])
    >>> list(track_record(mine, "2024-02-20").record("scored").scores.index)
    ['position-mean', 'scorer']
    """
    progress, held = progress or Progress(), library.load(dataset)
    if not held.has_all_rows:
        raise SoccerModelError(f"{held.name} lacks the rows to backtest. Fit your own files first.")
    first = pd.Timestamp(dates.day(start)) if start else None
    files = backtested(held, held.rows, first, progress)
    saved = library.revise(held, held.manifest, held.without_records() | files)
    progress.tell(Outcome(f"The backtest of {held.name} is done."))
    return saved


def chosen(
    tables: Tables, names: Iterable[str] = (), stats: Iterable[str] = (), seed: int = 1
) -> dict[Statistic, list[Spec]]:
    """The statistics to forecast, each with its models. `names` may also be those of baselines."""
    names, wanted = list(names), list(dict.fromkeys(map(statistics.get, stats)))
    fitted = [name for name in names if name not in baselines.BY_NAME]
    specs = [task.spec for task in plan(tables, fitted, seed).tasks] if fitted or not names else []
    simple = [baselines.BY_NAME[name] for name in names if name not in fitted]
    kinds = {(spec.stat.subject, spec.stat.measure) for spec in specs}
    kinds |= {(baseline.subject, baseline.measure) for baseline in simple}
    held = [
        s for subject in Subject for s in recorded(tables, subject) if (subject, s.measure) in kinds
    ]
    if not held or not set(wanted) <= set(held):
        raise SoccerModelError(
            f"Cannot backtest {', '.join(map(str, wanted or names))}: with these files and models, "
            f"the statistics are {', '.join(map(str, held)) or 'none'}."
        )
    return {stat: [spec for spec in specs if spec.stat is stat] for stat in wanted or held}


def backtested(
    dataset: Dataset,
    tables: Tables,
    start: pd.Timestamp | None,
    progress: Progress,
    stats: Iterable[Statistic] = (),
) -> Files:
    """The track record of the fits of `stats`, by default all, under their own specifications."""
    specs = {stat: [fit.spec for fit in dataset.fits(stat)] for stat in stats or dataset.stats()}
    records = record.by_statistic(walk_forward(tables, start, specs, progress))
    return {k: v for stat, found in records.items() for k, v in record_files(stat, found).items()}
