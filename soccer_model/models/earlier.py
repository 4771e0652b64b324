"""Learns about each team or player row by row, so that no row has a say in its own forecast."""

import numpy as np
import pandas as pd

from soccer_model.distributions.arrays import Array
from soccer_model.distributions.outcomes import Outcomes

LEVELS = np.linspace(-4.5, 4.5, 61)  # that a team may have, in standard deviations from the mean


def totals(values: Array | pd.Series, units: Array | pd.Series) -> Array:
    """For each row, the sum of `values` over the earlier rows of its team or player."""
    own = np.asarray(values, float)
    running = pd.DataFrame(own).groupby(pd.factorize(units)[0]).cumsum().to_numpy()
    return running.reshape(own.shape) - own


def forecasts(
    at_levels: Outcomes, observed: Array, units: Array | pd.Series, levels: Array = LEVELS
) -> Array:
    """Each row's probabilities, given its outcomes at each of some standard normal `levels`."""
    belief = totals(at_levels.log_likelihood(observed), units) - levels**2 / 2
    weights = np.exp(belief - belief.max(1, keepdims=True))
    return at_levels.mixed(weights / weights.sum(1, keepdims=True))
