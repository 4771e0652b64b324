"""Results, corners and cards in 2024-2026, beside penaltyblog, LightGBM and the market."""

import time

import numpy as np
import pandas as pd

import soccer_model
from benchmarks.common import DATA, table
from benchmarks.forecasts import START, report
from benchmarks.peers import boosting, with_penaltyblog
from soccer_model import models
from soccer_model.answers.record import reliability
from soccer_model.data import schema
from soccer_model.evaluation import convergence, results
from soccer_model.evaluation.record import track_record
from soccer_model.inference import fitting, sampling
from soccer_model.progress import Progress
from soccer_model.statistics import GOALS, Kind

FILES = sorted(DATA.glob("football-data/2*/*.csv"))


def of_results(matches: pd.DataFrame) -> None:
    def forecast(table: pd.DataFrame, **options: bool) -> pd.DataFrame:
        rows = soccer_model.backtest(table, START, models=["match"], stats=["goals"], **options)
        return rows[rows.model == "match"].set_index(["date", "team"])

    ours = {
        "match, with the fixture's odds": forecast(matches),
        "match, with earlier odds only": forecast(matches, without_odds=True),
        "match, with no odds at all": forecast(matches.drop(columns=list(schema.ODDS))),
    }
    peer = with_penaltyblog.dixon_coles(matches, pd.Timestamp(START))
    first = next(iter(ours.values())).loc[peer.index]
    chances = {name: rows.loc[peer.index, peer.columns] for name, rows in ours.items()}
    rows = pd.concat(
        first.assign(model=name, **own) for name, own in (chances | {"Dixon-Coles": peer}).items()
    )
    scores = results.scores(results.forecasts(rows))
    table(
        {"forecaster": name} | {k: f"{x:.4f}" for k, x in row.items()}
        for name, row in scores.iterrows()
    )
    for name, own in ours.items():
        record = track_record(own.reset_index(), GOALS) if own.market_win.notna().any() else None
        for outcome, bins in (
            record.results_reliability.query("model == 'match'").groupby("outcome")
            if record
            else ()
        ):
            print(f"{name}, {outcome}: {reliability(bins).text}")
    low_scores(matches)


def low_scores(matches: pd.DataFrame) -> None:
    """Each month's forecasts, from a fit to the matches before it."""
    spec, expected, seen = models.MATCH_GOALS.spec(GOALS), np.zeros((3, 3)), np.zeros((3, 3))
    coming = matches[matches.date >= START]
    for month, own in coming.groupby(coming.date.dt.to_period("M")):
        rows = spec.model.rows(spec, {Kind.MATCHES: matches[matches.date < month.start_time]})
        said = spec.model.predict(fitting.quick_fit(spec, rows, own), own)
        expected += sum(said.grid(i)[:3, :3] for i in range(len(own)))
        seen += np.histogram2d(own.home_goals, own.away_goals, np.arange(4) - 0.5)[0]
    table(
        {
            "score": f"{x}-{y}",
            "expected": f"{count:.0f} ± {count**0.5:.0f}",
            "seen": int(seen[x, y]),
        }
        for (x, y), count in np.ndenumerate(expected)
    )


def sampling_speed(matches: pd.DataFrame) -> None:
    """Three Premier League seasons of results alone, which is all that the peer takes."""
    own = matches[(matches.league == "E0") & (matches.date > "2023-07-01")]
    tables = soccer_model.check(own[["date", "home", "away", *schema.GOALS]]).tables
    spec = models.MATCH_GOALS.spec(GOALS)
    fitting.compile_programs([spec.model], Progress())
    began = time.perf_counter()
    (run,) = spec.model.stan_inputs(spec, spec.model.rows(spec, tables))
    draws = sampling.sample(spec, run, spec.model.effort, seed=1, cores=1).draws
    seconds, mixing = time.perf_counter() - began, convergence.by_parameter(run, draws)
    found = {
        "match": (seconds, mixing.ess_bulk.min(), mixing.rhat.max()),
        "penaltyblog": with_penaltyblog.hierarchical(own),
    }
    table(
        {
            "sampler": name,
            "seconds": s,
            "least ESS": float(ess),
            "seconds for 1,000": 1000 * s / ess,
            "R-hat": f"{rhat:.3f}",
        }
        for name, (s, ess, rhat) in found.items()
    )


def run() -> None:
    matches = soccer_model.check(FILES).tables["matches"]
    sampling_speed(matches)
    of_results(matches)
    rows = soccer_model.backtest(FILES, START, models=["match"], stats=["corners", "yellow_cards"])
    for stat, part in rows.groupby("stat"):
        peer = boosting.forecasts(matches, stat, part[part.model == "match"])
        report(pd.concat([part, peer]), "match")
