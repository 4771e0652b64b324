from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from soccer_model import models, statistics
from soccer_model.answers import rounds, squads
from soccer_model.answers.board import (
    Board,
    column_of,
    forecast_fixture,
    odds_column,
    players,
    title_fixtures,
)
from soccer_model.answers.players import directory
from soccer_model.answers.squads import News
from soccer_model.data.schema import POSITIONS, Status
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Statistic
from soccer_model.store.dataset import Dataset
from soccer_model.ui import (
    address,
    choose,
    controls,
    frame,
    provenance,
    scorer_inputs,
    search,
    show,
)

_COMPARED, _MOST_NEWS = 4, 40
_EVERY_MATCH = "All"
_SCOPES = {"Allowing for selection": False, "If they start": True}


def team_news(dataset: Dataset) -> dict[str, str]:
    names, news = replace(search.players(dataset), examples=()), dict[str, str]()
    with st.expander(
        "Team news for the first match", any(map(address.texts, News)), type="compact"
    ):
        for column, word in zip(st.columns(len(News)), News, strict=True):
            with column:
                for player in search.several(word.capitalize(), word, names, [], _MOST_NEWS):
                    if news.setdefault(player, word) != word:
                        raise SoccerModelError(f"{names.label(player)} is in two of these boxes.")
    return news


def on_scorers(dataset: Dataset, stat: Statistic, ids: list[str]) -> dict[str, Any]:
    stat = stat if stat in statistics.OF_APPEARANCES else statistics.SCORED
    chosen = [*map(directory(dataset).link_name, ids)]
    model = squads.rate_fits(dataset)[stat].model.name
    return {
        "dataset": dataset.name,
        "stat": stat.key,
        "model": model,
        "next": scorer_inputs.FIXTURES,
        "player": chosen,
    }


def sheet(board: Board, table: pd.DataFrame) -> None:
    about = {
        "name": show.Linked("Player", board.dataset, table.id, pinned=True),
        "team": show.Linked("Team", board.dataset),
        "opponents": "Opponents",
        "flag": st.column_config.TextColumn("Status", help="From the latest list of the squad."),
    }
    ranges = {
        f"{s.column}_hdi": table[f"{s.column}_low"].astype(str)
        + " to "
        + table[f"{s.column}_high"].astype(str)
        for s in board.stats
    }
    rows = table.assign(
        opponents=table.opponents.map(", ".join),
        flag=table.status.mask(table.status == Status.AVAILABLE).str.capitalize().fillna(""),
        news=table.news.fillna(""),
        **ranges,
    )
    columns: dict[str, Any]
    match controls.tabs("Forecasts", "Intervals", "Fair odds"):
        case "Forecasts":
            columns = {
                "p_start": ("Starts", "%.0f%%", "The chance of starting the first fixture."),
                "minutes": ("Minutes", "%.0f"),
                "p_score": ("To score", "%.0f%%", "The chance of at least one goal."),
            } | {s.column: (s.unit.capitalize(), "%.2f") for s in board.stats}
            caption = "Minutes and counts are expected totals over the fixtures."
        case "Intervals":
            columns = {
                "p_score": ("To score", "%.0f%%"),
                "p_score_low": ("HDI low", "%.0f%%", show.HDI),
                "p_score_high": ("HDI high", "%.0f%%", show.HDI),
            } | {f"{s.column}_hdi": s.unit.capitalize() for s in board.stats}
            caption = "95% HDIs of the true chance of scoring, and of each total that will happen."
        case _:
            columns = {
                odds_column(s, line): (f"{s.unit.capitalize()} {line + 0.5:.0f}+", "%.2f")
                for s in board.stats
                for line in s.lines
            }
            caption = "For the first fixture, with the bet void if the player does not play."
    show.table(rows, about | columns | {"news": "News"}, height=min(738, 38 + 35 * len(rows)))
    st.caption(f"{caption} Click a heading to sort.")


def select_first_round(dataset: Dataset, sides: pd.DataFrame) -> int | None:
    """Return None for the default, so that the answer says which round it skips."""
    numbers = rounds.list_rounds(sides)
    default = rounds.find_default_round(dataset) or numbers[0]
    with st.container(width=110):
        number = controls.select(
            "From round", "from_round", numbers, default, then=address.dropping("match")
        )
    return None if number == default else number


def select_fixture(sides: pd.DataFrame, window: rounds.Window) -> int | None:
    """Offer each team's next fixture, and those of the `window`."""
    offered = sides[(sides.ahead == 1) | sides.index.isin(window.sides.index)]
    indexes: dict[str, int] = {}
    for index, title in title_fixtures(offered).items():
        indexes.setdefault(title, index)
    return indexes.get(controls.select("Match", "match", [_EVERY_MATCH, *indexes], _EVERY_MATCH))


def draw() -> None:
    dataset, _ = choose.heading(frame.PLAYERS)
    try:
        sides = squads.coming_sides(dataset)
    except SoccerModelError as error:
        show.dead_end(str(error))
    stats = [*squads.rate_fits(dataset), statistics.STARTED]
    with st.container(horizontal=True):
        with st.container(width=160):
            stat = controls.select(
                "Rank by", "by", stats, stats[0], title=lambda s: s.words.capitalize()
            )
        units, has_rounds = {"Matches": "matches", "Rounds": "rounds"}, sides["round"].notna().all()
        unit = (has_rounds and controls.segments("Count", "count", units)) or "matches"
        ahead = controls.slider(f"Next {unit}", "matches", 1, rounds.MOST_FIXTURES, 1, width=150)
        from_round = select_first_round(dataset, sides) if has_rounds else None
        starting = controls.segments("Figures", "show", _SCOPES)
    is_open = (
        any(map(address.texts, ("team", "position")))
        or address.chosen("match", str, _EVERY_MATCH) != _EVERY_MATCH
    )
    filters = st.expander("Teams, match and positions", is_open, type="compact").columns([3, 3, 4])
    provenance.uses(*(fit.model for fit in squads.rate_fits(dataset).values()), models.LINE_UP)
    span: dict[str, Any] = {unit: ahead, "from_round": from_round}
    news = team_news(dataset)
    with filters[0]:
        teams = search.several("Teams", "team", search.teams(set(sides.team)), [], 20, "All")
    with filters[1]:
        fixture = select_fixture(sides, rounds.select_window(dataset, sides, from_round=from_round))
    with filters[2]:
        positions = controls.pills("Positions", "position", POSITIONS)

    board = (
        players(news=news, dataset=dataset, **span)
        if fixture is None
        else forecast_fixture(dataset, fixture, news)
    )
    table = board.if_starts if starting else board.table
    for column, wanted in [("team", teams), ("position", positions)]:
        table = table[table[column].isin(wanted or table[column])]
    if table.empty:
        show.notes(board.notes)
        frame.stop("No player fits these filters.")
    table = table.sort_values(column_of(stat), ascending=False, kind="stable")
    show.answer(board.leader(table.iloc[0], stat, starting=bool(starting)))
    show.notes(board.notes)

    scope = "supposes a start in every fixture" if starting else "allows for not playing"
    show.chart(board.chart(table, stat), "leaders", f"Each figure {scope}.")
    sheet(board, table)
    with st.container(horizontal=True, vertical_alignment="center"):
        source = provenance.current()
        query = on_scorers(dataset, stat, table.id[:_COMPARED].tolist())
        without = ", without your team news" if news else ""
        frame.link(frame.SCORERS, f"Compare the leaders on Scorers{without}", **query)
        show.download(
            lambda: source.added_to(
                board.to_frame().set_index("id").loc[table.id].reset_index(), intervals="95% HDI"
            ),
            "players",
            "Download these players",
        )
    show.credit(dataset)


frame.run(frame.PLAYERS, draw)
