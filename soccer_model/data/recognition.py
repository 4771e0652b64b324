"""Decides what kind of file a sheet is, from its headings and any that the user has mapped."""

from collections.abc import Sequence

import pandas as pd

from soccer_model.data import layouts, names, scores
from soccer_model.data.cells import Cells
from soccer_model.data.layout import Columns, Headings, Layout
from soccer_model.data.sheets import NotDataError, Sheet, bare
from soccer_model.errors import SoccerModelError

_MAPPABLE = {bare(ours): ours for layout in layouts.PLAIN for ours in layout.columns}
_USUAL = {
    bare(heading)
    for layout in layouts.LAYOUTS
    for ours, others in layout.columns.items()
    for heading in (ours, *others, *layout.marks)
}
_HOW_TO_MAP = "Other headings can be mapped on Your data, or with --column OURS=THEIRS."


class EmptyError(NotDataError):
    """A file or sheet with no rows."""


def mapping(columns: Columns | None) -> Headings:
    """The user's headings for each of our columns."""
    mapped: Headings = {}
    for typed, theirs in (columns or {}).items():
        if not (ours := _MAPPABLE.get(bare(typed))):
            raise names.UnknownNameError(
                f"There is no column '{typed}' to map to. Ours comes first, as in home=Heim.",
                names.similar(typed, _MAPPABLE.values()),
            )
        mapped[ours] = (*mapped.get(ours, ()), *([theirs] if isinstance(theirs, str) else theirs))
    claimed = [heading for theirs in mapped.values() for heading in set(map(bare, theirs))]
    if twice := [h for theirs in mapped.values() for h in theirs if claimed.count(bare(h)) > 1]:
        raise SoccerModelError(f"The heading '{twice[0]}' is mapped to two columns.")
    return mapped


def vocabulary(mapped: Headings) -> set[str]:
    return _USUAL | {bare(heading) for theirs in mapped.values() for heading in theirs}


def _positions(sheet: Sheet, layout: Layout, mapped: Headings) -> dict[str, int]:
    """A column of numbers, such as prices under Home and Away, gives way to one of names."""
    found = layout.positions(sheet.headings, mapped)
    # A column named Result can also hold H, D and A.
    is_guessed = "score" in found and "score" not in mapped
    if is_guessed and not any(map(scores.parse_score, sheet.rows[found["score"]].str.strip())):
        del found["score"]
    numeric = [
        found[ours]
        for ours in ("home", "away")
        if ours in found and ours not in mapped and _is_numeric(sheet.rows[found[ours]])
    ]
    if not numeric:
        return found
    others = ["" if i in numeric else heading for i, heading in enumerate(sheet.headings)]
    instead = layout.positions(others, mapped)
    return instead if set(instead) == set(found) else found


def _is_numeric(column: pd.Series) -> bool:
    return not any(letter.isalpha() for text in column.array[:20] for letter in text)


def likeliest(
    sheet: Sheet, mapped: Headings, among: Sequence[Layout] = layouts.LAYOUTS
) -> tuple[Layout, dict[str, int]]:
    """The first layout that lacks nothing, or else the nearest, with its columns' positions."""
    found = {layout: _positions(sheet, layout, mapped) for layout in among}
    suited = [layout for layout in among if layout.suits(sheet.headings, mapped)]
    whole = (layout for layout in suited if set(layout.needs(found[layout])) <= set(found[layout]))
    plain = (layout for layout in among if layout in layouts.PLAIN and not layout.never)
    nearest = max([*suited, *plain], key=lambda layout: len(found[layout]))
    return (layout := next(whole, nearest)), found[layout]


def recognised(sheet: Sheet, mapped: Headings, among: Sequence[Layout]) -> Cells:
    if not any(map(str.strip, sheet.headings)):
        raise EmptyError(f"{sheet.label} is empty.")
    layout, positions = likeliest(sheet, mapped, among)
    headings = [*map(bare, sheet.headings)]
    if len(positions) < 2:
        raise NotDataError(
            f"{sheet.label} has no header row that names known columns. Matches need date, home, "
            f"away, and each side's shots or goals; appearances need date, player, position and "
            "goals. "
            f"{_HOW_TO_MAP}"
        )
    needed = layout.needs(positions)
    if lacks := [column for column in needed if column not in positions]:
        uncounted = any(set(group) <= set(lacks) for group in layout.any_of)
        no_shots = " It has no shots, goals, corners or cards." if uncounted else ""
        raise NotDataError(
            f"{sheet.label} looks like {layout.title}, but lacks the "
            f"column{'s' if lacks[1:] else ''} {', '.join(lacks)}.{no_shots} {_HOW_TO_MAP}"
        )
    guessed = {
        ours
        for ours, at in positions.items()
        if headings[at] != bare(ours) and ours not in (*needed, *mapped)
    }
    for ours, at in positions.items():
        if ours not in guessed and headings.count(headings[at]) > 1:
            raise SoccerModelError(
                f"{sheet.label} has two columns named {sheet.headings[at].strip()}. Remove one."
            )
    clear = {ours: at for ours, at in positions.items() if headings.count(headings[at]) == 1}
    cells = Cells(sheet, layout, clear, guessed)
    if cells.lines.empty:
        raise EmptyError(f"{sheet.label} has no rows under its header.")
    return cells
