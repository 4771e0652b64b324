"""Scores for forecasts of counts, each given as a row of probabilities from 0 up."""

import numpy as np
import pandas as pd

from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array

LEVELS = (0.5, 0.8, 0.95)


def pit_range(pmf: Array, observed: np.ndarray) -> tuple[Array, Array]:
    """P(less than observed) and P(at most observed). A randomised PIT is uniform between them."""
    pmf = counts.padded(pmf, observed.max() + 1)
    at = np.arange(len(pmf)), observed
    high = pmf.cumsum(1)[at]
    return high - pmf[at], high


def pit_below(low: Array, high: Array, levels: Array) -> Array:
    """The share of randomised PIT values under each level, averaged over the randomisation."""
    return np.clip((levels[:, None] - low) / np.maximum(high - low, 1e-12), 0, 1).mean(1)


def coverage(low: Array, high: Array) -> pd.DataFrame:
    """The share of randomised PIT values in each central range, which a right model has exactly."""
    levels = np.array(LEVELS)
    held = pit_below(low, high, (1 + levels) / 2) - pit_below(low, high, (1 - levels) / 2)
    return pd.DataFrame({"held": held}, pd.Index(levels, name="level"))


def scored(pmf: Array, observed: np.ndarray) -> dict[str, Array]:
    pmf = counts.padded(pmf, observed.max() + 1)
    values = np.arange(pmf.shape[1])
    (low, high), inside = pit_range(pmf, observed), counts.within_hdis(pmf, 0.8)
    return {
        "observed": observed,
        "mean": pmf @ values,
        "log_score": np.log(np.maximum(pmf[np.arange(len(pmf)), observed], 1e-12)),
        # For a yes or no, this is the Brier score.
        "crps": ((pmf.cumsum(1) - (values >= observed[:, None])) ** 2).sum(1),
        "pit_low": low,
        "pit_high": high,
        # Counts are whole, so an 80% HDI holds somewhat more than 80%.
        "hdi_80_held": inside[np.arange(len(pmf)), observed].astype(float),
        "hdi_80_stated": (pmf * inside).sum(1),
    }
