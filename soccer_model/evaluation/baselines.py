"""Simple forecasters that the models must beat, refitted as often as they are."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.statistics import Measure, Statistic, Subject

GapRates = tuple[float, float, float]

_GAP_START: GapRates = (0.15, 0.5, 0.5)
_NEW_ATTACK, _NEW_DEFENCE = 0.87, 1.13
_FOUNDING = pd.Timedelta(days=60)
_COUNTS = ["home_count", "away_count"]


@dataclass(frozen=True)
class Baseline:
    name: str
    subject: Subject
    measure: Measure = Measure.COUNT


LEAGUE_MEAN = Baseline("league-mean", Subject.TEAM)
GAP = Baseline("gap", Subject.TEAM)
POSITION_MEAN = Baseline("position-mean", Subject.PLAYER, Measure.ANY)
ROLE_MEAN = Baseline("role-mean", Subject.PLAYER)
LAST_TEN = Baseline("last-ten", Subject.PLAYER)
LAST_FIVE = Baseline("last-five", Subject.PLAYER, Measure.PLACE)
ALL = (LEAGUE_MEAN, GAP, POSITION_MEAN, ROLE_MEAN, LAST_TEN, LAST_FIVE)
BY_NAME = {baseline.name: baseline for baseline in ALL}


def league_mean(past: pd.DataFrame, coming: pd.DataFrame) -> list[Array]:
    """Each side's probabilities, around its league's mean at home or away."""
    means = past.groupby("league")[_COUNTS].mean()
    ahead = means.reindex(coming.league).fillna(past[_COUNTS].mean()).to_numpy()
    return around(ahead, means.loc[past.league].to_numpy(), past[_COUNTS].to_numpy())


def gap(past: pd.DataFrame, coming: pd.DataFrame, rates: GapRates) -> list[Array]:
    """Each side's probabilities, around the forecast of Wheatcroft's GAP ratings."""
    means = gap_means(gap_rows(past, coming), rates)
    settled = slice(len(past) // 5, len(past))
    return around(means[len(past) :], means[settled], past[_COUNTS].to_numpy()[settled])


def tuned_gap(past: pd.DataFrame) -> GapRates:
    """The learning rate and the two venue shares that give the least squared error."""
    from scipy import optimize

    rows, seen = gap_rows(past, past[:0]), past[_COUNTS].to_numpy()
    best = optimize.minimize(
        lambda rates: np.mean(
            (gap_means(rows, tuple(rates.tolist())) - seen)[len(seen) // 5 :] ** 2
        ),
        _GAP_START,
        bounds=[(0.01, 1), (0, 1), (0, 1)],
    )
    return tuple(best.x.tolist())


def of_players(stat: Statistic, past: pd.DataFrame, coming: pd.DataFrame) -> dict[str, Array]:
    """Each baseline's probabilities for the coming rows, the simplest first."""
    if stat.measure is Measure.COUNT:
        return _by_role(stat.column, past, coming)
    name, by = (
        (LAST_FIVE, "last_five") if stat.measure is Measure.PLACE else (POSITION_MEAN, "position")
    )
    # The share of yeses among those who are alike, kept off 0 by half of one.
    yes = past[stat.column] > 0
    alike = yes.groupby(past[by]).agg(["sum", "size"])
    chance = ((alike["sum"] + 0.5) / (alike["size"] + 1)).reindex(coming[by]).fillna(yes.mean())
    return {name.name: np.column_stack([1 - chance, chance])}


def _by_role(column: str, past: pd.DataFrame, coming: pd.DataFrame) -> dict[str, Array]:
    """The position's mean as a starter or substitute, and the player's last ten in that role."""
    both = pd.concat([past, coming], ignore_index=True)
    count, role, seen = both[column], both.started == 0, slice(len(past))
    alike = count.groupby([both.position, role])
    usual = (alike.transform("sum") + 0.5) / (alike.transform("count") + 1)
    own = [both.player_id, role]

    def last_ten(values: pd.Series) -> pd.Series:
        total = values.groupby(own).cumsum()
        return (
            (total - total.groupby(own).shift(10, fill_value=0))
            .groupby(own)
            .ffill()
            .groupby(own)
            .shift()
        )

    lately = (last_ten(count).fillna(0) + usual) / (last_ten(count * 0 + 1).fillna(0) + 1)
    observed = past[column].to_numpy(int)
    return {
        baseline.name: around(mean[len(past) :, None], mean[seen], observed, least=0.001)[0]
        for baseline, mean in ((ROLE_MEAN, usual.to_numpy()), (LAST_TEN, lately.to_numpy()))
    }


def gap_rows(past: pd.DataFrame, coming: pd.DataFrame) -> list[tuple]:
    """Each match's teams, the ratings that they start on if new, and its counts once played."""
    both = pd.concat([past, coming.drop(columns=_COUNTS)], ignore_index=True)
    means = past.groupby("league")[_COUNTS].mean().reindex(both.league).fillna(past[_COUNTS].mean())
    home, away = means.to_numpy().T
    late = both.date > both.groupby("league").date.transform("min") + _FOUNDING
    attack, defence = np.where(late, _NEW_ATTACK, 1), np.where(late, _NEW_DEFENCE, 1)
    start = np.column_stack([attack * home, defence * away, attack * away, defence * home])
    columns = (
        both.league + ": " + both.home,
        both.league + ": " + both.away,
        start,
        both[_COUNTS].to_numpy(),
    )
    return list(zip(*(column.tolist() for column in columns), strict=True))


def gap_means(rows: list[tuple], rates: GapRates) -> Array:
    pace, home_share, away_share = rates
    # For each team: attack and defence at home, then attack and defence away.
    ratings: dict[str, list[float]] = {}
    means = []
    for home_team, away_team, start, observed in rows:
        home = ratings.get(home_team) or ratings.setdefault(home_team, list(start))
        away = ratings.get(away_team) or ratings.setdefault(away_team, list(start))
        forecast = (home[0] + away[3]) / 2, (away[2] + home[1]) / 2
        means.append(forecast)
        if not math.isnan(observed[0]):
            for side in (0, 1):
                step = pace * (observed[side] - forecast[side])
                home[side] += step * home_share
                home[2 + side] += step * (1 - home_share)
                away[3 - side] += step * away_share
                away[1 - side] += step * (1 - away_share)
    return np.maximum(means, 0.1)


def around(ahead: Array, fitted: Array, seen: np.ndarray, least: float = 0.1) -> list[Array]:
    """Negative binomials at the means `ahead`, with the dispersion that best fits the past."""
    from scipy import optimize

    mean = np.maximum(fitted, least).reshape(-1, 1)
    best = optimize.minimize_scalar(
        lambda log_size: -counts.log_pmf(seen.ravel(), mean, np.exp([log_size])).sum(),
        bounds=(-1, 9),
        options={"xatol": 0.01},
    )
    return [counts.mixture(np.maximum(side, least)[:, None], np.exp([best.x])) for side in ahead.T]
