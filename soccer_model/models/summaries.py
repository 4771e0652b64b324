"""The totals that Stan was given, kept so that a fit can be repeated without its rows."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_model.models.base import StanInput
from soccer_model.tables import Group


@dataclass(frozen=True, eq=False)
class Summaries(Group):
    summaries: pd.DataFrame  # a row for each run, with its data and coordinates as JSON

    @classmethod
    def of(cls, runs: list[StanInput]) -> Summaries:
        rows = [
            {
                "data": json.dumps({k: np.asarray(v).tolist() for k, v in run.data.items()}),
                "coords": json.dumps(run.coords),
            }
            for run in runs
        ]
        return cls(pd.DataFrame(rows))

    def inputs(self) -> list[StanInput]:
        return [
            StanInput(json.loads(row.data), json.loads(row.coords))
            for row in self.summaries.itertuples()
        ]
