"""penaltyblog's Dixon-Coles model, refitted weekly, and its hierarchical Bayesian model."""

import time

import numpy as np
import pandas as pd
from penaltyblog import models

from soccer_model.evaluation.backtest import WINDOW

DECAY = 0.0018  # a day


def _columns(matches: pd.DataFrame) -> list[np.ndarray]:
    goals = [matches[side].to_numpy(int, copy=True) for side in ("home_goals", "away_goals")]
    return [*goals, *(matches[side].to_numpy(str) for side in ("home", "away"))]


def dixon_coles(matches: pd.DataFrame, start: pd.Timestamp) -> pd.DataFrame:
    """The chances of each result, by date and home team, where it has seen both teams."""
    coming, found = matches[matches.date >= start], {}
    mondays = coming.date - pd.to_timedelta(coming.date.dt.day_of_week, "D")
    for (league, monday), week in coming.groupby(["league", mondays]):
        past = matches[
            (matches.league == league) & matches.date.between(monday - WINDOW, monday, "left")
        ]
        weights = np.exp(-DECAY * (monday - past.date).dt.days.to_numpy())
        model = models.DixonColesGoalModel(*_columns(past), weights)
        model.fit()
        for match in week.itertuples():
            if {match.home, match.away} <= {*past.home, *past.away}:
                found[match.date, match.home] = model.predict(match.home, match.away).home_draw_away
    return pd.DataFrame.from_dict(found, "index", columns=["p_win", "p_draw", "p_lose"]).set_axis(
        pd.MultiIndex.from_tuples(found, names=["date", "team"])
    )


def hierarchical(matches: pd.DataFrame) -> tuple[float, float, float]:
    """With its defaults on one core: seconds, its own least ESS, and the worst R-hat."""
    model, began = models.HierarchicalBayesianGoalModel(*_columns(matches)), time.perf_counter()
    model.fit(n_cores=1)
    seconds, diagnostics = time.perf_counter() - began, model.get_diagnostics()
    return seconds, diagnostics.ess.min(), diagnostics.r_hat.max()
