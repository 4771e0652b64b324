"""What the tests of simulation-based calibration share."""

import numpy as np
import pandas as pd
from scipy import stats

from soccer_model.inference import sampling
from soccer_model.models.base import Effort

EFFORT = Effort(warmup=150, draws=99, thin=3, chains=1, adapt_delta=0.9)


def p_value(ranks_of, simulations):
    """Of the tests that each quantity's ranks are uniform, and as often extreme as is due."""
    table = pd.concat(sampling.in_parallel(ranks_of, list(range(simulations))))
    columns = [column.dropna() for _, column in table.items()]
    folded = [np.abs(2 * column - 1) for column in columns]
    return (
        2 * len(columns) * min(stats.cramervonmises(x, "uniform").pvalue for x in columns + folded)
    )


def rank(draws, truth, rng):
    return ((np.ravel(draws) < truth).sum() + rng.random()) / (np.size(draws) + 1)


def last_ranks(draws, truth, rng):
    """A row with the rank of each parameter's last element."""
    last = {name: draws[name].to_numpy().reshape(EFFORT.draws, -1)[:, -1] for name in truth}
    return pd.DataFrame([{k: rank(last[k], np.ravel(x)[-1], rng) for k, x in truth.items()}])
