"""What betting on every positive edge would have returned. `benchmarks/betting.py` writes it."""

from functools import cache
from pathlib import Path

import pandas as pd

FILE = Path(__file__).with_suffix(".csv")
ALL = "All three"
UNTESTED = "No such test exists for any other market, because we have no past prices for them."


@cache
def table() -> pd.DataFrame:
    """The return and its 95% interval, by market and by whether the model saw the odds."""
    return pd.read_csv(FILE)


def in_words() -> str:
    rows = table().query("market == @ALL").set_index("with_odds")

    def returned(with_odds: bool) -> str:
        row = rows.loc[with_odds]
        return f"{row.gain:+.1%} ({row.low:+.1%} to {row.high:+.1%}) over {row.bets:,} bets"

    return (
        "Betting every positive edge on results, over or under 2.5 goals and handicaps, at average "
        f"prices in five leagues from {rows.period.iloc[0]}, returned {returned(False)} when the "
        f"model had not seen the fixture's odds, and {returned(True)} when it had. {UNTESTED}"
    )
