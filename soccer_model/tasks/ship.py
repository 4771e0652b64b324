"""Refits the shipped datasets: `python -m soccer_model.tasks.ship DATA [NAME]`."""

import shutil
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccer_model import paths, scratch
from soccer_model.data import layouts
from soccer_model.data.reading import read
from soccer_model.data.schema import OTHER_NAMES, Tables
from soccer_model.models.fit import Fit
from soccer_model.models.plan import Plan, plan
from soccer_model.progress import Progress
from soccer_model.statistics import Kind
from soccer_model.store import folders
from soccer_model.store.dataset import Dataset, fit_files, row_files, settled_files
from soccer_model.store.library import REPLAY
from soccer_model.tasks.backtest import backtested
from soccer_model.tasks.facts import Facts
from soccer_model.tasks.fit import build
from soccer_model.tasks.keeping import frozen

# Each dataset's credit, and the first day of its track record.
_SHIPPED = {
    "europe-2011-2017": (layouts.KAGGLE_CREDIT, "2015-07-01"),
    "champions-league-2018-2020": ("Collected by Rogério Chaves from API-Football.", "2019-06-20"),
    REPLAY: (layouts.FPL_CORE_CREDIT, "2025-08-11"),
}
# The round that the replay is of and the one before, each with a moment on its eve.
_ROUNDS = {32: "2026-04-09T18:00:00+00:00", 31: "2026-03-19T18:00:00+00:00"}
_OF_A_ROUND = ("players", "playerstats", "player_gameweek_stats", "playermatchstats", "shots")
_NOT_SHOWN = ["home_fouls", "away_fouls", "red_cards", "match_id", "player", *OTHER_NAMES]
_LEAST_ESS = 1000
# The binary digits that a draw keeps: one part in 65,000 or, for the replay's many fits, in 1,000.
_BITS, _REPLAY_BITS = 16, 10


def ship(data: Path, names: list[str]) -> None:
    progress = Progress(lambda event: print(event.text, flush=True))
    for name in names or _SHIPPED:
        credit, start = _SHIPPED[name]
        if name == REPLAY:
            dataset, tables = _replay(data / "fpl-core", progress)
        else:
            reading = replace(read(data / name), credits=[credit])
            manifest, files = build(reading, _classic(reading.tables), progress, _LEAST_ESS)
            totals = {path: file for path, file in files.items() if "/expected." not in path}
            dataset, tables = Dataset(name, manifest, totals), reading.tables
        files = dataset.files | backtested(dataset, tables, pd.Timestamp(start), progress)
        # A statistic whose rows end before `start` is scored over its own last months.
        scored = Dataset(name, dataset.manifest, files)
        if unscored := [stat for stat in dataset.stats() if not scored.record(stat)]:
            files |= backtested(dataset, tables, None, progress, unscored)
        for fit in (fit for stat in dataset.stats() for fit in dataset.fits(stat)):
            files |= fit_files(
                _rounded(fit, _REPLAY_BITS if name == REPLAY else _BITS), packed=True
            )
        folders.write(paths.SHIPPED / name, dataset.manifest, files)


def _classic(tables: Tables) -> Plan:
    """Only the statistic of the published analysis, which is its subject's first."""
    whole = plan(tables, (), 1)
    first = whole.tasks[0].spec.stat
    unused = [remark for remark in whole.unused if f" for {first.words} leaves" in remark]
    return Plan([task for task in whole.tasks if task.spec.stat is first], [], unused)


def _replay(source: Path, progress: Progress) -> tuple[Dataset, Tables]:
    (dataset, tables), (before, _) = (_on_the_eve(source, n, progress) for n in _ROUNDS)
    about: dict[str, Any] = {"at": before.manifest["frozen_at"], "dataset": REPLAY, "replay": True}
    about |= {"fitted_at": about["at"], "facts": {}}
    entries = [asdict(match) | about | {"said": said} for match, said in frozen(before)]
    facts = Facts(tables)
    files = dataset.files | settled_files([entry | {"facts": facts.of(entry)} for entry in entries])
    return Dataset(REPLAY, dataset.manifest, files), tables


def _on_the_eve(source: Path, number: int, progress: Progress) -> tuple[Dataset, Tables]:
    with scratch.folder() as folder:
        _copy_as_it_stood(source, number, folder)
        reading = read(folder)
        manifest, files = build(reading, plan(reading.tables, (), 1), progress, _LEAST_ESS)
    shown = {
        kind: reading.tables[kind].drop(columns=_NOT_SHOWN, errors="ignore")
        for kind in (Kind.MATCHES, Kind.FIXTURES, Kind.APPEARANCES)
    }
    manifest["frozen_at"] = _ROUNDS[number]
    return Dataset(REPLAY, manifest, files | row_files(shown), shipped=True), reading.tables


def _copy_as_it_stood(source: Path, number: int, folder: Path) -> None:
    """The source without what it learnt in this round or later."""
    shutil.copytree(source / "2024-2025", folder / "2024-2025")
    season = source / "2025-2026"
    for own in season.glob("*/Premier League/GW*"):
        (copy := folder / own.relative_to(source)).mkdir(parents=True)
        matches = pd.read_csv(own / "matches.csv", dtype="str")
        kickoff = pd.to_datetime(matches.kickoff_time, utc=True, format="ISO8601")
        earlier = int(own.name.removeprefix("GW")) < number
        played = (kickoff < _ROUNDS[number]).where(kickoff.notna(), earlier)
        results = matches.filter(regex="score|shots|corners|cards|fouls|xg").columns
        matches.loc[~played, results], matches["finished"] = np.nan, played
        matches.to_csv(copy / "matches.csv", index=False)
        names = (
            [*_OF_A_ROUND, "lineups"] if earlier else ["playermatchstats"] if played.any() else []
        )
        for name in names:
            shutil.copy(own / f"{name}.csv", copy)
    shutil.copy(season / "teams.csv", folder / season.name)


def _rounded(fit: Fit, bits: int) -> Fit:
    """Draws without their last digits, which are noise and do not compress."""

    def rounded(draws: np.ndarray) -> np.ndarray:
        mantissa, exponent = np.frexp(draws)
        return np.ldexp(np.round(mantissa * 2**bits) / 2**bits, exponent)

    return replace(fit, load=lambda: fit.posterior.map(lambda x: x.copy(data=rounded(x.data))))


if __name__ == "__main__":
    ship(Path(sys.argv[1]), sys.argv[2:])
