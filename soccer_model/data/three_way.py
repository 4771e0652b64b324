"""Finds the three-way markets in a price sheet. A middle pick takes the place of the push."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import pandas as pd

from soccer_model.data import bet_text
from soccer_model.data.bet_text import EXACTLY, Variant
from soccer_model.data.bets import Market
from soccer_model.data.names import fold
from soccer_model.errors import SoccerModelError

_DRAW = re.compile(r"\b(draw|tie|x)\b", re.IGNORECASE)


class _Row(NamedTuple):
    label: int
    word: str
    line: float | None


def mark_three_way(text: pd.DataFrame) -> tuple[pd.DataFrame, dict[int, SoccerModelError]]:
    """Rename each `handicap` that has a draw beside it, and refuse the other three-way rows."""
    renamed: list[int] = []
    errors: dict[int, SoccerModelError] = {}
    for (key, *_), rows in _group_by_market(text).items():
        is_handicap = key in (Market.HANDICAP, Market.THREE_WAY_HANDICAP)
        middle_lines = {
            row.line and abs(row.line)
            for row in rows
            if row.word == EXACTLY or (row.word == "draw" and (is_handicap or row.line is not None))
        }
        three_way = [
            row
            for row in rows
            if row.line is not None
            and row.line.is_integer()
            and not middle_lines.isdisjoint([None, abs(row.line)])
        ]
        if is_handicap:
            renamed += [row.label for row in three_way]
            errors |= _find_ambiguous_signs(three_way)
        else:
            cause = "Its market has three picks, and so no push. Write the equivalent half line."
            outer = (row for row in three_way if row.word != EXACTLY)
            errors |= {row.label: SoccerModelError(cause) for row in outer}
    markets = text.market.copy()
    for label in renamed:
        line = bet_text.parse_market(markets[label]).line
        markets[label] = Market.THREE_WAY_HANDICAP + ("" if line is None else f" {line:+g}")
    return text.assign(market=markets), errors


def _group_by_market(text: pd.DataFrame) -> dict[tuple[str, ...], list[_Row]]:
    groups = defaultdict(list)
    columns = ["home", "away", "bookmaker", "subject", "market", "pick", "line"]
    for label, *owners, market_text, pick_text, line_text in text[columns].itertuples():
        with suppress(SoccerModelError):  # The row is refused when it is placed.
            market, pick = bet_text.parse_market(market_text), bet_text.parse_pick(pick_text)
            line = bet_text.merge_lines(market.line, pick.line, bet_text.parse_line(line_text))
            if market.variant in (Variant.PLAIN, Variant.TOTAL):
                word = "draw" if _DRAW.search(pick.word) else pick.word
                if pick_text.isdecimal() and market.key not in list(Market):
                    word, line = EXACTLY, float(pick_text)
                groups[market.key, *map(fold, owners)].append(_Row(label, word, line))
    return groups


def _find_ambiguous_signs(rows: list[_Row]) -> dict[int, SoccerModelError]:
    """Some bookmakers list the home side's line on all three rows, or the away side's on a draw."""
    error = SoccerModelError(
        "Its line could be either side's. In a three-way handicap, give each team its own line and "
        "the draw the home side's, as in home -1, draw -1 and away +1."
    )
    lines: dict[str, set[float | None]] = defaultdict(set)
    for row in rows:
        lines[row.word].add(row.line)
    errors = {}
    for row in (row for row in rows if row.line):
        opposite = -(row.line or 0)
        shares_line = sum(row.line in own for own in lines.values()) == 3
        is_away_line = opposite in lines["home"] and row.line not in lines["home"]
        if (shares_line and opposite not in lines["draw"]) or (row.word == "draw" and is_away_line):
            errors[row.label] = error
    return errors
