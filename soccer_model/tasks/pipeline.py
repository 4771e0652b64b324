"""From planned tasks to converged fits, with everything that the pages will show about them."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.data.schema import Tables
from soccer_model.distributions import counts
from soccer_model.evaluation import checks, comparison, convergence
from soccer_model.evaluation.checks import OtherPicks
from soccer_model.evaluation.convergence import Diagnostics
from soccer_model.inference import fitting, programs, sampling
from soccer_model.memory import Memory
from soccer_model.models.base import UnsuitedError, outcomes, select_observed
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.plan import Task
from soccer_model.models.player.roster import Roster
from soccer_model.models.summaries import Summaries
from soccer_model.models.team.both_sides import BothSides, Expected
from soccer_model.models.team.one_sided import OneSided
from soccer_model.progress import Progress
from soccer_model.tables import Group, Shelf
from soccer_model.tasks.converging import Converged, Run

_OTHER_PICKS = 8
_CHECKING = 2  # what a fit costs after its sampling, as `Effort.cost` counts
_MATCHES_KEPT = 20  # of each team, with what was expected of them


def fit_all(
    tasks: list[Task],
    tables: Tables,
    progress: Progress,
    least_ess: int,
    memory: Memory | None = None,
) -> list[Fit]:
    fitting.compile_programs({task.spec.model for task in tasks}, progress)
    runs = {
        task: [
            Run(task.spec, each, memory or Memory(), least_ess)
            for each in task.spec.model.stan_inputs(task.spec, task.rows)
        ]
        for task in tasks
    }
    # The longest first, so that no core is left waiting at the end.
    work = sorted((run for own in runs.values() for run in own), key=lambda run: -run.cost)
    progress.expect(len(work) + len(tasks), sum(run.cost for run in work) + _CHECKING * len(tasks))
    cores = max(1, sampling.CORES // max(1, sum(run.cost > 0 for run in work)))

    def sample(run: Run) -> Converged:
        result = run.converged(cores, progress)
        progress.step(f"{'Sampled' if run.cost else 'Kept'} {run}", run.cost)
        return result

    sampled = dict(zip(work, sampling.in_parallel(sample, work, sampling.CORES + 1), strict=True))

    def finish(task: Task) -> tuple[Fit, np.ndarray]:
        result = _finished(task, [sampled.pop(run) for run in runs[task]], tables)
        progress.step(f"Checked {task.spec}", _CHECKING)
        return result

    finished = sampling.in_parallel(finish, tasks, 2)
    for stat in {task.spec.stat for task in tasks}:
        comparison.rank({fit: elpd for fit, elpd in finished if fit.stat is stat and len(elpd)})
    return [fit for fit, _ in finished]


def _finished(task: Task, sampled: list[Converged], tables: Tables) -> tuple[Fit, np.ndarray]:
    spec, model, rows = task.spec, task.spec.model, task.rows
    runs = [(each.stan_input, each.sample.draws) for each in sampled]
    fit = fitting.combined(spec, rows, runs)
    groups = model.display_tables(fit, rows, runs)
    forecasts = model.from_earlier_rows(fit, rows, runs)
    fitted, observed = model.fitted(fit, rows, runs)[rows.observed.notna()], select_observed(rows)
    pooling = checks.pooling(observed[model.unit], outcomes(fit, observed), fitted)
    groups.append(replace(checks.of_forecasts(rows, model.unit, forecasts), pooling=pooling))
    figures, elpd = comparison.criteria(fit, observed)
    info: dict[str, Any] = {"observations": len(observed), **figures}
    if runs:
        figures, of_sampling = _diagnosed(spec, sampled)
        info, groups = info | figures, groups + of_sampling
    if isinstance(model, BothSides):
        groups.append(_expected(rows, forecasts))
    if isinstance(model, OneSided):
        groups.append(_other_picks(fit, rows, tables))
    fit.info, fit.tables = info, fit.tables.adding(*groups)
    return fit, elpd


def _diagnosed(spec: Spec, sampled: list[Converged]) -> tuple[dict[str, Any], list[Group]]:
    """The manifest's figures of the sampling, and its tables."""
    table, samples = pd.concat(x.parameters for x in sampled), [x.sample for x in sampled]
    moved = comparison.sensitivity(spec, [sample.draws for sample in samples])
    steps = convergence.joint_steps([sample.steps for sample in samples])
    groups: list[Group] = [Diagnostics(table, moved, steps)]
    if spec.model.from_summaries:
        groups.append(Summaries.of([each.stan_input for each in sampled]))
    return {
        "program_hash": programs.digest(spec.model.program),
        "max_rhat": float(table.rhat.max()),
        "min_ess_bulk": float(table.ess_bulk.min()),
        "min_ess_tail": float(table.ess_tail.min()),
        "divergences": sum(sample.divergences for sample in samples),
        "sampling_seconds": round(sum(sample.seconds for sample in samples), 3),
    }, groups


def from_summaries(spec: Spec, original: Fit, progress: Progress) -> Fit:
    """The same fit under other priors, without the tables that need its rows."""
    (stan_input,) = original.tables[Summaries].inputs()
    fitting.compile_programs([spec.model], progress)
    progress.expect(1)
    sampled = Run(spec, stan_input, Memory()).converged(sampling.CORES, progress)
    figures, groups = _diagnosed(spec, [sampled])
    groups += [original.tables[Roster]] if Roster in original.tables else []
    info = {"observations": original.info["observations"], **figures}
    fit = Fit(spec, info, Shelf().adding(*groups), lambda: sampled.sample.draws)
    fit.tables = fit.tables.adding(*spec.model.display_tables(fit, pd.DataFrame(), []))
    progress.step(f"Sampled {spec}")
    return fit


def _expected(rows: pd.DataFrame, forecasts: np.ndarray) -> Expected:
    latest = (rows.groupby("team").cumcount(ascending=False) < _MATCHES_KEPT).to_numpy()
    pmf = forecasts[latest]
    inside = counts.within_hdis(pmf, 0.8)
    low, mean = inside.argmax(1), (pmf @ np.arange(pmf.shape[1])).astype("f4")
    table = rows.loc[latest, ["team", "date"]]
    return Expected(
        table.assign(mean=mean, low=low, high=low + inside.sum(1) - 1).set_index("team")
    )


def _other_picks(fit: Fit[OneSided], rows: pd.DataFrame, tables: Tables) -> OtherPicks:
    usual, model = rows.groupby("team").p.mean(), fit.model
    rates = model.rates(fit, usual.index, usual.to_numpy())
    means = [rates.mean(1)]
    for step in range(1, _OTHER_PICKS + 1):
        other = replace(fit.spec, seed=fit.spec.seed + step)
        with suppress(UnsuitedError):
            refit = fitting.quick_fit(other, model.rows(other, tables))
            means.append(model.rates(refit, usual.index, usual.to_numpy()).mean(1))
    columns = {
        "rate": means[0],
        "posterior_sd": rates.std(1),
        "pick_sd": pd.DataFrame(means).std().to_numpy(),
    }
    return OtherPicks(pd.DataFrame(columns, usual.index))
