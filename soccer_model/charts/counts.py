"""Predictive distributions of counts, and how they move."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_model.charts import style
from soccer_model.charts.style import Figure, axis, figure
from soccer_model.distributions.counts import Counts

RATED = {"attack": "for", "defence": "against"}


@dataclass(frozen=True)
class LegendEntry:
    name: str
    colour: str
    dash: str = "solid"


def distributions(
    series: Mapping[LegendEntry, Counts],
    unit: str,
    mass: float = 0.95,
    line: float | None = None,
) -> Figure:
    """One distribution as bars, or several as outlines, each with its HDI shaded."""
    traces, rules = [], []
    for entry, counts in series.items():
        (kept,) = np.nonzero(counts.pmf > 2e-4)
        shown = slice(0 if counts.first == 0 else kept[0], kept[-1] + 2)
        x, y = counts.values[shown], counts.pmf[shown]
        low, high, _ = counts.hdi(mass)
        inside = (x >= low) & (x <= high)
        if len(series) == 1:
            marker = {"color": entry.colour, "opacity": np.where(inside, 1, 0.3)}
            traces.append(style.bars(entry.name, x, y, entry.colour, marker=marker))
        else:
            edges = (x[inside, None] + [-0.5, 0.5]).ravel()
            traces += [
                style.shading(edges, y[inside].repeat(2), entry.colour),
                style.line(entry.name, x, y, entry.colour, dash=entry.dash, shape="hvh", width=2),
            ]
        # The two labels point away from each other.
        anchors = ("left", "right") if counts.mean > (line or 0) else ("right", "left")
        label = " mean " if len(series) == 1 else ""
        rules.append(style.rule("x", counts.mean, label, entry.colour, anchors[0]))
    if line is not None:
        rules.append(style.rule("x", line, f" line {line:g} ", anchor=anchors[1]))
    tallest = max(counts.pmf.max() for counts in series.values())
    x_axis = style.count_axis(unit, len(traces[-1]["x"]))
    chances = axis("Probability", ".0%", range=[0, 1.12 * tallest])
    return figure(
        traces,
        x_axis,
        chances,
        shapes=rules,
        showlegend=True,
        hovermode="x unified",
        bargap=0.1,
    )


def sweep(series: Mapping[LegendEntry, pd.DataFrame], unit: str, chosen: float) -> Figure:
    """Means across win probabilities, in the rate's HDI. A lone one has one match's HDI too."""
    traces = []
    for entry, table in series.items():
        if len(series) == 1:
            traces += style.band(
                f"{entry.name}: one match", table.index, table.low, table.high, entry.colour, 0.1
            )
        traces += style.banded(
            entry.name,
            table.index,
            table["mean"],
            table.rate_low,
            table.rate_high,
            entry.colour,
            dash=entry.dash,
        )
    rules = [style.rule("x", chosen, f" {chosen:.0%} ")]
    return figure(
        traces,
        axis("Win probability", ".0%", range=[min(chosen, 0.1) - 0.02, max(chosen, 0.9) + 0.02]),
        axis(unit),
        shapes=rules,
        showlegend=True,
        hovermode="x unified",
    )


def lead(difference: Counts, sides: list[LegendEntry], unit: str) -> Figure:
    home, away = sides
    x, y = (values[difference.pmf > 2e-4] for values in (difference.values, difference.pmf))
    parts = [
        (f"{away.name} ahead", x < 0, away.colour),
        ("Level", x == 0, style.GREY),
        (f"{home.name} ahead", x > 0, home.colour),
    ]
    traces = [style.bars(name, x[part], y[part], shade) for name, part, shade in parts]
    return figure(
        traces,
        axis(f"Home side's lead in {unit}"),
        axis("Probability", ".0%"),
        barmode="overlay",
        bargap=0.1,
    )


def ratings(series: Mapping[LegendEntry, pd.DataFrame], unit: str) -> Figure:
    """Teams' ratings over time. A line stops while its team is out of the league."""
    traces = []
    for entry, table in series.items():
        for spell, rows in table.groupby((table.date.diff().dt.days > 330).cumsum()):
            days = rows.date.dt.strftime("%Y-%m-%d")
            traces += style.banded(
                entry.name,
                days,
                rows["mean"],
                rows.low,
                rows.high,
                entry.colour,
                showlegend=spell == 0,
            )
    return figure(traces, axis("Date", type="date"), axis(unit), height=320)


def side_by_side(
    series: Mapping[LegendEntry, Counts], unit: str, most: int, *, open_ended: bool = False
) -> Figure:
    """Grouped bars from 0 to `most`. If `open_ended`, the last holds everything above too."""
    labels = [*map(str, range(most)), f"{most}{' or more' * open_ended}"]
    traces = [
        style.bars(
            entry.name,
            labels,
            [
                *map(counts.exactly, range(most)),
                counts.over(most - 1) if open_ended else counts.exactly(most),
            ],
            entry.colour,
        )
        for entry, counts in series.items()
    ]
    return figure(traces, axis(unit, type="category"), axis("Probability", ".0%"), showlegend=True)
