"""Refuses a row whose words or extra columns make it another bet than the one we would price."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from soccer_model.data.sheets import bare
from soccer_model.errors import SoccerModelError

_PERIOD = "Only the 90 minutes of a whole match are priced."
_LAY = "Only back bets are priced, and not lays."
_MULTIPLE = "Only single bets are priced, and not multiples."
_TERMS = "Only bets before kick-off, at their plain odds and terms, are priced."
_CARDS = (
    "Bookmakers count red cards too, which are not forecast. The market yellow_cards is only for "
    "bets on yellow cards alone."
)
_HALF = r"(?:1st|2nd|first|second|[12])\.? ?(?:half|h)|h[12]|ht|half.?time(?:.full.?time)?"
# A cell of any extra column that is one of these phrases, and nothing else, changes the bet.
_PHRASES = {
    rf"{_HALF}|ht.?ft|(?:incl\w*\.? )?(?:extra.?time|overtime)|to qualify": _PERIOD,
    r"lay|laid": _LAY,
    r"double(?! ?chance)|treble|acca|accumulator|parlay|multi(?:ple)?|bet.?builder": _MULTIPLE,
    r"each.?way|e/w|in.?play|free bet|(?:if|must) (?:he |she |they )?starts?": _TERMS,
}
_MARKET_WORDS = _PHRASES | {
    r"half|halves|first|last|next|1st|\d+ ?min\w*(?<!90 min)(?<!90 mins)(?<!90 minutes)": _PERIOD,
    r"^(?!.*yellow).*\b(?:cards?|carded|book(?:ed|ings?))|reds?": _CARDS,
}
# Columns with such headings describe the bet, so a phrase counts anywhere in their cells.
_DESCRIPTIVE_HEADING = re.compile(r"market|bet(?!ter)|type|selection|description|^bl$|^side$")
_NO = r"no?|false|0|0[.,]0+|0 ?%|none|-"
# For headings that always qualify a bet: the values that leave it plain, and the cause otherwise.
_COLUMNS = {
    bare(heading): (re.compile(f"{plain}|{_NO}", re.IGNORECASE), cause)
    for headings, plain, cause in [
        (
            "period half time_period match_period extra_time",
            r"(?:full|whole|regular|normal).?(?:time|match|game)|ft|match|game|full|all"
            r"|regulation|90(?:'| ?min\w*)?|full.?time \(90[ a-z]*\)",
            _PERIOD,
        ),
        ("lay is_lay back_lay back_or_lay b/l bid_type", "b|back", _LAY),
        ("side", "b|back", "That is neither back nor its pick, and so may change the bet."),
        ("multiple_id multiple acca acca_id accumulator parlay parlay_id", "single", _MULTIPLE),
        ("each_way e/w in_play live free_bet", "pre.?match", _TERMS),
        ("commission", "-", "Give the odds net of commission, and leave this blank."),
    ]
    for heading in headings.split()
}


def refuse_unpriced_words(text: str, description: str) -> None:
    """Raise if a market's or pick's `text` has a word for something that is not priced."""
    for pattern, cause in _MARKET_WORDS.items():
        if re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE):
            raise SoccerModelError(f"{description} cannot be priced. {cause}")


def refuse_qualified_bet(extra_cells: Mapping[str, str], own_words: Collection[str]) -> None:
    """Raise if any of `extra_cells` changes the bet. A cell may repeat one of its `own_words`."""
    for heading, text in extra_cells.items():
        if text and text.lower() not in own_words and (cause := _find_cause(heading, text[:100])):
            raise SoccerModelError(f"Its {heading} is '{text[:100]}'. {cause}")


@lru_cache(maxsize=5000)
def _find_cause(heading: str, text: str) -> str:
    is_descriptive = _DESCRIPTIVE_HEADING.search(bare(heading))
    find = re.search if is_descriptive else re.fullmatch
    for pattern, cause in (
        _PHRASES | ({"^l$": _LAY, "^live$": _TERMS} if is_descriptive else {})
    ).items():
        if find(rf"\b(?:{pattern})(?: bet| only)?\b", text.replace("_", " "), re.IGNORECASE):
            return cause
    if (rule := _COLUMNS.get(bare(heading))) and not rule[0].fullmatch(text):
        return rule[1]
    return ""
