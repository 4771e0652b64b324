"""Reads any mix of files into checked tables, and accounts for every sheet, column and row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from soccer_model.data import clubs, files, layouts, recognition, squads
from soccer_model.data.appearances import DID_NOT_PLAY, check_appearances
from soccer_model.data.attempts import check_attempts
from soccer_model.data.cells import MISTAKE
from soccer_model.data.decoding import require_one_encoding
from soccer_model.data.files import File, Sources
from soccer_model.data.layout import Columns, Headings, Layout, Shape
from soccer_model.data.matches import check_fixtures, check_matches
from soccer_model.data.readers import READERS, core_seasons, fpl, kaggle, teams
from soccer_model.data.recognition import EmptyError
from soccer_model.data.report import Report, SheetReport, unused_columns
from soccer_model.data.schema import Tables
from soccer_model.data.sheets import NotDataError, Sheet, bare, open_sheets
from soccer_model.errors import SoccerModelError
from soccer_model.memory import Memory, fingerprint
from soccer_model.statistics import Kind

_PLACE = ["file", "line"]
_CHECKS = {
    Kind.MATCHES: check_matches,
    Kind.APPEARANCES: check_appearances,
    Kind.FIXTURES: check_fixtures,
    Kind.SQUADS: squads.check_squads,
    Kind.ATTEMPTS: check_attempts,
}
# Looked for in the same folder and the one above, if the user gave none.
_COMPANIONS = {
    Shape.KAGGLE_EVENT: {Shape.KAGGLE_MATCH: "ginf.csv"},
    Shape.FPL_APPEARANCE: {Shape.FPL_PLAYER: "players_raw.csv", Shape.FPL_TEAM: "teams.csv"},
}
_GAMEWEEKS = "holds no appearances. Give the gameweek files (gws/gw1.csv and so on) with it."
# Shapes that are of no use without another, and what to say of them then.
_NEEDS = {
    Shape.KAGGLE_EVENT: (Shape.KAGGLE_MATCH, "has no dates or odds. Give ginf.csv with it."),
    Shape.KAGGLE_MATCH: (Shape.KAGGLE_EVENT, "has no shots. Give events.csv with it."),
    Shape.FPL_PLAYER: (Shape.FPL_APPEARANCE, _GAMEWEEKS),
    Shape.FPL_TEAM: (Shape.FPL_APPEARANCE, _GAMEWEEKS),
    Shape.FPL_FIXTURE: (None, "adds nothing to the gameweek files (gws/gw1.csv and so on)."),
}


@dataclass
class Reading:
    """Checked tables by kind (`matches`, `appearances`, `fixtures` and so on), and their files."""

    tables: Tables = field(default_factory=dict)
    reports: list[Report] = field(default_factory=list)
    sheets: list[SheetReport] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    places: Tables = field(default_factory=dict)  # each row's file and line

    @property
    def unused_files(self) -> list[str]:
        """A line for each, or one for all of many that have the same fault."""
        alike = defaultdict(list)
        for sheet in (sheet for sheet in self.sheets if sheet.problem):
            alike[sheet.problem.replace(sheet.label, "")].append(f"Not used: {sheet.problem}")
        return [
            line
            for first, *rest in alike.values()
            for line in (
                [f"{first} So it is with {len(rest)} more."] if rest[9:] else [first, *rest]
            )
        ]

    @property
    def left_out(self) -> pd.DataFrame:
        """The file, line and cause of every row that was left out."""
        return pd.concat([report.left_out for report in self.reports], ignore_index=True)

    def __str__(self) -> str:
        return "\n".join(
            [*map(str, self.reports), *self.unused_files, *unused_columns(self.sheets)]
        )


@dataclass(eq=False)
class _Part:
    """One sheet on its way to a table. A `fault` keeps it out."""

    file: File
    report: SheetReport
    headings: Sequence[str] = ()
    layout: Layout | None = None
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)
    fault: SoccerModelError | None = None

    @property
    def shape(self) -> Shape | None:
        return self.layout.shape if self.layout else None

    @property
    def must_be_mended(self) -> bool:
        """A file that the user named is never fitted without. One in a folder is only reported."""
        return self.file.by_name and bool(self.fault) and not isinstance(self.fault, NotDataError)


def read(sources: Sources, columns: Columns | None = None, *, as_fixtures: bool = False) -> Reading:
    """Read and check files, folders or DataFrames. `as_fixtures` ignores any results in them."""
    return read_files(files.gathered(sources), columns, as_fixtures=as_fixtures)


def read_files(
    given: list[File],
    columns: Columns | None = None,
    *,
    as_fixtures: bool = False,
    memory: Memory | None = None,
) -> Reading:
    mapped = recognition.mapping(columns)
    among = layouts.AS_FIXTURES if as_fixtures else layouts.LAYOUTS
    parts = [part for file in given for part in _recalled(file, mapped, among, memory)]
    _require_mapped_headings(mapped, parts)
    parts += _companions(parts)
    _fault_the_unaccompanied(parts)
    for part in parts:
        part.report.problem = str(part.fault or "")
    if any(part.must_be_mended for part in parts):
        raise SoccerModelError(_everything_to_mend(parts))

    used = [part for part in parts if not part.fault]
    reading = _checked(used)
    if not reading.tables:
        causes = [
            f"No usable {report.kind}: "
            + "; ".join(f"{why} ({report.places[why]})" for why in report.dropped)
            + "."
            for report in reading.reports
        ]
        faults = [part.fault for part in parts if part.fault]
        only_empty = not causes and all(isinstance(fault, EmptyError) for fault in faults)
        error = EmptyError if only_empty else SoccerModelError if causes else NotDataError
        raise error("\n".join([*causes, *map(str, faults)]))
    reading.sheets = [part.report for part in parts]
    reading.files = list(dict.fromkeys(part.file for part in used))
    credits = (part.layout.credit for part in used if part.layout)
    reading.credits = list(dict.fromkeys(filter(None, credits)))
    return reading


def _recalled(
    file: File, mapped: Headings, among: Sequence[Layout], memory: Memory | None
) -> list[_Part]:
    """`_parts`, as they were if this very file has been read before without a fault."""
    if memory is None:
        return _parts(file, mapped, among)
    slot, key = fingerprint(str(file.path)), fingerprint(file.label, file.digest(), mapped)
    if kept := memory.get(slot, key):
        return [
            _Part(file, report, headings, among[i], *rest) for report, headings, i, *rest in kept
        ]
    parts = _parts(file, mapped, among)
    if not any(part.fault for part in parts):
        kept = [(p.report, p.headings, among.index(p.layout), p.rows, p.notes) for p in parts]
        memory.put(slot, kept, key)
    return parts


def _parts(file: File, mapped: Headings, among: Sequence[Layout]) -> list[_Part]:
    try:
        sheets = open_sheets(file, recognition.vocabulary(mapped))
    except SoccerModelError as error:
        return [_Part(file, SheetReport(file.label), fault=error)]
    return [_part(sheet, mapped, among) for sheet in sheets]


def _part(sheet: Sheet, mapped: Headings, among: Sequence[Layout]) -> _Part:
    try:
        cells = recognition.recognised(sheet, mapped, among)
    except SoccerModelError as error:
        return _Part(sheet.file, SheetReport(sheet.label), sheet.headings, fault=error)
    rows = READERS[cells.layout.shape](cells)
    unused = [
        heading.strip() or f"column {i + 1} (no heading)"
        for i, heading in enumerate(sheet.headings)
        if i not in cells.positions.values() and (heading.strip() or (sheet.rows[i] != "").any())
    ]
    used = {ours: sheet.headings[i].strip() for ours, i in cells.positions.items()}
    report = SheetReport(sheet.label, cells.layout.title, len(cells.lines), used, unused)
    fault = SoccerModelError(cells.listed_mistakes()) if cells.mistakes else None
    return _Part(sheet.file, report, sheet.headings, cells.layout, rows, cells.notes, fault)


def _require_mapped_headings(mapped: Headings, parts: list[_Part]) -> None:
    headings = {bare(h): h.strip() for part in parts for h in part.headings if h.strip()}
    for heading in (heading for theirs in mapped.values() for heading in theirs):
        if headings and bare(heading) not in headings:
            raise SoccerModelError(
                f"No file has the heading '{heading}'. "
                f"They have: {', '.join(list(headings.values())[:40])}."
            )


def _companions(parts: list[_Part]) -> Iterator[_Part]:
    given = {part.file.path for part in parts}
    for shape, wanted in _COMPANIONS.items():
        on_disk = (p.file.path for p in parts if p.shape is shape)
        folders = {f for path in on_disk if isinstance(path, Path) for f in path.parents[:2]}
        for companion, name in wanted.items():
            if any(part.shape is companion for part in parts):
                continue
            paths = sorted(f / name for f in folders if (f / name).is_file())
            nearby = [files.on_disk(path, by_name=False) for path in paths if path not in given]
            for file in files.labelled(nearby):
                yield from (p for p in _parts(file, {}, layouts.LAYOUTS) if p.shape is companion)


def _fault_the_unaccompanied(parts: list[_Part]) -> None:
    shapes = {part.shape for part in parts if not part.fault}
    for part in parts:
        if part.shape in _NEEDS and not part.fault:
            needed, advice = _NEEDS[part.shape]
            if needed not in shapes:
                part.fault = NotDataError(
                    f"{part.report.label} is {part.report.layout}, which {advice}"
                )


def _everything_to_mend(parts: list[_Part]) -> str:
    """The mistakes, and what else the other rows show, so that one correction is enough."""
    lines = [str(part.fault) for part in parts if part.fault]
    with suppress(SoccerModelError):
        for report in _checked([p for p in parts if not isinstance(p.fault, NotDataError)]).reports:
            report.dropped.pop(MISTAKE, None)
            lines += report.findings
    return "\n".join(lines)


def _checked(parts: list[_Part]) -> Reading:
    reading, order = Reading(), {part.report.label: i for i, part in enumerate(parts)}
    given: Tables = {}
    for kind, (tables, notes) in _joined(parts).items():
        if not tables:
            continue
        table = pd.concat(tables, ignore_index=True)
        table = table.assign(order=table.file.map(order))
        table = table.sort_values(["order", "line"], kind="stable", ignore_index=True)
        lines = int(table.reindex(columns=["rows"]).rows.fillna(1).sum())
        report = Report(str(kind), len(table), notes=notes, lines_read=lines)
        for problem in table.problem.dropna().unique():
            table = report.drop(table, table.problem == problem, problem)
        if len(table):
            given[kind] = table
            table = _CHECKS[kind](table, report)
        if len(table):
            report.rows_used = len(table)
            report.first_date, report.last_date = table.date.iloc[[0, -1]].dt.strftime("%Y-%m-%d")
            reading.tables[kind] = table.drop(columns=_PLACE)
            reading.places[kind] = table[_PLACE]
        reading.reports.append(report)
    if Kind.APPEARANCES in reading.tables:
        _add_the_unused(reading, given[Kind.APPEARANCES])
    _spell_teams_alike(reading.tables)
    named = (t.filter(["home", "away", "team", "player_id"]) for t in reading.tables.values())
    require_one_encoding(x for table in named for c in table for x in table[c].dropna().unique())
    if {Kind.MATCHES, Kind.FIXTURES} <= set(reading.tables):
        reading.tables[Kind.FIXTURES] = clubs.named_as_in(
            reading.tables[Kind.FIXTURES], reading.tables[Kind.MATCHES]
        )
    return reading


def _spell_teams_alike(tables: Tables) -> None:
    known: list[str] = []
    for kind in filter(tables.__contains__, Kind):
        columns = list(tables[kind].filter(["home", "away", "team", "opponent"]))
        tables[kind] = clubs.spelt_as_in(tables[kind], columns, known)
        known += [team for column in columns for team in tables[kind][column].dropna().unique()]


def _add_the_unused(reading: Reading, given: pd.DataFrame) -> None:
    tables = reading.tables
    listed = squads.with_unused(tables.get(Kind.SQUADS), given, tables[Kind.APPEARANCES])
    if len(listed):
        tables[Kind.SQUADS] = listed
        for report in (report for report in reading.reports if DID_NOT_PLAY in report.dropped):
            report.notes.append(
                "Those who did not play still count as members of their squad, if their team and "
                "position are known."
            )


def _joined(parts: list[_Part]) -> dict[Kind, tuple[list[pd.DataFrame], list[str]]]:
    """The rows and notes of each kind of table, with the shapes that need each other joined."""
    rows: dict[Shape | None, list[pd.DataFrame]] = defaultdict(list)
    notes: dict[Shape | None, list[str]] = defaultdict(list)
    for part in parts:
        rows[part.shape].append(part.rows)
        notes[part.shape] += part.notes

    def of(*shapes: Shape) -> tuple[list[pd.DataFrame], list[str]]:
        return [t for s in shapes for t in rows[s]], [n for s in shapes for n in notes[s]]

    def whole(shape: Shape) -> pd.DataFrame:
        return pd.concat(rows[shape], ignore_index=True)

    if rows[shape := Shape.TEAM_IN_MATCH]:
        rows[shape] = [teams.paired(whole(shape), notes[shape])]
    if rows[shape := Shape.KAGGLE_MATCH] and rows[Shape.KAGGLE_EVENT]:
        notes[shape] += notes[Shape.KAGGLE_EVENT]
        rows[shape] = [
            kaggle.joined(whole(shape), pd.concat(rows[Shape.KAGGLE_EVENT]), notes[shape])
        ]
    if rows[shape := Shape.FPL_APPEARANCE]:
        lists = rows[Shape.FPL_PLAYER], rows[Shape.FPL_TEAM]
        rows[shape] = [fpl.joined(whole(shape), *lists, notes[shape])]
    for index, table in enumerate(rows[Shape.MATCH]):
        if "is_fixture" in table and table.is_fixture.any():
            rows[Shape.MATCH][index] = table[~table.is_fixture]
            rows[Shape.FIXTURE].append(table[table.is_fixture])
    joined = {
        Kind.MATCHES: of(Shape.MATCH, Shape.TEAM_IN_MATCH, Shape.SHOT, Shape.KAGGLE_MATCH),
        Kind.APPEARANCES: of(
            Shape.APPEARANCE, Shape.LISTED_APPEARANCE, Shape.OWN_APPEARANCE, Shape.FPL_APPEARANCE
        ),
        Kind.FIXTURES: of(Shape.FIXTURE),
        Kind.SQUADS: of(),
        Kind.ATTEMPTS: of(),
    }
    core = {layout.shape: whole(layout.shape) for layout in layouts.CORE if rows[layout.shape]}
    remarks = {kind: own for kind, (_, own) in joined.items()}
    remarks[Kind.MATCHES] += notes[Shape.CORE_MATCH]
    for kind, tables in core_seasons.join_seasons(core, joined[Kind.MATCHES][0], remarks).items():
        joined[kind][0].extend(tables)
    return joined
