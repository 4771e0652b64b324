from functools import partial
from typing import Any

import streamlit as st

from soccer_model import models
from soccer_model.answers import lines
from soccer_model.answers.match import Match
from soccer_model.answers.overview import Overview, overview
from soccer_model.answers.scoreline import Scoreline
from soccer_model.answers.words import percent
from soccer_model.charts import counts as charts
from soccer_model.charts import kits, style
from soccer_model.charts import league as league_charts
from soccer_model.charts.counts import LegendEntry
from soccer_model.ui import (
    address,
    choose,
    controls,
    frame,
    markup,
    match_inputs,
    match_overview,
    provenance,
    show,
)
from soccer_model.ui.text import plain

BOTH = LegendEntry("Both teams", style.GREY)
_HANDICAP = "handicap"
_LIKELIEST = 6


def bets(answer: Match) -> None:
    counts = {"home": answer.home, "away": answer.away, "total": answer.total}
    titles = dict(zip(counts, [*answer.teams, BOTH.name], strict=True))
    if answer.scoreline:
        counts = {"total": answer.total} | counts | {_HANDICAP: answer.difference}
        titles[_HANDICAP] = "Handicap"
    step, most = 0.25 if answer.scoreline else 0.5, answer.fit.stat.most
    with st.container(horizontal=True):
        with st.container(width=250):
            another_bet = address.dropping(*choose.BET)
            market = controls.select(
                "Market",
                "market",
                counts,
                next(iter(counts)),
                title=titles.__getitem__,
                then=another_bet,
            )
        if market == _HANDICAP:
            fair = -round(4 * answer.difference.mean) / 4
            given = controls.line(fair + 0.0, most, -most, step, "Home handicap", width=160)
            names = [
                f"{team} {x + 0.0:+g}"
                for team, x in zip(answer.teams, (given, -given), strict=True)
            ]
            sides, line = ("home", "away"), -given
        else:
            line = controls.line(int(counts[market].mean) + 0.5, most, step=step, width=160)
            sides, names = ("over", "under"), []
        prices = match_inputs.prices(sides)
    show.summary(lines.priced(counts[market], line, prices, names))
    ladder = lines.ladder(counts[market], step)
    if market == _HANDICAP:
        ladder["line"] = 0.0 - ladder.line
    over, under = sides
    columns = {
        "line": ("Home handicap", "%+.2f") if market == _HANDICAP else ("Line", "%g"),
        "over": (over.capitalize(), "%.1f%%"),
        "push": ("Push", "%.1f%%"),
        "under": (under.capitalize(), "%.1f%%"),
        "fair_over": (f"Fair odds, {over}", "%.2f"),
        "fair_under": (f"Fair odds, {under}", "%.2f"),
    }
    show.table(ladder, columns, "lines")
    st.caption(
        "Fair odds break even. A push returns the stake. A quarter line puts half of the stake on "
        "each line beside it, so its figures are shares of the stake."
    )


def result(answer: Match, scoreline: Scoreline) -> None:
    home, away = answer.teams
    titles = [f"{home} win", "Draw", f"{away} win", "Both score", "Over 2.5 goals"]
    titles += [f"{team} clean sheet" for team in answer.teams]
    left, right = st.columns([4, 5])
    with left:
        reading = "The chance of each score, in per cent."
        show.chart(league_charts.scores(scoreline.grid, answer.teams), "scores", reading)
    with right:
        show.summary(
            [
                {
                    "Outcome": title,
                    "Chance": f"{event.chance:.1%}",
                    "95% HDI": "{:.0%}\xa0to\xa0{:.0%}".format(*event.hdi),
                    "Fair odds": f"{lines.fair_odds(event.chance, 1 - event.chance):,.2f}",
                }
                for title, event in zip(titles, scoreline.events.values(), strict=True)
            ]
        )
        st.caption("Each HDI is the doubt about the chance itself.")


def ratings(answer: Match, sides: list[LegendEntry]) -> None:
    rated = {side: table for side in sides if len(table := answer.ratings(side.name))}
    if not rated:
        frame.stop("Neither team has played in this league lately, so there are no ratings.")
    unit, verbs = answer.fit.stat.words, charts.RATED
    for column, (measure, verb) in zip(st.columns(2), verbs.items(), strict=True):
        with column:
            series = {side: table[table.measure == measure] for side, table in rated.items()}
            reading = (
                f"{measure.capitalize()}: {unit} {verb}, facing an average opponent on neutral "
                "ground, with 80% bands."
            )
            show.chart(charts.ratings(series, f"{unit.capitalize()} {verb}"), measure, reading)


def likeliest_scorers(answer: Match, whole: Overview) -> None:
    if (squads := whole.squads) is None:
        show.dead_end(
            "Scorers need both teams' recent appearances. Update the Premier League, or fit your "
            "own file."
        )
    columns: dict[str, Any] = {
        "status": "Status",
        "p_start": ("Starts", "%.0f%%"),
        "chance": ("To score", "%.1f%%", "Allowing for not playing."),
        "if_starts": ("If they start", "%.1f%%"),
        "fair": ("Fair odds", "%.2f", "Of scoring, if they start."),
    }
    tables = (table.head(_LIKELIEST) for table in whole.players)
    for column, team, table in zip(st.columns(2), answer.teams, tables, strict=True):
        with column:
            st.markdown(f"**{plain(team)}**")
            names = {"name": show.Linked("Player", squads, table.index)}
            show.table(table.assign(fair=1 / table.if_starts), names | columns)
    st.caption(f"Players come from the dataset {plain(squads.name)}.")


def draw() -> None:
    dataset, stat = choose.heading(frame.MATCH)
    show.require(dataset, models.MATCH, stat)
    league, home, away = match_inputs.teams(dataset, stat)
    known = match_inputs.details(dataset, stat, league)
    whole = overview(dataset, stat, home, away, league=league, **known)
    answer = whole.matches[stat]
    provenance.uses(models.MATCH)

    sides = [LegendEntry(*pair) for pair in kits.colours(answer.teams).items()]
    counts = dict(zip([*sides, BOTH], [answer.home, answer.away, answer.total], strict=True))
    more = [percent(answer.outshoots[side]) for side in ("home", "away")]
    more.append(f"Level: {percent(answer.outshoots['level'])}")
    show.answer(answer.headline)
    sizes = [
        {
            "Side": entry.name if entry is BOTH else markup.team(entry.name, dataset.name),
            "Mean": f"{count.mean:.1f}",
            "95% HDI": "{} to {} ({:.0%})".format(*count.hdi()),
            "Has more": chance,
        }
        for (entry, count), chance in zip(counts.items(), more, strict=True)
    ]
    if len(whole.matches) > 1:
        match_overview.draw(whole, dataset.name, [side.colour for side in sides])
    show.notes(answer.notes)
    plot = partial(charts.distributions, unit=f"{stat.words.capitalize()} in the match")

    tabs = ["Each side", "Total", "Who has more", "Lines", "Ratings", "Scorers"]
    match controls.tabs(*(["Result"] if answer.scoreline else []), *tabs):
        case "Result" if answer.scoreline:
            result(answer, answer.scoreline)
        case "Each side":
            reading = f"The shading is each side's 95% HDI. {show.HDI}"
            show.chart(plot({side: counts[side] for side in sides}), "sides", reading)
            show.summary(sizes)
        case "Total":
            reading = "The solid bars are the 95% HDI. It allows for the sides' moving together."
            show.chart(plot({BOTH: answer.total}), "total", reading)
        case "Who has more":
            reading = "Each colour's bars add up to the chance that the team has more."
            show.chart(charts.lead(answer.difference, sides, stat.words), "lead", reading)
        case "Lines":
            bets(answer)
        case "Ratings":
            ratings(answer, sides)
        case "Scorers":
            likeliest_scorers(answer, whole)


frame.run(frame.MATCH, draw)
