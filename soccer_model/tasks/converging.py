"""One Stan run, repeated or lengthened until its chains can be trusted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from soccer_model.errors import SoccerModelError
from soccer_model.evaluation import convergence
from soccer_model.inference import fitting, sampling, tuned
from soccer_model.inference.sampling import Sample
from soccer_model.inference.tuned import Tuning
from soccer_model.memory import Memory, fingerprint
from soccer_model.models.base import Effort, StanInput
from soccer_model.models.fit import Spec
from soccer_model.progress import Progress


@dataclass(frozen=True)
class Converged:
    stan_input: StanInput
    sample: Sample  # whose seconds count failed tries too
    parameters: pd.DataFrame


@dataclass(eq=False)
class Run:
    spec: Spec
    stan_input: StanInput
    memory: Memory
    least_ess: int = convergence.LEAST_ESS

    def __str__(self) -> str:
        return ", ".join([str(self.spec), *self.stan_input.labels.values()])

    @cached_property
    def _shape(self) -> str:
        """The same from week to week, for as long as the run has the same parameters."""
        return fingerprint(str(self), dict(self.spec.priors), self.stan_input.coords)

    @cached_property
    def _content(self) -> str:
        # Where its rows stand among other leagues' makes no difference to it.
        context = {key: value for key, value in self.stan_input.context.items() if key != "rows"}
        return fingerprint(self._shape, self.spec.seed, self.stan_input.data, context)

    @cached_property
    def cost(self) -> float:
        return 0 if self.memory.has(self._shape, self._content) else self.spec.model.effort.cost

    def converged(self, cores: int, progress: Progress) -> Converged:
        if not (found := self.memory.get(self._shape, self._content)):
            self.memory.put(self._shape, found := self._sampled(cores, progress), self._content)
        return Converged(self.stan_input, *found)

    def _sampled(self, cores: int, progress: Progress) -> tuple[Sample, pd.DataFrame]:
        seconds, faults = 0.0, ""
        for sample, tuning in self._tries(cores):
            seconds += sample.seconds
            table = convergence.by_parameter(self.stan_input, sample.draws)
            faults = "; ".join(convergence.faults(table, sample.divergences, self.least_ess))
            if not faults:
                self.memory.put(f"tuning of {self._shape}", tuning)
                return replace(sample, seconds=seconds), table
            if not tuning:
                progress.note(f"Sampling {self} for longer, because {faults}.")
        raise SoccerModelError(
            f"The fit of {self} did not converge, even with longer chains: {faults}. Nothing was "
            "saved."
        )

    def _tries(self, cores: int) -> Iterator[tuple[Sample, Tuning | None]]:
        """The quickest way first: as last time, after a pilot, and then ever more carefully."""
        spec, stan_input = self.spec, self.stan_input
        seed = fitting.seed_for(spec, stan_input)
        if tuned.suits(spec, stan_input):
            # New data can put an old start outside a bound. A real fault recurs further down.
            with suppress(SoccerModelError):
                if last := self.memory.get(f"tuning of {self._shape}"):
                    yield from tuned.samples(spec, stan_input, last, seed, cores)
            with suppress(SoccerModelError):
                pilot = tuned.piloted(spec, stan_input, seed)
                yield from tuned.samples(spec, stan_input, pilot, seed, cores)
        for effort in _harder(spec.model.effort):
            for sample in sampling.samples(spec, stan_input, effort, seed, cores):
                yield sample, None


def _harder(effort: Effort) -> list[Effort]:
    """The efforts to try in turn. Each keeps as many draws, from longer and more careful chains."""
    return [
        effort,
        Effort(2 * effort.warmup, effort.draws, 2 * effort.thin, effort.chains, adapt_delta=0.95),
        Effort(6 * effort.warmup, effort.draws, 4 * effort.thin, effort.chains, adapt_delta=0.995),
    ]
