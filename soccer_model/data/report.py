"""What was read, and what was left out and why."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from soccer_model.statistics import Kind

Notes = list[str]

_PLACES_SHOWN = 10
_COLUMNS_SHOWN = 12


@dataclass
class SheetReport:
    """One file or sheet. `columns` gives its heading for each of ours. A `problem` left it out."""

    label: str
    layout: str = ""
    rows: int = 0
    columns: dict[str, str] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    problem: str = ""


@dataclass
class Report:
    """One table. Rows that make one match between them, such as its shots, count as one."""

    kind: str
    rows_read: int
    rows_used: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    first_date: str = ""
    last_date: str = ""
    totals: dict[str, int] = field(default_factory=dict)
    lookalikes: list[dict[str, str]] = field(default_factory=list)  # name, like, place
    lines_read: int = 0  # before any were joined

    def __post_init__(self) -> None:
        self._left_out: list[pd.DataFrame] = []

    def drop(
        self, table: pd.DataFrame, unfit: pd.Series, reason: str, *, dated: bool = False
    ) -> pd.DataFrame:
        """The table without its `unfit` rows, which are recorded, with their dates if `dated`."""
        if not unfit.any():
            return table
        self.dropped[reason] = self.dropped.get(reason, 0) + int(unfit.sum())
        self.places.setdefault(reason, places(table[unfit], dated=dated))
        self._left_out.append(table.loc[unfit, ["file", "line"]].assign(cause=reason))
        return table[~unfit]

    def note(self, rows: pd.DataFrame, remark: str) -> None:
        """Remark on rows that are kept."""
        add_note(self.notes, rows, remark)

    @property
    def left_out(self) -> pd.DataFrame:
        """The file, line and cause of every row that was left out."""
        none = pd.DataFrame(columns=["file", "line", "cause"])
        return pd.concat(self._left_out or [none], ignore_index=True)

    @property
    def findings(self) -> list[str]:
        return [
            *(f"Left out {n:,}: {why} ({self.places[why]})." for why, n in self.dropped.items()),
            *self.notes,
            *(
                "'{name}' and '{like}' are kept apart ({place}). If they are one club, correct the "
                "name or say so in aliases.csv.".format(**pair)
                for pair in self.lookalikes
            ),
        ]

    def __str__(self) -> str:
        read = f"Read {self.rows_read:,} row{'' if self.rows_read == 1 else 's'}"
        if self.lines_read > self.rows_read:
            read = f"Read {self.lines_read:,} rows, joined them into {self.rows_read:,}"
        totals = ", ".join(
            f"{count:,} {name.removeprefix('total_').replace('_', ' ')}"
            for name, count in self.totals.items()
        )
        span = f", {self.first_date} to {self.last_date}: {totals}" if self.rows_used else ""
        units = {Kind.SQUADS: "entries in squad lists", Kind.ATTEMPTS: "shots with a place"}
        unit = units.get(Kind(self.kind), self.kind)
        first = f"{read} and used {self.rows_used:,} {unit}{span}."
        return "\n  ".join([first, *self.findings])


def add_note(notes: Notes, rows: pd.DataFrame, remark: str) -> None:
    """Append `remark` with the count and locations of `rows`, if there are any."""
    if len(rows):
        notes.append(f"{remark}: {len(rows):,} ({places(rows)}).")


def mark_problems(rows: pd.DataFrame, problems: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Set `problem` to the first cause whose mask holds, in rows that have no problem yet."""
    problem = rows.problem
    for cause, mask in problems.items():
        problem = problem.mask(mask & problem.isna(), cause)
    return rows.assign(problem=problem)


def unused_columns(sheets: list[SheetReport]) -> list[str]:
    """A sentence for each kind of file that has any."""
    by_layout = defaultdict(list)
    for sheet in sheets:
        if sheet.unused_columns and not sheet.problem:
            by_layout[sheet.layout].append(sheet)
    lines = []
    for first, *others in by_layout.values():
        columns = list(dict.fromkeys(c for sheet in (first, *others) for c in sheet.unused_columns))
        more = len(columns[_COLUMNS_SHOWN:])
        lines.append(
            f"Columns not used in {first.label}{f' and {len(others)} like it' if others else ''}: "
            f"{', '.join(columns[:_COLUMNS_SHOWN])}{f' and {more} more' if more else ''}."
        )
    return lines


def summary(reports: list[Report]) -> dict[str, Any]:
    """Several reports as one mapping. Fixtures and squads count only where there are no results."""
    results = [report for report in reports if Kind(report.kind).holds_results] or reports
    dropped = pd.DataFrame([report.dropped for report in results]).sum()
    used = [report for report in reports if report.rows_used]
    dated = [report for report in used if report in results] or used
    return {
        "kind": " and ".join(report.kind for report in results),
        "rows_read": sum(report.rows_read for report in results),
        "rows_used": sum(report.rows_used for report in results),
        "dropped": {reason: int(count) for reason, count in dropped.items()},
        "first_date": min(report.first_date for report in dated),
        "last_date": max(report.last_date for report in dated),
        **{name: total for report in results for name, total in report.totals.items()},
        "tables": [asdict(report) for report in reports],
    }


def places(rows: pd.DataFrame, *, dated: bool = False) -> str:
    by_file = rows.assign(order=pd.factorize(rows.file)[0])
    shown = by_file.sort_values(["order", "line"]).head(_PLACES_SHOWN)
    lines = shown.line.astype(int).astype(str)
    if dated:
        lines += shown.date.dt.strftime(", dated %Y-%m-%d")
    listed = "; ".join(
        f"{file}, line{'s' if len(own) > 1 else ''} {', '.join(own)}"
        for file, own in lines.groupby(shown.file, sort=False)
    )
    return listed + (" and more" if len(rows) > len(shown) else "")
