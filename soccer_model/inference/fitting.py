"""From a specification and its rows to a fit."""

import json
import zlib
from collections.abc import Iterable

import pandas as pd

from soccer_model.inference import programs, sampling, toolchain
from soccer_model.models.base import Effort, Model, Runs, StanInput
from soccer_model.models.fit import Fit, Spec
from soccer_model.progress import Progress
from soccer_model.tables import Shelf

_QUICK = Effort(warmup=80, draws=200, chains=1)


def compile_programs(chosen: Iterable[Model], progress: Progress) -> None:
    sources = {model: programs.source(model.program) for model in chosen if model.program}
    if not sources:
        return
    toolchain.prepare(progress.note)
    if missing := [model for model, source in sources.items() if not toolchain.is_compiled(source)]:
        progress.note("Compiling the models. This happens once, and can take a few minutes.")
    progress.expect(len(missing), last=False)

    def build(model: Model) -> None:
        toolchain.compiled(sources[model])
        if model in missing:
            progress.step(f"Compiled {model}")

    # Each compiler takes 2 GB.
    sampling.in_parallel(build, list(sources), min(sampling.CORES, 3))


def seed_for(spec: Spec, stan_input: StanInput) -> int:
    """A model's runs are joined draw by draw, so they must not share their random numbers."""
    return zlib.crc32(json.dumps([spec.seed, stan_input.labels]).encode())


def quick_fit[M: Model](
    spec: Spec[M], rows: pd.DataFrame, upcoming: pd.DataFrame | None = None
) -> Fit[M]:
    """One short chain and no checks: enough for a mean forecast, of `upcoming` if given."""
    model = spec.model
    inputs = (
        model.stan_inputs(spec, rows)
        if upcoming is None
        else model.inputs_to_forecast(spec, rows, upcoming)
    )
    runs = [(x, sampling.sample(spec, x, _QUICK, seed_for(spec, x)).draws) for x in inputs]
    return combined(spec, rows, runs)


def combined[M: Model](spec: Spec[M], rows: pd.DataFrame, runs: Runs) -> Fit[M]:
    posterior, groups = spec.model.combine(rows, runs)
    # As stored, so that a fit answers alike before and after saving.
    return Fit(spec, {}, Shelf().adding(*groups), lambda: posterior.astype("f4", copy=False))
