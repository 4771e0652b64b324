"""Runs Stan programs."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cmdstanpy
import numpy as np
import pandas as pd
import xarray as xr

from soccer_model import scratch
from soccer_model.distributions.arrays import Array
from soccer_model.errors import SoccerModelError
from soccer_model.inference import programs, toolchain
from soccer_model.models.base import Effort, StanInput
from soccer_model.models.fit import Spec

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# ArviZ's names, and Stan's.
_STEPS = {
    "lp": "lp__",
    "energy": "energy__",
    "diverging": "divergent__",
    "tree_depth": "treedepth__",
    "n_steps": "n_leapfrog__",
    "step_size": "stepsize__",
    "acceptance_rate": "accept_stat__",
}


@dataclass(frozen=True)
class Sample:
    draws: xr.Dataset
    steps: pd.DataFrame  # the sampler's own figures for each draw, chain after chain
    seconds: float  # on the clock, with warm-up

    @property
    def divergences(self) -> int:
        return int(self.steps.diverging.sum())


@dataclass(frozen=True)
class Output:
    """One call of Stan. `values` are chains by draws by each variable's own shape."""

    values: dict[str, Array]
    steps: dict[str, Array]  # chains by draws
    seconds: float
    latent: Array | None  # where asked for: draws by positions, momenta and gradients
    metrics: list[Array] | None  # each chain's, where it learnt one

    @property
    def ends(self) -> list[dict[str, Array]]:
        """Each chain's last draw."""
        chains = range(len(self.steps["lp"]))
        return [{k: x[chain, -1].copy() for k, x in self.values.items()} for chain in chains]


def joined(rounds: Sequence[Output]) -> Output:
    """Chains that went on for some rounds, thinned to the length and the seconds of the last."""
    count = len(rounds)
    values, steps = (
        {key: np.hstack([part[key] for part in parts])[:, count - 1 :: count] for key in parts[0]}
        for parts in ([x.values for x in rounds], [x.steps for x in rounds])
    )
    return replace(rounds[-1], values=values, steps=steps)


def run(spec: Spec, stan_input: StanInput, **settings: Any) -> Output:
    """`settings` are those of CmdStanPy's `sample`."""
    program = toolchain.compiled(programs.source(spec.model.program))
    with scratch.folder() as folder:
        data = folder / "data.json"
        plain = {k: np.asarray(v) for k, v in {**spec.priors, **stan_input.data}.items()}
        cmdstanpy.write_stan_json(str(data), plain)
        began = time.perf_counter()
        try:
            fit = program.sample(
                data, output_dir=folder, sig_figs=7, show_progress=False, **settings
            )
            seconds = time.perf_counter() - began
            values = fit.stan_variables()
        except (RuntimeError, ValueError) as error:
            raise SoccerModelError(
                f"Stan could not sample {spec.model.name}. Is there free space in "
                f"{scratch.root()}? It said: {str(error)[:500]}"
            ) from error
        latent = None
        if settings.get("save_diagnostics"):
            columns = pd.read_csv((fit.diagnostic_files or [])[0], comment="#")
            latent = columns.filter(regex="[^_]$").to_numpy()
        metrics = None if fit.inv_metric is None else list(fit.inv_metric)
    method, shape = fit.method_variables(), (fit.chains, fit.num_draws_sampling)
    return Output(
        {name: x.reshape(*shape, *x.shape[1:]) for name, x in values.items()},
        {ours: method[stans].T for ours, stans in _STEPS.items()},
        seconds,
        latent,
        metrics,
    )


def labelled(spec: Spec, stan_input: StanInput, output: Output) -> Sample:
    chains, length = output.steps["lp"].shape
    variables = {
        name: (("chain", "draw", *dims), output.values.get(name, np.empty((chains, length, 0))))
        for name, dims in spec.model.variables.items()
    }
    coords = {"chain": np.arange(chains), "draw": np.arange(length)} | {
        dim: np.array(labels, object) for dim, labels in stan_input.coords.items()
    }
    # A copy, as small as it will be stored: a view would keep all of Stan's output in memory.
    draws = spec.model.draws_to_keep(stan_input, xr.Dataset(variables, coords)).astype("f4")
    steps = pd.DataFrame({name: values.ravel() for name, values in output.steps.items()})
    return Sample(draws, steps, output.seconds)


def sample(
    spec: Spec, stan_input: StanInput, effort: Effort, seed: int, cores: int = CORES
) -> Sample:
    return next(samples(spec, stan_input, effort, seed, cores))


def samples(
    spec: Spec, stan_input: StanInput, effort: Effort, seed: int, cores: int
) -> Iterator[Sample]:
    """From random starts, with each chain learning its own scales. Then the same, twice as long.

    Among thousands of parameters some R-hat is high by chance, which needs no fresh start.
    """
    chains = partial(
        run,
        spec,
        stan_input,
        chains=effort.chains,
        parallel_chains=min(cores, effort.chains),
        iter_sampling=effort.draws * effort.thin,
        thin=effort.thin,
        metric=effort.metric,
    )
    first = chains(
        seed=seed,
        inits=spec.model.start_radius,
        adapt_delta=effort.adapt_delta,
        **warming_up(effort.warmup),
    )
    yield labelled(spec, stan_input, first)
    if not first.steps["diverging"].any():
        second = chains(
            seed=(seed + 1) % 2**32,
            inits=first.ends,
            iter_warmup=0,
            adapt_engaged=False,
            inv_metric=first.metrics,
            step_size=first.steps["step_size"][:, -1].tolist(),
        )
        yield labelled(spec, stan_input, joined([first, second]))


def warming_up(iterations: int) -> dict[str, int]:
    """The programs start near their answer, so most of the warm-up can learn scales."""
    return {
        "iter_warmup": iterations,
        "adapt_init_phase": iterations // 10,
        "adapt_metric_window": iterations // 5,
        "adapt_step_size": iterations // 4,
    }


def in_parallel[T, R](work: Callable[[T], R], items: list[T], workers: int = CORES) -> list[R]:
    """Threads are enough, since Stan runs in processes of its own. A failure cancels the rest."""
    with ThreadPoolExecutor(workers) as pool:
        futures = [pool.submit(work, item) for item in items]
        try:
            return [future.result() for future in futures]
        except KeyboardInterrupt:
            running = [future for future in futures if not future.cancel()]
            # Again and again, because CmdStanPy starts the next chain when one ends.
            while wait(running, timeout=0.02).not_done:
                toolchain.stop_programs()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
