"""Fetches FPL-Core-Insights, which has a folder for each round and refreshes them every day."""

import os
from bisect import bisect_left
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import batched
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from soccer_model import clock
from soccer_model.data import downloads, layouts
from soccer_model.data.downloads import Site
from soccer_model.data.layout import Shape
from soccer_model.progress import Progress

FLAT_SEASON = 2024  # The first season is four files, with no availability or unused players.

_ROUND_COUNT = 38
_ROUNDS_PER_STEP = 10
_CORRECTION_PERIOD = timedelta(days=21)  # after a round's last match; rows have come 16 days late
_DISTANT = timedelta(days=60)
_DISTANT_MAX_AGE = timedelta(days=28)
_SHAPES = {
    "teams": Shape.CORE_TEAM,
    "players": Shape.CORE_PLAYER,
    "matches": Shape.CORE_MATCH,
    "playermatchstats": Shape.CORE_APPEARANCE,
    "playerstats": Shape.CORE_STATUS,
    "player_gameweek_stats": Shape.CORE_STATUS,
    "shots": Shape.CORE_SHOT,
}
_FLAT_FILES = list(_SHAPES)[:4]


def site(home: Path) -> Site:
    default = "https://raw.githubusercontent.com/olbauday/FPL-Core-Insights/main/data"
    url = os.environ.get("SOCCER_MODEL_FPL_CORE_URL", default)
    return Site("FPL-Core-Insights", url, layouts.FPL_CORE_CREDIT, home / "downloads" / "fpl-core")


def _get_season_directory(year: int) -> str:
    return f"{year}-{year + 1}"


def fetch(source: Site, progress: Progress) -> None:
    """Fetch the latest season first, since it matters most if the source stops answering."""
    for year in reversed([year for year in downloads.seasons() if year >= FLAT_SEASON]):
        _fetch_season(source, year, progress)


def _fetch_season(source: Site, year: int, progress: Progress) -> None:
    season, title = _get_season_directory(year), downloads.season_title(year)

    def refresh_file(directory: str, name: str, *, due: bool) -> bool:
        is_final = downloads.is_final(source.folder / directory / f"{name}.csv", year)
        return is_final or _fetch_file(source, directory, name, title, due=due)

    if year == FLAT_SEASON:
        for name in _FLAT_FILES:
            refresh_file(f"{season}/{name}", name, due=True)
    elif refresh_file(season, "teams", due=downloads.has_begun(year)):
        # Only this list shows a transfer before the next deadline.
        refresh_file(season, "players", due=False)
        _fetch_rounds(source, year, progress)


def _fetch_file(source: Site, directory: str, name: str, title: str, *, due: bool = True) -> bool:
    path, shape = f"{directory}/{name}.csv", _SHAPES[name]

    def is_truncated(new: pd.DataFrame, old: pd.DataFrame) -> bool:
        if shape is Shape.CORE_MATCH:  # A postponed fixture leaves its round.
            return bool(new.finished.sum() < old.finished.sum() or 2 * len(new) <= len(old))
        # A correction can remove a few rows of statistics. Lists only grow.
        is_revised = shape in (Shape.CORE_APPEARANCE, Shape.CORE_SHOT)
        return len(new) < (0.98 if is_revised else 1) * len(old)

    parse = downloads.make_shape_parser(shape)
    what = f"{name}.csv of {title}"
    return source.fetch(what, quote(path), path, parse, due=due, is_truncated=is_truncated)


@dataclass
class _Round:
    source: Site
    year: int
    number: int

    @property
    def directory(self) -> str:
        return f"{_get_season_directory(self.year)}/By Tournament/Premier League/GW{self.number}"

    def fetch_file(self, name: str, *, due: bool = False) -> bool:
        title = f"round {self.number}, {downloads.season_title(self.year)}"
        return _fetch_file(self.source, self.directory, name, title, due=due)

    def get_fetch_time(self, name: str) -> pd.Timestamp:
        """Return NaT, which fails every comparison, if there is no copy or it postdates now."""
        path = self.source.folder / self.directory / f"{name}.csv"
        if not path.exists() or path.stat().st_mtime > clock.now().timestamp():
            return pd.NaT
        return pd.Timestamp(path.stat().st_mtime, unit="s", tz="UTC")

    def read_matches(self) -> pd.DataFrame:
        columns, path = ["kickoff_time", "finished"], self.source.folder / self.directory
        rows = pd.DataFrame(columns=columns, dtype="str")
        if (path / "matches.csv").exists():
            rows = pd.read_csv(path / "matches.csv", usecols=columns, dtype="str")
        kickoff = pd.to_datetime(rows.kickoff_time, utc=True, format="ISO8601", errors="coerce")
        return pd.DataFrame({"kickoff": kickoff, "finished": rows.finished.str.lower() == "true"})

    @cached_property
    def is_final(self) -> bool:
        """Whether every required file was fetched after the period of corrections."""
        matches = self.read_matches()
        end = matches.kickoff.max() + _CORRECTION_PERIOD
        names = ("matches", "playermatchstats")
        has_players = pd.notna(self.get_fetch_time("players"))
        is_old = all(self.get_fetch_time(name) > end for name in names)
        return bool(is_old and has_players and matches.finished.all())

    @cached_property
    def matches(self) -> pd.DataFrame:
        """Fetched on first use, unless the round is final, or distant and fetched recently."""
        held, now = self.read_matches(), clock.now()
        is_distant = held.kickoff.min() > now + _DISTANT and not held.finished.any()
        is_recent = self.get_fetch_time("matches") > now - _DISTANT_MAX_AGE
        if self.is_final or (is_distant and is_recent):
            return held
        self.fetch_file("matches", due=True)
        if removed_count := max(len(held) - len(fresh := self.read_matches()), 0):
            self.source.remarks.append(f"Fixtures that left round {self.number}: {removed_count}.")
        return fresh

    @property
    def has_results(self) -> bool:
        return bool(self.matches.finished.any())

    def fetch_results(self, following: _Round | None) -> None:
        """Fetch the statistics, and the lists unless they are locked by the `following` round."""
        # The median, because one match of a round can be brought forward by weeks.
        lock_time = following.matches.kickoff.median() if following else pd.NaT
        superseded, problem_count = lock_time < clock.now(), len(self.source.problems)
        is_locked = {name: self.get_fetch_time(name) > lock_time for name in _SHAPES}
        if not is_locked["players"]:
            self.fetch_file("players", due=True)
        has_totals = is_locked["player_gameweek_stats"] or self.fetch_file("player_gameweek_stats")
        # Both files have the availability, so one is enough for an earlier round.
        is_redundant = superseded and has_totals and pd.isna(self.get_fetch_time("playerstats"))
        if not (is_locked["playerstats"] or is_redundant):
            self.fetch_file("playerstats")
        # These arrive hours after a match has finished, and so are not due.
        self.fetch_file("shots")
        self.fetch_file("playermatchstats")
        if self.source.problems[
            problem_count:
        ]:  # An old fetch time keeps the round from being final.
            os.utime(self.source.folder / self.directory / "matches.csv", (0, 0))


def _fetch_rounds(source: Site, year: int, progress: Progress) -> None:
    """Fetch the current round, and then the others by their distance from it."""
    rounds = [_Round(source, year, number) for number in range(1, _ROUND_COUNT + 1)]
    next_index = bisect_left(rounds, True, key=lambda each: not each.has_results)
    pending = [index for index, each in enumerate(rounds) if not each.is_final]
    pending.sort(key=lambda index: abs(index - next_index + 0.75))
    batches = list(batched(pending, _ROUNDS_PER_STEP, strict=False))
    progress.expect(len(batches), last=False)
    for batch in batches:
        for index in batch:
            current = rounds[index]
            if current.has_results:
                current.fetch_results(rounds[index + 1] if index + 1 < len(rounds) else None)
            elif (not index or rounds[index - 1].has_results) and current.fetch_file("playerstats"):
                current.fetch_file("players", due=True)
        done_count, season = pending.index(batch[-1]) + 1, downloads.season_title(year)
        progress.step(f"Asked {source.title} for {done_count} of {len(pending)} rounds of {season}")


def held(source: Site) -> dict[int, list[Path]]:
    """By season, the files of those that have their teams and matches."""
    found = {
        year: sorted((source.folder / _get_season_directory(year)).rglob("*.csv"))
        for year in downloads.seasons()
    }
    names = {year: {path.stem for path in paths} for year, paths in found.items()}
    return {year: found[year] for year in found if {"teams", "matches", "players"} <= names[year]}
