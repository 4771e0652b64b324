"""An editable table of text. Streamlit's own loses cells under fast typing on a busy machine."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
import streamlit as st

_HTML = """
<div class="sheet-grid">
  <input type="search" aria-label="Filter the rows" placeholder="Filter, as in Arsenal corners">
  <section><table><thead></thead><tbody></tbody></table></section>
</div>
"""
_CSS, _JS = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".css", ".js"))


def draw_grid(table: pd.DataFrame, key: str, on_change: Callable[[pd.DataFrame], None]) -> None:
    """Draw `table`, whose column `row` labels its rows, and pass each new version to `on_change`.

    Edits accumulate in the browser, so `table` must stay the same for as long as `key` does.
    """
    text = table.drop(columns="row")
    data = {"columns": list(text), "rows": text.to_numpy().tolist(), "labels": table.row.tolist()}

    def report_edits() -> None:
        on_change(apply_edits(table, st.session_state[key]["edits"]))

    # A dialog's focus trap skips inputs in a shadow root, which would break the Tab key.
    component = st.components.v2.component(
        "grid", html=_HTML, css=_CSS, js=_JS, isolate_styles=False
    )
    component(key=key, data=data, on_edits_change=report_edits)


def apply_edits(table: pd.DataFrame, edits: dict[str, list[str]]) -> pd.DataFrame:
    """Return `table` with the rows of `edits`, which maps a row index to its cells."""
    text = table.drop(columns="row")
    rows = dict(enumerate(text.to_numpy().tolist()))
    rows |= {int(index): [cell.strip() for cell in cells] for index, cells in edits.items()}
    indexes, last_label = sorted(rows), max(table.row, default=0)
    labels = [*table.row, *(last_label + 1 + index - len(table) for index in indexes[len(table) :])]
    edited = pd.DataFrame([rows[index] for index in indexes], columns=text.columns, dtype="str")
    return edited.assign(row=labels)
