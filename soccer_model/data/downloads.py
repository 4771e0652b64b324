"""Fetches recent seasons, and keeps a file only once it has proved to be the one asked for."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import pandas as pd
import requests
from requests.adapters import HTTPAdapter, Retry

from soccer_model import __version__, clock
from soccer_model.data import files, layouts, recognition
from soccer_model.data.files import File
from soccer_model.data.layout import Shape
from soccer_model.data.readers import READERS
from soccer_model.data.reading import read_files
from soccer_model.data.recognition import EmptyError
from soccer_model.data.schema import LEAGUES
from soccer_model.data.sheets import open_sheets
from soccer_model.errors import SoccerModelError
from soccer_model.progress import Progress
from soccer_model.statistics import Kind

Parser = Callable[[File], pd.DataFrame]  # raises SoccerModelError for a wrong file
TruncationTest = Callable[[pd.DataFrame, pd.DataFrame], bool]  # of the new rows and the old

_SEASONS = 4
_GAMEWEEKS = 38
_TIMEOUT = (5, 20)
_MOST_BYTES = 20_000_000
_FIXTURES = "fixtures.csv"


@dataclass
class Site:
    """One source, its folder of downloads, and what came of asking it."""

    title: str
    url: str
    credit: str
    folder: Path
    fetched: dict[str, bool] = field(default_factory=dict)  # whether each file had changed
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    _remaining_failures: int = 3  # before no more requests are made
    _session: requests.Session = field(default_factory=requests.Session)

    def __post_init__(self) -> None:
        retry = Retry(
            total=2,
            backoff_factor=0.3,
            status_forcelist=(429, 500, 502, 503, 504),
            retry_after_max=10,
            raise_on_status=False,
        )
        # For every address, since the site may redirect to another of its names.
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=retry))
        self._session.headers["User-Agent"] = f"soccer-model/{__version__}"

    @property
    def summary(self) -> str:
        new = [what for what, changed in self.fetched.items() if changed]
        listed = ", ".join(new[:8]) + (f" and {len(new) - 8} more" if new[8:] else "")
        news = f"New or changed: {listed}." if new else "None had changed."
        return f"Files fetched from {self.title}: {len(self.fetched)}. {news}"

    def fetch(
        self,
        what: str,
        address: str,
        name: str,
        parse: Parser,
        *,
        due: bool = True,
        is_truncated: TruncationTest = lambda new, old: len(new) < len(old),
    ) -> bool:
        """Download to `name`, unless `parse` rejects the file or it `is_truncated`.

        A file that is not `due` may be absent or empty, until there is a copy of it.
        """
        if self._remaining_failures <= 0:
            return False
        kept = self.folder / name
        fallback = "The earlier copy is used." if kept.exists() else "There is no earlier copy."
        try:
            self.fetched[what] = _store_file(kept, self._get(address), parse, is_truncated)
        except requests.RequestException as error:
            answer = error.response.status_code if error.response is not None else None
            self._remaining_failures = self._remaining_failures - 1 if answer else 0
            cause = f"the site answered {answer}" if answer else f"{self.url} cannot be reached"
            self.problems.append(f"Not fetched: {what}, because {cause}. {fallback}")
            if not self._remaining_failures:
                self.problems.append(
                    f"Nothing more was asked of {self.title}, so its latest news is missing."
                )
        except SoccerModelError as error:
            if due or kept.exists():
                self.problems.append(f"Not fetched: {what}, because {error} {fallback}")
        return what in self.fetched

    def _get(self, address: str) -> bytes:
        with self._session.get(f"{self.url}/{address}", timeout=_TIMEOUT, stream=True) as response:
            if response.status_code in (300, 404):
                raise SoccerModelError("the site does not have it.")
            response.raise_for_status()
            content = bytearray()
            for chunk in response.iter_content(1 << 16):
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise SoccerModelError("it is far too large to be the right file.")
            return bytes(content)


def _store_file(path: Path, content: bytes, parse: Parser, is_truncated: TruncationTest) -> bool:
    """Whether the content was new. Either way, the file's time is now that of its fetching."""
    changed = not path.exists() or path.read_bytes() != content
    if changed:
        rows = parse(files.in_memory(path.name, content))
        if len(held := _parse_held_copy(parse, path)) and is_truncated(rows, held):
            raise SoccerModelError("it has fewer rows than the copy already here.")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    os.utime(path, (clock.now().timestamp(),) * 2)
    return changed


def _parse_held_copy(parse: Parser, path: Path) -> pd.DataFrame:
    """Return no rows if the copy is absent or invalid."""
    try:
        return parse(files.on_disk(path))
    except SoccerModelError:
        return pd.DataFrame()


def football_data(home: Path) -> Site:
    url = os.environ.get("SOCCER_MODEL_FOOTBALL_DATA_URL", "https://www.football-data.co.uk")
    folder = home / "downloads" / "football-data"
    return Site("football-data.co.uk", url, layouts.FOOTBALL_DATA_CREDIT, folder)


def fpl(home: Path) -> Site:
    default = "https://raw.githubusercontent.com/vaastav/Fantasy-Premier-League/master/data"
    url = os.environ.get("SOCCER_MODEL_FPL_URL", default)
    return Site(
        "the archive of Fantasy Premier League", url, layouts.FPL_CREDIT, home / "downloads" / "fpl"
    )


def seasons() -> range:
    """The years in which the current season and the ones before it began."""
    today = clock.today()
    latest = today.year - (1 if today.month < 7 else 0)
    return range(latest - _SEASONS + 1, latest + 1)


def has_begun(year: int) -> bool:
    """By September every league has played."""
    return clock.today() >= date(year, 9, 1)


def season_title(year: int) -> str:
    return f"{year}/{(year + 1) % 100:02}"


def is_final(path: Path, year: int) -> bool:
    """Whether the season had ended before this copy was fetched."""
    if not path.exists():
        return False
    return min(clock.today(), date.fromtimestamp(path.stat().st_mtime)) >= date(year + 1, 7, 1)


def _make_season_parser(kind: Kind, year: int, league: str | None = None) -> Parser:
    def parse_season(file: File) -> pd.DataFrame:
        table = read_files([file]).tables.get(kind)
        if table is None:
            raise SoccerModelError(f"it holds no {kind}.")
        if league and set(table.league) != {league}:
            raise SoccerModelError(
                f"it holds {', '.join(sorted(set(table.league)))}, not {league}."
            )
        if not date(year, 7, 1) <= table.date.median().date() < date(year + 1, 8, 1):
            raise SoccerModelError(f"it holds another season than {season_title(year)}.")
        return table

    return parse_season


def _parse_fixtures(file: File) -> pd.DataFrame:
    try:
        return read_files([file], as_fixtures=True).tables[Kind.FIXTURES]
    except EmptyError:
        return pd.DataFrame()


def _season_file(year: int, league: str) -> str:
    return f"{year % 100:02}{(year + 1) % 100:02}/{league}.csv"


def fetch_matches(site: Site, leagues: list[str], progress: Progress) -> None:
    """Fetch the current season and the fixtures first."""
    current, *earlier = reversed(seasons())
    progress.expect(1, last=False)
    _fetch_results(site, leagues, current)
    # A round has any number of fixtures, so a shorter file is valid.
    site.fetch("the fixtures", _FIXTURES, _FIXTURES, _parse_fixtures, is_truncated=lambda *_: False)
    for year in earlier:
        _fetch_results(site, leagues, year)
    progress.step(f"Asked {site.title} for results and fixtures")


def _fetch_results(site: Site, leagues: list[str], year: int) -> None:
    for league in leagues:
        name, what = _season_file(year, league), f"{LEAGUES[league]} {season_title(year)}"
        if is_final(site.folder / name, year):
            continue
        parse, problem_count = _make_season_parser(Kind.MATCHES, year, league), len(site.problems)
        found = site.fetch(what, f"mmz4281/{name}", name, parse, due=has_begun(year))
        if not (found or has_begun(year) or site.problems[problem_count:]):
            site.remarks.append(f"{what} has no results yet.")


def held_results(site: Site, leagues: list[str], years: list[int]) -> list[Path]:
    results = (site.folder / _season_file(year, league) for year in years for league in leagues)
    return [*filter(Path.exists, results)]


def list_held_leagues(site: Site) -> list[str]:
    return [league for league in LEAGUES if held_results(site, [league], list(seasons()))]


def held_matches(site: Site, leagues: list[str]) -> list[Path]:
    fixtures = site.folder / _FIXTURES
    listed = len(_parse_held_copy(_parse_fixtures, fixtures))
    return [*held_results(site, leagues, list(seasons())), *([fixtures] if listed else [])]


def _fpl_folder(year: int) -> str:
    return season_title(year).replace("/", "-")


def make_shape_parser(shape: Shape) -> Parser:
    """Return a parser that requires this `shape` and no invalid cell."""

    def parse_shape(file: File) -> pd.DataFrame:
        (sheet,) = open_sheets(file, recognition.vocabulary({}))
        cells = recognition.recognised(sheet, {}, layouts.LAYOUTS)
        if cells.layout.shape is not shape:
            raise SoccerModelError(f"it is {cells.layout.title}.")
        rows = READERS[shape](cells)
        if cells.mistakes:
            raise SoccerModelError(cells.listed_mistakes().splitlines()[0])
        return rows

    return parse_shape


def fetch_appearances(site: Site, covered: Collection[int], progress: Progress) -> None:
    """Fetch the seasons that are not `covered` by another source, the latest first."""
    for year in (year for year in reversed(seasons()) if year not in covered):
        season = _fpl_folder(year)
        names = [f"{season}/gws/gw{week}.csv" for week in range(1, _GAMEWEEKS + 1)]
        held = [name for name in names if (site.folder / name).exists()]
        players, what = f"{season}/players_raw.csv", f"the players of {season_title(year)}"
        done = is_final(site.folder / players, year) and names[-1] in held
        parse = make_shape_parser(Shape.FPL_PLAYER)
        if not (done or site.fetch(what, players, players, parse, due=has_begun(year))):
            continue
        misses, parse = 0, _make_season_parser(Kind.APPEARANCES, year)
        for week, name in enumerate(names, start=1):
            # The latest gameweek may have been published while it was still being played.
            if name in held[:-1] or (name in held and is_final(site.folder / name, year)):
                misses = 0
            elif misses < 2:  # A single gameweek can be called off.
                what = f"gameweek {week} of {season_title(year)}"
                misses = 0 if site.fetch(what, name, name, parse, due=False) else misses + 1
        if not done:
            progress.expect(1, last=False)
            progress.step(f"Asked {site.title} for {season_title(year)}")


def held_appearances(site: Site) -> list[Path]:
    return sorted(f for y in seasons() for f in site.folder.glob(f"{_fpl_folder(y)}/gws/*.csv"))
