import numpy as np
import pandas as pd
import streamlit as st

from soccer_model.answers import squads
from soccer_model.answers.board import column_of
from soccer_model.answers.player_profile import PlayerProfile, player_profile
from soccer_model.answers.players import directory
from soccer_model.answers.words import figure, percent, span
from soccer_model.charts import profiles
from soccer_model.statistics import Statistic
from soccer_model.ui import cards, choose, frame, markup, provenance, show
from soccer_model.ui.markup import tag

_RECENT = 20  # matches


def title(stat: Statistic) -> str:
    return "To score" if stat.yes_or_no else stat.words.capitalize()


def rates(profile: PlayerProfile, shade: str) -> None:
    found = {stat: (own, own.players[0]) for stat, own in profile.rates.items()}
    left, right = st.columns(2, gap="medium")
    with left:
        ratios = {
            title(stat): np.array([p.mean, *(p.hdi or [p.mean] * 2)]) / answer.peers(p).mean
            for stat, (answer, p) in found.items()
        }
        position = next(iter(found.values()))[1].position
        reading = (
            "Each has its 95% HDI. The dotted line is the position's mean, at an average club."
        )
        show.chart(profiles.against_position(ratios, position, shade), "rates", reading)
    with right:
        show.summary(
            [
                {
                    "In a start": title(stat),
                    "Forecast": figure(p.mean, stat),
                    "95% HDI": span(p.hdi, stat) if p.hdi else "none",
                    f"{position}s": figure(answer.peers(p).mean, stat),
                }
                for stat, (answer, p) in found.items()
            ]
        )


def fixtures(profile: PlayerProfile, coming: pd.DataFrame) -> None:
    show.section("Next fixtures")
    stats, dataset = squads.rate_fits(profile.dataset), profile.dataset.name
    show.summary(
        [
            {
                "Date": cards.local(row["date"], None)[0],
                "Against": markup.joined(
                    [markup.team(row["opponent"], dataset), " (H)" if row["at_home"] else " (A)"]
                ),
                "Starts": percent(row["p_start"]),
            }
            | {title(stat): figure(row[column_of(stat)], stat) for stat in stats}
            for row in coming.to_dict("records")
        ]
    )
    st.caption("These allow for not playing.")


def record(profile: PlayerProfile, name: str, shade: str) -> None:
    left, right = st.columns(2, gap="medium")
    if len(rows := profile.matches.tail(_RECENT)) and rows.minutes.notna().any():
        with left:
            show.section("Minutes and form")
            reading = f"The last {len(rows)} appearances, with any goals above them."
            show.chart(
                profiles.minutes(rows, shade), "minutes", reading, f"{name}: minutes by match"
            )
    if len(profile.shots):
        with right:
            show.section("Shot map")
            shots, goals = profile.shots[["shots", "goals"]].sum()
            reading = f"{goals} goals from the {shots} shots with a known place. Larger is more."
            show.chart(
                profiles.shot_map(profile.shots, shade), "shot-map", reading, f"{name}: shots"
            )
    if len(profile.finishing):
        show.section("Goals against expected goals")
        show.verdicts(profile.luck)
        reading = "The band is the 95% HDI of an average finisher's goals from the same chances."
        show.chart(
            profiles.finishing(profile.finishing, shade),
            "finishing",
            reading,
            f"{name}: {profile.luck.text}",
        )
    if len(rows):
        columns = {
            "date": st.column_config.DateColumn("Date", format="D MMM YYYY"),
            "opponent": show.Linked("Against", profile.dataset),
            "minutes": ("Minutes", "%d"),
        }
        columns |= {stat.column: (stat.unit.capitalize(), "%d") for stat in profile.rates}
        columns |= {"fantasy_assists": ("Fantasy assists", "%d", "As that game counts them.")}
        columns |= {"xg": ("Expected goals", "%.2f"), "xa": ("Expected assists", "%.2f")}
        with st.expander("Every match"):
            show.table(
                profile.matches[::-1].filter(columns).dropna(axis=1, how="all"), columns, "matches"
            )
    else:
        st.caption("This dataset has no single matches of theirs to show.")


def draw() -> None:
    dataset, _ = choose.heading(frame.PLAYER, of_one_statistic=False)
    left, right = st.columns([5, 2], vertical_alignment="bottom")
    with right:
        key = choose.player(dataset)
    if not key:
        frame.stop("Choose a player to see their rates, their form and their fixtures.")
    profile, known = player_profile(dataset, key), directory(dataset)
    first = next(iter(profile.rates.values()))
    player, club = first.players[0], known.team(key)
    shade = markup.shade(club or player.name)
    provenance.uses(*(answer.fit.model for answer in profile.rates.values()))
    with left:
        plays_for = markup.team(club, dataset.name) if club else ""
        parts = (
            tag("strong", player.name),
            tag("span", plays_for),
            tag("span.quiet", player.position),
        )
        markup.draw(tag("div.banner", *parts, style=f"border-color:{shade}"))
    show.answer(profile.headline)
    show.notes(first.notes)
    rates(profile, shade)
    next_up = st.container()  # filled last, since it takes longest
    record(profile, player.name, shade)
    frame.link(
        frame.SCORERS, "Compare them with others", player=known.link_name(key), dataset=dataset.name
    )
    show.credit(dataset)
    if len(coming := profile.fixtures()):
        with next_up:
            fixtures(profile, coming)


frame.run(frame.PLAYER, draw)
