"""Over/under lines and their prices. On a whole line, a push returns the stake."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from soccer_model.answers.words import percent
from soccer_model.data import prices
from soccer_model.distributions.counts import Counts
from soccer_model.errors import SoccerModelError


def fair_odds(win: float, lose: float) -> float:
    """The decimal price at which a bet breaks even."""
    return 1 + lose / win if win > 1e-6 else np.nan


def expected_value(win: float, lose: float, price: float) -> float:
    """The expected profit on a stake of 1 at a decimal price."""
    return win * (price - 1) - lose


def ladder(counts: Counts, step: float = 0.5) -> pd.DataFrame:
    """Lines across the likely counts, with a stake's shares that go over, push and go under."""
    low, high, _ = counts.hdi(0.9)
    table = pd.DataFrame({"line": np.arange(max(low - 0.5, counts.first + 0.5), high + 0.75, step)})
    table[["over", "push", "under"]] = [*map(counts.split, table.line)]
    table["fair_over"] = list(map(fair_odds, table.over, table.under, strict=True))
    table["fair_under"] = list(map(fair_odds, table.under, table.over, strict=True))
    return table


def priced(
    counts: Counts, line: float, typed: dict[str, str], names: Sequence[str] = ()
) -> list[dict[str, str]]:
    """The bets over and under a line at the two `typed` prices, in words and under any `names`."""
    if line % 0.25:
        raise SoccerModelError("Give a whole, half or quarter line, such as 2, 2.5 or 2.25.")
    price = [prices.typed([text], [bet])[0] for bet, text in typed.items()]
    over, _, under = counts.split(line)
    names = names or [f"{bet.capitalize()} {line:g}" for bet in typed]
    return [
        {
            "Bet": f"{name} at {odds:.2f}",
            "Share of the stake that wins" if line % 0.5 else "Wins": percent(win),
            "Fair odds": f"{fair_odds(win, lose):,.2f}".replace("nan", "none"),
            "Expected profit": f"{expected_value(win, lose, odds):+.1%} of the stake",
        }
        for name, odds, win, lose in zip(names, price, (over, under), (under, over), strict=True)
    ]
