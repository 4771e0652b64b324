"""The coming round as a whole, and how fresh its sources are."""

from datetime import date

import pandas as pd

from soccer_model.answers import rounds, schedule
from soccer_model.answers.ledger import load_latest_week
from soccer_model.answers.preview import previews
from soccer_model.answers.review import Review
from soccer_model.data import odds
from soccer_model.statistics import GOALS, SCORED, SHOTS, Kind, Subject
from soccer_model.store import ledger as stored
from soccer_model.store.dataset import Dataset
from soccer_model.store.ledger import Json

_SOURCES = {Kind.MATCHES: "Results", Kind.APPEARANCES: "Players", Kind.SQUADS: "Injuries"}


def entries(dataset: Dataset, fixtures: pd.DataFrame | None) -> list[Json]:
    """Coming fixtures with their forecasts, in the form of the ledger's entries."""
    if fixtures is None or fixtures.empty:
        return []
    said = previews(dataset, fixtures, (*dataset.stats(Subject.TEAM)[:1], GOALS, SHOTS, SCORED))
    return [
        vars(stored.Match.of(dataset, fixture))
        | {"dataset": dataset.name, "said": said[row], "facts": {}}
        for row, fixture in fixtures.iterrows()
        if row in said
    ]


def select_ranked_entries(dataset: Dataset, coming: list[Json]) -> tuple[list[Json], int | None]:
    """Return `coming`, or the next round's entries and its number while a round is under way."""
    fixtures, number = schedule.coming(dataset), rounds.find_default_round(dataset)
    if fixtures is None or number is None:
        return coming, None
    is_shown = fixtures.league.isin({entry["league"] for entry in coming})
    return entries(dataset, fixtures[is_shown & (fixtures["round"] == number)]), number


def top_players(coming: list[Json], most: int = 8) -> list[Json]:
    """The likeliest to score in their first of these matches, each with their `opponent`."""
    players = {
        player["id"]: player
        | {"opponent": entry["away" if player["team"] == entry["home"] else "home"]}
        for entry in sorted(coming, key=lambda entry: entry["date"], reverse=True)
        for player in entry["said"]["players"]
        if "p_score" in player
    }
    return sorted(players.values(), key=lambda player: -player["p_score"])[:most]


def last_week(dataset: Dataset) -> Review | None:
    """The latest settled week: a replay's own, or the ledger's for the same source."""
    settled = dataset.settled or load_latest_week(stored.origin(dataset))
    return next(iter(Review(settled).weeks.values()), None)


def freshness(dataset: Dataset) -> list[str]:
    today, told = dataset.now().date(), []
    for report in dataset.manifest["reports"]:
        if report["kind"] in _SOURCES and report["rows_used"]:
            last = date.fromisoformat(report["last_date"])
            year = "" if last.year == today.year else f" {last.year}"
            told.append(f"{_SOURCES[report['kind']]} to {last.day} {last:%b}{year}")
    if (week := schedule.this_week(dataset)) is not None:
        priced = odds.usable(week).sum()
        told.append(f"Odds for {priced} of {len(week)} matches" if priced else "No odds")
    return told
