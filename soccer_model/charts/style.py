"""One palette and one layout, which read well on light and dark backgrounds."""

import html
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from soccer_model import models
from soccer_model.data.schema import POSITIONS
from soccer_model.evaluation import baselines

# Plotly's figures, as plain dictionaries.
Figure = dict[str, Any]
Trace = dict[str, Any]

# Okabe and Ito's colour-blind-safe colours.
BLUE, ORANGE, GREEN, RED, SKY, PINK = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#56B4E9",
    "#CC79A7",
)
GREY = "#8A8F98"
_INK, _GRID, _CLEAR = "#50535E", "rgba(138,143,152,0.2)", "rgba(0,0,0,0)"
DASHES = ("solid", "dash", "dot", "dashdot")
PICTURE_WIDTH = 900
FROZEN = "Frozen forecasts"

_FIXED = (
    dict(
        zip(
            map(str, models.ALL),
            [GREEN, ORANGE, BLUE, RED, BLUE, RED, GREEN, RED, RED],
            strict=False,
        )
    )
    | dict(zip(POSITIONS, [PINK, GREEN, ORANGE, BLUE], strict=True))
    | {baselines.GAP.name: PINK, baselines.LAST_TEN.name: PINK, FROZEN: BLUE}
)


def colour(model_or_position: str) -> str:
    return _FIXED.get(model_or_position, GREY)


def faded(hex_colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(hex_colour[1:]), opacity)


def text(name: object) -> str:
    """Plotly reads tags in labels, so names are escaped."""
    return html.escape(str(name), quote=False)


def _trace(name: str, x: Any, y: Any, **settings: Any) -> Trace:
    return {"name": text(name), "x": np.asarray(x), "y": np.asarray(y)} | settings


def line(name: str, x: Any, y: Any, shade: str, /, **settings: Any) -> Trace:
    style = {
        "color": shade,
        "dash": settings.pop("dash", "solid"),
        "width": settings.pop("width", 2.5),
        "shape": settings.pop("shape", "linear"),
    }
    return _trace(name, x, y, type="scatter", mode="lines", line=style) | settings


def points(name: str, x: Any, y: Any, shade: Any, size: Any = 8, **settings: Any) -> Trace:
    return (
        _trace(name, x, y, type="scatter", mode="markers", marker={"color": shade, "size": size})
        | settings
    )


def bars(name: str, x: Any, y: Any, shade: Any, **settings: Any) -> Trace:
    return _trace(name, x, y, type="bar", marker={"color": shade}) | settings


def band(name: str, x: Any, low: Any, high: Any, shade: str, opacity: float = 0.18) -> list[Trace]:
    quiet = {"width": 0, "showlegend": False, "hoverinfo": "skip"}
    return [
        line(f"{name}, low", x, low, shade, **quiet),
        line(
            f"{name}, high",
            x,
            high,
            shade,
            fill="tonexty",
            fillcolor=faded(shade, opacity),
            **quiet,
        ),
    ]


def banded(
    name: str, x: Any, y: Any, low: Any, high: Any, shade: str, **settings: Any
) -> list[Trace]:
    """A line in its band. Hidden whiskers carry the band's ends into the line's `numbers`."""
    ends = whiskers(y, low, high, shade) | {"visible": False}
    edges = [trace | {"meta": "decoration"} for trace in band(name, x, low, high, shade, 0.22)]
    return [*edges, line(name, x, y, shade, error_y=ends, **settings)]


def whiskers(middle: Any, low: Any, high: Any, shade: str) -> dict[str, Any]:
    middle, low, high = (np.asarray(values, float) for values in (middle, low, high))
    return {
        "array": high - middle,
        "arrayminus": middle - low,
        "color": shade,
        "thickness": 2,
        "width": 0,
    }


def shading(x: Any, y: Any, shade: str) -> Trace:
    """The area under part of a curve."""
    quiet = {"showlegend": False, "hoverinfo": "skip", "meta": "decoration"}
    return line("", x, y, shade, width=0, fill="tozeroy", fillcolor=faded(shade, 0.18)) | quiet


def count_axis(title: str, values: int) -> dict[str, Any]:
    """Plotly would put ticks between whole numbers when there are few."""
    return axis(title, dtick=1) if values < 14 else axis(title)


def rule(
    axis: str,
    at: float,
    label: str = "",
    shade: str = GREY,
    anchor: str = "center",
    reach: float = 0.94,
) -> dict[str, Any]:
    """A dotted line across the whole chart, at a value of `axis`."""
    other = "y" if axis == "x" else "x"
    caption = {
        "text": label,
        "textposition": "end",
        "textangle": 0,
        "xanchor": anchor,
        "yanchor": "bottom",
        "font": {"color": shade},
    }
    return {
        "type": "line",
        f"{axis}0": at,
        f"{axis}1": at,
        f"{other}ref": "paper",
        f"{other}0": 0,
        f"{other}1": reach,
        "line": {"color": shade, "dash": "dot", "width": 1.5},
        "label": caption,
    }


def axis(title: str, tickformat: str = "", /, **settings: Any) -> dict[str, Any]:
    hover = ".1%" if "%" in tickformat else ".4~r" if "type" not in settings else ""
    return {
        "title": {"text": title, "standoff": 12},
        "tickformat": tickformat,
        "hoverformat": hover,
        "exponentformat": "power",
        "gridcolor": _GRID,
        "zerolinecolor": _GRID,
        "showspikes": False,
        "fixedrange": True,
        "automargin": True,
    } | settings


def figure(traces: list[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    usual = {
        "xaxis": {"showgrid": False, "zeroline": False} | x,
        "yaxis": y,
        "height": 330,
        "plot_bgcolor": _CLEAR,
        "modebar": {"bgcolor": _CLEAR, "color": GREY, "activecolor": BLUE},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
            "traceorder": "normal",
            "bgcolor": _CLEAR,
        },
        "hoverlabel": {"namelength": -1, "bgcolor": "white", "font": {"color": _INK}},
        # Room enough for the usual labels: to widen a margin, Plotly draws everything again.
        "margin": {"l": 68, "r": 18, "t": 12, "b": 52, "pad": 6},
        "autosize": True,
    }
    return {"data": traces, "layout": usual | layout}


def numbers(chart: Figure) -> pd.DataFrame:
    """The values behind a figure, as a long table. A trace's `meta` may hold more columns."""
    titles = {key: chart["layout"][f"{key}axis"]["title"]["text"] or key for key in "xy"}
    titles = {key: title.replace("<br>", " ") for key, title in titles.items()}
    tables = []
    for trace in chart["data"]:
        if trace.get("meta") == "decoration":
            continue
        table = pd.DataFrame({"series": trace["name"]} | {titles[key]: trace[key] for key in "xy"})
        errors = {key: trace[f"error_{key}"] for key in "xy" if f"error_{key}" in trace}
        for key, error in errors.items():
            whose = f"{titles[key]}, " if len(errors) > 1 else ""
            table[f"{whose}low"] = trace[key] - error["arrayminus"]
            table[f"{whose}high"] = trace[key] + error["array"]
        table = table.assign(**trace.get("meta", {}))
        if "z" in trace:
            table["probability"] = trace["z"]
        elif trace.get("text") is not None:
            table["label"] = list(trace.get("hovertext", trace["text"]))
        tables.append(table)
    return pd.concat(tables).map(
        lambda cell: html.unescape(cell) if isinstance(cell, str) else cell
    )


def legend(chart: Figure) -> list[tuple[str, str, str]]:
    """The name, colour and dash of each series that needs naming. Bars and points have no dash."""
    if not chart["layout"].get("showlegend", len(chart["data"]) > 1):
        return []
    entries = []
    for trace in (trace for trace in chart["data"] if trace.get("showlegend", True)):
        look = trace.get("line") or trace["marker"]
        entries.append((trace["name"], look["color"], look.get("dash", "")))
    return entries


def as_picture(chart: Figure, title: str, notes: Iterable[str]) -> Figure:
    """The figure with all that it needs to stand alone, at `PICTURE_WIDTH`."""
    heading, lines = (
        [text(line) for part in parts for line in textwrap.wrap(part, width)]
        for parts, width in (([title], 76), (notes, 150))
    )
    layout, rows = chart["layout"], -(-sum(len(x) + 9 for x, _, _ in legend(chart)) // 115)
    top, bottom = 40 + 24 * len(heading) + 22 * rows, 90 + 17 * len(lines)
    footer = {"text": "<br>".join(lines), "showarrow": False, "align": "left", "font": {"size": 12}}
    footer |= {"xref": "paper", "x": 0, "xanchor": "left", "xshift": -50}
    footer |= {"yref": "paper", "y": 0, "yanchor": "top", "yshift": -72}
    height = layout["height"] + top + bottom - 40
    placed = {"x": 0.02, "xanchor": "left", "y": 1 - 30 / height, "yanchor": "top"}
    return chart | {
        "layout": layout
        | {
            "title": {"text": "<br>".join(heading), "font": {"size": 18}} | placed,
            "annotations": [*layout.get("annotations", ()), footer],
            "margin": layout["margin"] | {"t": top, "b": bottom},
            "height": height,
        }
    }
