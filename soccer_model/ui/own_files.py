"""Your data's uploads: their check, their headings, their doubtful names, and the fit."""

from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from soccer_model import scratch
from soccer_model.data import aliases, layouts, report, simulate, uploads
from soccer_model.data.layout import Layout
from soccer_model.data.uploads import Meanings, Outline
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Kind
from soccer_model.store import library
from soccer_model.tasks.check import Check, check
from soccer_model.ui import address, jobs, show
from soccer_model.ui.text import plain, plain_lines

_ROW_IS = {
    "A match": layouts.MATCHES,
    "A team in a match": layouts.TEAM_LOG,
    "A shot": layouts.SHOT_LOG,
    "A player in a match": layouts.APPEARANCES,
}


@dataclass(frozen=True)
class _Review:
    files: list[UploadedFile]
    replaced: list[str]
    outlines: list[Outline]
    columns: dict[str, list[str]]
    result: Check | SoccerModelError


def mapped_headings() -> Meanings:
    """What this visitor has said that their headings mean. It holds for every file they upload."""
    meanings: Meanings = st.session_state.setdefault("meanings", {})
    return meanings


def draw() -> None:
    st.markdown(
        "CSV, Excel, Parquet or zip files with a row for each match, team, shot or appearance. "
        "The usual headings are recognised, and you can map any others."
    )
    with st.container(horizontal=True):
        for kind in (Kind.MATCHES, Kind.APPEARANCES):
            title = f"Template of {kind} (simulated)"
            show.download(partial(simulate.template, kind), f"simulated-{kind}", title)
    if not (files := st.file_uploader("Files", accept_multiple_files=True)):
        return
    meanings = mapped_headings()
    inputs = [file.file_id for file in files], dict(meanings), aliases.known()
    if st.session_state.get("reviewed") != inputs:
        with st.spinner("Checking"):
            st.session_state["review"] = _reviewed(files, meanings)
        st.session_state["reviewed"] = inputs
    review: _Review = st.session_state["review"]
    show.notes(f"{name} replaces the earlier upload of that name." for name in review.replaced)
    _headings(review.outlines, meanings)
    if isinstance(review.result, SoccerModelError):
        st.error(plain_lines(review.result))
        st.caption(
            "Map its headings above, or correct the file and upload it again under its name. "
            "Your mapping is kept."
        )
        return
    _findings(review.result)
    if review.result.can_fit:
        _fit(review)


def _reviewed(files: list[UploadedFile], meanings: Meanings) -> _Review:
    with scratch.folder() as folder:
        paths = uploads.saved([(file.name, file.getvalue()) for file in files], folder)
        old = uploads.superseded(paths, meanings)
        kept = {path: file for path, file in zip(paths, files, strict=True) if path not in old}
        outlines = uploads.outlines(list(kept), meanings)
        columns = uploads.columns(meanings, outlines)
        result: Check | SoccerModelError
        try:
            result = check(list(kept), columns=columns)
        except SoccerModelError as error:
            result = error
    return _Review(list(kept.values()), sorted({p.name for p in old}), outlines, columns, result)


def _headings(outlines: list[Outline], meanings: Meanings) -> None:
    """A box for each of our columns, and the first rows as they are then read."""
    by_headings = {tuple(outline.headings): outline for outline in reversed(outlines)}
    sheets = {outline.label: outline for outline in outlines if outline in by_headings.values()}
    if not sheets:
        return
    unfinished = [label for label, outline in sheets.items() if not outline.is_complete]
    with st.expander("Map the headings", expanded=bool(unfinished or meanings)):
        with st.container(horizontal=True):
            first = list(sheets).index(unfinished[0]) if unfinished else 0
            label = st.selectbox(
                "File or sheet", sheets, first, key=f"sheet:{list(sheets)}", width=360
            )
            sheet = sheets[label]
            usual = next(
                (k for k, v in _ROW_IS.items() if v.shape is sheet.layout.shape), "A match"
            )
            row_is = st.segmented_control(
                "Each row is", _ROW_IS, default=usual, required=True, key=f"row is:{label}"
            )
        found = _boxes(sheet, _ROW_IS[row_is], meanings)
        preview = sheet.rows.iloc[:, list(found.values())].set_axis(list(found), axis=1)
        if lacks := [ours for ours in _ROW_IS[row_is].needs(found) if ours not in found]:
            st.caption(f"Still needed: {plain(', '.join(lacks))}. These are the file's first rows.")
            preview = sheet.rows.loc[:, ~sheet.rows.columns.duplicated()]
        else:
            st.caption("The first rows, under our headings.")
        st.dataframe(preview, hide_index=True)


def _boxes(sheet: Outline, layout: Layout, meanings: Meanings) -> dict[str, int]:
    mapped = {ours: tuple(theirs) for ours, theirs in uploads.columns(meanings).items()}
    found = layout.positions(sheet.headings, mapped)
    needed = layout.needs(found)
    optional = [c for c in layout.columns if c not in (*needed, *layouts.BOOK_COLUMNS)]

    def remember(ours: str) -> None:
        for heading in sheet.headings:
            if meanings.get(heading) == ours:
                del meanings[heading]
        if heading := st.session_state[f"heading of {ours}"]:
            meanings[heading] = ours

    with st.container(horizontal=True):
        for ours in (*needed, *optional):
            key = f"heading of {ours}"
            st.session_state[key] = sheet.headings[found[ours]] if ours in found else None
            st.selectbox(
                ours,
                list(dict.fromkeys(filter(None, sheet.headings))),
                None,
                key=key,
                placeholder="Needed" if ours in needed else "None",
                width=190,
                on_change=remember,
                args=(ours,),
            )
    return found


def _findings(found: Check) -> None:
    read = [*map(str, found.reports), *report.unused_columns(found.sheets)]
    st.container(border=True).text("\n".join(read))
    if len(found.left_out):
        show.download(lambda: found.left_out, "left-out", "Every row that was left out")
    if found.unused_files:
        st.warning(plain_lines("\n".join(found.unused_files)))
    pairs = {(p["name"], p["like"]) for each in found.reports for p in each.lookalikes}
    with st.container(horizontal=True):
        for name, like in sorted(pairs):
            label = plain(f"Join {name} to {like}")
            st.button(label, icon=":material/merge:", on_click=aliases.join, args=(name, like))
        for name, like in aliases.joined().items():
            label = plain(f"Undo: {name} is joined to {like}")
            st.button(label, type="tertiary", on_click=aliases.separate, args=(name,))
    (st.success if found.can_fit else st.error)(plain_lines(found.verdict))


def _fit(review: _Review) -> None:
    name = st.text_input("Name the dataset", "my-data", width=400).strip()
    library.target(name, replace=True)
    before, replace = library.entry(name), False
    if before:
        record = ", and lose its track record" if before.has_record else ""
        replace = st.checkbox(f"Replace the dataset {plain(name)}{record}")
    if st.button("Fit", type="primary", disabled=jobs.busy() or bool(before and not replace)):
        address.write(address.current() | {"dataset": [name]})
        arguments = {"name": name, "columns": review.columns, "replace": replace}
        jobs.start(f"Fitting {name}", name, "fit", arguments, review.files)
