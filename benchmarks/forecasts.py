"""The walk-forward scores on the reported seasons, beside LightGBM, and the line-up's effect."""

import time

import pandas as pd

import soccer_model
from benchmarks import lineups
from benchmarks.common import DATA, table
from benchmarks.peers import boosting
from soccer_model import statistics
from soccer_model.answers.record import reliability
from soccer_model.evaluation.record import track_record

START = "2024-07-01"
FIGURES = [
    "log_score",
    "starters_log_score",
    "gain",
    "gain_se",
    "crps",
    "total_log_score",
    "independent_total_log_score",
]


def report(rows: pd.DataFrame, ours: str) -> None:
    record = track_record(rows, statistics.get(rows.stat.iloc[0]))
    gaps = record.differences.query("model == @ours").set_index("against")
    print(f"\n{rows.stat.iloc[0]}: {record.scores.rows.iloc[0]:,} forecasts")
    table(
        {"model": name}
        | {figure: f"{value:.4f}" for figure, value in row.filter(FIGURES).items()}
        | {f"{ours} less this": f"{gaps.gain[name]:.4f} ± {gaps.gain_se[name]:.4f}"}
        | {figure: f"{value:.1%}" for figure, value in row.filter(like="cover").items()}
        for name, row in record.scores.iterrows()
    )
    if record.reliability is not None:
        print(reliability(record.reliability.query("model == @ours")).text)


def run() -> None:
    files = sorted(DATA.glob("football-data/*/*.csv"))
    began = time.perf_counter()
    rows = soccer_model.backtest(files, START, stats=["shots", "shots_on_target"])
    print(
        "\nThe backtest of every shot model, on both statistics, took "
        f"{time.perf_counter() - began:.0f} s."
    )
    matches = soccer_model.check(files).tables["matches"]
    for stat, part in rows.groupby("stat"):
        report(
            pd.concat([part, boosting.forecasts(matches, stat, part[part.model == "match"])]),
            "match",
        )

    table(lineups.effects(rows[(rows.model == "match") & (rows.league == "E0")]))
