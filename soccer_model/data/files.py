"""Gathers what a user gives (files, folders, zips and DataFrames) as files with distinct labels."""

import hashlib
import io
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

import pandas as pd

from soccer_model.data import limits
from soccer_model.errors import SoccerModelError

type Source = str | os.PathLike[str] | pd.DataFrame
type Sources = Source | Iterable[Source]

_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile)


@dataclass(frozen=True, eq=False)
class File:
    """`by_name` is whether the user gave this very file, and not a folder or zip that has it."""

    path: PurePath
    load: Callable[[], bytes]
    by_name: bool = True
    label: str = ""

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def read(self) -> bytes:
        with reporting_damage(self.label):
            return self.load()

    def digest(self) -> str:
        return hashlib.sha256(self.read()).hexdigest()


@contextmanager
def reporting_damage(label: str, *errors: type[Exception]) -> Iterator[None]:
    damage: tuple[type[Exception], ...] = (*_DAMAGE, *errors)
    try:
        yield
    except damage as error:
        raise SoccerModelError(f"{label} cannot be read: {error}") from error


def in_memory(name: str, content: bytes) -> File:
    return File(PurePath(name), lambda: content, label=name)


def on_disk(path: Path, *, by_name: bool = True) -> File:
    def load() -> bytes:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
        limits.enforce(len(content), limits.FILE_BYTES, f"bytes in {path.name}")
        return content

    return File(Path(os.path.abspath(path)), load, by_name, path.name)  # noqa: PTH100


def gathered(sources: Sources) -> list[File]:
    """Each file once, in the order given."""
    given = [sources] if isinstance(sources, str | os.PathLike | pd.DataFrame) else list(sources)
    found = (file for i, source in enumerate(given, 1) for file in _files(source, i))
    files: dict[PurePath, File] = {}
    for file in found:
        files.setdefault(file.path, file)
        limits.enforce(len(files), limits.FILES, "files")
    if not files:
        raise SoccerModelError("No files were given, or their folder is empty.")
    return labelled(list(files.values()))


def labelled(files: list[File]) -> list[File]:
    """Labels each file with as little of its path as tells it from the others."""
    endings = Counter(f.path.parts[i:] for f in files for i in range(len(f.path.parts)))

    def label(path: PurePath) -> str:
        parts = path.parts
        # Sources reuse a name every season, so a season's folder is always worth showing.
        seasons = (n for n in (3, 2) if parts[-n:][0] != path.name and _is_season(parts[-n:][0]))
        lengths = range(next(seasons, 1), len(parts))
        return "/".join(parts[-next((n for n in lengths if endings[parts[-n:]] == 1), 0) :])

    return [replace(file, label=label(file.path)) for file in files]


def _is_season(folder: str) -> bool:
    return bool(re.fullmatch(r"\d{4}(-\d\d|-\d{4})?", folder))


def _files(source: Source, number: int) -> Iterator[File]:
    if isinstance(source, pd.DataFrame):
        text = source.to_csv(index=any(source.index.names))
        yield in_memory(f"table {number}", text.encode())
        return
    path = Path(source)
    if not path.exists():
        raise SoccerModelError(f"There is no file {path}.")
    if not path.is_dir():
        yield from _unpacked(on_disk(path))
        return
    for inside in sorted(islice(_walk(path), limits.FILES + 1)):
        yield from _unpacked(on_disk(inside, by_name=False))


def _is_hidden(name: str) -> bool:
    return name != "." and name.startswith((".", "~", "__MACOSX"))


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        paths = (Path(parent, name) for name in names if not _is_hidden(name))
        yield from filter(Path.is_file, paths)


def _unpacked(file: File) -> list[File]:
    """A zip's members. One that cannot be opened stays as it is, and is reported when read."""
    if file.suffix != ".zip":
        return [file]
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.read()))
    except _DAMAGE:
        return [file]
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.enforce(unpacked, limits.FILE_BYTES, f"unpacked bytes in {file.label}")
    return [
        File(PurePath(file.path, name.lstrip("/")), partial(archive.read, name), by_name=False)
        for name in sorted(archive.namelist())
        if not name.endswith("/") and not any(map(_is_hidden, name.split("/")))
    ] or [file]
