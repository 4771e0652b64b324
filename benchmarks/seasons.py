"""How often the intervals of a projection held the final points."""

from itertools import product

import numpy as np
import pandas as pd

import soccer_model
from benchmarks.common import DATA, table
from soccer_model import models
from soccer_model.answers.calendar import calendar, seasons
from soccer_model.data import schema
from soccer_model.distributions.counts import Counts
from soccer_model.inference import fitting, sampling
from soccer_model.models.team import league_table
from soccer_model.progress import Progress
from soccer_model.statistics import GOALS, Kind

ROUNDS = (10, 19, 28)
KEPT = {
    "odds and shots": list(schema.MATCH_COLUMNS),
    "results alone": ["date", "league", "season", "home", "away", *schema.GOALS],
}


def points(totals: np.ndarray) -> np.ndarray:
    return league_table.points_and_places(totals, np.zeros(totals.shape[1], int))[0]


def projected(matches: pd.DataFrame, season: pd.DataFrame, rounds: int) -> pd.DataFrame:
    """For each team: whether its 80% HDI held, and how much probability that HDI has."""
    teams = pd.Index(sorted(set(season.home)))
    past = matches[matches.date <= season.date.iloc[rounds * len(teams) // 2 - 1]]
    known, spec = calendar(past, past[:0]), models.MATCH_GOALS.spec(GOALS)
    cases = known.remaining.assign(league=past.league.iloc[0])
    fit = fitting.quick_fit(spec, spec.model.rows(spec, {Kind.MATCHES: past}), cases)
    so_far, at_the_end = (
        league_table.tallies(own[list(schema.GOALS)].to_numpy().T[..., None], own, teams)
        for own in (known.played, season)
    )
    final = points(so_far + league_table.simulated(fit, cases.league.iloc[0], cases, teams))
    low, high, mass = np.array([Counts(np.bincount(x) / len(x)).hdi(0.8) for x in final]).T
    seen = points(at_the_end)[:, 0]
    return pd.DataFrame({"held": (low <= seen) & (seen <= high), "mass": mass, "width": high - low})


def run(first: str = "2024-07-01", last: str = "2026-07-01") -> None:
    every = soccer_model.check(sorted(DATA.glob("football-data/*/*.csv"))).tables["matches"]
    fitting.compile_programs([models.MATCH_GOALS], Progress())

    def row(data: str, rounds: int) -> dict[str, object]:
        leagues = schema.completed(Kind.MATCHES, every[KEPT[data]]).groupby("league")
        work = [
            (own, season, rounds)
            for _, own in leagues
            for season in seasons(own)
            if first <= f"{season.date.min():%F}" < last
        ]
        teams = pd.concat(sampling.in_parallel(lambda item: projected(*item), work))
        return {
            "data": data,
            "after round": rounds,
            "league-seasons": len(work),
            "held": f"{teams.held.mean():.1%}",
            "stated": f"{teams.mass.mean():.1%}",
            "width": teams.width.mean(),
        }

    table(row(*each) for each in product(KEPT, ROUNDS))
