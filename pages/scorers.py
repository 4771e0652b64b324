from typing import Any

import streamlit as st

from soccer_model import models
from soccer_model.answers import board, rankings, rounds, schedule, squads
from soccer_model.answers.about import ABOUT
from soccer_model.answers.scorers import Player, Scorers, difference, point_estimates, scorers
from soccer_model.charts import chances, counts, kits, style
from soccer_model.data.schema import POSITIONS
from soccer_model.store.dataset import Dataset
from soccer_model.ui import choose, controls, frame, scorer_inputs, scorer_tables, show
from soccer_model.ui.text import plain

Entries = dict[Player, counts.LegendEntry]

_MOST_SHOWN = 8


def posteriors(answer: Scorers, entries: Entries, dataset: Dataset) -> list[scorer_tables.Row]:
    estimates, stat = point_estimates(answer, dataset), answer.fit.stat
    marks = {entries[player]: value for player, value in estimates.items()}
    reading = (
        f"Each curve shows where a player's true {'chance' if stat.yes_or_no else 'average'} may "
        "lie. The shading is its 95% HDI, the shortest range that holds 95%. Under the curves is "
        "the position's mean, with its HDI."
    )
    if marks:
        reading += " Diamonds are the logistic baseline's point estimates."
    curves = {entry: player.chance for player, entry in entries.items()}
    figure = chances.posteriors(curves, answer.references(), marks, 0.95, stat)
    if not all(player.hdi for player in entries):
        reading = "Each point is a single estimate, with no interval. Grey is the position's mean."
    show.chart(figure, "chances", reading)
    return [scorer_tables.against_position(answer, p, estimates.get(p)) for p in entries]


def head_to_head(answer: Scorers, entries: Entries, best: list[Player]) -> list[scorer_tables.Row]:
    if not best[1:] or (draws := difference(best[0].chance, best[1].chance)) is None:
        st.info("Choose two or more players, and a model with a posterior, to compare them.")
        return []
    st.markdown(plain(gap := answer.gap(*best)))
    reading = (
        "Each colour's bars add up to the probability that this player is truly ahead. "
        "Overlapping intervals are no test of that."
    )
    figure = chances.difference(draws, entries[best[0]], entries[best[1]], answer.fit.stat)
    show.chart(figure, "difference", reading, gap)
    return [scorer_tables.against_others(answer, player) for player in entries]


def positions(answer: Scorers) -> None:
    means = {
        counts.LegendEntry(f"{name}s", style.colour(name)): chance
        for name, chance in answer.positions.items()
    }
    reading = (
        "The mean of each position's players, with its 95% HDI. Where the chosen players' matches "
        "differ, it is for a start against an average team."
    )
    show.chart(
        chances.intervals(means, answer.fit.stat), "positions", reading, "Each position's mean"
    )


def one_match(answer: Scorers, entries: Entries) -> list[scorer_tables.Row]:
    stat = answer.fit.stat
    if not (counted := {player: player.counts for player in entries if player.counts}):
        return []
    most = min(_MOST_SHOWN, max(3, *(count.hdi(0.97)[1] for count in counted.values())))
    series = {entries[player]: count for player, count in counted.items()}
    title = f"{stat.unit.capitalize()} in the next match"
    figure = counts.side_by_side(series, title, most, open_ended=True)
    show.chart(figure, stat.column, f"The chance of each number of {stat.unit} in one match.")
    return [scorer_tables.lines(player, count) for player, count in counted.items()]


def matches_ahead(answer: Scorers, entries: Entries, dataset: Dataset) -> None:
    """Over the real fixtures where the squads are known, and otherwise over copies of one match."""
    stat = answer.fit.stat
    if all(player.situation.plan for player in entries):
        ahead = controls.slider("Fixtures ahead", "matches", 1, rounds.MOST_FIXTURES, 5)
        first_round = next(iter(rounds.list_rounds(squads.coming_sides(dataset))), None)
        totals = board.players(matches=ahead, from_round=first_round, dataset=dataset).counts(stat)
        series = {entry: totals[player.id] for player, entry in entries.items()}
        title = f"{stat.unit.capitalize()} in the next {ahead} fixtures"
        reading = (
            "Over each team's real fixtures, allowing for not playing. The shading is the HDI."
        )
        show.chart(counts.distributions(series, title), "fixtures-ahead", reading)
    elif stat.yes_or_no:
        ahead = controls.slider("Matches like this one", "matches", 1, 38, 5)
        series = {entry: player.chance.successes(ahead) for player, entry in entries.items()}
        figure = counts.side_by_side(series, f"Matches with a goal, of {ahead} like it", ahead)
        reading = (
            "In how many repeats of the same match each player would score, allowing for doubt "
            "about their chance. These are not their real fixtures."
        )
        show.chart(figure, "scoring-matches", reading)


def ranking(answer: Scorers, dataset: Dataset, *, by_fixtures: bool) -> None:
    fit, stat = answer.fit, answer.fit.stat
    with st.container(horizontal=True):
        wanted = controls.pills("Positions", "position", POSITIONS)
        who = {"Current players": False, "Everyone": True}
        everyone = not by_fixtures and bool(controls.segments("Show", "show", who))
    if by_fixtures:
        substitute = answer.players[0].situation.substitute
        table = rankings.by_fixtures(dataset, fit, substitute=substitute)
    else:
        table = rankings.ranking(dataset, fit, answer.situation, everyone=everyone)
    table = table[table.position.isin(wanted or POSITIONS)]
    style_of = "%.1f%%" if stat.yes_or_no else "%.2f"
    columns: dict[str, Any] = {
        "name": show.Linked("Player", dataset, table.index, pinned=True),
        "mean": ("To score" if stat.yes_or_no else f"Expected {stat.words}", style_of),
        "low": ("HDI low", style_of, show.HDI),
        "high": ("HDI high", style_of, show.HDI),
        **{x: show.Linked(x.title(), dataset) for x in ("team", "opponent")},
        "status": "Status",
        "position": "Position",
        "appearances": "Played",
    } | ({"scored": "Scored in"} if stat.yes_or_no else {"total": stat.unit.capitalize()})
    show.table(table, columns, "ranking")
    shared = by_fixtures or all(player.situation == answer.situation for player in answer.players)
    scope = (
        "In the match that is described above" if shared else "For a start against an average team"
    )
    st.caption(f"{scope}, and supposing that they play. Click a heading to sort.")


def draw() -> None:
    dataset, stat = choose.heading(frame.SCORERS)
    has_fixtures = schedule.coming(dataset) is not None
    left, right = st.columns([3, 1])
    with left:
        chosen = choose.players(dataset)
    with right:
        model = choose.model(dataset, stat, prefer=models.SCORER_MATCH if has_fixtures else None)
    with st.container():
        situation = scorer_inputs.situations(dataset, dataset.fit(model, stat), chosen)
    if not chosen:
        frame.stop("Choose one or more players to see who is likelier to score.")

    answer = scorers(chosen, model=model, stat=stat, dataset=dataset, **situation)
    players = answer.players
    shades = kits.colours({player.label: player.team for player in players})
    entries = {player: counts.LegendEntry(player.label, shades[player.label]) for player in players}
    ranked = sorted(players, key=lambda player: -player.mean)
    best = ranked[:2]
    show.answer(answer.headline)
    show.notes(answer.notes)
    first = "Chances" if stat.yes_or_no else "Averages"
    tab = controls.tabs(first, "Head to head", stat.unit.capitalize(), "Positions", "Ranking")
    details: list[scorer_tables.Row] = []
    with st.container():
        match tab:
            case "Chances" | "Averages":
                details = posteriors(answer, entries, dataset)
            case "Head to head":
                details = head_to_head(answer, entries, best)
            case "Positions":
                positions(answer)
            case "Ranking":
                ranking(answer, dataset, by_fixtures=bool(situation.get("next_match")))
            case _:
                details = one_match(answer, entries)
                matches_ahead(answer, entries, dataset)
    show.summary([scorer_tables.chance(p, dataset.name, shades[p.label]) for p in ranked])
    st.caption(f"Each figure supposes that the player plays. {ABOUT[model].scope}")
    if details:
        show.summary(details)


frame.run(frame.SCORERS, draw)
