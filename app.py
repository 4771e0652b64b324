"""The dashboard's first page: `streamlit run app.py`."""

from typing import Literal

import streamlit as st

from soccer_model.answers import schedule, week
from soccer_model.data.schema import LEAGUES
from soccer_model.store import library
from soccer_model.store.dataset import Dataset
from soccer_model.store.ledger import Json
from soccer_model.ui import address, cards, classics, controls, frame, jobs, markup, show
from soccer_model.ui.markup import tag
from soccer_model.ui.text import plain

_MOST_CARDS = 200


def heading(dataset: Dataset) -> None:
    facts = " · ".join(week.freshness(dataset))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="stretch", key="heading"):
            st.title(frame.HOME.title, anchor=False)
            if day := dataset.frozen_at:
                st.caption(f"**A replay of {day.day} {day:%B %Y}** · {facts}")
            else:
                st.caption(f"{plain(dataset.name)} · {facts}")
        if jobs.editable():
            is_held = library.exists(library.CURRENT)
            label = "Refresh this week" if is_held else "Get this week"
            about = "Downloads the latest results, odds and injuries, and fits what is new."
            kind: Literal["primary", "secondary"] = "secondary" if is_held else "primary"
            if st.button(
                label, help=about, type=kind, icon=":material/sync:", disabled=jobs.busy()
            ):
                address.write({})
                jobs.start("The update", library.CURRENT, "update", {})
    with st.container():
        if jobs.editable():
            jobs.status("update", library.CURRENT)


def matches(dataset: Dataset, coming: list[Json]) -> None:
    if not coming:
        is_downloaded = "updated_leagues" in dataset.manifest
        advice = "Refresh this week" if is_downloaded else "Fit it with a file of fixtures"
        st.info(f"No match is still to come here. {advice} to see more.")
        return
    cards.by_day(coming[:_MOST_CARDS])
    more = f" These are the first {_MOST_CARDS} matches." if coming[_MOST_CARDS:] else ""
    st.caption(f"Times are in your own zone, {plain(cards.zone())}. {cards.READING}{more}")


def top_players(dataset: Dataset, coming: list[Json]) -> None:
    entries, round_number = week.select_ranked_entries(dataset, coming)
    if not (players := week.top_players(entries)):
        return
    rows = (
        (
            markup.joined(
                [
                    markup.player(p["id"], p["name"], dataset.name),
                    tag("small.quiet", f" v {p['opponent']}"),
                ]
            ),
            p["p_score"],
            markup.shade(p["team"]),
        )
        for p in players
    )
    scope = f" in round {round_number}" if round_number else ""
    markup.draw(tag("h2", f"Likeliest to score{scope}"), cards.ranked(rows))
    frame.link(frame.PLAYERS, "Pick a captain", dataset=dataset.name)


def last_week(dataset: Dataset) -> None:
    markup.draw(tag("h2", "How the last forecasts did"))
    if review := week.last_week(dataset):
        st.markdown(f"**{review.period}.** {review.headline}")
        frame.link(
            frame.LEDGER, "See each match", **({"show": dataset.name} if dataset.settled else {})
        )
    else:
        st.markdown("Each refresh freezes the coming forecasts, and the next shows how they went.")
    frame.link(
        frame.TRACK_RECORD,
        "Check the track record",
        dataset=dataset.name if dataset.records() else library.REPLAY,
    )


def draw() -> None:
    dataset = library.load(frame.dataset_name(frame.HOME))
    heading(dataset)
    markup.draw(classics.strip())
    coming = week.entries(dataset, schedule.this_week(dataset))
    leagues = {
        title: code for code, title in LEAGUES.items() if any(e["league"] == code for e in coming)
    }
    if len(leagues) > 1 and (
        wanted := controls.pills("Leagues", "league", list(leagues), label_visibility="collapsed")
    ):
        coming = [entry for entry in coming if entry["league"] in map(leagues.get, wanted)]
    left, right = st.columns([7, 3], gap="medium")
    with left:
        matches(dataset, coming)
    with right:
        top_players(dataset, coming)
        last_week(dataset)
    show.credit(dataset)


frame.run(frame.HOME, draw)
