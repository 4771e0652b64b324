"""What the priors say, and what the data did to them."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from soccer_model.charts import style
from soccer_model.charts.style import Figure, axis, figure
from soccer_model.distributions.arrays import Array
from soccer_model.evaluation.convergence import SENSITIVE

_DRAWN = 12  # of the made-up datasets


def density(name: str, x: Array, y: Array) -> Figure:
    trace = style.line(
        "Prior", x, y, style.GREY, fill="tozeroy", fillcolor=style.faded(style.GREY, 0.2)
    )
    return figure([trace], axis(name), axis("Density", rangemode="tozero"), height=220)


def predictive(observed: pd.Series, made_up: Array, unit: str, shade: str) -> Figure:
    """Observed shares beside made-up datasets. The last bar holds everything larger."""
    most = len(observed) if len(observed) > 2 else 1
    labels = [*map(str, range(most)), f"{most}+"]
    seen = np.append(observed.to_numpy(), 0)[: most + 1] / observed.sum()
    traces = [style.bars("Observed", labels, seen, style.faded(style.GREY, 0.6))]
    for i, values in enumerate(made_up[:_DRAWN]):
        shares = np.bincount(np.minimum(values, most).astype(int), minlength=most + 1) / len(values)
        traces.append(
            style.line(
                "Made up from the priors",
                labels,
                shares,
                style.faded(shade, 0.75),
                width=1.5,
                showlegend=i == 0,
                shape="hvh",
            )
        )
    x_axis = axis(unit, type="category", tickangle=0, nticks=12)
    return figure(traces, x_axis, axis("Share", ".0%"), bargap=0.1)


def against_posterior(
    name: str, draws: Array, prior: Callable[[Array], Array], shade: str
) -> Figure:
    heights, edges = np.histogram(draws, 40, density=True)
    reach = edges[-1] - edges[0]
    x = np.linspace(
        max(edges[0] - reach, 1e-9) if edges[0] > 0 else edges[0] - reach, edges[-1] + reach, 150
    )
    # Scaled to cross the posterior's middle, since only its slope there matters.
    curve = prior(x) * 0.5 * heights.max() / max(prior(np.median(draws, keepdims=True))[0], 1e-300)
    traces = [
        style.bars("Posterior", (edges[1:] + edges[:-1]) / 2, heights, shade),
        style.line(
            "Prior, rescaled",
            x,
            curve,
            style.GREY,
        ),
    ]
    return figure(
        traces,
        axis(style.text(name)),
        axis("Posterior density", range=[0, 1.2 * heights.max()]),
        bargap=0,
        height=320,
    )


def beside(name: str, draws: Mapping[str, Array]) -> Figure:
    """One parameter's posterior in the original fit, and then in a refit."""
    edges = np.histogram_bin_edges(np.concatenate([*draws.values()]), 60)
    middles = (edges[1:] + edges[:-1]) / 2
    traces = [
        style.line(label, middles, np.histogram(own, edges, density=True)[0], shade, shape="hvh")
        for (label, own), shade in zip(draws.items(), (style.GREY, style.BLUE), strict=True)
    ]
    return figure(traces, axis(style.text(name)), axis("Posterior density"), height=260)


def sensitivity(moved: pd.Series) -> Figure:
    moved = moved.dropna()
    shades = np.where(moved > SENSITIVE, style.RED, style.GREY).tolist()
    trace = style.bars("Sensitivity", moved, moved.index, shades, orientation="h")
    rules = [style.rule("x", SENSITIVE)]
    x_axis = axis("Sensitivity to the priors", range=[0, 1.1 * max(moved.max(), SENSITIVE)])
    return figure(
        [trace], x_axis, axis("", type="category"), shapes=rules, height=110 + 36 * len(moved)
    )
