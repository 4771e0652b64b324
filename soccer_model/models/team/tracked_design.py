"""The rows and covariates of `match` for small counts. Each comes from earlier days alone."""

import numpy as np
import pandas as pd

from soccer_model.distributions.arrays import Array
from soccer_model.distributions.market import TYPICAL_GOALS
from soccer_model.errors import SoccerModelError
from soccer_model.models.market import WITH_ODDS, expected_goals
from soccer_model.models.team import match_design, sides, tracker
from soccer_model.statistics import Statistic, Tracked, Tracking

MARKET = ["odds' pace", "odds' edge", "mismatch"]
COVARIATES = ["level", "venue", "teams' pace", "teams' edge", *MARKET]
CONSTANT = 0.4  # the size of the first two, for which the ratings have done most of the work

_SCALE_HALF_LIFE = 150  # matches
_PRIOR_COUNT = 10  # that a guide's usual worth is believed as much as
_STEADYING = 0.85  # how much of the noise goes with each share that guides have


def settings(stat: Statistic) -> Tracked:
    if stat.tracked is None:
        raise SoccerModelError(f"This form of match does not suit {stat.words}.")
    return stat.tracked


def tracking(stat: Statistic, variant: str) -> Tracking:
    return settings(stat).with_odds if variant == WITH_ODDS else settings(stat).without_odds


def recent_sides(matches: pd.DataFrame, stat: Statistic) -> pd.DataFrame:
    """Both sides of each league's last three years, with their `play` and its relative `noise`."""
    counted = sides.with_counts(matches, stat)
    counted = counted[match_design.unfit(counted, stat).isna()]
    count = counted[["home_count", "away_count"]].to_numpy(float)
    play, guided = count.copy(), np.zeros_like(count)
    for guide in settings(stat).guides:
        values = counted[[f"home_{guide.column}", f"away_{guide.column}"]].to_numpy()
        both = pd.DataFrame({"count": count.sum(1), "guide": values.sum(1)})
        both.loc[both.guide.isna()] = 0
        lately = both.groupby(counted.league.array).ewm(halflife=_SCALE_HALF_LIFE).sum()
        lately = lately.droplevel(0).sort_index()
        scale = (lately["count"] + _PRIOR_COUNT) / (lately.guide + _PRIOR_COUNT / guide.worth)
        play += guide.share * np.nan_to_num(scale.to_numpy()[:, None] * values - count)
        guided += guide.share * ~np.isnan(values)
    days = (counted.date - counted.date.max()).dt.days
    clock = days.groupby(counted.league).transform(lambda own: tracker.league_clock(own.to_numpy()))
    return sides.both_sides(counted).assign(
        days_ago=(clock.groupby(counted.league).transform("max") - clock).repeat(2).array,
        market=expected_goals(counted).ravel(),
        referee=counted.referee.repeat(2).array,
        play=play.ravel(),
        noise=1 - _STEADYING * guided.ravel(),
    )


def _pace_and_edge(logs: Array) -> list[Array]:
    return [(logs + sign * logs[:, ::-1]) / 2 for sign in (1, -1)]


def market_terms(goals: Array) -> Array:
    """`MARKET`, as matches by sides by terms."""
    pace, edge = _pace_and_edge(np.log(goals / (TYPICAL_GOALS / 2)))
    return np.stack([pace, edge, edge**2], -1)


def followed(
    league: pd.DataFrame, team: Array, teams: int, stat: Statistic, variant: str
) -> tuple[tracker.Track, Array, Array]:
    """The ratings, and by match and side, the typical log mean and the covariates."""
    how, paired = (
        tracking(stat, variant),
        {c: league[c].to_numpy().reshape(-1, 2) for c in ("play", "noise", "market")},
    )
    market = (
        market_terms(paired["market"])
        if variant == WITH_ODDS
        else np.zeros((len(league) // 2, 2, 3))
    )
    home, away, offset = team[::2], team[1::2], market @ how.market
    day = (league.date[::2] - league.date.max()).dt.days.to_numpy()
    seen = tracker.Evidence(
        day,
        home,
        away,
        paired["play"],
        how.noise * paired["noise"],
        np.log(paired["market"]),
        offset,
    )
    track = tracker.follow(seen, teams, how)
    parts = tracker.design(home, away, teams) * track.before[:, None]
    usual = np.log(settings(stat).typical)
    rated = [parts[..., :2].sum(-1) - usual, *_pace_and_edge(parts[..., 2:].sum(-1))]
    constants = np.broadcast_to(CONSTANT * np.array([[1, 0.5], [1, -0.5]]), (len(day), 2, 2))
    ratings = np.stack(rated[1:], -1) * np.sign(how.trust[1:])
    return (
        track,
        usual + offset + np.stack(rated, -1) @ how.trust,
        np.concatenate([constants, ratings, market], -1),
    )
