"""Between a market's prices and the goals that they lead it to expect."""

import numpy as np
from numpy.typing import ArrayLike

from soccer_model.distributions.arrays import Array

TYPICAL_GOALS = 2.7
# Markets price a draw this much likelier than two independent Poisson scores would.
_DRAW_PREMIUM = 1.08
# Past about 90% a favourite's chance comes from scoring more, not from conceding still less.
_FEWEST_GOALS = 0.35
_GOALS = np.arange(30)
_LOG_FACTORIALS = np.cumsum(np.log(np.maximum(_GOALS, 1)))


def _poisson(mean: Array) -> Array:
    return np.exp(np.log(mean)[..., None] * _GOALS - mean[..., None] - _LOG_FACTORIALS)


def result_chances(goals_for: Array, goals_against: Array) -> tuple[Array, Array, Array]:
    """The chances of a win, a draw and a loss, given each side's expected goals."""
    ours, theirs = _poisson(goals_for), _poisson(goals_against)
    level = (ours * theirs).sum(-1)
    ahead = (ours * theirs.cumsum(-1)).sum(-1) - level
    draw = np.minimum(level * _DRAW_PREMIUM, 0.99)
    win = ahead * (1 - draw) / (1 - level)
    return win, draw, 1 - win - draw


def without_margin(prices: Array) -> Array:
    """Chances that sum to 1, by the power method, which takes most from long shots."""
    raw = 1 / prices
    power = np.ones((len(raw), 1))
    for _ in range(6):
        chances = raw**power
        excess = chances.sum(1, keepdims=True) - 1
        power -= excess / (chances * np.log(raw)).sum(1, keepdims=True)
    return raw**power


def expected_goals(prices: Array, line: Array) -> Array:
    """The home and away goals that each match's prices imply, or NaN without a win price.

    The result prices set the balance. The total comes from the goals line, else from the draw.
    A lone win price has no margin to remove, so it is taken as a fair chance in a typical match.
    """
    home, draw, away = np.where(np.isnan(prices.sum(1)), 1 / prices.T, without_margin(prices).T)
    return implied_goals(home, draw, away, without_margin(line)[:, 0])


def implied_goals(
    win: ArrayLike, draw: ArrayLike = np.nan, loss: ArrayLike = np.nan, over: ArrayLike = np.nan
) -> Array:
    """Goals for and against that reproduce the given chances. Any but one of them may be NaN."""
    chances = np.array(np.broadcast_arrays(*np.atleast_1d(win, draw, loss, over)), dtype=float)
    win, draw, loss, over = np.clip(chances, 0.004, 0.985)
    if not (known := ~(np.isnan(win) & np.isnan(loss))).any():
        return np.full((len(known), 2), np.nan)

    def misses(point: Array) -> Array:
        goals = np.exp(point)
        won, drawn, lost = np.maximum(result_chances(*goals), 1e-12)
        total = goals.sum(0)
        under = _poisson(total)[:, :3].sum(1)
        balance = _first_known(
            np.log(won / lost * loss / win),
            _logit(won, win),
            -_logit(lost, loss),
            point[0] - point[1],
        )
        # Lopsided matches have more goals.
        typical = np.log(total / TYPICAL_GOALS) - 0.47 * (won - lost) ** 2 / (1 - drawn) + 0.07
        by_draw = np.where(np.isnan(win + loss), np.nan, np.log(draw / drawn))
        # The draw is a noisy guide to the total, so it is tempered with the typical one.
        unguided = np.minimum(typical, np.log(goals.min(0) / _FEWEST_GOALS))
        level = _first_known(_logit(1 - under, over), by_draw + 0.15 * typical, unguided)
        return np.array([balance, level])

    lean = _first_known(
        np.log(win / loss), 1.7 * _logit(win, 0.37), -1.7 * _logit(loss, 0.37), np.zeros(len(known))
    )
    point = 0.25 + 0.22 * np.array([lean, -lean])
    for _ in range(12):
        miss = misses(point)
        slopes = np.array(
            [(misses(point + nudge[:, None]) - miss) / 1e-5 for nudge in 1e-5 * np.eye(2)]
        )
        step = np.linalg.solve(slopes.T, miss.T[..., None])[..., 0].T
        point = np.clip(point - np.clip(step, -0.4, 0.4), -3, 2.1)
        if np.abs(step).max() < 1e-6:
            break
    return np.where(known, np.exp(point), np.nan).T


def _logit(chance: Array, against: Array | float) -> Array:
    return np.log(chance / (1 - chance) * (1 - against) / against)


def _first_known(*options: Array) -> Array:
    return np.select([~np.isnan(option) for option in options], options)
