from functools import partial
from typing import Any

import streamlit as st

from soccer_model.answers import record
from soccer_model.answers.ledger import Ledger, ledger, of_replay
from soccer_model.answers.review import KINDS, Review
from soccer_model.charts import bets as charts
from soccer_model.charts import checks, style
from soccer_model.errors import SoccerModelError
from soccer_model.store import library
from soccer_model.store.ledger import Json, Mark
from soccer_model.ui import address, cards, controls, frame, jobs, show
from soccer_model.ui.text import plain

_ENOUGH = 30  # forecasts, to put into tenths
_ACTIONS = [
    ("Strike out", "strike", Mark.STRUCK),
    ("Void", "void", Mark.VOID),
    ("Restore", "restore", Mark.NONE),
]


def matches(entries: list[Json]) -> None:
    cards.grid(entries)
    st.caption(
        "Each card has the last forecast before kick-off, and what happened is in bold. "
        + cards.READING
    )


def surprises(week: Review) -> None:
    rows = [
        {"Match": f"{row.home} v {row.away}", "What happened": row.what, "Its chance": row.told}
        for row in week.surprises().itertuples()
    ]
    if rows:
        show.summary(rows)
    st.caption("Among hundreds of forecasts, a few long shots come in every week.")


def calibration(review: Review) -> None:
    sizes = review.outcomes.kind.value_counts()
    kinds = {title: kind for kind, title in KINDS.items() if sizes.get(kind, 0) >= _ENOUGH}
    if not kinds:
        frame.stop(f"Calibration needs {_ENOUGH} settled forecasts of one kind.")
    kind = controls.segments("Forecasts of", "market", kinds) or ""
    bins = review.calibration(kind)
    show.verdicts(record.reliability(bins))
    reading = f"All {sizes[kind]:,} settled chances, in tenths. A right model stays in the band."
    show.chart(checks.reliability({style.FROZEN: bins}, "that happened"), "calibration", reading)


def mistakes(book: Ledger) -> None:
    bets = book.bets.set_index("id")
    titles = {i: f"{i}. {b.home} v {b.away}: {b.bet} at {b.odds:g}" for i, b in bets.iterrows()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bet = st.selectbox(
            "A bet that was entered by mistake, or voided", titles, None, titles.__getitem__
        )
        if bet is not None:
            # Each action has its own button, so that a second click cannot undo the first.
            mark = next(entry["mark"] for entry in book.recorded if entry["id"] == bet)
            for label, argument, result in _ACTIONS:
                st.button(
                    label, on_click=partial(change, {argument: [bet]}), disabled=mark == result
                )


def change(arguments: dict[str, Any]) -> None:
    try:
        ledger(**arguments)
    except SoccerModelError as error:
        st.error(plain(error))


def bets(book: Ledger) -> None:
    if book.bets.empty:
        st.info("No bet is recorded. Give a row a stake on the Prices page, and record it.")
        frame.link(frame.PRICES)
        return
    if len(book.settled):
        reading = "If the forecasts are right, profit ends in the band nine times in ten."
        show.chart(charts.profit(book.running_profit()), "profit", reading)
    rows = book.bets[::-1]
    columns = {
        "id": ("Id", "%d"),
        "date": "Date",
        "match": "Match",
        "bet": "Bet",
        "odds": ("Odds", "%.2f"),
        "stake": ("Stake", "%.2f"),
        "edge": ("Edge", "%+.1f%%", "As it was forecast when the bet was recorded."),
        "status": "Status",
        "profit": ("Profit", "%+.2f"),
        "detail": "What happened",
        "closing_odds": ("Closing odds", "%.2f", "The average. Higher odds beat the close."),
    }
    rows = rows.assign(match=rows.home + " v " + rows.away, status=rows.status.str.capitalize())
    show.table(rows, columns, height=min(563, 38 + 35 * len(rows)))
    show.download(lambda: book.bets, "bets", "Download the bets")
    mistakes(book)


def opened() -> Ledger:
    book = ledger()
    if book.others:
        kinds = sorted([("Live", False), ("Replays", True)], key=lambda k: k[1] != book.replay)
        if controls.segments("Entries", "entries", dict(kinds)) != book.replay:
            return ledger(replays=not book.replay)
    return book


def draw() -> None:
    st.title(frame.LEDGER.title, anchor=False)
    book, private = opened(), jobs.editable()
    has_bets = private and len(book.recorded) > 0
    if address.texts("show") == [library.REPLAY] or not (book.forecasts or has_bets):
        book, private, has_bets = of_replay(library.load(library.REPLAY)), False, False
        st.caption(
            f"**This is a replay** that ships with {library.REPLAY}. Your own ledger gains the "
            "coming round's forecasts with each update, and later updates show how they went."
        )
    else:
        counts = "Forecasts of {settled} played and {open} coming matches, frozen before kick-off."
        st.caption(counts.format(**book.counts) + (" These are replays." if book.replay else ""))
    weeks, week = book.review.weeks, None
    if weeks:
        with st.container(width=250):
            latest = next(iter(weeks))
            week = weeks[
                controls.select("Week", "week", weeks, latest, title=lambda w: weeks[w].period)
            ]
    show.answer(week.headline if week else "No forecast is settled yet. Update after the matches.")
    st.markdown(plain(book.of_bets) if has_bets else "")

    of_results = ["Matches", "Surprises", "Calibration"] if week else []
    coming = ["Coming"] if book.coming or not week else []
    match controls.tabs(*of_results, *coming, *(["Bets"] if private else [])):
        case "Matches" if week:
            matches(week.entries)
            show.download(book.forecast_table, "forecasts", "Download every forecast")
        case "Surprises" if week:
            surprises(week)
        case "Calibration":
            calibration(book.review)
        case "Coming":
            matches(book.coming)
        case "Bets":
            bets(book)


frame.run(frame.LEDGER, draw)
