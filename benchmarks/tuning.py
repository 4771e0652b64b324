"""Repeats the choice of the models' constants, on the years that they were chosen on.

Each constant is moved down and up. A row gives the change in the mean log score of forecasts from
earlier rows. A constant is worth moving where that is over two standard errors above zero.
"""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd

from benchmarks.common import DATA, table
from soccer_model import models, statistics
from soccer_model.data.reading import read
from soccer_model.data.schema import Tables
from soccer_model.evaluation import scores
from soccer_model.inference import fitting, sampling
from soccer_model.models.base import Effort, Model
from soccer_model.models.team import match_design
from soccer_model.progress import Progress
from soccer_model.statistics import Statistic, Subject

FACTORS = (0.75, 1.2)
BRIEF = Effort(warmup=80, draws=200, chains=1)
FIXED = ("typical", "worth")  # which are averages of the data
SOURCES = {
    Subject.TEAM: [*DATA.glob("football-data/2[123]*/*.csv")],
    Subject.PLAYER: [DATA / "fpl-core/2024-2025", DATA / "fpl/2023-24", DATA / "fpl/2024-25"],
}


def moved(value: Any, factor: float, path: str = "") -> Iterator[tuple[str, Any]]:
    """Copies of a constant, or of a nest of them, with one number changed in each."""
    if is_dataclass(value):
        for field in (field.name for field in fields(value) if field.name not in FIXED):
            for name, new in moved(getattr(value, field), factor, f"{path}.{field}"):
                yield name, replace(value, **{field: new})
    elif isinstance(value, tuple):
        for i, part in enumerate(value):
            for name, new in moved(part, factor, f"{path}[{i}]"):
                yield name, (*value[:i], new, *value[i + 1 :])
    elif type(value) in (int, float) and value:
        yield f"{path} = {value * factor:.3g}", value * factor


def log_scores(model: Model, stat: Statistic, tables: Tables, *, with_odds: bool) -> np.ndarray:
    spec = model.spec(stat)
    rows = model.rows(spec, tables)
    inputs = [
        x for x in model.stan_inputs(spec, rows) if with_odds or "without" in x.labels["variant"]
    ]
    draws = sampling.in_parallel(lambda x: sampling.sample(spec, x, BRIEF, 1).draws, inputs)
    runs = list(zip(inputs, draws, strict=True))
    forecasts = model.from_earlier_rows(fitting.combined(spec, rows, runs), rows, runs)
    is_observed = rows.observed.notna().to_numpy()
    return scores.scored(forecasts[is_observed], rows.observed[is_observed].to_numpy(int))[
        "log_score"
    ]


def rows(model: Model, stat: Statistic, tables: Tables) -> Iterator[dict[str, object]]:
    usual = {odds: log_scores(model, stat, tables, with_odds=odds) for odds in (False, True)}

    def row(name: str, own: Statistic) -> dict[str, object]:
        odds = ".with_odds" in name
        gain = pd.Series(log_scores(model, own, tables, with_odds=odds) - usual[odds])
        return {
            "statistic": stat,
            "constant": name,
            "gain": f"{gain.mean():+.5f} ± {gain.sem():.5f}",
        }

    part = "tracked" if stat.subject is Subject.TEAM else "learning"
    for factor in FACTORS:
        for name, value in moved(getattr(stat, part), factor, part):
            yield row(name, replace(stat, **{part: value}))
        for name in ("FORM_DAYS", "_RECORD_HALF_LIFE") if stat.slopes else ():
            with mock.patch.object(match_design, name, factor * getattr(match_design, name)):
                yield row(f"{name} = {getattr(match_design, name):.3g}", stat)


def run() -> None:
    fitting.compile_programs(models.ALL, Progress())
    for subject, sources in SOURCES.items():
        tables = read(sources).tables
        for stat in (*statistics.OF_APPEARANCES, *statistics.of(Subject.TEAM)):
            tuned = [model for model in models.ALL if model.tuned_on and model.suits(stat)]
            if stat.subject is subject:
                assert f"{tables[subject.kind].date.max():%Y-%m}" <= tuned[0].tuned_on[1]
                table(rows(tuned[0], stat, tables))
