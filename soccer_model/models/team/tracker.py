"""Follows each team's attack and defence from day to day, with a Kalman filter on the log scale.

The state is the league's level, its home advantage, the typical newcomer's attack and defence, and
then each team's. A side's log mean is level ± advantage / 2 + its attack + the other's defence.
"""

from dataclasses import dataclass

import numpy as np

from soccer_model.distributions.arrays import Array
from soccer_model.statistics import Tracking

LEAGUE = 4  # places in the state before the teams'
AWAY_DAYS = 200  # on the `league_clock`, after which a team has been in another league
BREAK_DAYS = 45

_FOUNDING_DAYS = 60
_LONGEST_SUMMER = 90
_LEVEL_SD, _ADVANTAGE_SD, _NEWCOMER_SD = 0.3, 0.15, 0.15
_ADVANTAGE_DRIFT = 0.04
# Odds make the ratings look surer than they are, and the match itself is all that they lack. This
# is how its noise is scaled so that the ratings move as the next odds will.
_NEWS = 0.045


@dataclass
class State:
    mean: Array
    covariance: Array

    def copy(self) -> State:
        return State(self.mean.copy(), self.covariance.copy())


def paired(tracking: Tracking, sd: float) -> Array:
    """The covariance of an attack and a defence, which a better team has high and low."""
    return sd**2 * np.array([[1, -tracking.together], [-tracking.together, 1]])


def league_clock(days: Array) -> Array:
    """Days in order, with every break of the whole league counted as at most a usual summer."""
    return np.minimum(np.diff(days, prepend=days[0]), _LONGEST_SUMMER).cumsum()


def design(home: Array, away: Array, teams: int) -> Array:
    """What makes each side's log mean, as matches by sides by the state."""
    rows, match = np.zeros((len(home), 2, LEAGUE + 2 * teams)), np.arange(len(home))
    rows[..., 0], rows[..., 1] = 1, [0.5, -0.5]
    for side, (own, other) in enumerate([(home, away), (away, home)]):
        rows[match, side, LEAGUE + 2 * own] = rows[match, side, LEAGUE + 2 * other + 1] = 1
    return rows


@dataclass(frozen=True, eq=False)
class Evidence:
    """Matches in order. The last four are matches by sides, and `market` may be NaN."""

    day: Array
    home: Array
    away: Array
    play: Array  # the count, blended with its guides
    noise: Array  # the variance of that over its mean
    market: Array  # the log mean that the odds implied
    offset: Array  # what is known to lift the log mean, which the ratings should leave out


@dataclass(frozen=True, eq=False)
class Track:
    before: Array  # for each match, the state's mean on its eve
    final: State
    history: list[tuple[int, Array, Array]]  # days, with the state's mean and variances after them


def follow(seen: Evidence, teams: int, tracking: Tracking) -> Track:
    size = LEAGUE + 2 * teams
    state = State(np.zeros(size), np.zeros((size, size)))
    days, starts = np.unique(seen.day, return_index=True)
    clock = league_clock(days)
    state.mean[0] = np.log(seen.play.mean() + 0.01)
    state.covariance[:2, :2] = np.diag([_LEVEL_SD**2, _ADVANTAGE_SD**2])
    state.covariance[2:4, 2:4] = paired(tracking, _NEWCOMER_SD)
    yearly = np.kron(np.eye(size // 2), paired(tracking, tracking.drift))
    yearly[:LEAGUE, :LEAGUE] = np.diag([tracking.level_drift**2, _ADVANTAGE_DRIFT**2, 0, 0])
    rows, before = design(seen.home, seen.away, teams), np.empty((len(seen.day), size))
    last_played, history = np.full(teams, -np.inf), []
    for i, (day, first, end) in enumerate(zip(days, starts, [*starts[1:], len(rows)], strict=True)):
        years = (day - days[max(i - 1, 0)]) / 365
        _fade(state, np.exp(-years * tracking.fading))
        state.covariance += yearly * years
        playing = np.concatenate([seen.home[first:end], seen.away[first:end]])
        for team in set(playing[clock[i] - last_played[playing] > BREAK_DAYS].tolist()):
            is_new = clock[i] - last_played[team] > AWAY_DAYS
            _return(state, team, tracking, is_new=is_new, founder=clock[i] <= _FOUNDING_DAYS)
        last_played[playing] = clock[i]
        today = rows[first:end].reshape(-1, size)
        before[first:end] = state.mean
        figures = (x[first:end].ravel() for x in (seen.play, seen.noise, seen.market, seen.offset))
        _learn(state, today, *figures, tracking=tracking)
        history.append((int(day), state.mean.copy(), state.covariance.diagonal().copy()))
    return Track(before, state, history)


def _fade(state: State, kept: float) -> None:
    state.mean[LEAGUE:] *= kept
    state.covariance[LEAGUE:] *= kept
    state.covariance[:, LEAGUE:] *= kept


def _return(state: State, team: int, tracking: Tracking, *, is_new: bool, founder: bool) -> None:
    """A break changes a team. One that comes from another league starts as newcomers have done."""
    own = slice(LEAGUE + 2 * team, LEAGUE + 2 * team + 2)
    if is_new:
        state.mean[own] = 0 if founder else state.mean[2:4]
        state.covariance[own] = 0 if founder else state.covariance[2:4]
        state.covariance[:, own] = 0 if founder else state.covariance[:, 2:4]
    sd = (tracking.spread if founder else tracking.newcomer) if is_new else tracking.summer
    state.covariance[own, own] += paired(tracking, sd)


def _learn(
    state: State,
    rows: Array,
    play: Array,
    noise: Array,
    market: Array,
    offset: Array,
    *,
    tracking: Tracking,
) -> None:
    priced = ~np.isnan(market)
    if tracking.market_sd and priced.any():
        variance = np.full(priced.sum(), tracking.market_sd**2)
        noise = np.where(priced, _NEWS * noise, noise)
        _update(state, rows[priced], market[priced] - rows[priced] @ state.mean, variance)
    expected = np.exp(rows @ state.mean + offset)
    # A rout says less than a straight line through the likelihood would have it.
    surprise = np.minimum(play / expected - 1, 3 * np.sqrt(noise / expected))
    _update(state, rows, surprise, noise / expected)


def _update(state: State, rows: Array, surprise: Array, variance: Array) -> None:
    shared = rows @ state.covariance
    gain = np.linalg.solve(shared @ rows.T + np.diag(variance), shared).T
    state.mean += gain @ surprise
    change = gain @ shared
    state.covariance -= (change + change.T) / 2
