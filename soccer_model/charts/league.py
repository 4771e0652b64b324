"""Scores and finishing positions as heat maps, and teams' ratings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.charts import kits, style
from soccer_model.charts.style import Figure, axis, figure
from soccer_model.distributions.arrays import Array

_MOST_GOALS = 6
_LEAST_LABELLED = 0.005
_SHADING = {0: 0.04, 0.25: 0.25, 1: 0.6}  # see-through, so that it suits either theme


def _heat_map(chances: Array, x: Sequence[str], y: Sequence[str], digits: int) -> style.Trace:
    """As columns of x, y and z, so that its numbers can be downloaded."""
    z = chances.ravel()
    return {
        "type": "heatmap",
        "name": "Probability",
        "x": np.tile(x, len(y)),
        "y": np.repeat([*map(style.text, y)], len(x)),
        "z": z,
        "text": [f"{100 * p:.{digits}f}" if p > _LEAST_LABELLED / 10**digits else "" for p in z],
        "texttemplate": "%{text}",
        "textfont": {"size": 12, "color": "#1A1D23"},
        "hovertemplate": "%{y}, %{x}: %{z:.1%}<extra></extra>",
        "colorscale": [[at, style.faded(style.BLUE, share)] for at, share in _SHADING.items()],
        "zmin": 0,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }


def _categories(title: str, **settings: Any) -> dict[str, Any]:
    return axis(style.text(title), type="category", showgrid=False, dtick=1, **settings)


def scores(grid: Array, teams: tuple[str, str]) -> Figure:
    last = min(_MOST_GOALS, len(grid) - 1)
    for side in (0, 1):
        grid = np.add.reduceat(grid, np.arange(last + 1), axis=side)
    labels = [*map(str, range(last)), f"{last}+"]
    x, y = (f"Goals for {team}" for team in teams[::-1])
    trace = _heat_map(grid, labels, labels, 1)
    return figure([trace], _categories(x), _categories(y), height=420)


def positions(projection: pd.DataFrame) -> Figure:
    places = [str(place + 1) for place in range(len(projection))]
    trace = _heat_map(np.stack(projection.positions), places, projection.index, 0)
    y_axis = _categories("", autorange="reversed")
    return figure([trace], _categories("Final position"), y_axis, height=110 + 27 * len(places))


def ranges(name: str, teams: pd.Index, middle: Any, low: Any, high: Any, shade: str) -> style.Trace:
    error = style.whiskers(middle, low, high, shade)
    return style.points(name, middle, teams.map(style.text), shade, 9, error_x=error)


def ranking(traces: list[style.Trace], title: str) -> Figure:
    teams = len(traces[0]["y"])
    y_axis = _categories("", range=[teams - 0.5, -0.5])
    return figure(traces, axis(title, showgrid=True), y_axis, height=130 + 26 * teams)


def _label_places(x: pd.Series, y: pd.Series) -> list[str]:
    """For each name, a corner of its point that no other name or point takes, or nothing."""
    # In letters across and lines up, for a chart of the usual size.
    points = np.column_stack(
        [(v - v.min()) / (np.ptp(v) or 1) * size for v, size in ((x, 115), (y, 30))]
    )
    taken = [(*point, 1, 0.5) for point in points]
    places = []
    for (across, up), name in zip(points, x.index, strict=True):
        half = len(name) / 2
        boxes = {
            f"{row} {side}": (across + right * (half + 0.6), up + rise, half, 0.5)
            for row, rise in {"top": 1.01, "bottom": -1.01}.items()
            for side, right in {"right": 1, "left": -1}.items()
        }
        clear = (
            place
            for place, (bx, by, w, h) in boxes.items()
            if all(abs(bx - tx) >= w + tw or abs(by - ty) >= h + th for tx, ty, tw, th in taken)
        )
        places.append(place := next(clear, ""))
        taken += [boxes[place]] if place else []
    return places


def scatter(ratings: pd.DataFrame) -> Figure:
    free = _label_places(ratings.attack, -ratings.defence)
    faint = style.faded(style.GREY, 0.3)
    errors = {
        f"error_{key}": style.whiskers(ratings[x], ratings[f"{x}_low"], ratings[f"{x}_high"], faint)
        for key, x in {"x": "attack", "y": "defence"}.items()
    }
    trace = style.points(
        "Teams",
        ratings.attack,
        ratings.defence,
        [kits.colours([team])[team] for team in ratings.index],
        12,
        mode="markers+text",
        text=[
            style.text(team) if place else ""
            for team, place in zip(ratings.index, free, strict=True)
        ],
        hovertext=ratings.index.map(style.text).tolist(),
        textposition=[place or "top center" for place in free],
        cliponaxis=False,
        **errors,
    )
    y_axis = axis("Goals conceded a match", autorange="reversed")
    return figure([trace], axis("Goals scored a match", showgrid=True), y_axis, height=620)
