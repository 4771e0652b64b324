"""Which models some tables can support. Deciding that needs no Stan."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from numbers import Real

import numpy as np
import pandas as pd

from soccer_model import models, statistics
from soccer_model.data.schema import Tables
from soccer_model.errors import SoccerModelError
from soccer_model.models.base import Model, UnsuitedError
from soccer_model.models.fit import Spec
from soccer_model.models.priors import Constants
from soccer_model.statistics import Statistic, Subject


@dataclass(frozen=True, eq=False)
class Task:
    spec: Spec
    rows: pd.DataFrame


@dataclass
class Plan:
    """`skipped` says which models cannot be fitted, and `unused` which rows a model leaves."""

    tasks: list[Task] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


def with_priors(specs: list[Spec], priors: Constants) -> list[Spec]:
    """Each takes those of the constants that it has. Every constant must suit one of them."""
    known = dict.fromkeys(name for spec in specs for name in spec.priors)
    for name, value in priors.items():
        if name not in known:
            raise SoccerModelError(
                f"No chosen model has the prior constant '{name}'. They have: "
                f"{', '.join(known) or 'none'}."
            )
        least = -np.inf if name.endswith("mean") else 0
        if not (isinstance(value, Real) and least < float(value) < np.inf):
            raise SoccerModelError(
                f"{name} must be a number{' above 0' if least == 0 else ''}, not {value!r}."
            )
    return [
        replace(
            spec,
            priors={
                name: float(priors[name]) if name in priors else usual
                for name, usual in spec.priors.items()
            },
        )
        for spec in specs
    ]


def plan(
    tables: Tables, chosen: Iterable[str | Model], seed: int, priors: Constants | None = None
) -> Plan:
    """The chosen models, or else all that the data supports, for each statistic that it has."""
    asked, planned = list(dict.fromkeys(map(models.get, chosen))), Plan()
    for first in asked or dict.fromkeys(
        models.get(m) for m in models.ALL if m.subject.kind in tables
    ):
        if first.subject.kind not in tables:
            raise SoccerModelError(
                f"{first} is fitted to {first.subject.kind}, and there are none."
            )
        forms = [model for model in models.ALL if model.name == first.name]
        suited = [(m, s) for s in recorded(tables, first.subject) for m in forms if m.suits(s)]
        if asked and not suited:
            columns = [stat.column for stat in statistics.ALL if first.suits(stat)]
            raise SoccerModelError(f"{first} needs a column of {' or '.join(columns)}.")
        for i, (model, stat) in enumerate(suited):
            spec = model.spec(stat, seed)
            try:
                planned.tasks.append(Task(spec, model.rows(spec, tables)))
            except UnsuitedError as error:
                reason = f"{model} cannot be fitted for {stat.words}. {error}"
                if asked and i == 0:
                    raise SoccerModelError(reason) from None
                planned.skipped.append(reason)
            else:
                planned.unused += _unused(planned.tasks[-1], tables)
    if not planned.tasks:
        raise SoccerModelError(next(iter(planned.skipped), "Fixtures have no results to fit."))
    specs = with_priors([task.spec for task in planned.tasks], priors or {})
    planned.tasks = [Task(spec, task.rows) for spec, task in zip(specs, planned.tasks, strict=True)]
    return planned


def recorded(tables: Tables, subject: Subject) -> list[Statistic]:
    """The subject's statistics for which the tables have any figure."""
    if (table := tables.get(subject.kind)) is None:
        return []
    return [
        stat
        for stat in statistics.of(subject)
        if table[stat.sides[0] if subject is Subject.TEAM else stat.column].notna().any()
    ]


def _unused(task: Task, tables: Tables) -> list[str]:
    causes = task.spec.model.left_out(task.spec, tables, task.rows)
    if not (counted := [f"{count:,} {cause}" for cause, count in causes.items() if count]):
        return []
    return [f"{task.spec} leaves out these {task.spec.stat.subject.kind}: {'; '.join(counted)}."]
