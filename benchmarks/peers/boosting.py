"""LightGBM on the odds, GAP ratings and rolling means, refitted weekly on three years.

Its settings are tuned on the year before the first forecast. Its negative binomial's dispersion
comes from its own forecasts of the previous year, since errors on its training rows run small.
"""

from itertools import product

import lightgbm
import numpy as np
import pandas as pd

from soccer_model import statistics
from soccer_model.data import schema, simulate
from soccer_model.distributions import market
from soccer_model.evaluation import backtest, baselines
from soccer_model.models.market import expected_goals
from soccer_model.models.team import sides

YEAR = pd.DateOffset(years=1)


def features(
    counted: pd.DataFrame, start: pd.Timestamp, stat: statistics.Statistic
) -> pd.DataFrame:
    """A row for each side, from matches before its own."""
    rows = sides.both_sides(counted)
    rates = baselines.tuned_gap(
        counted[counted.date.between(start - backtest.WINDOW, start, "left")]
    )
    chances = market.without_margin(counted[list(schema.RESULT_ODDS)].to_numpy())
    pairs = {
        "gap": baselines.gap_means(baselines.gap_rows(counted, counted[:0]), rates),
        "goals": expected_goals(counted),
        "win": chances[:, [0, 2]],
    }
    for columns in dict.fromkeys([schema.SHOTS, simulate.ON_TARGET, schema.GOALS, stat.sides]):
        values = counted[list(columns)].to_numpy()
        for (way, seen), half_life in product(
            {"for": values, "against": values[:, ::-1]}.items(), (6, 25)
        ):
            recent = (
                pd.Series(seen.ravel())
                .groupby(rows.team)
                .transform(lambda x, h=half_life: x.ewm(halflife=h).mean().shift())
            )
            pairs[f"{columns[0]}_{way}_{half_life}"] = recent.to_numpy().reshape(-1, 2)
    own = {name: pair.ravel() for name, pair in pairs.items()}
    theirs = {f"their_{name}": pair[:, ::-1].ravel() for name, pair in pairs.items()}
    context = {
        "at_home": rows.at_home,
        "league": rows.league.astype("category"),
        "draw": chances[:, 1].repeat(2),
    }
    return pd.DataFrame(own | theirs | context)


def forecasts(matches: pd.DataFrame, stat: str, like: pd.DataFrame) -> pd.DataFrame:
    """Backtest rows for the same matches as `like`."""
    counted, start = (
        sides.with_counts(matches, statistics.get(stat)).reset_index(drop=True),
        like.date.min(),
    )
    x, rows = features(counted, start, statistics.get(stat)), sides.both_sides(counted)

    def predict(
        day: pd.Timestamp, ahead: pd.Series, leaves: int, trees: int, least: int
    ) -> np.ndarray:
        past = rows.date.between(day - backtest.WINDOW, day, "left")
        settings = {
            "objective": "poisson",
            "learning_rate": 0.04,
            "feature_fraction": 0.4,
            "verbose": -1,
        }
        settings |= {
            "num_leaves": leaves,
            "min_data_in_leaf": least,
            "max_bin": 63,
            "num_threads": 1,
        }
        return lightgbm.train(
            settings, lightgbm.Dataset(x[past], rows.observed[past]), trees
        ).predict(x[ahead])

    tuning = rows.date.between(start - YEAR, start, "left")

    def loss(settings: tuple[int, int, int]) -> float:
        mean = predict(start - YEAR, tuning, *settings)
        return float(np.mean(mean - rows.observed[tuning] * np.log(mean)))

    best = min(product((3, 5, 9, 16), (120, 200, 350, 600), (30, 150)), key=loss)
    means = pd.Series(np.nan, rows.index)
    means[tuning] = predict(start - YEAR, tuning, *best)
    mondays = counted.date - pd.to_timedelta(counted.date.dt.day_of_week, "D")
    wanted = counted.set_index(["date", "home"]).index.isin(like.set_index(["date", "team"]).index)
    parts = []
    for monday, week in counted[wanted].groupby(mondays):
        ahead = pd.Series(counted.index.isin(week.index).repeat(2))
        means[ahead] = predict(monday, ahead, *best)
        seen = rows.date.between(monday - YEAR, monday, "left") & means.notna()
        pmfs = baselines.around(
            means[ahead].to_numpy().reshape(-1, 2),
            means[seen].to_numpy(),
            rows.observed[seen].to_numpy(),
        )
        parts.append(backtest.scored_sides(week, *pmfs))
    return pd.concat(parts).assign(model="LightGBM", stat=stat)
