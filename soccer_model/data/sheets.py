"""Opens a text, Parquet or JSON file, or each sheet of a workbook, as headings and rows of text."""

import csv
import gzip
import io
import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineError

from soccer_model.data import limits, table_formats
from soccer_model.data.decoding import detect_encoding
from soccer_model.data.export import remove_formula_guard
from soccer_model.data.files import File, reporting_damage
from soccer_model.errors import SoccerModelError

_TEXT = (".csv", ".tsv", ".txt", ".gz")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_FORMAT_ERRORS = (CalamineError, pa.ArrowException, csv.Error, json.JSONDecodeError)
_HEADER_WITHIN = 50


class NotDataError(SoccerModelError):
    """A file or sheet that holds nothing to use, as opposed to data with mistakes in it."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """`rows` has a column for each heading's position, and is indexed by line number.

    `surplus` counts, by line, the values that a row has beyond the last heading, and `overlong`
    has the lines whose cells there are empty. `separator` is empty unless the file is delimited.
    """

    file: File
    headings: list[str]
    rows: pd.DataFrame
    tab: str = ""
    surplus: dict[int, int] = field(default_factory=dict)
    overlong: frozenset[int] = frozenset()
    separator: str = ""

    @property
    def label(self) -> str:
        return f"{self.file.label}, sheet {self.tab}" if self.tab else self.file.label


@lru_cache(maxsize=5000)
def bare(heading: str) -> str:
    """`Home Team`, `HomeTeam` and `home_team` are one heading."""
    return re.sub(r"[\s\ufeff_.()/:-]+", "", heading.lower())


def open_sheets(file: File, known: Collection[str]) -> list[Sheet]:
    """A file's sheets, each from under whichever of its first rows has most `known` headings."""
    with reporting_damage(file.label, *_FORMAT_ERRORS):
        if file.suffix in _WORKBOOKS:
            return _workbook(file, known)
        if file.suffix == ".parquet":
            return [_from_frame(file, table_formats.read_parquet(file))]
        if file.suffix in _JSON:
            return _open_json(file)
        if file.suffix == ".zip":
            raise SoccerModelError(f"{file.label} is a zip that is empty, damaged or in another.")
        if file.by_name or file.suffix in _TEXT:
            return [_delimited(file, known)]
    raise NotDataError(f"{file.label} is not a CSV file, a workbook, Parquet or JSON.")


def _likeness_to_header(row: Sequence[str], known: Collection[str]) -> tuple[int, int]:
    """Where headings are unfamiliar, the header is the row with the most words."""
    familiar = len({heading for heading in map(bare, row) if heading in known})
    words = sum(bool(re.match(r"\W*[^\W\d]", cell)) for cell in row)
    return (familiar if familiar > 1 else 0), words


def _from_frame(file: File, table: pd.DataFrame, tab: str = "") -> Sheet:
    rows = table.set_axis(range(table.shape[1]), axis=1).set_axis(range(1, len(table) + 1))
    return Sheet(file, list(table), rows, tab)


def _open_json(file: File) -> list[Sheet]:
    if not (tables := table_formats.read_json(file)):
        raise NotDataError(f"{file.label} is JSON, but holds no list of records.")
    return [_from_frame(file, rows, key if len(tables) > 1 else "") for key, rows in tables.items()]


def _workbook(file: File, known: Collection[str]) -> list[Sheet]:
    tabs, sheets = table_formats.read_workbook(file), []
    for tab, text in tabs.items():
        top = islice(text, _HEADER_WITHIN)
        header = max(top, key=lambda line: _likeness_to_header(text[line], known), default=0)
        headings, lines = text.get(header, []), [line for line in text if line > header]
        rows = pd.DataFrame([text[x] for x in lines], lines, range(len(headings)), dtype="str")
        sheets.append(Sheet(file, headings, rows, tab if len(tabs) > 1 else ""))
    return sheets


def _content(file: File) -> tuple[bytes, str]:
    """A file's bytes, and their encoding."""
    raw = file.read()
    if file.suffix == ".gz":
        raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(limits.FILE_BYTES + 1)
        limits.enforce(len(raw), limits.FILE_BYTES, f"unpacked bytes in {file.label}")
    return raw, detect_encoding(raw, file.label)


def _delimited(file: File, known: Collection[str]) -> Sheet:
    data, encoding = _content(file)
    head = data[:100_000].decode(encoding, errors="ignore").removeprefix("\ufeff")
    if re.match(r"\s*<(!doctype|html|head|body|\?xml)", head, re.IGNORECASE):
        raise NotDataError(f"{file.label} is a web page (HTML), not data. Download it again.")
    if not head.strip():
        return Sheet(file, [], pd.DataFrame())
    breaks = data.count(b"\n")
    candidates = (
        (line, separator, next(csv.reader([text], delimiter=separator), []))
        for line, text in enumerate(islice(io.StringIO(head, newline=None), _HEADER_WITHIN), 1)
        for separator in ",;\t|"
        if separator in text or separator == ","
    )
    line, separator, headings = max(candidates, key=lambda c: _likeness_to_header(c[2], known))
    limits.enforce_shape(breaks, len(headings), file.label)
    headings, positions = [*map(remove_formula_guard, headings)], range(len(headings))
    if len(head.splitlines()) <= line or not headings:
        return Sheet(file, headings, pd.DataFrame(columns=positions, dtype="str"))
    ragged: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number] = next(csv.reader([row.text], delimiter=separator), [])
        return "skip"

    rows = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        # One thread, because only then does Arrow number the ragged rows.
        pyarrow.csv.ReadOptions(
            column_names=[*map(str, positions)],
            skip_rows=line,
            use_threads=False,
            encoding=encoding,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types={str(i): pa.large_string() for i in positions}),
    ).to_pandas()
    last = line + len(rows) + len(ragged)
    if last < breaks + (not data.endswith(b"\n")):
        lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        _refuse_stray_quotes(file, lines, separator)
    rows.columns, rows.index = positions, pd.RangeIndex(line + 1, last + 1).drop(list(ragged))
    if ragged:
        padded = [(row + [""] * len(headings))[: len(headings)] for row in ragged.values()]
        rows = pd.concat([rows, pd.DataFrame(padded, list(ragged), dtype="str")]).sort_index()
    surplus = {
        number: len(row) - len(headings)
        for number, row in ragged.items()
        if "".join(row[len(headings) :]).strip()
    }
    overlong = frozenset(number for number, row in ragged.items() if len(row) > len(headings))
    return Sheet(file, headings, rows, "", surplus, overlong - set(surplus), separator)


def _refuse_stray_quotes(file: File, lines: Iterable[str], separator: str) -> None:
    """A value may span lines, but Arrow also lets an unclosed quote swallow the rows after it."""
    rows = csv.reader(lines, delimiter=separator, strict=True)
    whole = 0
    try:
        for _ in rows:
            whole = rows.line_num
    except csv.Error:
        raise SoccerModelError(f"{file.label}, line {whole + 1}: a quote is not closed.") from None
