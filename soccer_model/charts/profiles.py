"""One team's or one player's matches, rates and shots."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.charts import style
from soccer_model.charts.style import Figure, axis, figure
from soccer_model.data.schema import PITCH
from soccer_model.distributions.arrays import Array

_SHOWN_OUT = 40  # metres of the pitch
# The goal area, the penalty area and the goal: half their widths, and their depths.
_BOXES = ((9.16, 5.5), (20.16, 16.5), (3.66, -1.5))


def _matches(rows: pd.DataFrame) -> list[str]:
    return [f"{style.text(r.opponent)}, {r.date.day} {r.date:%b %y}" for r in rows.itertuples()]


def _match_axis(rows: pd.DataFrame) -> dict:
    is_long = rows.date.max() - rows.date.min() > pd.Timedelta(days=300)
    days = [f"{day:%b %Y}" if is_long else f"{day.day} {day:%b}" for day in rows.date]
    step = -(-len(rows) // 5)
    ticks = {"tickvals": _matches(rows)[::-step], "ticktext": days[::-step], "tickangle": 0}
    return axis("Match", type="category", **ticks)


def form(rows: pd.DataFrame, unit: str, shade: str) -> Figure:
    """A team's `observed` counts as bars and, where it is known, what was expected."""
    x = _matches(rows)
    traces = [style.bars(unit, x, rows.observed, style.faded(shade, 0.5))]
    if rows["mean"].notna().any():
        error = style.whiskers(rows["mean"], rows.low, rows.high, style.GREY)
        traces.append(style.points("Expected", x, rows["mean"], style.GREY, 9, error_y=error))
    return figure(traces, _match_axis(rows), axis(unit), height=290, hovermode="x unified")


def minutes(rows: pd.DataFrame, shade: str) -> Figure:
    x, scored = np.array(_matches(rows)), (rows.goals > 0).to_numpy()
    traces = [
        style.bars(name, x[own], rows.minutes[own], colour)
        for name, own, colour in [
            ("Started", (rows.started == 1).to_numpy(), shade),
            ("Played", rows.started.isna().to_numpy(), shade),
            ("Came on", (rows.started == 0).to_numpy(), style.faded(shade, 0.45)),
        ]
        if own.any()
    ]
    goals: dict[str, Any] = {
        "mode": "markers+text",
        "text": [f"{n:.0f}" for n in rows.goals[scored]],
    }
    goals |= {"textfont": {"color": "white", "size": 11}, "hoverinfo": "skip"}
    above = rows.minutes[scored] + 9
    traces.append(
        style.points("Goals", x[scored], above, "#60646B", 16, meta="decoration", **goals)
    )
    x_axis = _match_axis(rows) | {"categoryarray": x}
    return figure(traces, x_axis, axis("Minutes", range=[0, 112]), height=290, barmode="overlay")


def finishing(running: pd.DataFrame, shade: str) -> Figure:
    x = _matches(running)
    traces = [
        *style.banded("Expected goals", x, running.xg, running.low, running.high, style.GREY),
        style.line("Goals", x, running.goals, shade, shape="hv"),
    ]
    y_axis = axis("Running total", rangemode="tozero")
    return figure(traces, _match_axis(running), y_axis, height=290, hovermode="x unified")


def against_position(ratios: Mapping[str, Array], position: str, shade: str) -> Figure:
    """Each figure's mean, low and high, as multiples of the position's."""
    mean, low, high = np.array([*ratios.values()]).T
    error = style.whiskers(mean, low, high, shade)
    return figure(
        [style.points("Multiple", mean, [*ratios], shade, 11, error_x=error)],
        axis(f"Times the average {position.lower()}'s", rangemode="tozero", showgrid=True),
        axis("", type="category", autorange="reversed"),
        shapes=[style.rule("x", 1, reach=1)],
        height=90 + 36 * len(ratios),
    )


def shot_map(places: pd.DataFrame, shade: str) -> Figure:
    """The goal is at the top. Shots from further out than is shown stand on the edge."""
    half, biggest = PITCH[1] / 2, max(places.shots.max(), 4)
    out = places.out.clip(upper=_SHOWN_OUT - 1)
    traces = [
        style.points(
            name,
            places.across[count > 0],
            out[count > 0],
            colour,
            (26 * np.sqrt(count[count > 0] / biggest)).to_numpy(),
            text=count[count > 0].astype(str).tolist(),
            hovertemplate=f"{name}: %{{text}}<extra></extra>",
        )
        for name, count, colour in [
            ("Shots", places.shots, style.faded(style.GREY, 0.55)),
            ("Goals", places.goals, shade),
        ]
    ]
    chalk: dict[str, Any] = {
        "line": {"color": style.faded(style.GREY, 0.7), "width": 1.5},
        "layer": "below",
    }
    shapes = [
        {"type": "rect", "x0": -wide, "x1": wide, "y0": 0, "y1": deep} | chalk
        for wide, deep in (*_BOXES, (half, _SHOWN_OUT + 5))
    ]
    shapes.append({"type": "path", "path": "M -7.3 16.5 Q 0 23.8 7.3 16.5"} | chalk)
    hidden = {"visible": False, "constrain": "domain"}
    return figure(
        traces,
        axis("Metres right of the middle", range=[-half - 1, half + 1], **hidden),
        axis("Metres from the goal line", range=[_SHOWN_OUT, -2], scaleanchor="x", **hidden),
        shapes=shapes,
        margin={"l": 0, "r": 0, "t": 4, "b": 4},
        height=290,
    )
