"""The walk-forward scores of the players' models, beside LightGBM."""

from pathlib import Path

import pandas as pd

import soccer_model
from benchmarks.common import DATA
from benchmarks.forecasts import report
from benchmarks.peers import boosted_players
from benchmarks.updating import lay_out
from soccer_model import statistics
from soccer_model.data.schema import Status
from soccer_model.statistics import Measure, Statistic, Subject

START = pd.Timestamp("2025-07-01")
ROUND_11 = pd.Timestamp("2025-11-08")  # the earlier rounds were used to design `line-up`
FILES = [
    *DATA.glob("football-data/2[2345]*/E0.csv"),
    *(DATA / "fpl" / season for season in ("2023-24", "2024-25")),
    *(DATA / "fpl-core" / season for season in ("2024-2025", "2025-2026")),
]


def score_players(files: list[Path], start: pd.Timestamp, stats: list[Statistic]) -> None:
    tables = soccer_model.check(files).tables
    names = ["scorer", "scorer-match", "logistic", "player-match", "line-up"]
    scored = soccer_model.backtest(files, start, models=names, stats=map(str, stats))
    for key, rows in scored.groupby("stat", sort=False):
        stat = statistics.get(key)
        if stat.measure is not Measure.ANY:
            rows = pd.concat([rows, boosted_players.forecasts(tables, stat, start)])
        if stat.measure is Measure.PLACE:
            rows = rows[(rows.date >= ROUND_11) & (rows.status != Status.AWAY)]
        report(rows, next(name for name in names[1:] if name in set(rows.model)))


def score_assists() -> None:
    """2025/26 has no strict assists, so they are scored on the last recording of 2026/27."""
    site = lay_out("2026-12-05")
    season = site / "fpl-core/2026-2027"
    latest = [site / "football-data/mmz4281/2627/E0.csv", *season.glob("*.csv")]
    latest.append(season / "By Tournament/Premier League")
    score_players([*FILES, *latest], pd.Timestamp("2026-07-01"), [statistics.ASSISTS])


def run() -> None:
    stats = [stat for stat in statistics.of(Subject.PLAYER) if stat is not statistics.ASSISTS]
    score_players(FILES, START, stats)
    score_assists()
