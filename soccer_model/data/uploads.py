"""Uploaded files, which have names but no folders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

import pandas as pd

from soccer_model.data import files, recognition
from soccer_model.data.layout import Layout
from soccer_model.data.reading import read
from soccer_model.data.sheets import NotDataError, bare, open_sheets
from soccer_model.errors import SoccerModelError

Meanings = dict[str, str]  # our column for each of the user's headings

_PREVIEW_ROWS = 5


@dataclass(frozen=True, eq=False)
class Outline:
    """A sheet's first rows under its own headings, and which of them are taken for our columns."""

    label: str
    rows: pd.DataFrame
    layout: Layout
    positions: dict[str, int]

    @property
    def headings(self) -> list[str]:
        return list(self.rows)

    @property
    def is_complete(self) -> bool:
        return set(self.layout.needs(self.positions)) <= set(self.positions)


def saved(uploads: Sequence[tuple[str, bytes]], folder: Path) -> list[Path]:
    """Each in a folder of its own, since seasons reuse file names."""
    paths = []
    for i, (name, content) in enumerate(uploads, start=1):
        harmless = PurePath(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name))
        stem = harmless.stem.strip(".")[:60] or "file"
        paths.append(folder / "uploads" / f"upload {i}" / (stem + harmless.suffix[:10]))
        paths[-1].parent.mkdir(parents=True)
        paths[-1].write_bytes(content)
    return paths


def outlines(paths: Sequence[Path], meanings: Meanings) -> list[Outline]:
    """One for each sheet that can be opened and has rows."""
    mapped, found = recognition.mapping(columns(meanings)), []
    for file in files.gathered(paths):
        try:
            sheets = open_sheets(file, recognition.vocabulary(mapped))
        except SoccerModelError:
            continue  # reading says why
        for sheet in (sheet for sheet in sheets if len(sheet.rows) and sheet.headings[1:]):
            rows = sheet.rows.head(_PREVIEW_ROWS).set_axis(
                [*map(str.strip, sheet.headings)], axis=1
            )
            found.append(Outline(sheet.label, rows, *recognition.likeliest(sheet, mapped)))
    return found


def columns(meanings: Meanings, sheets: Sequence[Outline] | None = None) -> dict[str, list[str]]:
    """As `--column` has them, and only for the headings that these `sheets` have."""
    present = {bare(heading) for sheet in sheets or () for heading in sheet.headings}
    mapped: dict[str, list[str]] = {}
    for heading, ours in meanings.items():
        if sheets is None or bare(heading) in present:
            mapped.setdefault(ours, []).append(heading)
    return mapped


def superseded(paths: Sequence[Path], meanings: Meanings) -> set[Path]:
    """The files that a later one of the same name replaces: all but other seasons or leagues."""
    names = [path.name for path in paths]
    held = {path: _holds(path, meanings) for path in paths if names.count(path.name) > 1}

    def replaces(later: Path, earlier: Path) -> bool:
        new, old = held[later], held[earlier]
        return new is None or old is None or len(new & old) > min(len(new), len(old)) / 4

    return {
        earlier
        for i, earlier in enumerate(paths)
        if any(later.name == earlier.name and replaces(later, earlier) for later in paths[i + 1 :])
    }


def _holds(path: Path, meanings: Meanings) -> set[object] | None:
    """Return who played on which day, or None if the file has mistakes.

    The year is omitted, because it is the usual thing to correct in a second upload.
    """
    try:
        tables = read(path, columns(meanings, outlines([path], meanings))).tables
    except NotDataError:
        return {path.read_bytes()}
    except SoccerModelError:
        return None
    keys = (
        table.filter(["home", "away", "player", "opponent"]).assign(
            day=table.date.dt.strftime("%m-%d")
        )
        for table in tables.values()
    )
    return {row for table in keys for row in table.fillna("").itertuples(index=False, name=None)}
