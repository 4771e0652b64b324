"""The data as it is, before any model."""

import numpy as np
import pandas as pd

from soccer_model.charts import style
from soccer_model.charts.style import Figure, axis, figure
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array


def moments(histogram: pd.Series) -> tuple[float, float]:
    """The mean and variance of the values that a histogram counts."""
    mean = np.average(histogram.index, weights=histogram)
    return mean, np.average((histogram.index - mean) ** 2, weights=histogram)


def against_poisson(histogram: pd.Series, unit: str) -> Figure:
    poisson = counts.mixture(np.array([[moments(histogram)[0]]]))[0][: len(histogram)]
    traces = [
        style.bars("Observed", histogram.index, histogram / histogram.sum(), style.BLUE),
        style.line(
            "A Poisson with the same mean",
            range(len(poisson)),
            poisson,
            style.ORANGE,
            mode="lines+markers",
        ),
    ]
    return figure(traces, style.count_axis(unit, len(histogram)), axis("Share", ".0%"), bargap=0.1)


def sample_sizes(teams: pd.DataFrame, unit: str) -> Figure:
    teams = teams.sort_values(["matches", "median"], ascending=False)
    colourbar = {"title": {"text": f"Median {unit}", "side": "right"}, "thickness": 12}
    marker = {"color": teams["median"].to_numpy(), "colorscale": "Viridis", "colorbar": colourbar}
    trace = style.bars(
        "Matches", list(map(style.text, teams.index)), teams.matches, "", marker=marker
    )
    x_axis = axis("Teams, by number of matches", type="category", showticklabels=len(teams) <= 30)
    return figure([trace], x_axis, axis("Matches"), bargap=0.1)


def spread(
    values: pd.Series | Array,
    title: str,
    counted: str,
    shade: str = style.BLUE,
    tickformat: str = "",
) -> Figure:
    heights, edges = np.histogram(values, int(np.clip(2 * np.sqrt(len(values)), 6, 40)))
    trace = style.bars(counted, (edges[1:] + edges[:-1]) / 2, heights, shade)
    return figure([trace], axis(title, tickformat), axis(counted), bargap=0.05)


def by_chance(bins: pd.DataFrame, unit: str) -> Figure:
    mean = bins["mean"]
    traces = [
        *style.band("One standard deviation", bins.p, mean - bins.sd, mean + bins.sd, style.BLUE),
        style.line("Mean", bins.p, mean, style.BLUE, mode="lines+markers", showlegend=False),
    ]
    return figure(traces, axis("Win probability (1 / odds)", ".0%"), axis(unit))
