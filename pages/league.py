from typing import Any

import streamlit as st

from soccer_model import models
from soccer_model.answers.season import Season, leagues, season
from soccer_model.charts import league as charts
from soccer_model.charts import style
from soccer_model.data.schema import LEAGUES
from soccer_model.errors import SoccerModelError
from soccer_model.ui import address, choose, controls, frame, provenance, show
from soccer_model.ui.text import plain

_NOTABLE = 4  # places at the top, and one fewer at the bottom


def table(answer: Season) -> None:
    rows = answer.to_frame().sort_values("place")
    rows = rows.assign(difference=rows.scored - rows.conceded)
    columns: dict[str, Any] = {"place": ("", "%d"), "name": show.Linked("Team", answer.dataset)}
    columns |= {name: (name.capitalize(), "%d") for name in ("played", "won", "drawn", "lost")}
    columns |= {"difference": ("Goal difference", "%+d"), "points_now": ("Points", "%d")}
    if "positions" in rows:
        rows = rows.assign(
            points_hdi_95=[f"{low} to {high}" for low, high in rows.points_hdi],
            first=rows.positions.str[0],
            top=rows.positions.str[:_NOTABLE].map(sum),
            bottom=rows.positions.str[1 - _NOTABLE :].map(sum),
        ).drop(columns=["positions", "points_hdi", "points_hdi_80"])
        columns |= {
            "points": ("Final points", "%.1f"),
            "points_hdi_95": "95% HDI",
            "first": ("First", "%.1f%%"),
            "top": ("Top four", "%.1f%%"),
            "bottom": ("Bottom three", "%.1f%%"),
        }
    show.table(rows, columns, "table", height=38 + 35 * len(rows))


def final_points(answer: Season) -> None:
    final = answer.projection
    low, high = zip(*final.points_hdi, strict=True)
    today = answer.table.points[final.index]
    traces = [
        charts.ranges("At the end", final.index, final.points, low, high, style.BLUE),
        style.points("Today", today, final.index.map(style.text), style.GREY),
    ]
    reading = "Each team's final points, with their 95% HDI."
    show.chart(charts.ranking(traces, "Points"), "final-points", reading)


def ratings(answer: Season) -> None:
    rated = answer.ratings
    shades = {("Scored", "attack"): style.BLUE, ("Conceded", "defence"): style.ORANGE}
    traces = [
        charts.ranges(name, rated.index, rated[x], rated[f"{x}_low"], rated[f"{x}_high"], shade)
        for (name, x), shade in shades.items()
    ]
    reading = (
        "Goals against an average team on neutral ground, with 80% HDIs. The best is at the top."
    )
    show.chart(charts.ranking(traces, "Goals a match"), "ratings", reading)


def draw() -> None:
    dataset, _ = choose.heading(frame.LEAGUE)
    try:
        held = leagues(dataset)
    except SoccerModelError as error:
        show.dead_end(str(error))
    with st.container(horizontal=True):
        with st.container(width=250):
            league = controls.select(
                "League",
                "league",
                held,
                held[0],
                title=lambda code: LEAGUES.get(code, code),
                then=address.dropping("deduct"),
            )
        typed = controls.text(
            "Points deductions", "deduct", width=330, placeholder="As in Everton=6; Leeds=3"
        )
    deductions = [part for part in typed.split(";") if part.strip()]
    answer = season(league, deductions=deductions, dataset=dataset)
    provenance.uses(models.MATCH)
    show.answer(answer.headline)
    projected = answer.calendar.remaining is not None
    show.notes([] if projected else answer.notes[:1])

    of_the_end = ["Positions", "Points"] if projected else []
    match controls.tabs(*of_the_end, "Table", "Ratings", "Attack and defence"):
        case "Positions":
            reading = "The chance, in per cent, that each team finishes in each position."
            with st.container(key="positions"):  # which scrolls on a phone
                show.chart(charts.positions(answer.projection), "positions", reading)
        case "Points":
            final_points(answer)
        case "Table":
            table(answer)
        case "Ratings":
            ratings(answer)
        case "Attack and defence":
            reading = (
                "The best teams are at the top right. The crosses are 80% HDIs. Point at a crowded "
                "one for its name."
            )
            show.chart(charts.scatter(answer.ratings), "attack-and-defence", reading)
    st.caption(plain(" ".join(answer.notes[not projected :])))


frame.run(frame.LEAGUE, draw)
