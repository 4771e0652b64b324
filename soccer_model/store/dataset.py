"""A dataset and its format: a manifest, ArviZ netCDF draws and Parquet tables."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import xarray as xr

from soccer_model import clock, models, statistics
from soccer_model.data.report import Report
from soccer_model.data.schema import Tables, completed
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.record import Record
from soccer_model.models.base import Model, select_observed
from soccer_model.models.fit import Fit, Spec
from soccer_model.statistics import Kind, Statistic, Subject
from soccer_model.store import arviz_export
from soccer_model.tables import Group, Shelf

Files = dict[str, bytes]

_REPLAY = "replay/ledger"


class _Folder(Mapping[str, pd.DataFrame]):
    """The tables in one folder of a dataset, each parsed when first asked for."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files = {
            path.removeprefix(f"{folder}/").removesuffix(".parquet"): content
            for path, content in files.items()
            if path.startswith(f"{folder}/") and path.endswith(".parquet")
        }
        self._parsed: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._parsed:
            file = pyarrow.parquet.ParquetFile(pa.BufferReader(self._files[name]))
            self._parsed[name] = file.read(use_threads=False).to_pandas()
        return self._parsed[name]

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


@dataclass(eq=False, repr=False)
class SavedFit(Fit):
    """A fit with a way back to its `rows`, which are None where its dataset lacks them."""

    rows: Callable[[], pd.DataFrame | None] = lambda: None

    def __repr__(self) -> str:
        return f"Fit({self.spec})"

    def to_arviz(self, draws: int | None = 250) -> xr.DataTree:
        """Give the fit as ArviZ's groups: `posterior`, `sample_stats` and those of any rows.

        Parameters
        ----------
        draws
            How many of each chain's draws to keep, or None for all.
        """
        return arviz_export.tree(self, self.rows(), draws)


@dataclass(eq=False)
class Dataset:
    """Holds all its files in memory, so it stays whole if it is refitted or removed meanwhile."""

    name: str
    manifest: dict[str, Any]
    files: Files = field(repr=False)
    shipped: bool = False
    _shelves: dict[str, Shelf] = field(default_factory=dict, repr=False)
    _fits: dict[tuple[Model, Statistic], SavedFit] = field(default_factory=dict, repr=False)

    def __repr__(self) -> str:
        return f"Dataset({self.name!r})"

    def stats(self, subject: Subject | None = None) -> list[Statistic]:
        return [stat for stat in statistics.of(subject) if stat.key in self.manifest["fits"]]

    def models(self, stat: str | Statistic) -> list[Model]:
        if (stat := statistics.get(stat)) not in self.stats():
            raise SoccerModelError(
                f"The dataset {self.name} has no fit for {stat.words}; "
                f"it has {', '.join(map(str, self.stats()))}."
            )
        held = self.manifest["fits"][stat.key]
        return [model for model in models.ALL if model.name in held and model.suits(stat)]

    def has(self, model: Model, stat: Statistic) -> bool:
        return model.name in self.manifest["fits"].get(stat.key, ())

    def default_model(self, stat: Statistic) -> Model:
        held = self.models(stat)
        return next(model for model in models.PREFERRED if model in held)

    def fit(self, model: str | Model | None, stat: str | Statistic) -> SavedFit:
        """Open one model's fit, whose `posterior` holds its draws.

        Parameters
        ----------
        model
            The model, or None for the statistic's default.
        stat
            The statistic that it was fitted to.

        Examples
        --------
        >>> from soccer_model.store import library
        >>> library.load("europe-2011-2017").fit("negative-binomial", "shots").posterior.r.shape
        (4, 1000)
        """
        stat = statistics.get(stat)
        model = models.get(model) if model else self.default_model(stat)
        held = self.models(stat)
        model = next((form for form in held if form.name == model.name), model)
        if model not in held:
            raise SoccerModelError(
                f"The dataset {self.name} has no {model} fit for {stat.words}; "
                f"it has {', '.join(map(str, held))}."
            )
        if (model, stat) not in self._fits:
            folder, info = f"{stat}/{model}", self.manifest["fits"][stat.key][model.name]
            # Fits that were saved without a seed of their own had the dataset's.
            spec = Spec(model, stat, info.get("constants", {}), info.get("seed", self.seed))
            load = partial(_draws, self.files.get(f"{folder}/posterior.nc"))
            self._fits[model, stat] = SavedFit(
                spec, info, self._shelf(folder), load, partial(self._rows_of, spec)
            )
        return self._fits[model, stat]

    def _rows_of(self, spec: Spec) -> pd.DataFrame | None:
        return select_observed(spec.model.rows(spec, self.rows)) if self.has_all_rows else None

    def fits(self, stat: Statistic) -> list[Fit]:
        return [self.fit(model, stat) for model in self.models(stat)]

    @property
    def seed(self) -> int:
        return int(self.manifest["seed"])

    @property
    def frozen_at(self) -> datetime | None:
        """The moment that it replays, if it is shipped as a replay."""
        moment = self.manifest.get("frozen_at")
        return datetime.fromisoformat(moment) if moment else None

    def now(self) -> datetime:
        return self.frozen_at or clock.now()

    def data(self, stat: Statistic) -> Shelf:
        """Totals and bins that describe the data."""
        return self._shelf(f"{stat}/data")

    def record(self, stat: str | Statistic) -> Record | None:
        """The track record, once a backtest has been saved."""
        return self._shelf(f"{stat}/record").get(Record)

    @cached_property
    def rows(self) -> Tables:
        """The checked tables. Of the shipped datasets, only the replay has any, and not in full."""
        stored = _Folder(self.files, "rows")
        return {kind: completed(kind, stored[kind]) for kind in Kind if kind in stored}

    @property
    def has_all_rows(self) -> bool:
        """Whether its fits can be repeated from what it holds."""
        return bool(self.rows) and not self.frozen_at

    @cached_property
    def settled(self) -> list[dict[str, Any]]:
        """A replay's forecasts of the round before, in the form of the ledger's entries."""
        entries = _Folder(self.files, _REPLAY).get("settled")
        return [] if entries is None else [*map(json.loads, entries.entry)]

    def report(self, kind: Kind) -> Report:
        return next(Report(**r) for r in self.manifest["reports"] if r["kind"] == kind)

    @property
    def reach(self) -> str:
        return " and ".join(f"{kind} to {day}" for kind, day in last_dates(self.manifest).items())

    def records(self) -> Files:
        return {path: content for path, content in self.files.items() if "/record/" in path}

    def without_records(self) -> Files:
        return {path: content for path, content in self.files.items() if "/record/" not in path}

    def _shelf(self, folder: str) -> Shelf:
        if folder not in self._shelves:
            self._shelves[folder] = Shelf(_Folder(self.files, folder))
        return self._shelves[folder]


def last_dates(manifest: dict[str, Any]) -> dict[str, str]:
    """The day of the last match, and of the last appearance."""
    results = (r for r in manifest["reports"] if Kind(r["kind"]).holds_results and r["rows_used"])
    return {str(report["kind"]): report["last_date"] for report in results}


def _draws(content: bytes | None) -> xr.Dataset:
    if content is None:
        return xr.Dataset()
    # Naming the backend's class spares xarray a search of every installed package.
    backend = xr.backends.H5netcdfBackendEntrypoint
    return xr.load_dataset(io.BytesIO(content), engine=backend, group="posterior")


def _table_files(folder: str, tables: Iterable[tuple[str, pd.DataFrame]]) -> Files:
    return {f"{folder}/{name}.parquet": t.to_parquet(compression="zstd") for name, t in tables}


def row_files(tables: Tables) -> Files:
    return _table_files("rows", tables.items())


def data_files(stat: Statistic, *groups: Group) -> Files:
    return _table_files(f"{stat}/data", Shelf().adding(*groups))


def record_files(stat: Statistic, record: Record) -> Files:
    return _table_files(f"{stat}/record", Shelf().adding(record))


def settled_files(entries: list[dict[str, Any]]) -> Files:
    return _table_files(_REPLAY, [("settled", pd.DataFrame({"entry": map(json.dumps, entries)}))])


def fit_entry(fit: Fit) -> dict[str, Any]:
    """What the manifest says of a fit: its figures, and the rest of its specification."""
    return fit.info | {"constants": dict(fit.spec.priors), "seed": fit.spec.seed}


def fit_files(fit: Fit, *, packed: bool = False) -> Files:
    """Draws hardly shrink, and unpacking them slows every command, so only shipped ones are."""
    folder = f"{fit.stat}/{fit.model}"
    files = _table_files(folder, fit.tables)
    if draws := fit.posterior:
        empty = {dim: draws[dim].astype(str) for dim, size in draws.sizes.items() if not size}
        packing = {
            name: {"zlib": True, "shuffle": True} for name in draws if packed and draws[name].size
        }
        content = draws.assign_coords(empty).to_netcdf(
            engine="h5netcdf", group="posterior", encoding=packing
        )
        files[f"{folder}/posterior.nc"] = bytes(content)
    return files
