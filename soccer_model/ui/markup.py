"""Small pieces of HTML. Plain text is escaped wherever it joins them."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import quote, urlencode

import streamlit as st

from soccer_model.charts import kits

_LINKS = 4096  # are remembered, since a table of every player is drawn again at each click


class Html(str):
    """Markup, as against text that must still be escaped."""


def joined(parts: Iterable[object]) -> Html:
    return Html("".join(p if isinstance(p, Html) else escape(str(p)) for p in parts))


def tag(name: str, *content: object, **attributes: object) -> Html:
    """`name` may have classes, as in div.card. An attribute's underscores stand for hyphens."""
    element, *classes = name.split(".")
    given = ({"class": " ".join(classes)} if classes else {}) | attributes
    spelt = "".join(f' {k.replace("_", "-")}="{escape(str(v))}"' for k, v in given.items())
    return Html(f"<{element}{spelt}>{joined(content)}</{element}>")


def draw(*content: object) -> None:
    st.html(tag("div.ours", *content))


def href(page: str, **query: Any) -> str:
    return f"{page}?{urlencode({k: v for k, v in query.items() if v}, doseq=True)}"


@lru_cache(_LINKS)
def of_team(team: str, dataset: str) -> str:
    return href("team", team=team, dataset=dataset)


@lru_cache(_LINKS)
def of_player(player: str, dataset: str) -> str:
    return href("player", player=player, dataset=dataset)


def team(name: str, dataset: str) -> Html:
    return tag("a", name, href=of_team(name, dataset))


def player(key: str, name: str, dataset: str) -> Html:
    return tag("a", name, href=of_player(key, dataset))


def shade(club: str) -> str:
    return kits.colours([club])[club]


def dot(colour: str) -> Html:
    return tag("span.dot", style=f"background:{colour}")


def bar(shares: Iterable[float], colours: Iterable[str]) -> Html:
    parts = zip(shares, colours, strict=True)
    return tag("div.bar", *(tag("i", style=f"flex:{x:.4f};background:{c}") for x, c in parts))


def scrolling(table: Html, label: str) -> Html:
    return tag("div.scroll", table, tabindex=0, role="group", aria_label=label)


def labelled(address: str, label: str) -> str:
    """An address for a sortable table, which orders it by its `label` and shows only that."""
    page, query = address.split("?")
    return f"{page}?name={quote(label, safe='')}&{query}"


LABEL = r"\?name=([^&]*)"
