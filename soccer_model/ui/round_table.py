"""A round of fixtures as one table: two rows for each match, shaded by probability."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from soccer_model.ui import cards, frame, markup
from soccer_model.ui.markup import Html, tag

Row = dict[str, Any]


def draw(
    table: pd.DataFrame,
    lines: Sequence[float],
    totals: Sequence[float],
    side: str,
    *,
    odds: bool,
    linked: bool,
) -> None:
    """`side` is over or under. The cells hold its chances or, with `odds`, their fair odds."""

    def figures(
        row: Row, prefix: str, own: Sequence[float], market: str, **span: int
    ) -> list[Html]:
        mean = f"{row[f'{prefix}mean']:.1f}"
        address = _address(row, market=market, tab="Lines")
        hdi = f"{row[f'{prefix}hdi_low']}–{row[f'{prefix}hdi_high']}"
        chances = (row[f"{prefix}{side}_{line}"] for line in own)
        return [
            tag(
                "td.figure.apart",
                tag("a", tag("b", mean), href=address) if linked else mean,
                **span,
            ),
            tag("td.figure.quiet", hdi, **span),
            *(tag("td.shaded", _cell(p, odds), style=f"--chance:{p:.2f}", **span) for p in chances),
        ]

    def match(home: Row, away: Row) -> Html:
        when = markup.joined(
            tag("div", part) for part in cards.local(home["date"], home["kickoff"])
        )
        first, second = (
            [tag("th", *_team(row), scope="row"), *figures(row, "", lines, market)]
            for row, market in ((home, "home"), (away, "away"))
        )
        day = tag("td", tag("a", when, href=_address(home)) if linked else when, rowspan=2)
        total = figures(home, "total_", totals, "total", rowspan=2)
        return tag("tbody", tag("tr", day, *first, *total), tag("tr", *second))

    def titles(own: Sequence[float]) -> list[Html]:
        return [tag("th.figure", title, scope="col") for title in ("Mean", "95% HDI", *own)]

    what = f"fair odds {side}" if odds else f"chance {side}"
    groups = (
        tag("th", f"{whose}: {what} each line", colspan=2 + len(own), scope="colgroup")
        for whose, own in (("Each team", lines), ("Total", totals))
    )
    corner = (tag("th", title, rowspan=2, scope="col") for title in ("Kick-off", "Home, away"))
    head = tag("thead", tag("tr", *corner, *groups), tag("tr", *titles(lines), *titles(totals)))
    rows = table.to_dict("records")
    body = map(match, rows[::2], rows[1::2], strict=True)
    markup.draw(markup.scrolling(tag("table.round", head, *body), "Fixtures"))


def _cell(chance: float, odds: bool) -> str:
    if odds:
        return f"{1 / chance:.2f}" if chance > 0.001 else "–"
    return f"{chance:.0%}" if 0.005 <= chance < 0.995 else "<1%" if chance < 0.5 else ">99%"


def _team(row: Row) -> tuple[Html, Html]:
    return markup.dot(markup.shade(row["team"])), markup.team(row["team"], row["dataset"])


def _address(row: Row, **view: str) -> str:
    home, away = (row["team"], row["opponent"])[:: 1 if row["at_home"] else -1]
    about = {key: row[key] for key in ("dataset", "stat", "league")}
    return markup.href(frame.MATCH.name, home=home, away=away, **about, **view)
