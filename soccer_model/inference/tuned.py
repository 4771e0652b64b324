"""Sampling with a metric that is already known, from a short pilot chain or from the last fit.

With the right dense metric a posterior is nearly a standard normal. The step size then follows from
its dimension, and a few steps make an independent draw.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from soccer_model.distributions.arrays import Array
from soccer_model.inference import sampling
from soccer_model.inference.sampling import Output, Sample
from soccer_model.models.base import StanInput
from soccer_model.models.fit import Spec

_PILOT_WARMUP, _PILOT_DRAWS = 100, 160
_SETTLING = 15  # iterations, for starts that come from other data
_MOST_ROUNDS = 6
_MOST_LABELS = 150  # beyond which a dense metric costs more than it saves
_LEAST_ACCEPTED = 0.6


@dataclass(frozen=True, eq=False)
class Tuning:
    metric: Array
    step_size: float
    starts: list[dict[str, Array]]  # one for each chain
    seconds: float = 0  # that it took to learn


def suits(spec: Spec, stan_input: StanInput) -> bool:
    labels = sum(map(len, stan_input.coords.values()))
    return bool(spec.model.effort.tuned_depth) and labels <= _MOST_LABELS


def piloted(spec: Spec, stan_input: StanInput, seed: int) -> Tuning:
    output = sampling.run(
        spec,
        stan_input,
        chains=1,
        seed=seed,
        inits=spec.model.start_radius,
        iter_sampling=_PILOT_DRAWS,
        save_diagnostics=True,
        **sampling.warming_up(_PILOT_WARMUP),
    )
    positions, _, gradients = np.hsplit(np.asarray(output.latent)[-_PILOT_DRAWS:], 3)
    apart = np.linspace(0, _PILOT_DRAWS - 1, spec.model.effort.chains).astype(int)
    starts = [{name: x[0, draw] for name, x in output.values.items()} for draw in apart]
    return Tuning(
        metric(positions, gradients), 1.2 / positions.shape[1] ** 0.25, starts, output.seconds
    )


def metric(positions: Array, gradients: Array) -> Array:
    """The geometric mean of the draws' covariance and of the inverse of their gradients'.

    For a normal posterior that is its covariance exactly, from as few draws as it has dimensions.
    """

    def power(matrix: Array, exponent: float) -> Array:
        values, vectors = np.linalg.eigh(matrix)
        return (vectors * values**exponent) @ vectors.T

    scale = ((positions.var(0) + 1e-12) / (gradients.var(0) + 1e-12)) ** 0.25
    ridge = 0.02 * np.eye(len(scale))
    spread, pull = (np.cov(x.T) + ridge for x in (positions / scale, gradients * scale))
    root, inverse = power(pull, 0.5), power(pull, -0.5)
    mean = inverse @ power(root @ spread @ root, 0.5) @ inverse * np.outer(scale, scale)
    return (mean + mean.T) / 2


def samples(
    spec: Spec, stan_input: StanInput, tuning: Tuning, seed: int, cores: int
) -> Iterator[tuple[Sample, Tuning]]:
    """Ever longer chains, each thinned to the same length, with the tuning to go on from.

    It ends at any sign that the tuning does not suit the posterior.
    """
    effort, rounds = spec.model.effort, list[Output]()
    for count in range(1, _MOST_ROUNDS + 1):
        output = sampling.run(
            spec,
            stan_input,
            chains=effort.chains,
            parallel_chains=min(cores, effort.chains),
            seed=(seed + count) % 2**32,
            inits=tuning.starts,
            iter_warmup=_SETTLING,
            iter_sampling=effort.draws,
            adapt_engaged=False,
            metric="dense_e",
            inv_metric=tuning.metric,
            step_size=tuning.step_size,
            max_treedepth=effort.tuned_depth,
        )
        steps = output.steps
        if steps["diverging"].any() or steps["acceptance_rate"].mean(1).min() < _LEAST_ACCEPTED:
            return
        rounds.append(output)
        whole = replace(sampling.joined(rounds), seconds=output.seconds + tuning.seconds)
        tuning = replace(tuning, starts=output.ends, seconds=0)
        yield sampling.labelled(spec, stan_input, whole), tuning
