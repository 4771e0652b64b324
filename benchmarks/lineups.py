"""Whether the starting eleven's strength, against the team's usual one, improves `match`.

The effect is estimated on 2024/25 and scored on 2025/26, as a multiplier of the forecast mean.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import optimize, stats

import soccer_model
from benchmarks.common import DATA


def strengths() -> pd.Series:
    """The log of each eleven's expected goals per 90 over that of the team's recent elevens."""
    rows = soccer_model.check(DATA / "fpl").tables["appearances"]
    first = rows[rows.date < "2024-07-01"].groupby("position")[["xg", "minutes"]].sum()
    before = rows.groupby("player_id")[["xg", "minutes"]].cumsum() - rows[["xg", "minutes"]]
    # Each record starts from five matches at the position's rate.
    rate = (before.xg + 450 * rows.position.map(first.xg / first.minutes)) / (before.minutes + 450)
    eleven = np.log((rate * rows.started).groupby([rows.team, rows.date]).sum())
    return eleven - eleven.groupby("team").transform(lambda x: x.ewm(halflife=6).mean().shift())


def effects(backtest: pd.DataFrame) -> Iterator[dict[str, object]]:
    strength = strengths()
    for stat, rows in backtest.groupby("stat"):
        x = np.column_stack(
            [
                strength.reindex(pd.MultiIndex.from_frame(rows[[side, "date"]])).fillna(0)
                for side in ("team", "opponent")
            ]
        )
        early = (rows.date < "2025-07-01").to_numpy()

        def score(values: np.ndarray, rows: pd.DataFrame = rows, x: np.ndarray = x) -> np.ndarray:
            size, mean = np.exp(values[0]), rows["mean"] * np.exp(x @ values[1:])
            return stats.nbinom.logpmf(rows.observed, size, size / (size + mean))

        best = optimize.minimize(
            lambda values, early=early: -score(values)[early].sum(), [3, 0, 0]
        ).x
        gains = (score(best) - score(best * [1, 0, 0]))[~early].reshape(-1, 2).mean(1)
        yield {
            "statistic": stat,
            "an eleven 10% stronger": f"{1.1 ** best[1] - 1:+.1%}",
            "their opponents' 10% stronger": f"{1.1 ** best[2] - 1:+.1%}",
            "gain in log score": f"{gains.mean():+.4f} ± {stats.sem(gains):.4f}",
        }
