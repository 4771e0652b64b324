"""How well models fit, side by side. Each takes the models' saved tables, by model name."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from soccer_model.charts import style
from soccer_model.charts.style import Figure, axis, figure

ByModel = Mapping[str, pd.DataFrame]

_RESIDUAL = "Mean residual, in standard deviations"


def _diagonal(name: str, *values: pd.Series) -> style.Trace:
    ends = [min(v.min() for v in values), max(v.max() for v in values)]
    return style.line(name, ends, ends, style.GREY, dash="dot", width=1.5, meta="decoration")


def _curves(tables: ByModel, x: str, y: str) -> list[style.Trace]:
    return [
        style.line(name, t[x], t[y], style.colour(name), mode="lines+markers", width=2)
        for name, t in tables.items()
    ]


def fitted_rates(tables: ByModel, title: str, counted: str) -> Figure:
    edges = np.histogram_bin_edges(pd.concat(tables.values()).fitted, 25)
    x = (edges[1:] + edges[:-1]) / 2
    traces = [
        style.line(name, x, np.histogram(table.fitted, edges)[0], style.colour(name), shape="hvh")
        for name, table in tables.items()
    ]
    return figure(traces, axis(title), axis(counted, rangemode="tozero"), showlegend=True)


def residuals(tables: ByModel, against: str, x_axis: dict) -> Figure:
    rules = [style.rule("y", 0)]
    return figure(
        _curves(tables, against, "residual"), x_axis, axis(_RESIDUAL), shapes=rules, showlegend=True
    )


def residuals_by_unit(tables: ByModel, labels: Mapping[str, str], rows: str) -> Figure:
    traces = [
        style.points(
            name,
            t.rows,
            t.residual,
            style.faded(style.colour(name), 0.6),
            6,
            text=_named(t, labels),
        )
        for name, t in tables.items()
    ]
    return figure(traces, axis(rows), axis(_RESIDUAL), shapes=[style.rule("y", 0)], showlegend=True)


def _named(table: pd.DataFrame, labels: Mapping[str, str]) -> list[str]:
    return [style.text(labels.get(key, key)) for key in table.index.tolist()]


def variance(tables: ByModel, title: str) -> Figure:
    traces = [_diagonal("Poisson: variance = mean", *(table.fitted for table in tables.values()))]
    for name, table in tables.items():
        traces += [
            style.line(
                f"{name}, expected",
                table.fitted,
                table.variance,
                style.colour(name),
                width=1.5,
                showlegend=False,
            ),
            style.points(name, table.fitted, table.squared, style.colour(name)),
        ]
    return figure(traces, axis(title), axis("Residual variance"))


def rootogram(table: pd.DataFrame, model: str, unit: str) -> Figure:
    seen, expected = np.sqrt(table.observed), np.sqrt(table.expected)
    traces = [
        style.bars(
            "Observed, hanging",
            table.index,
            seen,
            style.faded(style.GREY, 0.55),
            base=(expected - seen).to_numpy(),
        ),
        style.line(
            model, table.index, expected, style.colour(model), mode="lines+markers", width=2
        ),
    ]
    return figure(
        traces,
        style.count_axis(unit, len(table)),
        axis("Square root of the count"),
        shapes=[style.rule("y", 0)],
        height=300,
        bargap=0.1,
    )


def coverage(tables: ByModel) -> Figure:
    traces = [
        style.bars(
            name,
            [f"{level:.0%}" for level in t.index],
            100 * (t.held - t.get("stated", t.index)),
            style.colour(name),
        )
        for name, t in tables.items()
    ]
    y_axis = axis("Held less expected, in points")
    return figure(traces, axis("Interval", type="category"), y_axis, showlegend=True, height=300)


def shrinkage(
    table: pd.DataFrame, model: str, labels: Mapping[str, str], unit: str, chosen: str | None
) -> Figure:
    size = 5 + 9 * np.sqrt(table.rows / table.rows.max()).to_numpy()
    marker = {"color": style.faded(style.colour(model), 0.55), "size": size, "line": {"width": 0}}
    traces = [
        _diagonal("No shrinkage", table.observed),
        style.points(
            model, table.observed, table.fitted, "", marker=marker, text=_named(table, labels)
        ),
    ]
    if chosen:
        raw, pooled = table.loc[chosen, ["observed", "fitted"]]
        ring = {"color": style.PINK, "size": [0, 14], "opacity": 1}
        path = style.line(labels.get(chosen, chosen), [raw, raw], [raw, pooled], style.PINK)
        traces.append(path | {"mode": "lines+markers", "marker": ring, "meta": "decoration"})
    return figure(traces, axis(f"Raw {unit}"), axis(f"Pooled {unit}"), height=420)


def other_picks(tables: ByModel) -> Figure:
    traces = [_diagonal("As large as the posterior sd", *(t.posterior_sd for t in tables.values()))]
    traces += [
        style.points(
            name,
            t.posterior_sd,
            t.pick_sd,
            style.faded(style.colour(name), 0.6),
            7,
            text=_named(t, {}),
        )
        for name, t in tables.items()
    ]
    return figure(
        traces, axis("Posterior sd of a team's rate"), axis("Its sd across picks of sides")
    )


def gaps(values: pd.Series, errors: pd.Series, title: str) -> Figure:
    """Models' differences, with two standard errors either side."""
    traces = []
    for name, value in values.sort_values().items():
        shade, reach = style.colour(name), 2 * errors[name]
        error = style.whiskers([value], [value - reach], [value + reach], shade)
        traces.append(style.points(name, [value], [name], shade, 11, error_x=error))
    x_axis, rules = axis(title, showgrid=True), [style.rule("x", 0)]
    return figure(
        traces,
        x_axis,
        axis("", type="category"),
        shapes=rules,
        showlegend=False,
        height=100 + 40 * len(values),
    )


def calibration(tables: ByModel) -> Figure:
    tables = {name: t.assign(excess=100 * (t.observed - t.forecast)) for name, t in tables.items()}
    x_axis = axis("Forecast probability of a count this low", ".0%")
    y_axis = axis("Observed less forecast, in points")
    return figure(
        _curves(tables, "forecast", "excess"), x_axis, y_axis, shapes=[style.rule("y", 0)]
    )


def reliability(tables: ByModel, what: str, *, counted: bool = False) -> Figure:
    """The band is that of the first."""
    table = next(iter(tables.values()))
    traces = [
        *style.band("Simultaneous 99% band", table.forecast, table.low, table.high, style.GREY),
        _diagonal("Perfect", table.forecast),
        *_curves(tables, "forecast", "observed"),
    ]
    if counted:
        return figure(traces, axis(f"Forecast {what}"), axis(f"Mean {what}"))
    return figure(traces, axis("Forecast chance", ".0%"), axis(f"Share {what}", ".0%"))
