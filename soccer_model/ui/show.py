"""How pages show answers, charts, tables and verdicts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import unescape
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from soccer_model.answers.verdicts import Verdict
from soccer_model.charts import style
from soccer_model.data import layouts
from soccer_model.data.export import csv_bytes
from soccer_model.models.base import Model
from soccer_model.statistics import Statistic
from soccer_model.store.dataset import Dataset
from soccer_model.ui import frame, markup, provenance
from soccer_model.ui.markup import Html, tag
from soccer_model.ui.text import plain

HDI = "The highest density interval (HDI) is the shortest range that holds the stated probability."
CORE_CREDIT = f"[FPL-Core-Insights]({layouts.FPL_CORE_LINK})"


def answer(sentence: object) -> None:
    provenance.current().answer = str(sentence)
    markup.draw(tag("h2.answer", sentence))


def section(title: str) -> None:
    markup.draw(tag("h2", title))


def notes(texts: Iterable[str]) -> None:
    """Keeps its place when there are none, so that the elements below need not be built again."""
    if distinct := dict.fromkeys(texts):
        st.info("  \n".join(map(plain, distinct)), icon=":material/info:")
    else:
        st.empty()


def verdicts(*found: Verdict) -> None:
    marks = {
        True: ":green[:material/check_circle:]",
        False: ":red[:material/error:]",
        None: ":gray[:material/help:]",
    }
    st.container(border=True).markdown(
        "  \n".join(f"{marks[v.passed]} {plain(v.text)}" for v in found)
    )


def chart(figure: style.Figure, name: str, reading: str, title: str = "") -> None:
    """A figure, a sentence on how to read it, and buttons for its picture and its numbers.

    The picture has this `title`, or else the page's answer.
    """
    # Plotly's own legend would take its room from the plot, and leave little on a phone.
    markup.draw(tag("div.legend", *(_key(*entry) for entry in style.legend(figure))))
    bare = figure | {"layout": figure["layout"] | {"showlegend": False}}
    st.plotly_chart(bare, key=f"chart:{name}", config={"displayModeBar": False}, alt=reading)
    source = replace(provenance.current())
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"reading:{name}"
    ):
        st.caption(reading, width="stretch")
        with st.container(horizontal=True, wrap=False, width="content"):
            if st.button("Picture", f"picture:{name}", type="tertiary", icon=":material/image:"):
                notes = [reading, *source.lines]
                _picture(
                    style.as_picture(figure, title or source.answer or source.title, notes), name
                )
            download(lambda: source.added_to(style.numbers(figure), reading=reading), name)


def _key(name: str, colour: str, dash: str) -> Html:
    border = {"solid": "solid", "dot": "dotted"}.get(dash, "dashed")
    look = f"border-top-style:{border};border-color:{colour}" if dash else f"background:{colour}"
    return tag("span", tag("i.line" if dash else "i", style=look), unescape(name))


@st.dialog("Save this picture", width="large")
def _picture(figure: style.Figure, name: str) -> None:
    kind = st.segmented_control("Format", ["PNG", "SVG"], default="PNG", required=True).lower()
    saved = {"filename": name, "format": kind, "scale": 2 if kind == "png" else 1}
    saved |= {"width": style.PICTURE_WIDTH, "height": figure["layout"]["height"]}
    config = {"modeBarButtons": [["toImage"]], "displaylogo": False, "displayModeBar": True}
    with st.container(key="picture"):
        config |= {"toImageButtonOptions": saved}
        st.plotly_chart(figure, width=style.PICTURE_WIDTH, config=config, key=f"picture as {kind}")


def download(table: Callable[[], pd.DataFrame], name: str, label: str = "CSV") -> None:
    st.download_button(
        label,
        lambda: csv_bytes(table()),
        f"{name}.csv",
        "text/csv",
        key=f"download:{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


@dataclass(frozen=True, eq=False)
class Linked:
    """A column of teams' names or, with their `ids`, of players'."""

    title: str
    dataset: Dataset
    ids: Iterable[str] | None = None
    pinned: bool = False

    @property
    def config(self) -> Any:
        return st.column_config.LinkColumn(
            self.title,
            display_text=markup.LABEL,
            alignment="left",
            pinned=self.pinned,
            width=170 if self.pinned else None,
        )

    def addresses(self, names: pd.Series) -> list[str | None]:
        page, keys = (markup.of_team, names) if self.ids is None else (markup.of_player, self.ids)
        return [
            markup.labelled(page(key, self.dataset.name), name) if isinstance(name, str) else None
            for key, name in zip(keys, names, strict=True)
        ]


def table(rows: pd.DataFrame, columns: Mapping[str, Any], name: str = "", **settings: Any) -> None:
    """A sortable table. `columns` gives a title, or a title, number format and help, for each.

    A column that is `Linked` leads to its teams' or players' pages.
    """
    config = {
        column: st.column_config.NumberColumn(spec[0], format=spec[1], help=(*spec, None)[2])
        if isinstance(spec, tuple)
        else spec.config
        if isinstance(spec, Linked)
        else spec
        for column, spec in columns.items()
        if column in rows
    }
    links = {c: x.addresses(rows[c]) for c in config if isinstance(x := columns[c], Linked)}
    shown = rows[list(config)].assign(**links)
    percents = [c for c in config if isinstance(columns[c], tuple) and columns[c][1].endswith("%%")]
    scaled = shown.assign(**{column: 100 * shown[column] for column in percents})
    st.dataframe(scaled, column_config=config, hide_index=True, placeholder="–", **settings)
    if name:
        source = replace(provenance.current())
        download(lambda: source.added_to(rows), name)


def summary(rows: Sequence[Mapping[str, str]]) -> None:
    """A few rows of figures that are already worded."""
    head = tag("thead", tag("tr", *(tag("th", title, scope="col") for title in rows[0])))
    body = (tag("tr", *(tag("td", cell) for cell in row.values())) for row in rows)
    label = ", ".join(rows[0])
    markup.draw(markup.scrolling(tag("table", head, tag("tbody", *body)), label))


def dead_end(message: str) -> NoReturn:
    """An empty state that the Your data page can mend."""
    st.info(plain(message), icon=":material/info:")
    frame.link(frame.YOUR_DATA)
    frame.stop()


def require(dataset: Dataset, model: Model, stat: Statistic) -> None:
    if not dataset.has(model, stat):
        dead_end(f"This dataset has no {model} fit. Fit it again with every model.")


def credit(dataset: Dataset) -> None:
    credits = dataset.manifest["source"]["credits"]
    told = [f"{CORE_CREDIT}." if own == layouts.FPL_CORE_CREDIT else plain(own) for own in credits]
    st.caption(f"Data: {' '.join(told)}" if told else "")
