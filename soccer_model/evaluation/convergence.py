"""R-hat and effective sample sizes, from ArviZ."""

import json
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.models.base import StanInput
from soccer_model.tables import Group

MOST_RHAT = 1.01
LEAST_ESS = 400
SENSITIVE = 0.05  # the power-scaling sensitivity past which a prior matters


@dataclass(frozen=True, eq=False)
class Diagnostics(Group):
    convergence: pd.DataFrame  # see `by_parameter`
    sensitivity: pd.DataFrame  # how far each top-level parameter moves with its prior
    steps: pd.DataFrame | None = None  # see `joint_steps`


def joint_steps(runs: list[pd.DataFrame]) -> pd.DataFrame:
    """The sampler's figures for each draw of independent runs together, whose energies add up."""
    how = dict.fromkeys(["lp", "energy", "n_steps"], "sum")
    how |= {"diverging": "max", "tree_depth": "max", "step_size": "min", "acceptance_rate": "mean"}
    steps = pd.concat(runs).groupby(level=0).agg(how)
    whole = {"diverging": bool, "tree_depth": "i1", "n_steps": "i4"}
    return steps.astype(whole | {"step_size": "f4", "acceptance_rate": "f4"})


def mixing(chains: np.ndarray) -> dict[str, np.ndarray]:
    """ArviZ's R-hat and effective sample sizes, with chains and draws on the last two axes."""
    from arviz_stats.base import array_stats

    return {
        "rhat": array_stats.rhat(chains),
        "ess_bulk": array_stats.ess(chains, method="bulk"),
        "ess_tail": array_stats.ess(chains, method="tail", prob=(0.05, 0.95)),
    }


def faults(table: pd.DataFrame, divergences: int, least_bulk: int = LEAST_ESS) -> list[str]:
    """Everything that shows the chains cannot be trusted. A stuck chain's NaN is a fault too."""
    found = []
    rhat = table.rhat.fillna(np.inf)
    if rhat.max() > MOST_RHAT:
        found.append(
            f"the chains disagree on {rhat.idxmax()} (R-hat {rhat.max():.3f}, over {MOST_RHAT})"
        )
    for part, least in {"bulk": least_bulk, "tail": LEAST_ESS}.items():
        ess = table[f"ess_{part}"].fillna(0)
        if ess.min() < least:
            found.append(
                f"{ess.idxmin()} has {ess.min():.0f} effective {part} draws (under {least})"
            )
    if divergences:
        found.append(f"{divergences} of the sampler's steps diverged")
    return found


def by_parameter(run: StanInput, draws: xr.Dataset) -> pd.DataFrame:
    """A row for each parameter. `at` is the JSON of the labels that select it in the posterior."""
    tables = []
    for name, variable in draws.items():
        if "draw" not in variable.dims or not variable.size:
            continue
        own = [str(dim) for dim in variable.dims[2:]]
        implied = [run.implied.get(dim) for dim in own]
        outer = {label: value for label, value in run.labels.items() if label not in implied}
        places = [
            dict(zip(own, labels, strict=True)) | outer
            for labels in product(*(run.coords[dim] for dim in own))
        ]
        values = variable.to_numpy().reshape(*variable.shape[:2], -1).transpose(2, 0, 1).copy()
        table = {
            "parameter": [f"{name}[{', '.join(at.values())}]" if at else name for at in places],
            "variable": name,
            "at": [json.dumps(at) for at in places],
            "mean": values.mean((1, 2)),
            "sd": values.std((1, 2)),
        } | mixing(values)
        tables.append(pd.DataFrame(table))
    return pd.concat(tables).set_index("parameter")
