"""A visitor's price sheet. It is too large for the address, so it lives in their session alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import pandas as pd
import streamlit as st

from soccer_model.answers import round_sheet, schedule
from soccer_model.data import files, price_sheets
from soccer_model.errors import SoccerModelError
from soccer_model.store.dataset import Dataset
from soccer_model.ui import grid, show
from soccer_model.ui.text import plain_lines

_EXAMPLE = (
    "home,away,market,subject,pick,line,odds,stake\nArsenal,Chelsea,shots,Arsenal,over,13.5,10/11,5"
)


@dataclass
class _Draft:
    table: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    problem: str = ""

    @property
    def filled_rows(self) -> pd.DataFrame:
        return self.table[self.table.drop(columns="row").ne("").any(axis=1)]

    def set_table(self, table: pd.DataFrame) -> None:
        self.table = table

    def add_markets(self, markets: pd.DataFrame) -> None:
        """Append the `markets` that the sheet lacks, so that nothing typed is lost."""
        held, keys = self.filled_rows, list(price_sheets.MARKET_COLUMNS)
        markets = markets[~markets.set_index(keys).index.isin(held.set_index(keys).index)]
        markets = markets.assign(row=max(held.row, default=0) + 1 + pd.RangeIndex(len(markets)))
        self.table = pd.concat([held, markets], ignore_index=True).fillna("")


def _get_draft() -> _Draft:
    blank = pd.DataFrame("", range(3), price_sheets.COLUMNS).assign(row=[1, 2, 3])
    draft: _Draft = st.session_state.setdefault("sheet", _Draft(blank))
    return draft


def _open(gather: Callable[[], list[files.File]]) -> None:
    """A file that cannot be read leaves the sheet as it was."""
    try:
        if given := gather():
            st.session_state["sheet"] = _Draft(*price_sheets.opened(given))
        _get_draft().problem = ""
    except SoccerModelError as error:
        _get_draft().problem = str(error)


def _uploaded() -> list[files.File]:
    upload = st.session_state["sheet upload"]
    return [files.in_memory(upload.name, upload.getvalue())] if upload else []


def _pasted() -> list[files.File]:
    text = st.session_state["sheet text"]
    return [files.in_memory("The pasted text", text.encode())] if text.strip() else []


# A dismissal that follows an edit closely would rerun the dialog alone, and leave old prices.
@st.dialog("Your sheet", width="large", dismissible=False)
def _edit_in_grid(table: pd.DataFrame, key: str) -> None:
    """A dialog reruns alone, so that typing does not price the sheet after every cell."""
    grid.draw_grid(table, key, _get_draft().set_table)
    if st.button("Close and price", type="primary"):
        st.rerun()


def sheet(dataset: Dataset) -> pd.DataFrame:
    """The ways to bring a sheet and to edit it. Returns its filled rows."""
    left, right = st.columns(2)
    left.file_uploader("Upload a sheet", key="sheet upload", on_change=_open, args=[_uploaded])
    right.text_area(
        "Or paste one, with its header",
        key="sheet text",
        on_change=_open,
        args=[_pasted],
        placeholder=_EXAMPLE,
        height=96,
    )
    draft, has_fixtures = _get_draft(), schedule.this_week(dataset) is not None
    build_markets = partial(round_sheet.sheet, dataset=dataset)
    with st.container(horizontal=True, vertical_alignment="center"):
        adds_markets = has_fixtures and st.button(
            "Start from this week's markets", icon=":material/playlist_add:"
        )
        if adds_markets:
            draft.add_markets(price_sheets.opened(files.gathered(build_markets()))[0])
        opens_grid = st.button("Edit your sheet", icon=":material/table_edit:")
        if has_fixtures:
            show.download(build_markets, "this-week", "Download this week's markets")
        if len(draft.filled_rows):
            show.download(
                lambda: draft.table.drop(columns="row"), "my-sheet", "Download your sheet"
            )
    if adds_markets or opens_grid:
        _edit_in_grid(draft.table, uuid4().hex)
    with st.container():
        if draft.problem:
            st.error(plain_lines(draft.problem))
    show.notes(draft.notes)
    return draft.filled_rows
