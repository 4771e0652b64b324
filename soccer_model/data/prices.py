"""The one way to read a price, in files and in boxes: decimal, fractional or American."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_model.errors import SoccerModelError

EXAMPLES = "a price such as 2.5, 6/4 or +150"

_DECIMAL = re.compile(r"\d+(?:[.,]\d+)?(?:e[-+]?0?\d)?")
_FRACTION = re.compile(r"(\d+(?:\.\d+)?) ?/ ?(\d+)")
_SIGNED = re.compile(r"([-+]) ?(\d{3,}|\d{1,3}(?:,\d{3})+)(?:\.0+)?")
_BARE = re.compile(r"[1-9]\d{2,}(?:[.,]0)?")
_EVENS = ("evs", "ev", "evens", "even")


def decimal(texts: NDArray[np.object_]) -> NDArray[np.float64]:
    """Decimal odds for prices that belong together by row. NaN where one is blank or unreadable.

    Spreadsheets drop the plus of +250, so a bare 100 or more is American unless it has decimals
    for company: in its own row or, if it is alone there, anywhere in the table.
    """
    codes, spellings = pd.factorize(texts.ravel())
    read = np.array([*map(_price, spellings), (np.nan, False)])
    values, signed = (read[codes, i].reshape(texts.shape) for i in (0, 1))
    bare = np.array([*(bool(_BARE.fullmatch(text)) for text in spellings), False])
    doubtful = bare[codes].reshape(texts.shape)
    plain = ~np.isnan(values) & ~doubtful & (signed == 0)
    alone = (~np.isnan(values)).sum(1, keepdims=True) == 1
    american = doubtful & ~np.where(alone, plain.any(), plain.any(1, keepdims=True))
    return np.where(american, 1 + values / 100, values)


def is_bare(text: str) -> bool:
    """Return whether `text` is an unsigned whole number of 100 or more."""
    return bool(_BARE.fullmatch(text))


def find_ambiguous(texts: pd.Series) -> pd.Series:
    """Return whether each of a sheet's prices is a whole number whose style the others leave open.

    A bare 150 needs only decimal or only American prices beside it. A 3 among fractions is open.
    """
    spellings = [text for text in texts.unique() if _price(text)[0] > 1 and not is_bare(text)]
    integers = [text for text in spellings if text.isdecimal()]
    has_fraction = any("/" in text for text in spellings)
    has_american = any(text[0] in "+-−–" for text in spellings)
    has_decimal = any(_DECIMAL.fullmatch(text) and not text.isdecimal() for text in spellings)
    is_mixed = has_fraction or (has_american and bool(has_decimal or integers))
    has_only_fractions = has_fraction and not (has_american or has_decimal)
    return (texts.map(is_bare) & is_mixed) | (texts.isin(integers) & has_only_fractions)


def typed(given: Sequence[str | float], titles: Sequence[str]) -> list[float]:
    """The decimal odds of one market, as a user typed them."""
    texts = [str(price).strip() for price in given]
    if len(texts) != len(titles):
        raise SoccerModelError(f"Give {len(titles)} prices: {', '.join(titles)}.")
    if len(texts) == 1 and re.fullmatch(r"[1-9]\d{2,}", lone := texts[0]):
        raise SoccerModelError(
            f"The price {lone} could be American or decimal. Write +{lone} or {int(lone) - 1}/1."
        )
    values = decimal(np.array([texts], object))[0].tolist()
    for title, text, value in zip(titles, texts, values, strict=True):
        if not value > 1:
            raise SoccerModelError(
                f"The price on {title} is '{text}', but must be {EXAMPLES}. "
                "Decimal odds are each above 1."
            )
    return values


def _price(text: str) -> tuple[float, bool]:
    """Decimal odds, and whether they can stand among American ones."""
    text = text.lower().replace("−", "-").replace("–", "-")
    if _DECIMAL.fullmatch(text) and len(text) < 30:
        return float(text.replace(",", ".")), False
    if text in _EVENS:
        return 2.0, True
    if (found := _FRACTION.fullmatch(text)) and float(found[2]):
        return 1 + float(found[1]) / float(found[2]), False
    if (found := _SIGNED.fullmatch(text)) and (stake := float(found[2].replace(",", ""))) >= 100:
        return 1 + (stake / 100 if found[1] == "+" else 100 / stake), True
    return np.nan, False
