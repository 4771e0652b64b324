"""Downloads the current seasons and refits them."""

from collections.abc import Iterable
from pathlib import Path

from soccer_model import paths
from soccer_model.data import core_downloads, downloads, files
from soccer_model.data.readers import core
from soccer_model.data.reading import Reading, read_files
from soccer_model.data.schema import LEAGUES, TOP_FIVE
from soccer_model.errors import SoccerModelError
from soccer_model.memory import Memory, fingerprint
from soccer_model.models.plan import plan
from soccer_model.progress import Outcome, Progress
from soccer_model.statistics import Kind
from soccer_model.store import folders, library
from soccer_model.store.dataset import Dataset, row_files
from soccer_model.store.folders import DamagedDatasetError
from soccer_model.tasks.check import announce
from soccer_model.tasks.fit import build
from soccer_model.tasks.keeping import keep


def update(
    leagues: Iterable[str] = (),
    *,
    without: Iterable[str] = (),
    name: str = library.CURRENT,
    models: Iterable[str] = (),
    progress: Progress | None = None,
) -> Dataset:
    """Download the last four seasons and the coming fixtures, and refit whatever has new results.

    A file that cannot be fetched is reported, and its earlier copy is used.

    Parameters
    ----------
    leagues
        football-data.co.uk's codes. By default, those fetched before, or else the top five.
        Leagues fetched before stay in the dataset.
    without
        Leagues to take out of the dataset.
    name
        What to call the dataset.
    models
        The models to fit. By default, all that the data supports.
    progress
        Receives the job's events. By default, only cautions are logged.

    Examples
    --------
    >>> update(["E0", "SP1"], without=["F1"])  # doctest: +SKIP
    Dataset('current')
    """
    progress, models = progress or Progress(), list(models)
    before, held = _load_previous(name, progress)
    is_damaged = before is None and library.exists(name)
    named, dropped = _codes(leagues), _codes(without)
    if both := [league for league in named if league in dropped]:
        raise SoccerModelError(f"{both[0]} cannot be both fetched and taken out.")
    asked = [league for league in named or held or TOP_FIVE if league not in dropped]
    if not (wanted := sorted({*asked, *held} - {*dropped})):
        raise SoccerModelError(f"That would leave no league. To be rid of {name}, remove it.")

    sites = [
        site(paths.home()) for site in (downloads.football_data, core_downloads.site, downloads.fpl)
    ]
    memory = Memory(name)
    given = files.gathered(_download(sites, asked, wanted, progress))
    reading = _of_leagues(read_files(given, memory=memory), wanted)
    rows = row_files(reading.tables)
    kept = (
        {path: file for path, file in before.files.items() if path.startswith("rows/")}
        if before
        else {}
    )
    about = {"updated_leagues": wanted, "asked_models": sorted(models), "code": fingerprint()}
    if before and rows == kept and before.manifest | about == before.manifest:
        saved, outcome = before, f"Nothing is new, so {name} keeps its fits, with {before.reach}."
    else:
        announce(reading, progress)
        planned = plan(reading.tables, models, 1)
        manifest, fits = build(reading, planned, progress, before=before, memory=memory)
        manifest |= about
        if before:
            saved = library.revise(before, manifest, fits | rows)
        else:
            saved = library.save(name, manifest, fits | rows, replace=is_damaged)
        outcome = f"Saved {name}, with {saved.reach}."
        if before and manifest["fits"] == before.manifest["fits"]:
            outcome = f"No result is new, so {name} keeps its fits, with {saved.reach}."
    memory.forget_the_old()
    latest = downloads.held_results(sites[0], wanted, sorted(downloads.seasons())[-2:])
    keep(saved, progress, record=True, prices=latest)
    if failing := [site.title for site in sites if site.problems]:
        outcome = f"Not everything could be fetched from {' or '.join(failing)}. {outcome}"
    progress.tell(Outcome(outcome))
    return saved


def _codes(leagues: Iterable[str]) -> list[str]:
    codes = list(dict.fromkeys(league.upper() for league in leagues))
    if unknown := [code for code in codes if code not in LEAGUES]:
        raise SoccerModelError(
            f"There is no league {unknown[0]}. Choose from {', '.join(LEAGUES)}."
        )
    return codes


def _load_previous(name: str, progress: Progress) -> tuple[Dataset | None, list[str]]:
    """Return the dataset and its leagues. A damaged dataset is None, and so is rebuilt."""
    directory = library.target(name, replace=True)
    if not library.exists(name):
        return None, []
    try:
        leagues = folders.read_manifest(directory).get("updated_leagues")
    except DamagedDatasetError:
        if name != library.CURRENT:  # It may hold the only copy of the user's own rows.
            raise
        leagues = downloads.list_held_leagues(downloads.football_data(paths.home()))
    if leagues is None:
        raise SoccerModelError(
            f"{name} was fitted from your own files. Give update another --name."
        )
    try:
        return library.load(name), leagues
    except DamagedDatasetError:
        progress.caution(f"{name} is damaged, so it is fitted afresh, without any track record.")
        return None, leagues


def _download(
    sites: list[downloads.Site], asked: list[str], wanted: list[str], progress: Progress
) -> list[Path]:
    """Refresh the leagues `asked` for, and list the files held for all those `wanted`."""
    results, live, archive = sites
    progress.note(f"Matches and fixtures come from {results.url}. {results.credit}")
    downloads.fetch_matches(results, asked, progress)
    if core.LEAGUE in asked:
        progress.note(f"Players and the Premier League's fixture list come from {live.credit}")
        core_downloads.fetch(live, progress)
        progress.note(f"Earlier appearances come from {archive.url}. {archive.credit}")
        covered = set(core_downloads.held(live)) - {core_downloads.FLAT_SEASON}
        downloads.fetch_appearances(archive, covered, progress)
    if not any(site.fetched for site in sites):
        problems = " ".join([problem for site in sites for problem in site.problems][:2])
        raise SoccerModelError(f"Nothing could be downloaded, and nothing has changed. {problems}")
    for site in sites:
        if site.fetched:
            progress.note(site.summary)
        for remark in site.remarks:
            progress.note(remark)
        for problem in site.problems:
            progress.caution(problem)
    held = downloads.held_matches(results, wanted)
    if core.LEAGUE in wanted:
        held += downloads.held_appearances(archive)
        held += [path for season in core_downloads.held(live).values() for path in season]
    return held


def _of_leagues(reading: Reading, wanted: list[str]) -> Reading:
    """The site has one file of fixtures for all of its leagues."""
    if (fixtures := reading.tables.pop(Kind.FIXTURES, None)) is None:
        return reading
    (report,) = (report for report in reading.reports if report.kind == Kind.FIXTURES)
    located = fixtures.join(reading.places[Kind.FIXTURES])
    own = report.drop(located, ~fixtures.league.isin(wanted), "in another league")[list(fixtures)]
    report.rows_used, report.totals = len(own), {"teams": len({*own.home, *own.away})}
    if len(own):
        report.first_date, report.last_date = own.date.iloc[[0, -1]].dt.strftime("%Y-%m-%d")
        reading.tables[Kind.FIXTURES] = own.reset_index(drop=True)
    return reading
