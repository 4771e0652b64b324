"""Finds, opens, saves and removes datasets by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from soccer_model import memory, paths
from soccer_model.data import names
from soccer_model.errors import SoccerModelError
from soccer_model.models.base import Model
from soccer_model.statistics import Statistic, Subject
from soccer_model.store import folders
from soccer_model.store.dataset import Dataset, Files, last_dates
from soccer_model.store.manifest import FILE_NAME

DEFAULTS = {Subject.TEAM: "europe-2011-2017", Subject.PLAYER: "champions-league-2018-2020"}
REPLAY = "premier-league-2024-2026"  # shipped too, and frozen on the eve of a round
CURRENT = "current"  # what `update` saves
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Entry:
    """A dataset as listed. One that cannot be opened has a `problem`."""

    name: str
    shipped: bool
    fits: dict[str, list[str]] = field(default_factory=dict)
    first_date: str = ""
    last_date: str = ""
    problem: str = ""
    last_dates: dict[str, str] = field(default_factory=dict)  # of matches and of appearances
    has_record: bool = False
    leagues: list[str] = field(default_factory=list)  # those that `update` keeps in it
    refit_of: str = ""
    priors: dict[str, float] = field(default_factory=dict)  # the constants that the user set
    replays: str = ""  # the day on which it is frozen

    def holds(self, model: Model, stat: Statistic) -> bool:
        return model.name in self.fits.get(stat.key, [])

    @property
    def period(self) -> str:
        """Matches and appearances come from different sources, and may end on different days."""
        if self.replays:
            return f"{self.first_date} to {self.last_date}, as a replay of {self.replays}"
        if len(set(self.last_dates.values())) < 2:
            return f"{self.first_date} to {self.last_date}"
        ends = " and ".join(f"{kind} to {day}" for kind, day in self.last_dates.items())
        return f"from {self.first_date}, with {ends}"


def _own() -> Path:
    return paths.home() / "datasets"


def _escaped(name: str) -> str:
    """Any name as one harmless path component. It can be undone."""
    return quote(name, safe="").replace(".", "%2E").replace("~", "%7E")


def _folders() -> dict[str, Path]:
    """A folder that the user copied or renamed counts too, after any that we saved by its name."""
    found: dict[str, Path] = {}
    for place in (paths.SHIPPED, _own()):
        for manifest in sorted(place.glob(f"*/{FILE_NAME}")):
            name = unquote(manifest.parent.name)
            if name not in found or manifest.parent.name == _escaped(name):
                found[name] = manifest.parent
    return found


def _folder_of(name: str) -> Path:
    found = _folders()
    if name not in found:
        suggestions = names.similar(name, found) or list(found)[:5]
        raise names.UnknownNameError(f"There is no dataset '{name}'.", suggestions)
    return found[name]


def load(dataset: str | Dataset | None, subject: Subject = Subject.TEAM) -> Dataset:
    """Open a saved dataset, with its fits and any rows.

    Parameters
    ----------
    dataset
        Its name, as `datasets` lists it.
    subject
        Whose shipped dataset to open, if `dataset` is None.

    Examples
    --------
    >>> load("europe-2011-2017").fit("poisson", "shots").to_arviz().sample_stats.energy.shape
    (4, 250)
    """
    if isinstance(dataset, Dataset):
        return dataset
    return folders.read(_folder_of(DEFAULTS[subject] if dataset is None else dataset))


def datasets(*, verify: bool = True) -> list[Entry]:
    """List every dataset, the shipped ones first.

    Parameters
    ----------
    verify
        Whether to check each dataset's files as well as its manifest.

    Examples
    --------
    >>> [entry.name for entry in datasets() if entry.shipped]
    ['champions-league-2018-2020', 'europe-2011-2017', 'premier-league-2024-2026']
    """
    return [_entry(name, folder, verify) for name, folder in _folders().items()]


def entry(name: str) -> Entry | None:
    folder = _folders().get(name)
    return _entry(name, folder, verify=False) if folder else None


def _entry(name: str, folder: Path, verify: bool) -> Entry:
    shipped = folder.parent == paths.SHIPPED
    try:
        manifest = folders.read(folder).manifest if verify else folders.read_manifest(folder)
    except SoccerModelError as error:
        return Entry(name, shipped, problem=str(error))
    return Entry(
        name,
        shipped,
        {stat: list(held) for stat, held in manifest["fits"].items()},
        manifest["first_date"],
        manifest["last_date"],
        last_dates=last_dates(manifest),
        has_record=any("/record/" in path for path in manifest["files"]),
        leagues=manifest.get("updated_leagues", []),
        refit_of=manifest.get("refit_of", ""),
        priors=manifest.get("priors", {}),
        replays=manifest.get("frozen_at", "")[:10],
    )


def exists(name: str) -> bool:
    return name in _folders()


def unused_name(stem: str) -> str:
    taken = {name.casefold() for name in _folders()}
    numbered = (f"{stem}-{number}" for number in count(2))
    return next(name for name in chain([stem], numbered) if name.casefold() not in taken)


def target(name: str, *, replace: bool) -> Path:
    """Where the user's dataset of this name goes, if it may be saved."""
    if not name or name != name.strip() or not name.isprintable():
        raise SoccerModelError("A dataset needs a name on one line, with no space at either end.")
    if len(name) > _LONGEST_NAME or len(_escaped(name)) > 240:
        raise SoccerModelError(f"That name is too long: the limit is {_LONGEST_NAME} characters.")
    for other, folder in _folders().items():
        if other.casefold() != name.casefold():
            continue
        if folder.parent == paths.SHIPPED:
            raise SoccerModelError(f"{other} ships with soccer-model. Choose another name.")
        if other != name:
            raise SoccerModelError(
                f"There is already a dataset {other}, which differs only in case."
            )
        if not replace:
            raise SoccerModelError(
                f"There is already a dataset {name}. Choose another name, or use --replace."
            )
        return folder
    return _own() / _escaped(name)


@contextmanager
def _locked() -> Iterator[None]:
    """Held while any of the user's datasets changes."""
    from filelock import FileLock

    _own().mkdir(parents=True, exist_ok=True)
    with FileLock(_own() / ".lock"):
        yield


def save(name: str, manifest: dict[str, Any], files: Files, *, replace: bool) -> Dataset:
    with _locked():
        return folders.write(target(name, replace=replace), manifest, files)


def revise(before: Dataset, manifest: dict[str, Any], files: Files) -> Dataset:
    """Save work that began from `before`, unless that was removed or refitted in the meantime.

    A track record states its own period, so it stays unless `files` has a newer one.
    """
    with _locked():
        if not exists(before.name):
            raise SoccerModelError(f"{before.name} was removed meanwhile, so nothing was saved.")
        now = load(before.name)
        if now.without_records() != before.without_records():
            raise SoccerModelError(f"{before.name} was refitted meanwhile. Run this again.")
        return folders.write(target(before.name, replace=True), manifest, now.records() | files)


def remove(name: str) -> None:
    """Delete one of the user's datasets, damaged or not. Other files in its folder stay.

    Parameters
    ----------
    name
        The dataset's name, as `datasets` lists it.

    Examples
    --------
    >>> import soccer_model
    >>> remove(soccer_model.fit("matches.csv", "mine", models=["poisson"]).name)
    """
    if _folder_of(name).parent == paths.SHIPPED:
        raise SoccerModelError(f"{name} ships with soccer-model and cannot be removed.")
    with _locked():
        folders.delete(_folder_of(name))
    memory.forget(name)
