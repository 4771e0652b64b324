"""Unpacks workbooks, Parquet and JSON as text. Each size is checked before it is allocated."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineWorkbook

from soccer_model.data import limits
from soccer_model.data.decoding import detect_encoding
from soccer_model.data.files import File
from soccer_model.errors import SoccerModelError

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


def read_workbook(file: File) -> dict[str, dict[int, list[str]]]:
    """Return each sheet's non-empty rows by their line number."""
    content = io.BytesIO(file.read())
    if zipfile.is_zipfile(content):
        _enforce_workbook_limits(zipfile.ZipFile(content), file.label)
    content.seek(0)
    workbook, sheets = CalamineWorkbook.from_filelike(content), {}
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        limits.enforce_shape(sheet.height, sheet.width, file.label)
        sheets[name] = {
            line: [str(cell).removesuffix(".0") for cell in row]
            for line, row in enumerate(sheet.iter_rows() if sheet.height else (), 1)
            if row.count("") < len(row)
        }
    return sheets


def _enforce_workbook_limits(archive: zipfile.ZipFile, label: str) -> None:
    """Calamine allocates the whole rectangle up to a sheet's last row and column."""
    unpacked_size = sum(member.file_size for member in archive.infolist())
    limits.enforce(unpacked_size, limits.FILE_BYTES, f"unpacked bytes in {label}")
    cell_count = 0
    for name in (name for name in archive.namelist() if name.endswith(".xml")):
        last_row, last_column = 0, b""
        for cell in _FILLED_CELL.finditer(archive.read(name)):
            last_row = max(last_row, int(cell[2]))
            last_column = max(last_column, cell[1].rjust(3))
        letters = last_column.strip()
        column_count = reduce(lambda total, letter: 26 * total + letter - 64, letters, 0)
        cell_count += last_row * column_count
        if cell_count > limits.WORKBOOK_CELLS:
            raise SoccerModelError(
                f"Too many cells in {label}, which reaches row {last_row:,} and column "
                f"{letters.decode()}: the limit is {limits.WORKBOOK_CELLS:,}. Clear any stray cell."
            )


def read_parquet(file: File) -> pd.DataFrame:
    """Return the columns as text. A nested column is returned empty."""
    parquet = pyarrow.parquet.ParquetFile(pa.BufferReader(file.read()))
    limits.enforce_shape(parquet.metadata.num_rows, parquet.metadata.num_columns, file.label)
    schema = parquet.schema_arrow
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    for size in accumulate(_measure_columns(parquet, flat)):
        limits.enforce(size, limits.FILE_BYTES, f"unpacked bytes in {file.label}")
    table = parquet.read(flat).to_pandas(ignore_metadata=True).astype("str").fillna("")
    nested = {name: "" for name in schema.names if name not in flat}
    return table.join(pd.DataFrame(nested, table.index, dtype="str"))


def _measure_columns(parquet: pyarrow.parquet.ParquetFile, names: list[str]) -> Iterator[int]:
    """Yield unpacked sizes in bytes by batch, since one long string can repeat in every row."""
    metadata = parquet.metadata
    for index in (i for i, column in enumerate(parquet.schema) if column.path in names):
        chunks = (metadata.row_group(i).column(index) for i in range(metadata.num_row_groups))
        encoded_size = sum(chunk.total_uncompressed_size for chunk in chunks)
        if encoded_size > limits.FILE_BYTES:
            yield encoded_size
        # No value is longer than its column's encoded size.
        batch_size = limits.FILE_BYTES // 4 // (encoded_size + 1) + 1
        for batch in parquet.iter_batches(batch_size, columns=[parquet.schema[index].path]):
            values = batch.column(0)
            yield (
                values.dictionary_decode() if pa.types.is_dictionary(values.type) else values
            ).nbytes


def read_json(file: File) -> dict[str, pd.DataFrame]:
    """Return each list of records by its key: the document itself, or its top-level values."""
    content = file.read()
    text = content.decode(detect_encoding(content, file.label)).removeprefix("\ufeff")
    if file.suffix != ".json":
        text = f"[{','.join(filter(str.strip, text.split('\n')))}]"
    document = json.loads(text, parse_int=str, parse_float=str)
    tables = {}
    for key, records in (document if isinstance(document, dict) else {"": document}).items():
        if isinstance(records, list) and any(isinstance(record, dict) for record in records):
            limits.enforce(len(records), limits.FILE_ROWS, f"rows in {file.label}")
            rows = [dict(_flatten_record(record)) for record in records]
            column_count = len({name for row in rows for name in row})
            limits.enforce_shape(len(rows), column_count, file.label)
            tables[key] = pd.DataFrame(rows, dtype="str").fillna("")
    return tables


def _flatten_record(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Yield dotted keys. A list is joined with hyphens, so that [2, 1] is the score 2-1.

    `score.ft` is `score`, since one file can have both forms.
    """
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten_record(inner, f"{path}.{key}".removesuffix(".ft") if path else key)
    elif value is not None:
        yield path, "-".join(map(str, value)) if isinstance(value, list) else str(value)
