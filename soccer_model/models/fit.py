"""A fit: its specification, its draws, and the small tables that were computed beside them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd
import xarray as xr

from soccer_model.distributions.arrays import Array
from soccer_model.models.priors import Constants
from soccer_model.statistics import Statistic
from soccer_model.tables import Shelf

if TYPE_CHECKING:
    from soccer_model.models.base import Model


@dataclass(frozen=True, eq=False)
class Spec[M: Model]:
    """All that decides a fit, apart from the data. It is saved with the fit."""

    model: M
    stat: Statistic
    priors: Constants
    seed: int = 1

    def __str__(self) -> str:
        return f"{self.model} for {self.stat.words}"


@dataclass(eq=False)
class Fit[M: Model]:
    spec: Spec[M]
    info: dict[str, Any] = field(default_factory=dict)
    tables: Shelf = field(default_factory=Shelf)
    load: Callable[[], xr.Dataset] = xr.Dataset

    @property
    def model(self) -> M:
        return self.spec.model

    @property
    def stat(self) -> Statistic:
        return self.spec.stat

    @cached_property
    def posterior(self) -> xr.Dataset:
        """Draws by name, over `chain`, `draw` and labelled coordinates. Empty without Stan."""
        return self.load()

    @property
    def size(self) -> int:
        """The number of draws, over all chains."""
        return self.posterior.sizes["chain"] * self.posterior.sizes["draw"]

    def draws(self, name: str, **labels: Any) -> Array:
        """One variable's draws at these labels, with the chains joined as the last axis."""
        # In NumPy, since a selection in xarray costs more than a prediction.
        dims, values = self._arrays[name]
        # Single labels go first: they copy nothing, and leave less for the lists to copy.
        for dim, label in sorted(labels.items(), key=lambda item: not isinstance(item[1], str)):
            find, single = self.labels(dim).get_loc, isinstance(label, str)
            where: list[Any] = [slice(None)] * dims.index(dim)
            values = values[*where, find(label) if single else [find(each) for each in label]]
            dims = [other for other in dims if not (single and other == dim)]
        *shape, chains, draws = values.shape
        return values.astype(float, order="C").reshape(*shape, chains * draws)

    @cached_property
    def _arrays(self) -> dict[Hashable, tuple[list[Hashable], Array]]:
        views = self.posterior.transpose(..., "chain", "draw").data_vars
        return {name: (list(view.dims), view.to_numpy()) for name, view in views.items()}

    def labels(self, dimension: str) -> pd.Index:
        return self._indexes[dimension]

    @cached_property
    def _indexes(self) -> dict[Hashable, pd.Index]:
        return dict(self.posterior.indexes)

    def thinned(self, most: int) -> Fit[M]:
        """The same fit with at most this many draws a chain, for work on thousands of rows."""
        step = -(-self.posterior.sizes.get("draw", 1) // most)
        if step not in self._thinned:
            fewer = self.posterior.isel(draw=slice(None, None, step), missing_dims="ignore")
            self._thinned[step] = replace(self, load=lambda: fewer)
        return self._thinned[step]

    @cached_property
    def _thinned(self) -> dict[int, Fit[M]]:
        return {}
