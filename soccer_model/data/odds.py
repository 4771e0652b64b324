"""Which of a table's decimal odds can be used."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_model.data.schema import GOALS_ODDS, RESULT_ODDS

Prices = NDArray[np.float64]


def _prices(matches: pd.DataFrame, columns: tuple[str, ...]) -> Prices:
    return np.column_stack([np.asarray(matches[column], float) for column in columns])


def believable(prices: Prices) -> NDArray[Any]:
    """Whether each row has no price of 1 or less and, if it is complete, a usual sum of chances."""
    book = (1 / np.maximum(prices, 1)).sum(-1)
    return ~((prices <= 1).any(-1) | (book < 0.9) | (book > 1.3))


def usable(matches: pd.DataFrame) -> NDArray[np.bool_]:
    """Whether each match has a win price, and believable ones."""
    prices = _prices(matches, RESULT_ODDS)
    return believable(prices) & ~np.isnan(prices[:, ::2]).all(axis=1)


def markets(matches: pd.DataFrame) -> list[Prices]:
    """The prices on the result, and on the goals line, with NaN where they cannot be believed."""
    both = (_prices(matches, market) for market in (RESULT_ODDS, GOALS_ODDS))
    return [np.where(believable(prices), prices.T, np.nan).T for prices in both]
