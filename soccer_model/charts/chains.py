"""One parameter's chains, as an array of chains by draws. ArviZ computes; these only draw."""

import numpy as np
from arviz_stats.base import array_stats

from soccer_model.charts import style
from soccer_model.charts.style import Figure, axis, figure
from soccer_model.distributions.arrays import Array

_RANK_BINS = 20
_LAGS = 30

_SHADES = (style.BLUE, style.ORANGE, style.GREEN, style.PINK)


def _each(x: np.ndarray, chains: Array, **settings: object) -> list[style.Trace]:
    return [
        style.line(f"Chain {i + 1}", x, y, style.faded(_SHADES[i % len(_SHADES)], 0.8), **settings)
        for i, y in enumerate(chains)
    ]


def trace(chains: Array) -> Figure:
    traces = _each(np.arange(chains.shape[1]), chains.astype("f4"), width=0.8)
    return figure(traces, axis("Draw"), axis("Value"), height=300)


def ranks(chains: Array) -> Figure:
    """The share of each chain's draws in each twentieth of all of them."""
    bins = (array_stats.compute_ranks(chains.ravel()) - 1) * _RANK_BINS // chains.size
    shares = np.array(
        [np.bincount(b, minlength=_RANK_BINS) for b in bins.astype(int).reshape(chains.shape)]
    )
    traces = _each(
        (np.arange(_RANK_BINS) + 0.5) / _RANK_BINS, shares / chains.shape[1], shape="hvh", width=2
    )
    y_axis = axis("Share of the chain's draws", ".0%", rangemode="tozero")
    return figure(
        traces,
        axis("Rank among all draws", ".0%"),
        y_axis,
        shapes=[style.rule("y", 1 / _RANK_BINS)],
        height=300,
    )


def autocorrelation(chains: Array) -> Figure:
    lagged = array_stats.autocorr(chains)[:, :_LAGS]
    traces = _each(np.arange(lagged.shape[1]), lagged, width=2)
    return figure(traces, axis("Lag, in draws"), axis("Autocorrelation"), height=300)
