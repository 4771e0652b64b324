"""The goals that the odds expect, which the forecasting models use as a covariate."""

import numpy as np
import pandas as pd

from soccer_model.data import odds
from soccer_model.data.names import without_league
from soccer_model.data.schema import Tables
from soccer_model.distributions import market
from soccer_model.distributions.arrays import Array
from soccer_model.models.base import StanInput
from soccer_model.statistics import Kind

# A model that can use odds is fitted both ways. These label its draws.
WITH_ODDS, WITHOUT_ODDS = "with odds", "without odds"
_ZONES = pd.Timedelta(days=1)  # by which sources in different time zones may date a match apart


def expected_goals(matches: pd.DataFrame) -> Array:
    """Each match's home and away goals, or NaN without usable odds."""
    return market.expected_goals(*odds.markets(matches))


def with_market_goals(tables: Tables) -> pd.DataFrame:
    """The appearances, with the goals that the odds expected of the team where a match has them."""
    appearances = tables[Kind.APPEARANCES]
    if "market_goals" in appearances:
        return appearances
    if Kind.MATCHES not in tables:
        return appearances.assign(market_goals=np.nan)
    matches = tables[Kind.MATCHES]
    first, last = appearances.date.min() - _ZONES, appearances.date.max() + _ZONES
    matches = matches[matches.date.between(first, last)]
    teams = appearances.team.unique()
    matches = matches[matches.home.isin(teams) | matches.away.isin(teams)]
    goals = expected_goals(matches)
    sides = pd.concat(
        pd.DataFrame({"date": matches.date, "team": matches[side], "market_goals": goals[:, i]})
        for i, side in enumerate(("home", "away"))
    )
    # Appearances have no league to tell two clubs of one name apart, so the day has to.
    as_listed = sides.team.isin(teams)
    sides["team"] = sides.team.where(as_listed, sides.team.map(without_league))
    return pd.merge_asof(
        appearances,
        sides.drop_duplicates(["date", "team"], keep=False).sort_values("date"),
        on="date",
        by="team",
        direction="nearest",
        tolerance=_ZONES,
    )


def for_prices(runs: list[StanInput], priced: Array) -> list[StanInput]:
    """The runs, with odds or without, that serve cases which are or are not `priced`."""
    has_odds = any(run.labels["variant"] == WITH_ODDS for run in runs)
    wanted = set(np.where(priced & has_odds, WITH_ODDS, WITHOUT_ODDS))
    return [run for run in runs if run.labels["variant"] in wanted]
