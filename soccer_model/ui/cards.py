"""A match on a card: what was forecast and, once it is played, what happened."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import tzinfo
from itertools import groupby
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import streamlit as st

from soccer_model import clock
from soccer_model.answers.review import day_of, result_of
from soccer_model.answers.words import percent
from soccer_model.charts import kits
from soccer_model.data.schema import LEAGUES
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.counts import Counts, padded
from soccer_model.statistics import GOALS, SCORED, SHOTS
from soccer_model.store.ledger import Json
from soccer_model.ui import markup
from soccer_model.ui.markup import Html, tag

READING = (
    "The bar is the result. The small charts are each side's likely shots, from 0 to over 30. "
    "Players' figures are their chances of scoring, allowing for not playing."
)
_SCORERS = 2  # of each side
_MOST_SHOTS = 32
# Striped, since some clubs play in grey.
_DRAW = "repeating-linear-gradient(135deg, #8A8F9899 0 2px, #8A8F9826 2px 5px)"


def zone() -> tzinfo:
    """The viewer's."""
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(st.context.timezone or clock.UK.key)
    return clock.UK


def local(date: object, kickoff: object) -> tuple[str, str]:
    """The day and the time in the viewer's zone. Without a kick-off, only the day."""
    timed = pd.notna(kickoff)
    moment = pd.Timestamp(kickoff).tz_convert(zone()) if timed else pd.Timestamp(date)
    return f"{moment:%a} {moment.day} {moment:%b}", f"{moment:%H:%M}" if timed else ""


def _when(entry: Json) -> tuple[str, str]:
    if not entry["facts"].get("date", True):
        return "Postponed", ""
    moved = day_of(entry) != entry["date"]
    return local(day_of(entry), None if moved else entry["kickoff"])


def by_day(entries: Iterable[Json]) -> None:
    ordered = sorted(entries, key=lambda entry: (day_of(entry), entry["kickoff"] or ""))
    markup.draw(
        *(
            markup.joined([tag("h2", day), tag("div.cards", *(_card(e, _when(e)[1]) for e in own))])
            for day, own in groupby(ordered, lambda entry: _when(entry)[0])
        )
    )


def grid(entries: Iterable[Json]) -> None:
    markup.draw(tag("div.cards", *(_card(e, " ".join(_when(e))) for e in entries)))


def _card(entry: Json, when: str) -> Html:
    """`entry` has the teams, what was `said` and any `facts`, as the ledger keeps them."""
    teams, dataset = (entry["home"], entry["away"]), entry["dataset"]
    shades, score = [*kits.colours(teams).values()], entry["facts"].get("counts", {}).get(GOALS.key)
    caption = " · ".join(filter(None, [when.strip(), LEAGUES.get(entry["league"])]))
    address = markup.href("match", home=teams[0], away=teams[1], dataset=dataset)
    more = tag("a", "Match", href=address, aria_label=f"Match: {' v '.join(teams)}")
    chances = entry["said"].get("result")
    return tag(
        "article.card",
        tag(
            "header",
            tag("span.quiet", caption),
            more if entry["said"]["counts"] and not score else "",
        ),
        names(teams, dataset, "–".join(map(str, score)) if score else "v"),
        result(chances, shades, result_of(entry)) if chances else "",
        _sides(_shots(entry, side, shade) for side, shade in enumerate(shades)),
        _sides(_scorers(entry, team) for team in teams),
    )


def names(teams: tuple[str, str], dataset: str, middle: str = "v") -> Html:
    home, away = (tag("span", markup.team(team, dataset)) for team in teams)
    return tag("div.teams", home, tag("span.middle", middle), away)


def result(chances: list[float], shades: list[str], happened: int | None = None) -> Html:
    chances = padded(np.array(chances), 3).tolist()
    labels = (
        _chance("div", name, chance, i == happened)
        for i, (name, chance) in enumerate(zip(("Home", "Draw", "Away"), chances, strict=True))
    )
    return tag(
        "div", markup.bar(chances, [shades[0], _DRAW, shades[1]]), tag("div.chances", *labels)
    )


def spread(heights: Array, shade: str, label: str, seen: int | None = None) -> Html:
    """A small chart, whose `heights` run from 0 to 1."""
    bars = (
        tag("i.seen" if i == seen else "i", style=f"height:{height:.0%};background:{shade}")
        for i, height in enumerate(heights.tolist())
    )
    return tag("div.spread", *bars, role="img", aria_label=label)


def _sides(parts: Iterable[Html]) -> Html:
    both = list(parts)
    return tag("div.sides", *(tag("div", part) for part in both)) if any(both) else Html()


def _chance(element: str, name: str, chance: float, happened: bool) -> Html:
    mark, element = (" ✓", f"{element}.happened") if happened else ("", element)
    return tag(element, tag("span", name), f" {percent(chance)}{mark}")


def _shots(entry: Json, side: int, shade: str) -> Html:
    """Every card has the same scale, from 0 up. The last bar takes any count beyond it."""
    if not (both := entry["said"]["counts"].get(SHOTS.key)):
        return Html()
    count = Counts(np.array(both[side]))
    seen = entry["facts"].get("counts", {}).get(SHOTS.key, [None, None])[side]
    heights = padded(count.pmf[:_MOST_SHOTS], _MOST_SHOTS) / count.pmf.max()
    likely = "Likely shots: {} to {}".format(*count.hdi(0.8))
    if seen is None:
        return markup.joined([spread(heights, shade, likely), f"{count.mean:.1f} shots expected"])
    chart = spread(heights, shade, likely, min(seen, _MOST_SHOTS - 1))
    return markup.joined([chart, tag("b", f"{seen} shots"), f", {count.mean:.1f} expected"])


def _scorers(entry: Json, team: str) -> Html:
    """The likeliest, and any others who scored."""
    own = [p for p in entry["said"]["players"] if p["team"] == team and "p_score" in p]
    did = entry["facts"].get("players", {})
    return markup.joined(
        _chance(
            "div.scorer", markup.player(p["id"], p["name"], entry["dataset"]), p["p_score"], scored
        )
        for rank, p in enumerate(sorted(own, key=lambda p: -p["p_score"]))
        if (scored := bool(did.get(p["id"], {}).get(SCORED.key))) or rank < _SCORERS
    )


def ranked(rows: Iterable[tuple[Html, float, str]]) -> Html:
    """A short list with a bar for each: its label, its share of 1 and its colour."""
    listed = list(rows)
    most = max(share for _, share, _ in listed) or 1
    items = (
        tag(
            "li",
            tag("span", label),
            tag("b", percent(share)),
            tag("i", style=f"width:{share / most:.0%};background:{shade}"),
        )
        for label, share, shade in listed
    )
    return tag("ol.ranked", *items)
