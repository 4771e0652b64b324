"""Parses the time zone that follows a time of day."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from soccer_model.errors import SoccerModelError

# CST, IST and AST are absent on purpose: each names several zones.
_ABBREVIATIONS = {
    abbreviation: zone
    for zone, abbreviations in {
        "UTC": "z utc gmt",
        "Europe/London": "bst uk",
        "Europe/Lisbon": "wet west",
        "Europe/Paris": "cet cest mez mesz",
        "Europe/Athens": "eet eest",
        "Europe/Moscow": "msk",
        "Asia/Tokyo": "jst",
        "Asia/Seoul": "kst",
        "Australia/Brisbane": "aest",
        "Australia/Sydney": "aedt",
        "America/Sao_Paulo": "brt",
        "America/New_York": "et est edt",
        "America/Chicago": "ct cdt",
        "America/Los_Angeles": "pt pst pdt",
    }.items()
    for abbreviation in abbreviations.split()
}
_ZONE = re.compile(
    r"""(?:\ ?(?:h|hrs|uhr)\b)?[\ ,]*\(?
    (?P<name>[a-z]{2,}(?:/\w+)+(?:[-+]\d\d?$)?|[a-z]+)?
    (?:\ ?(?P<sign>[-+−])(?P<hours>1[0-4]|0?\d)(?::?(?P<minutes>[0-5]\d))?
    (?=$|[)\[]|\ [(a-z]))?\)?""",
    re.IGNORECASE | re.VERBOSE,
)
_LIKE_A_ZONE = re.compile(r"[A-Z]{3,5}|(?i:[a-z]{1,3}t|eastern|central|mountain|pacific)")
_OTHER_WORDS = re.compile(
    r"(mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    r"|at|ft|ht|aet|tb[acd]|live",
    re.IGNORECASE,
)


class UnknownZoneError(SoccerModelError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"has the time zone {name}, which is unknown or ambiguous. Write its offset, as in "
            "+09:00, or its name, as in Asia/Tokyo."
        )


def split_zone(text: str) -> tuple[tzinfo | None, str]:
    """Return the zone at the start of `text`, if there is one, and the rest of `text`."""
    found = _ZONE.match(text)
    if not found:
        return None, text
    name, rest = found["name"] or "", text[found.end() :]
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return timezone(offset if found["sign"] == "+" else -offset), rest
    if "/" in name or name.lower() in _ABBREVIATIONS:
        try:
            return ZoneInfo(_ABBREVIATIONS.get(name.lower(), name)), rest
        except ZoneInfoNotFoundError, OSError:
            raise UnknownZoneError(name) from None
    if _LIKE_A_ZONE.fullmatch(name) and not _OTHER_WORDS.fullmatch(name):
        raise UnknownZoneError(name)
    return None, text
