"""Forecasts of win, draw and lose, and their scores beside the market's."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from soccer_model.data import odds
from soccer_model.distributions import market
from soccer_model.distributions.arrays import Array
from soccer_model.statistics import Statistic

MARKET = "the market"
OUTCOMES = ("win", "draw", "lose")
_OURS, _THEIRS = ([f"{prefix}_{outcome}" for outcome in OUTCOMES] for prefix in ("p", "market"))


def chances(grid: Array) -> list[float]:
    """Of a home win, a draw and an away win."""
    return [np.tril(grid, -1).sum(), grid.diagonal().sum(), np.triu(grid, 1).sum()]


def added(
    sides: pd.DataFrame, matches: pd.DataFrame, grids: Iterable[Array], stat: Statistic
) -> pd.DataFrame:
    """Two rows a match, with each side's chances, the market's and what it `conceded`."""
    if not stat.is_score:
        return sides
    both = np.array([*map(chances, grids)]), market.without_margin(odds.markets(matches)[0])
    turned = [np.stack([own, own[:, ::-1]], 1).reshape(-1, 3) for own in both]
    columns = dict(zip([*_OURS, *_THEIRS], np.hstack(turned).T, strict=True))
    return sides.assign(
        **columns, conceded=sides.observed.to_numpy().reshape(-1, 2)[:, ::-1].ravel()
    )


def forecasts(rows: pd.DataFrame) -> dict[str, tuple[Array, Array]]:
    """Each forecaster's chances and the outcomes, on the matches with odds if most have them."""
    home = rows[rows.at_home == 1]
    priced = home[_THEIRS].notna().all(axis=1)
    home = home[priced] if priced.mean() >= 0.5 else home
    found = {}
    for name, own in home.groupby("model", sort=False):
        happened = np.eye(3)[1 - np.sign(own.observed - own.conceded).to_numpy(int)]
        found[name] = own[_OURS].to_numpy(float), happened
    return found | (
        {MARKET: (own[_THEIRS].to_numpy(float), happened)} if priced.mean() >= 0.5 else {}
    )


def scores(found: dict[str, tuple[Array, Array]]) -> pd.DataFrame:
    """`behind` is the log loss less that of the last forecaster, with its standard error."""
    losses = {name: -np.log((said * seen).sum(1)) for name, (said, seen) in found.items()}
    *_, last = losses.values()
    table = {
        name: {
            "matches": len(said),
            "log_loss": losses[name].mean(),
            "rps": ((said - seen).cumsum(1) ** 2).sum(1).mean() / 2,
            "behind": (losses[name] - last).mean(),
            "behind_se": (losses[name] - last).std() / np.sqrt(len(said)),
            "draws_forecast": said[:, 1].mean(),
            "draws_seen": seen[:, 1].mean(),
        }
        for name, (said, seen) in found.items()
    }
    return pd.DataFrame.from_dict(table, "index")
