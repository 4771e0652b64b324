"""The edges in a sheet, and the profit of recorded bets."""

import pandas as pd

from soccer_model.charts import style
from soccer_model.charts.style import Figure, axis, figure


def edges(rows: pd.DataFrame) -> Figure:
    """Each bet is named on its own line above its interval, since the names are long."""
    places = pd.RangeIndex(1, len(rows) + 1)
    labels = rows.home + " v " + rows.away + " · " + rows.bet + rows.odds.map(" at {:.2f}".format)
    trace = style.points(
        "Edge",
        rows.edge,
        places,
        style.BLUE,
        error_x=style.whiskers(rows.edge, rows.edge_low, rows.edge_high, style.BLUE),
        text=labels.map(style.text).tolist(),
        hovertemplate="%{text}<br>Edge %{x:+.1%}<extra></extra>",
    )
    left = {"xref": "paper", "x": 0, "xanchor": "left", "yshift": 12, "showarrow": False}
    return figure(
        [trace],
        axis("Edge", "+.0%", zeroline=True, zerolinewidth=3),
        axis("Rank", range=[len(rows) + 0.6, 0.1], visible=False),
        height=110 + 38 * len(rows),
        margin={"l": 8, "r": 18, "t": 8, "b": 68, "pad": 8},
        annotations=[left | {"y": y, "text": x} for y, x in enumerate(trace["text"], 1)],
    )


def profit(running: pd.DataFrame) -> Figure:
    """It starts from nothing on the day before the first result."""
    days = pd.to_datetime(running.index)
    days = days.insert(0, days[0] - pd.Timedelta(days=1)).strftime("%Y-%m-%d")
    own = pd.concat([running[:1] * 0, running])
    traces = [
        *style.banded("Expected", days, own.expected, own.low, own.high, style.GREY, dash="dot"),
        style.line("Profit", days, own.profit, style.BLUE, mode="lines+markers"),
    ]
    ticks = {"dtick": "D1"} if len(days) < 4 else {}
    return figure(
        traces,
        axis("Day", "%e %b", type="date", hoverformat="%e %b %Y", **ticks),
        axis("Profit so far"),
    )
