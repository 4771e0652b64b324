import pandas as pd
import streamlit as st

from soccer_model import models, scratch
from soccer_model.answers import fixtures, schedule
from soccer_model.data import simulate, uploads
from soccer_model.data.schema import LEAGUES
from soccer_model.statistics import Kind, Statistic
from soccer_model.store.dataset import Dataset
from soccer_model.store.library import CURRENT, exists
from soccer_model.ui import choose, controls, frame, jobs, own_files, round_table, show

_CHANCES = "Chance over"
_MOST_SHOWN = 200


def saved_round(dataset: Dataset, stat: Statistic) -> pd.DataFrame:
    ahead, soon = schedule.coming(dataset), schedule.this_week(dataset)
    all_saved = False
    if ahead is not None and soon is not None and len(soon) < len(ahead):
        spans = {"The next week": False, "Every fixture": True}
        all_saved = bool(controls.segments("Fixtures", "span", spans, label_visibility="collapsed"))
    table = fixtures.coming_round(dataset, stat, all_saved=all_saved)
    if table is None and dataset.name != CURRENT and exists(CURRENT):
        st.info("This dataset has no coming fixtures.", icon=":material/info:")
        frame.link(frame.FIXTURES, "Open the current seasons' fixtures", dataset=CURRENT)
        frame.stop()
    if table is None:
        advice = "Update the current seasons on the Your data page"
        show.dead_end(
            "This dataset has no coming fixtures. "
            + (f"{advice}, or upload a file below." if jobs.editable() else f"{advice}.")
        )
    return table


def board(table: pd.DataFrame, stat: Statistic, *, linked: bool) -> None:
    with st.container(horizontal=True):
        if (held := sorted(set(table.league)))[1:]:
            with st.container(width=260):
                leagues = controls.several(
                    "Leagues", "league", held, title=lambda x: LEAGUES.get(x, x), placeholder="All"
                )
            table = table[table.league.isin(leagues or held)]
        with st.container(width=220):
            central = stat.lines[max(0, len(stat.lines) // 2 - 4) :][:7]
            low, high = controls.span("Lines", "lines", stat.lines, (central[0], central[-1]))
        views = [_CHANCES, "Odds over", "Odds under"]
        view = controls.view(
            "Show", "show", views, help="Odds are fair: they break even.", wrap=True
        )

    lines = [line for line in stat.lines if low <= line <= high]
    middle = len(stat.total_lines) // 2
    totals = stat.total_lines[middle - 1 : middle + 2]
    shown = table.head(2 * _MOST_SHOWN)
    round_table.draw(shown, lines, totals, view.split()[-1], odds=view != _CHANCES, linked=linked)
    more = f" These are the first {_MOST_SHOWN} fixtures." if len(shown) < len(table) else ""
    leads = " A mean leads to its own lines and prices." if linked else ""
    st.caption(f"Greener is likelier. Times are in your own zone.{leads}{more}")
    notes = table.note.mask((table.note == "") & ~table.used_odds, "Forecast without odds.")
    show.notes(fixtures.by_note(table.team, notes))
    show.download(lambda: table, "forecast", "Download every line's chances, with the totals'")


def draw() -> None:
    dataset, stat = choose.heading(frame.FIXTURES)
    show.require(dataset, models.MATCH, stat)
    result, upload = st.container(), None
    if jobs.editable():
        upload = st.file_uploader("Forecast your own fixtures: date, home and away, with any odds")
        title = "Template (simulated)"
        show.download(lambda: simulate.template(Kind.FIXTURES), "simulated-fixtures", title)
    with result:
        if upload:
            with scratch.folder() as folder:
                files = uploads.saved([(upload.name, upload.getvalue())], folder)
                meanings = own_files.mapped_headings()
                columns = uploads.columns(meanings, uploads.outlines(files, meanings))
                table = fixtures.forecast(files, dataset=dataset, stat=stat, columns=columns)
        else:
            table = saved_round(dataset, stat)
        days = dict.fromkeys(f"{day.day} {day:%b %Y}" for day in table.date.agg(["min", "max"]))
        count = "1 fixture" if len(table) == 2 else f"{len(table) // 2} fixtures"
        show.answer(f"{count}, {' to '.join(days)}, forecast by the {models.MATCH} model.")
        show.notes(table.attrs["notes"])
        board(table, stat, linked=not upload)


frame.run(frame.FIXTURES, draw)
