"""The one way to read dates and kick-off times. Day and month are told apart by a whole column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from soccer_model import clock
from soccer_model.data.time_zones import UnknownZoneError, split_zone
from soccer_model.errors import SoccerModelError

_TIME = re.compile(
    r"""(?<![\d:])(?P<hour>\d\d?)
    (?: [:h](?P<minute>\d\d)(?::\d\d(?:\.\d+)?)? | (?:\.(?P<dotted>\d\d))?(?=\ ?[ap]\.?m\b) )
    (?:\ ?(?P<half>[ap])\.?m\b\.?)?""",
    re.IGNORECASE | re.VERBOSE,
)
_DOTTED_TIME = re.compile(r"(?:^|(?<=\d{4} )|(?<=[-/.]\d\d ))(\d\d?)\.(\d\d)(?=$| [A-Z]{2,5}$)")
_YEAR_FIRST = re.compile(
    r"(?<![\d/.-])(\d{4})[-/. ] ?(\d\d?)[-/. ] ?(\d\d?)(?![\d/-])|^(\d{4})(\d\d)(\d\d)(?!\d)"
)
_YEAR_LAST = re.compile(r"(?<![\d/-])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/-])")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED_PARTS = {
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?: of)?",
    "m": rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*",
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d\d)",
}
_BETWEEN = r"(?:\W+|(?<!\d)|(?!\d))"  # anything but nothing between two digits
_WITH_MONTH_NAME = [
    re.compile(
        rf"(?<!\d){_BETWEEN.join(_NAMED_PARTS[part] for part in order)}(?!\d)", re.IGNORECASE
    )
    for order in ("dmY", "mdY", "Ymd", "dmy", "mdy")
]
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})[a-z]*\b", re.IGNORECASE)
_SPREADSHEET_DAY = re.compile(r"\d{5}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}|\.0)?")
_ADVICE = "Write dates as YYYY-MM-DD."


@dataclass(frozen=True)
class _Spelling:
    """What one cell could mean. Where its order is plain, the two days are the same."""

    day_first: date | None = None
    month_first: date | None = None
    at: time | None = None
    year_last: bool = False
    dotted: bool = False
    year_first: date | None = None  # were a short first number the year
    zone_error: str = ""


@dataclass(frozen=True)
class Column:
    """Each spelling's day and time of day, and why any spelling cannot be trusted."""

    days: dict[str, date | None]
    times: dict[str, time]
    faults: dict[str, str]


def column(spellings: list[str], *, known_day_first: bool = False) -> Column:
    read = {text: _spelling(text) for text in spellings}
    open_order = {text: s for text, s in read.items() if s.year_last}
    day_first = [text for text, s in open_order.items() if s.day_first and not s.month_first]
    month_first = [text for text, s in open_order.items() if s.month_first and not s.day_first]
    unclear = [
        text
        for text, s in open_order.items()
        if s.day_first and s.month_first and s.day_first != s.month_first
    ]
    faults = _half_converted(read) or _year_may_be_first(read)
    faults |= {text: s.zone_error for text, s in read.items() if s.zone_error}
    if len(month_first) > len(day_first):
        faults |= dict.fromkeys(day_first, f"has the day first, unlike {month_first[0]}. {_ADVICE}")
    elif day_first:
        faults |= dict.fromkeys(
            month_first, f"has the month first, unlike {day_first[0]}. {_ADVICE}"
        )
    # Unless a column shows otherwise, dots mean that the day comes first.
    elif unclear and not (known_day_first or read[unclear[0]].dotted):
        faults[unclear[0]] = (
            f"is ambiguous: day and month cannot be told apart anywhere in this column. {_ADVICE}"
        )
    if len(evidence := day_first + month_first) == 1 and len(unclear) > 3:
        faults |= _lone_slip(evidence[0], bool(day_first), [read[text] for text in unclear])
    days = {
        text: (s.month_first or s.day_first)
        if len(month_first) > len(day_first)
        else (s.day_first or s.month_first)
        for text, s in read.items()
    }
    # Programs write midnight where they were given no time.
    times = {text: s.at for text, s in read.items() if s.at and (s.at.hour or s.at.minute)}
    return Column(days, times, faults)


def day(value: str | date) -> date:
    """One date that a user typed."""
    read = column([text := str(value).strip()])
    if read.faults or not (found := read.days[text]):
        raise SoccerModelError(f"'{value}' is not a clear date. Write it as YYYY-MM-DD.")
    return found


def readings(text: str) -> set[date]:
    """The days that one cell could mean, for a reader that knows which days are possible."""
    read = _spelling(text[:100])
    return {day for day in (read.day_first, read.month_first) if day}


def time_of_day(text: str) -> time | None:
    """A time in a column of its own, where a spreadsheet may hold it as a share of the day.

    Raises UnknownZoneError.
    """
    if re.fullmatch(r"0[.,](\d|\d{3,}|25|75)", text):
        return _after_midnight(float(text.replace(",", "."))).time()
    return _split_time(text)[1]


def kickoff(day: date, at: time, zone: tzinfo = clock.UK) -> datetime:
    return datetime.combine(day, at, at.tzinfo or zone).astimezone(UTC)


def _lone_slip(text: str, day_first: bool, others: list[_Spelling]) -> dict[str, str]:
    """One date may not settle an order that scatters all the others."""
    by_day, by_month = (
        _span([s.day_first for s in others]),
        _span([s.month_first for s in others]),
    )
    settled, other = (by_day, by_month) if day_first else (by_month, by_day)
    if settled <= 5 * other:
        return {}
    return {text: f"has its day and month in another order than the rest seem to. {_ADVICE}"}


def _span(days: list[date | None]) -> int:
    known = [day for day in days if day]
    return (max(known) - min(known)).days if known else 0


def _half_converted(read: Mapping[str, _Spelling]) -> dict[str, str]:
    """A spreadsheet set to the other order converts the days up to 12, wrongly, and no others."""
    left = [s for s in read.values() if s.year_last]
    converted = {text: s.day_first for text, s in read.items() if s.day_first and not s.year_last}
    swapped = [text for text, day in converted.items() if day.day != day.month]
    if (
        not (left and swapped)
        or any(s.day_first and s.month_first for s in left)
        or any(day.day > 12 for day in converted.values())
    ):
        return {}
    return {
        swapped[0]: "seems to have its day and month swapped, like every date here up to the "
        "12th. A spreadsheet that expects the other order does this, and leaves later days as "
        "text. Import the original again with its dates as text."
    }


def _year_may_be_first(read: Mapping[str, _Spelling]) -> dict[str, str]:
    """Read from the wrong end, one season such as 24-08-03 to 25-05-18 spreads over decades."""
    short = {text: s for text, s in read.items() if s.day_first or s.month_first}
    if not short or not all(s.year_first for s in short.values()):
        return {}
    as_last = _span([s.day_first or s.month_first for s in short.values()])
    if as_last < 730 + 1.5 * _span([s.year_first for s in short.values()]):
        return {}
    return {next(iter(short)): f"may have a two-digit year first. {_ADVICE}"}


def _spelling(text: str) -> _Spelling:
    try:
        return _parse_spelling(text)
    except UnknownZoneError as error:
        return replace(_parse_spelling(_TIME.sub(" ", text)), zone_error=str(error))


def _parse_spelling(text: str) -> _Spelling:
    if _SPREADSHEET_DAY.fullmatch(text):
        moment = _after_midnight(float(text.replace(",", ".")))
        return _plain(moment.timetuple()[:3], moment.time())
    if unix := _UNIX_TIME.fullmatch(text):
        moment = datetime.fromtimestamp(int(unix[1]), UTC)
        return _plain(moment.timetuple()[:3], moment.timetz())
    text, at = _split_time(text)
    if found := next(filter(None, (order.search(text) for order in _WITH_MONTH_NAME)), None):
        month, year = _MONTHS.index(found["month"].lower()) + 1, found["year"]
        named = _date(_year(year), month, int(found["day"]))
        turned = _date(_year(found["day"]), month, int(year)) if len(year) == 2 else None
        return _Spelling(named, named, at, year_first=turned)
    if found := _YEAR_FIRST.search(text):
        return _plain(tuple(int(part) for part in found.groups() if part), at)
    if not (found := _YEAR_LAST.search(text)):
        return _Spelling()
    first, second, last = int(found[1]), int(found[3]), found[4]
    orders = [_date(_year(last), second, first), _date(_year(last), first, second)]
    if weekday := _WEEKDAY.search(text):
        number = _WEEKDAYS.index(weekday[1].lower())
        agreeing = [day if day and day.weekday() == number else None for day in orders]
        orders = agreeing if any(agreeing) else orders
    day_first, month_first = orders
    year_first = _date(_year(found[1]), second, int(last)) if len(last) == 2 else None
    return _Spelling(
        day_first, month_first, at, year_last=True, dotted=found[2] == ".", year_first=year_first
    )


def _plain(parts: tuple[int, ...], at: time | None) -> _Spelling:
    return _Spelling(_date(*parts), _date(*parts), at)


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1870 <= year <= 2100 else None
    except ValueError:
        return None


def _year(text: str) -> int:
    return int(text) if len(text) == 4 else datetime.strptime(text.zfill(2), "%y").year


def _after_midnight(days: float) -> datetime:
    return datetime(1899, 12, 30) + timedelta(minutes=round(days * 24 * 60))


def _split_time(text: str) -> tuple[str, time | None]:
    """The text without its time of day, and that time."""
    text = _DOTTED_TIME.sub(r"\1:\2", text)
    if not (found := _TIME.search(text)):
        return text, None
    hour, minute = int(found["hour"]), int(found["minute"] or found["dotted"] or 0)
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    zone, after = split_zone(text[found.end() :])
    rest = f"{text[: found.start()].removesuffix('T')} {after}"
    return rest, time(hour, minute, tzinfo=zone) if hour < 24 and minute < 60 else None
