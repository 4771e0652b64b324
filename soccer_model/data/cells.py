"""Turns a sheet's text into names, numbers, prices and dates, and notes each cell that is wrong."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, tzinfo
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

from soccer_model import clock
from soccer_model.data import dates, limits, prices
from soccer_model.data.export import remove_formula_guard
from soccer_model.data.layout import Layout
from soccer_model.data.schema import LEAGUES
from soccer_model.data.sheets import Sheet, bare
from soccer_model.data.time_zones import UnknownZoneError, split_zone

MISTAKE = "a mistake to correct"

_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "–", "—"}
_UNDECIDED = {"tbc", "tbd", "tba"}
_NOT_PLAYED = re.compile(
    r"(p|pp|ppd|pst|[pa] ?[-–] ?[pa]|abd|awd|w\W?o|dnp|live|ht|int|in play)\.?"
    r"|.*\b(postp|aban|interr|cancel|suspen|void|awarded|walkover|incomplete|not play|unused).*",
    re.IGNORECASE,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_TOTAL = re.compile(r"(grand |sub ?|season )?(totals?|sum|averages?|avg|mean)\W*", re.IGNORECASE)
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
_MINUTES = re.compile(r"(\d{1,3})(?:['’]| ?\+ ?(\d\d?)['’]?)")  # 90' and 90+4
_FLAGS = (
    dict.fromkeys(["1", "1.0", "true", "t", "yes", "y", "y*", "h", "home"], 1.0)
    | dict.fromkeys(["0", "0.0", "false", "f", "no", "n", "a", "away"], 0.0)
    | {"neutral": np.nan}
)
NAMES = ("home", "away", "team", "opponent", "player", "position")
_MISTAKES_LISTED = 200


class Cells:
    """A sheet's columns under our names. Reading one adds its bad cells to `mistakes`.

    A `guessed` column was found by a synonym and is not required. If none of its cells can be
    read, it is something else, and goes unused.
    """

    def __init__(
        self, sheet: Sheet, layout: Layout, positions: dict[str, int], guessed: set[str]
    ) -> None:
        self.sheet, self.layout, self.positions, self._guessed = sheet, layout, positions, guessed
        self.mistakes: list[tuple[int, str]] = []
        self.notes: list[str] = []
        self._rows = sheet.rows.drop(_blank_or_header(sheet, min(positions.values())))
        self.lines = self._rows.index
        self._spelt: dict[str, tuple[NDArray[Any], list[str]]] = {}
        self._problems = np.full(len(self.lines), "", object)
        self._wrong = np.zeros(len(self.lines), bool)
        if "date" in self:
            self.leave_out_unplayed(["date", "time", "status"])
            self._pass_over_notes()
        self._refuse_surplus()

    def __contains__(self, column: str) -> bool:
        return column in self.positions

    def table(self, columns: dict[str, pd.Series]) -> pd.DataFrame:
        """Rows that remember their file and line. A row's `problem`, if any, leaves it out."""
        problem = self._text(np.where(self._wrong, MISTAKE, self._problems))
        place = {"file": self.sheet.label, "line": self.lines, "problem": problem}
        return pd.DataFrame(columns | place, self.lines)

    @property
    def kept(self) -> NDArray[np.bool_]:
        return self._problems == ""

    def is_decided(self, column: str) -> NDArray[np.bool_]:
        """Return whether each cell holds a value, and not a blank or a word such as TBC."""
        return self._each(column, self._decided, bool)

    def leave_out(self, rows: ArrayLike, problem: str) -> None:
        self._problems[np.asarray(rows) & self.kept] = problem

    def leave_out_unplayed(self, columns: Iterable[str]) -> None:
        for column in filter(self.__contains__, columns):
            self.leave_out(
                self._each(column, _NOT_PLAYED.fullmatch, bool), "postponed or not played"
            )

    def refuse(self, column: str, rows: ArrayLike, expected: str) -> None:
        wrong = np.asarray(rows) & self.kept
        if not wrong.any():
            return
        if column in self._guessed and wrong[self._filled(column) & self.kept].all():
            del self.positions[column]
            return
        heading = self.sheet.headings[self.positions[column]].strip()
        self._wrong |= wrong
        self.mistakes += [
            (line, f"{heading} is '{value[: limits.NAME_LENGTH]}', but must be {expected}.")
            for line, value in zip(self.lines[wrong], self._each(column, str)[wrong], strict=True)
        ]

    def listed_mistakes(self) -> str:
        ordered = sorted(self.mistakes, key=lambda mistake: mistake[0])
        lines = [f"{self.sheet.label}, line {n}: {text}" for n, text in ordered[:_MISTAKES_LISTED]]
        if more := len(ordered) - len(lines):
            lines.append(f"{self.sheet.label} has {more:,} more mistakes.")
        return "\n".join(lines)

    def names(self, column: str) -> pd.Series:
        """Text with plain spaces and apostrophes. Only a blank is missing: NA is a name."""
        too_long = self._each(column, len, int) > limits.NAME_LENGTH
        self.refuse(column, too_long, f"at most {limits.NAME_LENGTH} characters long")
        return self.text(column)

    def text(self, column: str) -> pd.Series:
        return self._text(self._each(column, _tidy))

    def identifiers(self, column: str) -> pd.Series:
        """Ids as text, without the '.0' that a column with gaps gains on export."""
        whole = re.compile(r"^(\d+)[.,]0+$")
        return self._text(self._each(column, lambda text: whole.sub(r"\1", self._given(text))))

    def numbers(self, column: str, most: float = np.inf, *, whole: bool = False) -> pd.Series:
        """Numbers from 0 to `most`, with a decimal point or comma."""

        def number(text: str) -> float:
            if minutes := _MINUTES.fullmatch(text):
                text = str(int(minutes[1]) + int(minutes[2] or 0))
            value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else np.nan
            return value if value <= most and (value.is_integer() or not whole) else np.nan

        values = self._each(column, number, float)
        kind = "a whole number" if whole else "a number"
        span = ", 0 or more" if most == np.inf else f" from 0 to {most:g}"
        self.refuse(column, np.isnan(values) & self.is_decided(column), kind + span)
        return pd.Series(values, self.lines)

    def counts(self, column: str, most: float = np.inf) -> pd.Series:
        return self.numbers(column, most, whole=True)

    def flags(self, column: str) -> pd.Series:
        """Yes or home as 1, no or away as 0, and NaN where blank or neutral."""
        unknown = self._each(column, lambda text: text.lower() not in _FLAGS, bool)
        self.refuse(column, unknown & self._filled(column), "yes or no (or 1/0, or home/away)")
        return pd.Series(
            self._each(column, lambda text: _FLAGS.get(text.lower()), float), self.lines
        )

    def prices(self, columns: Iterable[str]) -> NDArray[np.float64]:
        """Decimal odds, as rows by columns."""
        texts = {column: self._each(column, self._given) for column in columns}
        values = prices.decimal(np.column_stack(list(texts.values())))
        for (column, text), value in zip(texts.items(), values.T, strict=True):
            self.refuse(column, np.isnan(value) & (text != ""), prices.EXAMPLES)
        return values

    def days(self) -> pd.Series:
        """Calendar days as written."""
        text = self._each("date", self._decided)
        for spelling, fault in self._dates.faults.items():
            lines = self.lines[(text == spelling) & self.kept]
            self.mistakes += [(line, f"the date {spelling} {fault}") for line in lines[:1]]
        self.refuse("date", np.isnat(self._days) & (text != ""), "a date such as 2025-08-16")
        return pd.Series(self._days, self.lines)

    def kickoffs(self) -> pd.Series:
        """Times in UTC, from a column of their own or from the dates. NaT where there is none."""
        own = self._parse_with_zones("time", dates.time_of_day)
        given = self.is_decided("time") & self.kept & ~self._wrong
        if (unclear := given & ~own.astype(bool)).any() and unclear[given].all():
            del self.positions["time"]
        elif unclear.any():
            self.notes.append(
                f"Kept without a kick-off time, which is unclear: {unclear.sum():,} "
                f"({self.sheet.label}, from line {self.lines[unclear][0]})."
            )
        times = np.where(own.astype(bool), own, self._each("date", self._dates.times.get))
        days = self._each("date", self._dates.days.get)
        zones = self._parse_with_zones("time_zone", lambda text: split_zone(text)[0])
        self.refuse("time_zone", self._filled("time_zone") & ~zones.astype(bool), "a time zone")
        default_zone = self._find_default_zone()
        moments = [
            dates.kickoff(day, at, zone or default_zone) if day and at else None
            for day, at, zone in zip(days, times, zones, strict=True)
        ]
        return pd.Series(pd.to_datetime(moments, utc=True).as_unit("s"), self.lines)

    def _parse_with_zones(self, column: str, parse: Callable[[str], object]) -> NDArray[Any]:
        """Apply `parse` to every cell, and record each unknown time zone as a mistake."""

        def parse_cell(text: str) -> object:
            try:
                return parse(text)
            except UnknownZoneError as error:
                return error

        values = self._each(column, parse_cell)
        failed = np.array([isinstance(value, UnknownZoneError) for value in values], bool)
        self._wrong |= failed & self.kept
        self.mistakes += [
            (self.lines[index], f"the kick-off {values[index]}")
            for index in np.flatnonzero(failed & self.kept)
        ]
        values[failed] = None
        return values

    def _find_default_zone(self) -> tzinfo:
        """Return the zone that a heading states, as in "Time (CET)", or else UK time."""
        columns = (self.positions[column] for column in ("time", "date") if column in self)
        headings = " ".join(self.sheet.headings[index] for index in columns)
        try:
            stated = split_zone(headings.partition("(")[2])[0]
        except UnknownZoneError as error:
            self.mistakes.append((min(self.lines, default=2) - 1, f"the header {error}"))
            stated = None
        is_utc = self.layout.in_utc or re.search("utc|gmt", headings, re.IGNORECASE)
        return stated or (UTC if is_utc else clock.UK)

    def _spellings(self, column: str) -> tuple[NDArray[Any], list[str]]:
        if column not in self:
            return np.zeros(len(self.lines), int), [""]
        if column not in self._spelt:
            codes, spellings = self._rows[self.positions[column]].array.factorize()
            self._spelt[column] = (
                codes,
                [
                    remove_formula_guard(t.strip().translate(_FULL_WIDTH))
                    for t in spellings.tolist()
                ],
            )
        return self._spelt[column]

    def _each(
        self, column: str, read: Callable[[str], object], kind: DTypeLike = object
    ) -> NDArray[Any]:
        """What `read` makes of every cell. A column has few spellings, and each is read once."""
        codes, spellings = self._spellings(column)
        return np.array([*map(read, spellings)], object).astype(kind)[codes]

    def _text(self, values: NDArray[Any]) -> pd.Series:
        return pd.Series(np.where(values == "", np.nan, values), self.lines, "str")

    def _given(self, text: str) -> str:
        return "" if text.lower() in _MISSING or text in self.layout.blanks else text

    def _decided(self, text: str) -> str:
        return "" if text.lower() in _UNDECIDED else self._given(text)

    def _filled(self, column: str) -> NDArray[np.bool_]:
        return self._each(column, self._given, bool)

    @cached_property
    def _dates(self) -> dates.Column:
        spellings = [t for t in self._spellings("date")[1] if 0 < len(t) <= limits.NAME_LENGTH]
        # A source's habit counts only for its own leagues, with dates just as it writes them.
        as_published = all(re.fullmatch(self.layout.own_dates, text) for text in spellings) and any(
            league in LEAGUES for league in self._spellings("league")[1]
        )
        return dates.column(spellings, known_day_first=as_published)

    @cached_property
    def _days(self) -> NDArray[np.datetime64]:
        return self._each("date", self._dates.days.get, "M8[s]")

    def _pass_over_notes(self) -> None:
        """Totals and footnotes lack the names, or the numbers, that a real row has."""
        names = [column for column in self.layout.required if column in NAMES]
        figures = [c for c in self.layout.needs(self.positions) if c not in ("date", *names)]

        def anywhere(columns: list[str], test: Callable[[str], object]) -> NDArray[np.bool_]:
            return np.any([self._each(column, test, bool) for column in columns], axis=0)

        undated, nameless = np.isnat(self._days), anywhere(names, lambda text: not text)
        is_total = anywhere(["date", *names], _TOTAL.fullmatch)
        wordy = undated & self._each("date", re.compile(r"[^\W\d]{3}").search, bool)
        figureless = bool(figures) & ~anywhere(figures, re.compile(r"\d").search)
        headings = {*map(bare, self.sheet.headings)} - {""}
        for line in self.lines[wordy][:_MISTAKES_LISTED]:
            if len(headings.intersection(map(bare, self._rows.loc[line]))) >= len(names + figures):
                self.mistakes.append(
                    (line, "a second header has other columns. Give each table a sheet of its own.")
                )
        signs = np.sum([undated, nameless, is_total], axis=0)
        self.leave_out((signs >= 2) | (wordy & figureless), "a total or a note")

    def _refuse_surplus(self) -> None:
        too_long = self.lines.isin(list(self.sheet.surplus)) & self.kept
        if not too_long.any():
            return
        first, after = self.lines[too_long][0], too_long[too_long.argmax() :]
        if after.sum() > 1 and after.mean() > 0.9:
            count = self.sheet.surplus[first]
            more = "one more column" if count == 1 else f"{count} more columns"
            problem = f"rows have {more} than the header from line {first} on."
            self.mistakes.append((first, f"{problem} Give them a header, in a file of their own."))
        else:
            problem = "more values than the header has columns."
            advice = "Put quotes around any value that holds the separator."
            self.mistakes += [(line, f"{problem} {advice}") for line in self.lines[too_long]]
        self.leave_out(too_long, MISTAKE)


def _tidy(text: str) -> str:
    spaced = " ".join(re.sub(r"[\x00-\x1f]", " ", text).split())
    return unicodedata.normalize("NFC", re.sub("[‘’]", "'", spaced))


def _blank_or_header(sheet: Sheet, known_column: int) -> list[int]:
    """The lines that hold nothing, or the header again."""
    headings, column = [*map(bare, sheet.headings)], sheet.rows[known_column]
    doubtful = [t for t in column.unique().tolist() if bare(t) in ("", headings[known_column])]
    if not doubtful:
        return []
    rows = sheet.rows[column.isin(doubtful)]
    return [
        line
        for line, row in zip(rows.index, rows.to_numpy().tolist(), strict=True)
        if not "".join(row).strip() or [*map(bare, row)] == headings
    ]
