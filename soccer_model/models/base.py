"""What every model provides: table -> Stan data, and draws -> predictive distribution."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import Tables
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.errors import SoccerModelError
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.priors import Constants, Prior, Shape
from soccer_model.statistics import Measure, Statistic, Subject
from soccer_model.tables import Group


class UnsuitedError(SoccerModelError):
    """The data cannot support this model, though it may support others."""


@dataclass(frozen=True)
class Effort:
    """How long to sample. `draws` are kept from each chain, one in every `thin`."""

    warmup: int = 150
    draws: int = 1000
    thin: int = 1
    chains: int = 4
    adapt_delta: float = 0.8
    metric: str = "diag_e"
    tuned_depth: int = 0  # of the sampler's trees once a dense metric is known, or 0 to use none
    cost: float = 0.5  # of one run beside other models', for the order of work and the time left


@dataclass(frozen=True)
class StanInput:
    """The input to one run of a Stan program.

    `labels` tell it from the model's other runs, and `context` is for the model's own later use.
    `implied` maps a coordinate to a label that follows from it, as a league does from a club.
    """

    data: dict[str, Any]
    coords: dict[str, list[str]]
    labels: dict[str, str] = field(default_factory=dict)
    context: dict[str, Any] = field(default_factory=dict)
    implied: dict[str, str] = field(default_factory=dict)


Runs = list[tuple[StanInput, xr.Dataset]]


@dataclass(frozen=True)
class Pointwise:
    """Log likelihoods of some rows, by draws. Rows that are alike stand once, with a `count`."""

    count: Array
    log_likelihood: Array  # for LOO
    expected: Array  # its posterior mean in the original model
    at_means: Array  # at the posterior means


class Model(ABC):
    name: ClassVar[str]
    subject: ClassVar[Subject]
    measure: ClassVar[Measure] = Measure.COUNT  # of the statistics that it is fitted to
    unit: ClassVar[str]  # the column of `rows` that it pools over
    program: ClassVar[str] = ""
    priors: ClassVar[tuple[Prior, ...]] = ()
    default_priors: ClassVar[Constants] = {}  # only `spec` reads them
    variables: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # read from Stan, with their dimensions
    effort: ClassVar[Effort] = Effort()
    # Whether its Stan data are totals alone, from which it can be refitted without the rows.
    from_summaries: ClassVar[bool] = False
    tuned_on: ClassVar[tuple[str, str] | None] = None  # the months its constants were chosen on
    start_radius: ClassVar[float] = 0.5  # of the chains' random starts, on Stan's own scale

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    def suits(self, stat: Statistic) -> bool:
        """Models of one name suit different statistics."""
        return (stat.subject, stat.measure) == (self.subject, self.measure)

    def spec(self, stat: Statistic, seed: int = 1, **priors: float) -> Spec[Self]:
        return Spec(self, stat, {**self.default_priors, **priors}, seed)

    @abstractmethod
    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        """What the model is fitted to, in date order, with the outcome as `observed`.

        A row whose outcome is NaN informs the fit through other columns, and is not scored.
        """

    def left_out(self, spec: Spec, tables: Tables, rows: pd.DataFrame) -> dict[str, int]:
        """How many of its table's rows are not among `rows`, by cause."""
        return {}

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        """The Stan runs that fit these rows. The specification's priors are added to their data."""
        return []

    def inputs_to_forecast(
        self, spec: Spec, rows: pd.DataFrame, upcoming: pd.DataFrame
    ) -> list[StanInput]:
        """Only those of the `stan_inputs` that a backtest of the `upcoming` rows needs."""
        return self.stan_inputs(spec, rows)

    def draws_to_keep(self, run: StanInput, draws: xr.Dataset) -> xr.Dataset:
        """The parameters to check and keep. Variables without draws are passed on to `combine`."""
        return draws

    @abstractmethod
    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        """The posterior, and the tables that prediction needs beside it."""

    @abstractmethod
    def predict(self, fit: Fit, cases: Arrays) -> object:
        """The one way to predict: a fit and some cases in, and their distributions out."""

    @abstractmethod
    def fitted(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        """Each row's mean, as fitted to every row."""

    @abstractmethod
    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        """Each row's probabilities from 0 up, with its team or player known by earlier rows alone.

        The parameters that all share are those of the whole fit.
        """

    def by_draw(self, fit: Fit, rows: pd.DataFrame) -> Outcomes:
        """Each of the fit's own rows under each of its draws."""
        raise SoccerModelError(f"The {self} model is a point estimate, with no draws.")

    def log_likelihood(self, fit: Fit, rows: pd.DataFrame) -> Array:
        """Rows by draws, for leave-one-out cross-validation."""
        return self.by_draw(fit, rows).log_likelihood(outcomes(fit, rows))

    def derived(self, fit: Fit) -> dict[str, xr.DataArray]:
        """Draws that follow from the stored ones, and that an analyst would look for."""
        return {}

    def display_tables(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> list[Group]:
        """Tables that only pages need, which a backtest can do without."""
        return []

    def pointwise(self, fit: Fit, rows: pd.DataFrame) -> Iterator[Pointwise]:
        return iter(())

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        """Datasets by rows, each dataset made up from one draw of the priors."""
        return np.empty((0, 0))

    def prior_draws(
        self, constants: Constants, rng: np.random.Generator, datasets: int, each: int = 1
    ) -> dict[str, Array]:
        """For each top-level parameter, `each` values for every one of some datasets."""
        return {p.parameter: p.draw(constants, rng, (datasets, each)) for p in self.priors}

    def prior_densities(self, constants: Constants, rng: np.random.Generator) -> dict[str, Array]:
        """Prior draws of whatever is worth showing beyond `priors`."""
        return {}


def select_observed(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows whose outcome is known, with `observed` as integers."""
    return rows.dropna(subset="observed").astype({"observed": int}).reset_index(drop=True)


def outcomes(fit: Fit, rows: pd.DataFrame) -> Array:
    """What was observed, as the fit's statistic has it: a count, or 0 and 1."""
    return (rows.observed > 0 if fit.stat.yes_or_no else rows.observed).to_numpy(int)


def joined(runs: Runs) -> xr.Dataset:
    """The runs' draws as one dataset. Labels become dimensions, with NaN where none ran."""
    variables = {}
    for name in (name for name, values in runs[0][1].items() if "draw" in values.dims):
        own = [str(dim) for dim in runs[0][1][name].dims[2:]]
        implied = [runs[0][0].implied.get(dim) for dim in own]
        outer = [label for label in runs[0][0].labels if label not in implied]
        coords = {
            label: pd.Index([run.labels[label] for run, _ in runs]).unique() for label in outer
        }
        coords |= {
            dim: pd.Index([x for run, _ in runs for x in run.coords[dim]], object).unique()
            for dim in own
        }
        shape = (*runs[0][1][name].shape[:2], *map(len, coords.values()))
        values = np.full(shape, np.nan, "f4")
        for run, draws in runs:
            at = [coords[label].get_loc(run.labels[label]) for label in outer]
            within = np.ix_(*(coords[dim].get_indexer(run.coords[dim]) for dim in own))
            values[(slice(None), slice(None), *at, *within)] = draws[name].to_numpy()
        labelled = {dim: index.to_numpy(object) for dim, index in coords.items()}
        variables[name] = xr.DataArray(values, labelled, ("chain", "draw", *coords))
    return xr.Dataset(variables, {dim: runs[0][1][dim] for dim in ("chain", "draw")})
