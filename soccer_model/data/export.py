"""Tables as CSV that a spreadsheet opens as it should, and that reads back the same."""

import re

import numpy as np
import pandas as pd

# Apostrophes that the text already has are counted, so that removing one restores it.
_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
_UNGUARDED = re.compile(f"^(?={_FORMULA})")
_GUARD = re.compile(f"^'(?={_FORMULA})")
_EXACT_COLUMNS = ("odds", "stake")  # The terms of a bet keep every digit.


def add_formula_guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return _UNGUARDED.sub("'", text)


def remove_formula_guard(text: str) -> str:
    return _GUARD.sub("", text) if text.startswith("'") else text


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Return UTF-8, with the formula guard on headings and text."""
    guarded = table.rename(columns=lambda heading: add_formula_guard(str(heading)))
    for index, (heading, column) in enumerate(table.items()):
        if pd.api.types.is_string_dtype(column.dtype):
            guarded.isetitem(index, column.astype("str").map(add_formula_guard, "ignore"))
        elif heading in _EXACT_COLUMNS:
            exact = column.map(lambda x: np.format_float_positional(x, trim="-"), "ignore")
            guarded.isetitem(index, exact)
    text = guarded.to_csv(index=False, float_format="%.8g", lineterminator="\n")
    # Excel needs the byte-order mark to read accents, and other programs are better off without.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
