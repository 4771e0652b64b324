"""Posteriors of players' and positions' chances of scoring."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.charts import kits, style
from soccer_model.charts.counts import LegendEntry
from soccer_model.charts.style import Figure, axis, figure
from soccer_model.data.names import without_league
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import Chance
from soccer_model.statistics import Statistic

_BIN_WIDTHS = (0.0002, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1)


def figure_axis(stat: Statistic, span: str = "in a match", **settings: Any) -> dict[str, Any]:
    if stat.yes_or_no:
        return axis(f"Chance of {stat.words} {span}", ".1~%", **settings)
    return axis(f"Expected {stat.words} {span}", **settings)


def posteriors(
    series: Mapping[LegendEntry, Chance],
    references: Mapping[str, Chance],
    estimates: Mapping[LegendEntry, float],
    mass: float,
    stat: Statistic,
) -> Figure:
    """Bin masses with each HDI shaded, and any point `estimates`, above the `references`' HDIs.

    A model without a posterior has only points to show.
    """
    if any(chance.cdf is None for chance in series.values()):
        usual = {LegendEntry(name, style.GREY): chance for name, chance in references.items()}
        return intervals({**series, **usual}, stat)
    widest = max((c.hdi(0.999) or (0, c.mean))[1] for c in [*series.values(), *references.values()])
    width = next((step for step in _BIN_WIDTHS if widest <= 100 * step), 1)
    edges = np.arange(0, min(1.05 * widest, 1 if stat.yes_or_no else np.inf) + width, width)
    x, traces = (edges[1:] + edges[:-1]) / 2, []
    for entry, chance in series.items():
        y, interval = chance.bin_masses(edges), chance.hdi(mass) or (chance.mean, chance.mean)
        inside = np.clip([interval[0], *x, interval[1]], *interval)
        figures = {"mean": chance.mean, "hdi_low": interval[0], "hdi_high": interval[1]}
        figures |= {"logistic estimate": estimates[entry]} if entry in estimates else {}
        traces += [
            style.shading(inside, np.interp(inside, x, y), entry.colour),
            style.line(entry.name, x, y, entry.colour, meta=figures),
        ]
    tallest = max(max(trace["y"].max() for trace in traces), 0.01)
    aside = {"showlegend": False, "meta": "decoration", "cliponaxis": False}
    for entry, value in estimates.items():
        marker = {"color": entry.colour, "size": 13, "symbol": "diamond"}
        traces.append(style.points(entry.name, [value], [0], "", marker=marker, **aside))
    # Each reference has a row of its own under the curves, so that no two labels can meet.
    for row, (name, chance) in enumerate(references.items(), 1):
        low, high = chance.hdi(mass) or (chance.mean, chance.mean)
        y, error = (
            np.array([-0.09 * row * tallest]),
            style.whiskers([chance.mean], [low], [high], style.GREY),
        )
        end, side = (high, "right") if high < edges[-1] / 2 else (low, "left")
        label = {"mode": "text", "text": [f"  {style.text(name)}  "], "hoverinfo": "skip"}
        traces += [
            style.points(name, [chance.mean], y, style.GREY, error_x=error, **aside),
            style.points(
                name, [end], y, style.GREY, textposition=f"middle {side}", **label, **aside
            ),
        ]
    each = f"{100 * width:g}-point bin" if stat.yes_or_no else f"bin of {width:g}"
    step = next(x for x in (0.005, 0.01, 0.02, 0.05, 0.1, 0.25) if tallest <= 5 * x)
    y_axis = axis(
        f"Probability per {each}",
        ".1~%",
        range=[-0.09 * (len(references) + 0.6) * tallest, 1.05 * tallest],
        tickvals=np.arange(0, 1.05 * tallest, step),
    )
    height = 290 + 20 * len(references)
    return figure(traces, figure_axis(stat), y_axis, showlegend=True, height=height)


def difference(draws: Array, first: LegendEntry, second: LegendEntry, stat: Statistic) -> Figure:
    low, high = np.quantile(draws, [0.001, 0.999])
    width = max(high - low, 1e-4) / 50
    edges = np.arange(np.floor(low / width), np.ceil(high / width) + 1) * width
    x, y = edges[:-1] + width / 2, np.histogram(draws, edges)[0] / len(draws)
    parts = [(first, x > 0), (second, x < 0)]
    traces = [
        style.bars(f"{entry.name} ahead", x[part], y[part], entry.colour) for entry, part in parts
    ]
    what = "chance" if stat.yes_or_no else f"expected {stat.words}"
    a, b = (style.text(without_league(entry.name)) for entry in (first, second))
    title = f"{a}'s {what}<br>less {b}'s"
    x_axis = axis(title, ".1~%" if stat.yes_or_no else "")
    return figure(traces, x_axis, axis("Probability", ".0%"), barmode="overlay", bargap=0.05)


def intervals(series: Mapping[LegendEntry, Chance], stat: Statistic, mass: float = 0.95) -> Figure:
    traces = []
    for entry, chance in series.items():
        low, high = chance.hdi(mass) or (chance.mean, chance.mean)
        error = style.whiskers([chance.mean], [low], [high], entry.colour)
        traces.append(
            style.points(
                entry.name, [chance.mean], [style.text(entry.name)], entry.colour, 11, error_x=error
            )
        )
    x_axis = figure_axis(stat, rangemode="tozero", showgrid=True)
    return figure(
        traces, x_axis, axis("", type="category"), showlegend=False, height=100 + 50 * len(series)
    )


def leaders(table: pd.DataFrame, column: str, x_axis: dict[str, Any], shown: str) -> Figure:
    """A bar for each of some players, best at the top, with its figure `shown` in this format."""
    trace = style.bars(
        x_axis["title"]["text"],
        table[column],
        table.label.map(style.text),
        [kits.colours([team])[team] for team in table.team],
        orientation="h",
        text=table[column].map(shown.format).tolist(),
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    order = [*table.label.map(style.text)][::-1]
    y_axis = axis("", type="category", categoryarray=order, showgrid=False)
    # On a phone the names leave the axis no room for its title on one line.
    x_axis["title"]["text"] = x_axis["title"]["text"].replace(" in ", "<br>in ", 1)
    x_axis |= {"range": [0, 1.12 * max(table[column].max(), 0.01)], "showgrid": True}
    return figure([trace], x_axis, y_axis, height=95 + 25 * len(table))


def shares(table: pd.DataFrame, title: str, stat: Statistic) -> Figure:
    """The share of matches with any, in each of a table's groups."""
    labels = [
        f"{scored} of {played}"
        for scored, played in zip(table.scored, table.appearances, strict=True)
    ]
    shades = [style.colour(name) if title == "Position" else style.BLUE for name in table.index]
    trace = style.bars(
        "Share",
        table.index,
        table.scored / table.appearances,
        shades,
        text=labels,
        textposition="outside",
        cliponaxis=False,
    )
    y_axis = axis(f"Share with {stat.one}", ".0%", rangemode="tozero")
    return figure([trace], axis(title, type="category"), y_axis, height=300)


def by_match(rows: pd.DataFrame, stat: Statistic) -> Figure:
    unit = stat.unit.capitalize()
    opponents = [style.text(name) for name in rows.opponent.fillna("")]
    trace = style.points(
        unit, rows.date.dt.strftime("%Y-%m-%d"), rows[stat.column], style.BLUE, text=opponents
    )
    return figure([trace], axis("Date", type="date"), axis(unit, dtick=1), height=260)
