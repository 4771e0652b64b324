"""Price sheets on the simulated fixtures."""

import pandas as pd

HOME, AWAY = "Simulated 4", "Simulated 3"
STRIKER = f"{HOME} no. 11"


def sheet(*bets, **shared):
    """Each bet is a market, pick, line and subject, or the first few of those."""
    rows = [dict(zip(("market", "pick", "line", "subject"), bet, strict=False)) for bet in bets]
    return pd.DataFrame(rows).assign(**{"home": HOME, "away": AWAY, "odds": 2.0} | shared)
