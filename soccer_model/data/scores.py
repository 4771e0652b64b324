"""Parses a score that is written in one cell, such as 2-1."""

import re

EXTRA_TIME_MINUTES = 120

_PAIR = r"(\d\d?) ?[-–—:] ?(\d\d?)"
_EXTRA_TIME = (
    r"(?:after )?(?:a\.?e\.?t|e\.?t|ot|extra.time"
    r"|p\.?s\.?o|pen(?:s|alty|alties)?|ap|n\.? ?v|i\.? ?e)"
)
# Brackets can hold the half-time score, or penalties, as in (4) 1–1 (3) and 1-1 (4-3 pens).
_REMARK = rf"(?:{_EXTRA_TIME}|[fh]t|p|on|\d\d?(?: ?[-–:] ?\d\d?)?)[., ]*"
_SCORE = re.compile(
    rf"(?:\(\d\d?\) ?)?{_PAIR}"
    rf"(?:,? ?\((?!ht\))(?>{_REMARK}){{1,5}}\)|,? ?(?:{_EXTRA_TIME}|ft)\.?)*",
    re.IGNORECASE,
)
_AFTER_EXTRA_TIME = re.compile(rf"(?<![a-z])(?:{_EXTRA_TIME})\b|^\(\d\d?\)|\d ?p\b", re.IGNORECASE)
# Lists of results give a fixture's kick-off time where its score will be.
_NO_SCORE = re.compile(r"|vs?\.?|[-–—:?x ]+|[012]\d:[0-5]\d", re.IGNORECASE)


def parse_score(text: str) -> tuple[int, int] | None:
    found = None if is_placeholder(text) else _SCORE.fullmatch(text)
    return (int(found[1]), int(found[2])) if found else None


def is_placeholder(text: str) -> bool:
    """Return whether `text` stands for a score that is not known yet."""
    return bool(_NO_SCORE.fullmatch(text))


def mentions_extra_time(text: str) -> bool:
    """Return whether a score or status says that the match went beyond 90 minutes."""
    return bool(_AFTER_EXTRA_TIME.search(text))
