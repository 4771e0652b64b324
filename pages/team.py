from typing import NoReturn

import numpy as np
import pandas as pd
import streamlit as st

from soccer_model import models, statistics
from soccer_model.answers import week
from soccer_model.answers.players import directory
from soccer_model.answers.team_profile import TeamProfile, team_profile
from soccer_model.charts import counts, profiles
from soccer_model.statistics import Subject
from soccer_model.store import library
from soccer_model.store.dataset import Dataset
from soccer_model.ui import cards, choose, frame, markup, provenance, search, show
from soccer_model.ui.markup import tag

_FIXTURES, _FORM, _SQUAD, _SEASONS = 3, 5, 10, 4


def banner(team: TeamProfile) -> None:
    leads = [] if team.matches.empty else (team.matches.goals - team.matches.against_goals).dropna()
    letters = ["LDW"[int(np.sign(lead)) + 1] for lead in list(leads)[-_FORM:]]
    form = tag("span.form", *(tag(f"b.{x}", x) for x in letters), title="The latest result is last")
    parts = tag("strong", team.team), tag("span.quiet", team.league), form
    markup.draw(tag("div.banner", *parts, style=f"border-color:{markup.shade(team.team)}"))


def recent(team: TeamProfile) -> None:
    rows, unit, dataset = team.recent, team.stat.words.capitalize(), team.dataset.name
    left, right = st.columns(2, gap="medium")
    with left:
        reading = "What was expected comes from each team's earlier matches, with its 80% HDI."
        figure = profiles.form(rows, unit, markup.shade(team.team))
        show.chart(figure, "form", reading if rows["mean"].notna().any() else "One bar a match.")
    with right:
        show.summary(
            [
                {
                    "Date": f"{row.date.day} {row.date:%b}",
                    "Against": markup.joined(
                        [markup.team(row.opponent, dataset), " (H)" if row.at_home else " (A)"]
                    ),
                    "Score": "–"
                    if pd.isna(row.goals)
                    else f"{row.goals:.0f}–{row.against_goals:.0f}",
                    unit: f"{row.observed:.0f}",
                    "Expected": "–" if pd.isna(row.mean) else f"{row.mean:.1f}",
                }
                for row in rows[::-1].itertuples()
            ]
        )


def ratings(team: TeamProfile) -> None:
    show.section("Ratings over time")
    entry, unit, table = (
        counts.LegendEntry(team.team, markup.shade(team.team)),
        team.stat.words,
        team.ratings,
    )
    for column, (measure, verb) in zip(
        st.columns(2, gap="medium"), counts.RATED.items(), strict=True
    ):
        with column:
            figure = counts.ratings(
                {entry: table[table.measure == measure]}, f"{unit.capitalize()} {verb}"
            )
            figure["layout"] |= {"showlegend": False, "height": 250}
            reading = "Against an average opponent on neutral ground, with its 80% band."
            show.chart(figure, measure, reading, f"{team.team}: {unit} {verb} over time")


def seasons(team: TeamProfile) -> None:
    show.section("Season beside season")
    titles = {"points": "Points"}
    counted = {"goals": "Goals", "xg": "Expected goals"}
    counted |= {stat.column: stat.words.capitalize() for stat in statistics.of(Subject.TEAM)}
    for column, title in counted.items():
        titles |= {column: title, f"against_{column}": f"{title} against"}
    table = team.seasons.tail(_SEASONS)
    rows = [{"A match": "Matches played"} | table.played.astype(str).to_dict()]
    rows += [
        {"A match": title} | table[column].map("{:.2f}".format, "ignore").fillna("–").to_dict()
        for column, title in titles.items()
        if column in table
    ]
    show.summary(rows)


def squad(team: TeamProfile) -> None:
    show.section(f"Share of the shots in {team.shares.season.iloc[0]}")
    shade = markup.shade(team.team)
    rows = (
        (
            markup.joined(
                [
                    markup.player(row.Index, row.name, team.dataset.name),
                    tag("small.quiet", f" {row.shots:.0f} shots, {row.goals:.0f} scored"),
                ]
            ),
            row.share,
            shade,
        )
        for row in team.shares.head(_SQUAD).itertuples()
    )
    markup.draw(cards.ranked(rows))


def players_only(dataset: Dataset) -> NoReturn:
    """Such a dataset knows a team only by its squad."""
    st.title(frame.TEAM.title, anchor=False)
    known = directory(dataset)
    if team := search.one(
        "Team", "team", search.teams(known.teams), min(known.teams, default=None)
    ):
        own = known.players[known.players.team == team].sort_values(
            ["current", "goals"], ascending=False
        )
        show.answer(
            f"{dataset.name} has no results of {team}, but has {len(own)} of their players."
        )
        columns = {"name": show.Linked("Player", dataset, own.index), "position": "Position"}
        show.table(own, columns | {"appearances": ("Played", "%d"), "goals": ("Goals", "%d")})
    frame.stop()


def draw() -> None:
    if (entry := library.entry(frame.dataset_name(frame.TEAM))) and not frame.TEAM.can_show(entry):
        players_only(library.load(entry.name))
    dataset, stat = choose.heading(frame.TEAM)
    left, right = st.columns([5, 2], vertical_alignment="bottom")
    with right:
        name = choose.team(dataset, stat)
    if not name:
        frame.stop("Choose a team to see its form, its ratings and its squad.")
    team = team_profile(dataset, name, stat)
    provenance.uses(*([models.MATCH] if dataset.has(models.MATCH, stat) else []))
    with left:
        banner(team)
    show.answer(team.headline)
    if len(team.recent):
        recent(team)
    next_up = st.container()  # filled last, since it takes longest
    if len(team.ratings):
        ratings(team)
    left, right = st.columns(2, gap="medium")
    if len(team.matches):
        with left:
            seasons(team)
    else:
        st.caption(
            "This dataset holds totals only, and so has no matches, seasons or squad to show."
        )
    if len(team.shares):
        with right:
            squad(team)
    frame.link(
        frame.SHOTS,
        "See them at any win probability",
        team=name,
        stat=stat.key,
        dataset=dataset.name,
    )
    show.credit(dataset)
    if coming := week.entries(dataset, team.fixtures(_FIXTURES)):
        with next_up:
            show.section("Next fixtures")
            cards.grid(coming)


frame.run(frame.TEAM, draw)
