"""Parses the market, pick, line and stake of a price sheet's row, as bettors write them."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from soccer_model import statistics
from soccer_model.data import bet_qualifiers, names
from soccer_model.data.bets import NOT_DRAW, SCORE, Market
from soccer_model.data.sheets import bare
from soccer_model.errors import SoccerModelError

MARKETS = [*map(str, Market), *map(str, statistics.ALL)]
EXACTLY = "exactly"  # the middle pick of a three-way total, which is not priced


class Variant(Enum):
    """What a market's name says beyond its key."""

    PLAIN = auto()
    ASIAN = auto()  # a handicap that is stated to have no draw
    TOTAL = auto()
    DRAW_NO_BET = auto()
    DOUBLE_CHANCE = auto()


@dataclass(frozen=True)
class MarketText:
    """`subject` is home, away, or "team" or "player" if the row must name one."""

    key: str
    variant: Variant = Variant.PLAIN
    line: float | None = None
    direction: str = ""  # over or under, if the name has only one of them
    subject: str = ""


@dataclass(frozen=True)
class PickText:
    """`word` is a standard pick or else a name. `subject` is the name before over or under."""

    word: str
    line: float | None = None
    subject: str = ""
    unit: str = ""


_SYNONYMS = {
    MarketText(Market.RESULT): "1x2, match odds, winner, match betting, win draw win, wdw, h2h, "
    "moneyline, ml, 3 way, 3 way moneyline, moneyline 3 way, full time, to win, result 1x2",
    MarketText(Market.RESULT, Variant.DOUBLE_CHANCE): "double chance, dc",
    MarketText(Market.HANDICAP, Variant.DRAW_NO_BET): "draw no bet, dnb, tie no bet",
    MarketText(Market.HANDICAP, Variant.ASIAN): "asian handicap, ah, asian, 2 way handicap",
    MarketText(Market.HANDICAP): "spread, spreads, hcp, goal handicap, handicap line",
    MarketText(Market.THREE_WAY_HANDICAP): "3 way handicap, handicap 3 way, european handicap, eh, "
    "handicap result, handicap 1x2, 1x2 handicap",
    MarketText(Market.BOTH_SCORE): "btts, bts, both to score, both teams to score, "
    "both teams score, gg ng",
    MarketText(Market.SCORE): "correct score, exact score, cs",
    MarketText(statistics.GOALS.key): "goal",
    MarketText(statistics.ON_TARGET.key): "sot, shots on goal",
    MarketText(statistics.CORNERS.key): "corner, corner kicks",
    MarketText(statistics.YELLOW_CARDS.key): "yellows, yellow card",
    MarketText(statistics.SCORED.key): "to score, scorer, goalscorer, anytime scorer, ags, "
    "anytime goalscorer, to score anytime, to score at any time",
    MarketText(statistics.ASSISTS.key): "assist, to assist, anytime assist",
    MarketText(statistics.STARTED.key): "to start",
}
_MARKET_BY_NAME = {bare(key): MarketText(key) for key in MARKETS} | {
    bare(name): market for market, synonyms in _SYNONYMS.items() for name in synonyms.split(",")
}
_PICKS = {"1": "home", "x": "draw", "2": "away", "the draw": "draw", "tie": "draw"} | {
    spelling: word
    for word in ("home", "draw", "away", "over", "under", "yes", "no")
    for spelling in (word, word[0])
}
_PICKS |= {
    "home win": "home",
    "away win": "away",
    "gg": "yes",
    "ng": "no",
    NOT_DRAW: NOT_DRAW,
    EXACTLY: EXACTLY,
}
_FRACTIONS = str.maketrans({"−": "-", "–": "-", "½": ".5", "¼": ".25", "¾": ".75"})
_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9})"
_LINE = rf"{_NUMBER}(?: ?[/,] ?{_NUMBER})?"
_SPLIT_LINE = re.compile(rf"({_NUMBER}) ?(?:/|, | ?& ?) ?({_NUMBER})|([^,]+),([^,]+)")
_LEVEL_LINES = ("pk", "pick", "level", "scratch")
_FULL_TIME = re.compile(r"\b(match|full.?time|ft|90 ?min\w*|regular time|alternative)\b|\?")
_TOTAL = re.compile(r"\b(over ?(?:/|-|or)? ?under|under/over|o/?u|u/o|totals?|line|number of)\b")
_DIRECTION = re.compile(r"\b(over|under)\b")
_SUBJECT = re.compile(r"\b(home|away|team|player)(?: team)?\b")
_MARKET_LINE = re.compile(rf"(?<![\w.])({_LINE})(?![\w.]|.?way)")
_COUNT_PICK = re.compile(
    r"(?:(?P<subject>.+?)(?: -|:)? )??"
    rf"(?:(?P<word>o|u|over|under|{EXACTLY}) ?\(?(?P<line>{_LINE})\)?"
    r"|(?P<at_least>\d\d?)(?:\+| or more))(?: (?P<unit>[a-z ]+))?",
    re.IGNORECASE,
)
# An unsigned number after a name can be part of it, as in Mainz 05.
_SIDE_PICK = re.compile(
    rf"(?P<name>home|away|.+?(?=[ (]*[-+]|[ (]+0(?!\d)))[ (]*(?P<line>{_LINE})\)?", re.IGNORECASE
)
_CURRENCY = re.compile(r"^[£$€] ?| ?[£$€]$")
# A point before exactly three digits, as in 1.250, is neither of these.
_GROUPED_AMOUNT = re.compile(
    r"([1-9]\d{0,2}(?:(?:,\d{3}){1,3}(?!,)|(?:[ '’]\d{3}){1,3}|(?:\.\d{3}){1,3}(?=,)"
    r"|(?:\.\d{3}){2,3}$))(?:[.,](\d{1,2}))?"
)
_PLAIN_AMOUNT = re.compile(r"\d{1,12}(?:[.,]\d{1,2}|\.\d{4,})?|(?:0|\d{4,12})\.\d{3}")


@lru_cache(maxsize=2000)
def parse_market(text: str) -> MarketText:
    name = " ".join(text[:200].lower().translate(_FRACTIONS).replace("_", " ").split())
    if market := _look_up_market(name):
        return market
    bet_qualifiers.refuse_unpriced_words(name, f"The market '{text}'")
    numbers = _MARKET_LINE.findall(name := _FULL_TIME.sub(" ", name))
    name, total_count = _TOTAL.subn(" ", _MARKET_LINE.sub(" ", name))
    directions, subjects = _DIRECTION.findall(name), _SUBJECT.findall(name)
    is_total = bool(total_count or directions)
    name = _SUBJECT.sub(" ", _DIRECTION.sub(" ", name))
    market = _look_up_market(name) if bare(name) else None
    if not market or is_total:  # such as "asian total corners" and "corners handicap"
        counted = bare(re.sub(r"\b(asian|handicap)\b", "", name))
        default = MarketText(statistics.GOALS.key) if is_total and not counted else None
        market = _look_up_market(counted) or default
    if not market or max(map(len, (numbers, directions, subjects))) > 1:
        raise names.UnknownNameError(f"There is no market '{text}'.", names.similar(text, MARKETS))
    return replace(
        market,
        variant=Variant.TOTAL if is_total else market.variant,
        line=parse_line(numbers[0]) if numbers else None,
        direction="".join(directions),
        subject="".join(subjects),
    )


def _look_up_market(name: str) -> MarketText | None:
    return _MARKET_BY_NAME.get(bare(name)) or _MARKET_BY_NAME.get(bare(name.replace("three", "3")))


@lru_cache(maxsize=5000)
def parse_pick(text: str) -> PickText:
    """A pick may bring its line, as in "over 2.5", "2+" and "West Ham -0.25"."""
    text = text[:200].translate(_FRACTIONS)
    if score := SCORE.fullmatch(text):
        return PickText(f"{int(score[1])}-{int(score[2])}")
    if found := _COUNT_PICK.fullmatch(text):
        word = _PICKS[(found["word"] or "over").lower()]
        line = parse_line(found["line"]) if found["line"] else int(found["at_least"]) - 0.5
        return PickText(word, line, found["subject"] or "", found["unit"] or "")
    if found := _SIDE_PICK.fullmatch(text):
        return PickText(standardize_pick(found["name"]), parse_line(found["line"]))
    return PickText(standardize_pick(text))


def standardize_pick(text: str) -> str:
    name = re.sub(r"(?i) to win$", "", text.strip())
    return _PICKS.get(name.lower(), name)


def parse_line(text: str) -> float | None:
    """A split line, such as -0.5/1, is the mean of its halves. One sign serves for both."""
    spelling = text.lower().translate(_FRACTIONS)
    if spelling in ("", "-"):
        return None
    if spelling in _LEVEL_LINES:
        return 0.0
    if re.fullmatch(_NUMBER, spelling):
        return float(spelling.replace(",", ".")) + 0.0
    split = _SPLIT_LINE.fullmatch(spelling)
    halves = [half.replace(",", ".") for half in split.groups() if half] if split else []
    if halves and all(re.fullmatch(_NUMBER, half) for half in halves):
        first, second = map(float, halves)
        if halves[0].startswith("-") and halves[1][0] not in "+-":
            second = -second
        if abs(first - second) == 0.5:
            return (first + second) / 2
    raise SoccerModelError(f"The line is '{text}', but must be a number such as 2.5 or -0.75.")


def merge_lines(*lines: float | None) -> float | None:
    """Return the one line that the market, the pick and the line's own cell state."""
    stated = sorted({line for line in lines if line is not None})
    if stated[1:]:
        raise SoccerModelError(f"Its lines disagree: {stated[0]:g} and {stated[1]:g}.")
    return stated[0] if stated else None


def parse_stake(text: str) -> float | None:
    """Return None for a blank or zero stake."""
    if text in ("", "-"):
        return None
    amount = _CURRENCY.sub("", text)
    if _PLAIN_AMOUNT.fullmatch(amount):
        return float(amount.replace(",", ".")) or None
    if grouped := _GROUPED_AMOUNT.fullmatch(amount):
        return float(f"{re.sub(r'\D', '', grouped[1])}.{grouped[2] or 0}")
    raise SoccerModelError(f"The stake is '{text}', but must be an amount such as 1250 or 2.50.")
