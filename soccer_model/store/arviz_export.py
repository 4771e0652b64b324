"""A saved fit as the tree of groups that ArviZ works on."""

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.distributions.arrays import Array
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.convergence import Diagnostics
from soccer_model.models.base import outcomes
from soccer_model.models.fit import Fit

_ABOUT_A_ROW = ["date", "team", "opponent", "player_id"]


def tree(whole: Fit, rows: pd.DataFrame | None, draws: int | None) -> xr.DataTree:
    if not whole.posterior:
        raise SoccerModelError(f"The {whole.model} model is a point estimate, with no draws.")
    if draws is not None and draws < 1:
        raise SoccerModelError(f"Keep 1 or more draws of each chain, not {draws}.")
    chains, length = (whole.posterior.sizes[dim] for dim in ("chain", "draw"))
    # The first draws and not every few, so that each step's energy still follows the last's.
    kept = min(draws or length, length)
    fit = Fit(whole.spec, whole.info, whole.tables, lambda: whole.posterior.isel(draw=slice(kept)))
    along = {dim: fit.posterior[dim].to_numpy() for dim in ("chain", "draw")}
    groups = {"posterior": fit.posterior.assign(fit.model.derived(fit))}
    if (steps := fit.tables[Diagnostics].steps) is not None:
        columns = {
            name: (list(along), x.to_numpy().reshape(chains, -1)[:, :kept])
            for name, x in steps.items()
        }
        groups["sample_stats"] = xr.Dataset(columns, along)
    if rows is not None:
        name, coords = fit.stat.key, {"row": np.arange(len(rows))}

        def by_draw(values: Array) -> xr.Dataset:
            shaped = values.T.reshape(chains, kept, len(rows))
            return xr.Dataset({name: ([*along, "row"], shaped)}, along | coords)

        simulated = fit.model.by_draw(fit, rows).simulated(np.random.default_rng(fit.spec.seed))
        about = {column: ("row", x.to_numpy()) for column, x in rows.filter(_ABOUT_A_ROW).items()}
        groups |= {
            "observed_data": xr.Dataset({name: ("row", outcomes(fit, rows))}, coords),
            "constant_data": xr.Dataset(about, coords),
            "log_likelihood": by_draw(fit.model.log_likelihood(fit, rows)),
            "posterior_predictive": by_draw(simulated.astype(int)),
        }
    return xr.DataTree.from_dict(groups)
