"""LightGBM for players' counts and for who starts, refitted monthly on earlier rows."""

from collections.abc import Iterator

import lightgbm
import numpy as np
import pandas as pd

from soccer_model.data.schema import Tables
from soccer_model.evaluation import baselines, scores
from soccer_model.models.player import scorer_design, standings
from soccer_model.statistics import Measure, Statistic

SETTINGS = {"learning_rate": 0.04, "feature_fraction": 0.5, "verbose": -1, "num_threads": 1}
SIZES = [(leaves, trees) for leaves in (4, 8, 20) for trees in (120, 250, 500)]


def _of_appearances(rows: pd.DataFrame) -> pd.DataFrame:
    def recent(values: pd.Series, by: list[pd.Series], half_life: int) -> pd.Series:
        means = values.groupby(by).transform(lambda x: x.ewm(halflife=half_life).mean().shift())
        return means.astype(float)

    player = [rows.player_id]
    features = rows[["started", "at_home", "market_goals", "price"]].assign(
        position=rows.position.astype("category"),
        minutes=recent(rows.minutes, [rows.player_id, rows.started], 6),
        experience=rows.groupby("player_id").cumcount(),
    )
    for column in ("shots", "shots_on_target", "xg", "assists", "fantasy_assists", "xa"):
        for half_life in (6, 30):
            time = recent(rows.minutes.where(rows[column].notna()), player, half_life)
            rate = recent(rows[column], player, half_life) / time
            features[f"{column}_{half_life}"] = rate * features.minutes
        conceded = rows.groupby(["opponent", "date"])[column].sum(min_count=1)
        conceded = recent(conceded, [conceded.index.get_level_values(0)], 15)
        features[f"{column}_conceded"] = conceded[zip(rows.opponent, rows.date, strict=True)].array
    return features


def _of_standings(rows: pd.DataFrame) -> pd.DataFrame:
    numbers = rows.drop(columns=[*standings.OUTCOME, "number"]).select_dtypes("number")
    return numbers.assign(
        position=rows.position.astype("category"),
        status=rows.status.astype("category"),
        rest=(rows.date - rows.last_match).dt.days,
        idle=(rows.date - rows.last_played).dt.days,
        until_back=(rows.back - rows.date).dt.days,
    )


def _months(rows: pd.DataFrame, start: pd.Timestamp) -> Iterator[tuple[pd.Series, pd.Series]]:
    months = rows.date.dt.to_period("M")
    for month in months[rows.date >= start].unique():
        yield months < month, months == month


def forecasts(tables: Tables, stat: Statistic, start: pd.Timestamp) -> pd.DataFrame:
    """Backtest rows. The trees' size is tuned on the last four months before `start`."""
    if selection := stat.measure is Measure.PLACE:
        rows = standings.past(tables)
        x = _of_standings(rows)
    else:
        rows = scorer_design.in_context(tables)
        x = _of_appearances(rows)
    x, rows = (table[rows[stat.column].notna()] for table in (x, rows))
    y, settings = (
        rows[stat.column].astype(int),
        SETTINGS | {"objective": "binary" if selection else "poisson"},
    )

    def pmfs(past: pd.Series, ahead: pd.Series, leaves: int, trees: int) -> np.ndarray:
        size = {"num_leaves": leaves, "min_data_in_leaf": 80}
        model = lightgbm.train(settings | size, lightgbm.Dataset(x[past], y[past]), trees)
        mean = model.predict(x[ahead])
        if selection:
            return np.column_stack([1 - mean, mean])
        return baselines.around(mean[:, None], model.predict(x[past]), y[past].to_numpy(), 0.001)[0]

    earlier = rows.date < start
    tuning = earlier & (rows.date > rows.date[earlier].max() - pd.DateOffset(months=4))

    def score(size: tuple[int, int]) -> float:
        said = pmfs(earlier & ~tuning, tuning, *size)
        return float(scores.scored(said, y[tuning].to_numpy())["log_score"].mean())

    best = max(SIZES, key=score)
    parts = (
        rows[ahead].assign(**scores.scored(pmfs(past, ahead, *best), y[ahead].to_numpy()))
        for past, ahead in _months(rows, start)
    )
    return pd.concat(parts).assign(model="LightGBM", stat=stat.key)
