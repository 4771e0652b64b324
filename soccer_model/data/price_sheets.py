"""Opens a sheet of prices as text under our headings, and keeps the user's other columns."""

import re
from collections import Counter

import pandas as pd

from soccer_model.data import layouts, limits, prices
from soccer_model.data.cells import Cells
from soccer_model.data.files import File
from soccer_model.data.layout import Layout, Shape
from soccer_model.data.sheets import NotDataError, Sheet, bare, open_sheets
from soccer_model.errors import SoccerModelError

MARKET_COLUMNS = ("date", "home", "away", "market", "subject", "pick", "line")
COLUMNS = (*MARKET_COLUMNS, "odds", "stake", "bookmaker")
IF_STARTS = "if_starts"
FIGURES = (
    *("bet", "probability", "push", "fair_odds", "edge", "edge_low", "edge_high", "p_positive"),
    *("margin", "kelly", "linked", "suspicious", "note"),
)
_PLAYER_HEADINGS = ("player", "player_name", "participant")
_LAYOUT = Layout(
    "a price sheet",
    Shape.PRICE,
    {column: layouts.FIXTURES.columns.get(column, ()) for column in COLUMNS}
    | {
        "subject": (*_PLAYER_HEADINGS, "team", "team_name"),
        "pick": ("selection", "outcome"),
        "line": ("handicap", "hcp"),
        "odds": ("price",),
        "stake": ("amount", "wager"),
        "bookmaker": ("bookie", "book", "sportsbook"),
        IF_STARTS: ("must_start",),
    },
    ("home", "away", "market", "pick", "odds"),
)
_HEADINGS = {bare(each) for ours, others in _LAYOUT.columns.items() for each in (ours, *others)}
_OUTPUT_COLUMNS = ("row", "file", "dataset", "last_date", "replay_of", "cause", "suggestions")
_RESERVED = {*map(bare, (*FIGURES, *_OUTPUT_COLUMNS, "edge_hdi"))}
# Headings that identify our own files: the ranking, the ledger's bets, and the rows left out.
_PRICED_EXPORTS = ({"edge_low", "p_positive"}, {"recorded_at", "beat_close"})
_LEFT_OUT_EXPORT = {"row", "cause", "suggestions"}
_NUMERIC_COLUMNS = ("pick", "line", "odds", "stake")  # A pick can end with its line.
_NUMERIC_BOOKMAKERS = ("188", "365", "888")


def opened(files: list[File]) -> tuple[pd.DataFrame, list[str]]:
    """Text, with each row's line as `row` and the user's other columns, and notes on the files."""
    tables, notes = {}, list[str]()
    for sheet in (sheet for file in files for sheet in open_sheets(file, _HEADINGS)):
        try:
            tables[sheet.label] = _read_text(sheet, notes)
        except NotDataError as error:
            notes.append(str(error))
    if not tables:
        raise SoccerModelError(" ".join(notes))
    limits.enforce(sum(map(len, tables.values())), limits.PRICES, "prices")
    if len(tables) > 1:
        tables = {label: table.assign(file=label) for label, table in tables.items()}
    return pd.concat(tables.values(), ignore_index=True).fillna(""), notes


def list_extra_columns(text: pd.DataFrame) -> list[str]:
    return [column for column in text if column not in (*_LAYOUT.columns, *_OUTPUT_COLUMNS)]


def _read_text(sheet: Sheet, notes: list[str]) -> pd.DataFrame:
    limits.enforce(len(sheet.rows), limits.PRICES, "prices")
    found = _LAYOUT.positions(sheet.headings, {})
    if missing := [column for column in _LAYOUT.required if column not in found]:
        raise NotDataError(
            f"{sheet.label} is not a price sheet, whose header has home, away, market, pick and "
            f"odds. It lacks {', '.join(missing)}."
        )
    headings = set(sheet.headings)
    is_priced = any(marks <= headings for marks in _PRICED_EXPORTS)
    is_export = is_priced or headings >= _LEFT_OUT_EXPORT
    extra = _name_extra_columns(sheet, set(found.values()), is_export, notes)
    cells = Cells(sheet, _LAYOUT, found | extra, set())
    if cells.mistakes:
        raise SoccerModelError(cells.listed_mistakes())
    if cells.lines.empty:
        raise NotDataError(f"{sheet.label} has no rows under its header.")
    columns = dict.fromkeys([*COLUMNS, *found, *extra])
    text = pd.DataFrame({column: cells.text(column) for column in columns}).fillna("")
    if is_priced:
        return _mark_as_decimal(text).assign(row=cells.lines)
    text = _join_split_decimals(_fill_from_synonyms(text, sheet), sheet, found)
    return text.assign(row=cells.lines)


def _name_extra_columns(
    sheet: Sheet, used: set[int], is_export: bool, notes: list[str]
) -> dict[str, int]:
    """Return the index of each other column. One that has a name of ours gains the prefix your_."""
    headings = [heading.strip() for heading in sheet.headings]
    counts, extra = Counter(map(bare, headings)), {}
    for index, heading in enumerate(headings):
        if bare(heading) and counts[bare(heading)] > 1:
            raise SoccerModelError(f"{sheet.label} has two columns named {heading}. Remove one.")
        is_reserved = bare(heading) in _RESERVED
        is_empty = not heading and not sheet.rows[index].str.strip().any()
        if index in used or is_empty or (is_reserved and is_export):
            continue
        name = heading or f"column {index + 1}"
        while bare(name) in _RESERVED or name in extra or (name != heading and counts[bare(name)]):
            name = f"your_{name}"
        extra[name] = index
        if is_reserved:
            notes.append(f"Your column {heading} is returned as {name}.")
    return extra


def _fill_from_synonyms(text: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """A sheet can have both player and team, or both line and handicap, and use one in each row."""
    # Beside a column named subject, team can be just a label.
    has_subject = "subject" in map(bare, sheet.headings)
    subjects = _PLAYER_HEADINGS if has_subject else _LAYOUT.columns["subject"]
    for other in (name for name in text if bare(name) in map(bare, subjects)):
        text["subject"] = text.subject.mask(text.subject == "", text[other])
    for other in (name for name in text if bare(name) in _LAYOUT.columns["line"]):
        both = (text.line + " or " + text[other]).str.removeprefix(" or ")
        text["line"] = text.line.where((text[other] == "") | (text[other] == text.line), both)
    return text


def _mark_as_decimal(text: pd.DataFrame) -> pd.DataFrame:
    """In our own files, odds of 101 are decimal and a stake of 1.125 is not 1,125."""
    return text.assign(
        odds=text.odds.mask(
            text.odds.map(prices.is_bare), text.odds.str.extract(r"(\d+)")[0] + ".00"
        ),
        stake=text.stake.str.replace(r"^(\d+\.\d{3})$", r"\g<1>0", regex=True),
    )


def _join_split_decimals(text: pd.DataFrame, sheet: Sheet, found: dict[str, int]) -> pd.DataFrame:
    """Put the cells of a row with an unquoted decimal comma into `odds`, so that it is refused.

    An empty last column absorbs the surplus cell, so that over,2,5,1.9 would be line 2 at odds 5.
    """
    if sheet.separator != ",":
        return text
    is_shifted = text.bookmaker.str.isdecimal() & ~text.bookmaker.isin(_NUMERIC_BOOKMAKERS)
    is_shifted |= text.index.isin(sheet.overlong)
    for column in filter(found.__contains__, _NUMERIC_COLUMNS):
        cells = sheet.rows.loc[text.index].iloc[:, found[column] : found[column] + 3]
        joined = pd.Series([",".join(map(str.strip, row)) for row in cells.to_numpy()], text.index)
        number = r"(?i)(?:.* |[ou])[-+]?\d+" if column == "pick" else r"[-+]?\d+"
        is_split = is_shifted & joined.str.fullmatch(rf"{number},\d{{1,3}}(?:,.*)?")
        if column in ("pick", "line"):
            is_split |= joined.str.fullmatch(rf"{number},(?:5|25|50|75),\d+[./]\d+")
        text["odds"] = text.odds.mask(is_split, joined + ",")
    return text


def require_odds(text: str, odds: float, is_ambiguous: bool) -> None:
    """Raise unless the cell `text`, which was read as `odds`, is one clear price."""
    if not text:
        raise SoccerModelError("It has no odds.")
    if is_ambiguous:
        raise SoccerModelError(
            f"The odds are '{text}', which could be read two ways among this sheet's prices. Write "
            "them with a sign, a point or a slash, as in +150, 150.00 or 149/1."
        )
    if re.search(r"\d,\d+,", text):
        raise SoccerModelError(
            f"Its cells '{text.rstrip(',')}' could be read two ways. Write a decimal point, or put "
            "quotes around a number with a comma."
        )
    if not odds > 1:
        raise SoccerModelError(f"The odds are '{text}', but must be {prices.EXAMPLES}.")
