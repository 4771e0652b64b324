"""The rows, periods and covariates of the `match` model. Its constants were tuned on 2018-2024."""

from typing import Any

import numpy as np
import pandas as pd

from soccer_model.data import schema
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.market import TYPICAL_GOALS
from soccer_model.models.base import UnsuitedError
from soccer_model.models.market import WITH_ODDS, expected_goals
from soccer_model.models.team import sides
from soccer_model.statistics import Statistic

WINDOW = pd.Timedelta(days=1096)
FORM_DAYS = 260  # form falls to 1/e of itself in this time
ASPECTS = {"pace": 1, "edge": -1}  # the away side's sign in each
COVARIATES = ["market", "mismatch", "finishing", "leaking", "promoted"]
FEWEST_ROOTED = 2  # the least mean at which the root of a count is near enough to normal
PROMOTED = 0.12  # the covariate's value

# Recent periods are short, since they matter most to a forecast.
_PERIOD_AGES = [0, 18, 39, 67, 102, 144, 200, 270, 350, 440, 550, 680, 850]
_BREAK_DAYS = 50
_MOST_MATCHES_BY_TEAMS = 2_000_000  # in one league, where the Premier League has 30,000
_LEAST_PLAYED = 0.8  # of the league's usual minutes
_USUAL_CONVERSION = 0.11
_RECORD_HALF_LIFE = 15  # matches
_PROMOTED_AFTER = pd.Timedelta(days=120)


def unfit(counted: pd.DataFrame, stat: Statistic) -> pd.Series:
    """Why each match is not fitted, or NaN if it is."""
    league = counted.groupby("league")
    old = counted.date <= league.date.transform("max") - WINDOW
    cut_short = counted.minutes < _LEAST_PLAYED * league.minutes.transform("median")
    size = (~old & ~cut_short).groupby(counted.league).transform("sum")
    sides.require_enough(max(size, default=0), "matches in any one league")
    few = "in " + counted.league + f", which has under {sides.FEWEST_MATCHES}"
    average = league.home_count.transform("mean") / 2 + league.away_count.transform("mean") / 2
    sparse = (average < FEWEST_ROOTED) & (stat.tracked is None)
    if sparse.all():
        raise UnsuitedError(f"Its approximation needs an average of {FEWEST_ROOTED} a side.")
    teams = counted.home.where(~old).groupby(counted.league).transform("nunique")
    vast = (size * teams > _MOST_MATCHES_BY_TEAMS) & (stat.tracked is None)
    if (vast | sparse).all():
        raise UnsuitedError(
            "Its league has too many teams and matches. Say which league each match is in."
        )
    return (
        few.where(size < sides.FEWEST_MATCHES)
        .mask(vast, "in a league with too many teams and matches")
        .mask(sparse, f"in a league that averages under {FEWEST_ROOTED} a side")
        .mask(cut_short, "cut short")
        .mask(old, "from before their league's last three years")
    )


def recent_sides(matches: pd.DataFrame, stat: Statistic) -> pd.DataFrame:
    """Both sides of the last three years of each league that has enough, with their covariates."""
    counted = sides.with_counts(matches, stat)
    counted = counted[unfit(counted, stat).isna()]
    rows = sides.both_sides(counted).assign(market=expected_goals(counted).ravel())

    club = rows.groupby(["league", "team"]).ngroup()
    founded = rows.groupby("league").date.transform("min")
    rows["promoted"] = rows.date.groupby(club).transform("min") > founded + _PROMOTED_AFTER
    # Goals beyond what the shots would usually bring. The odds react to them; shots do not.
    goals, shots = (counted[list(pair)].to_numpy() for pair in (schema.GOALS, schema.SHOTS))
    surplus = np.nan_to_num(goals - _USUAL_CONVERSION * shots)
    seen = 1 - 0.5 ** ((club.groupby(club).cumcount() + 1) / _RECORD_HALF_LIFE)
    for name, values in {"finishing": surplus, "leaking": surplus[:, ::-1]}.items():
        mean = pd.Series(values.ravel()).groupby(club).ewm(halflife=_RECORD_HALF_LIFE).mean()
        rows[f"{name}_after"] = mean.droplevel(0) * seen
        rows[name] = rows[f"{name}_after"].groupby(club).shift(fill_value=0.0)
    return rows


def covariates(home: Arrays, away: Arrays, sign: int, variant: str) -> Array:
    """`COVARIATES` for pace or edge, scaled so that one prior suits them all."""

    def paired(name: str) -> Array:
        return (np.asarray(home[name], float) + sign * np.asarray(away[name], float)) / 2

    market = mismatch = np.zeros(len(home["market"]))
    if variant == WITH_ODDS:
        even = np.sqrt(TYPICAL_GOALS / 2)
        ours, theirs = (np.sqrt(np.asarray(side["market"])) - even for side in (home, away))
        market = (ours + sign * theirs) / 2
        mismatch = 0.2 * (ours - theirs) * (ours - sign * theirs)
    record = [0.15 * paired("finishing"), 0.15 * paired("leaking"), PROMOTED * paired("promoted")]
    return np.column_stack([market, mismatch, *record])


def periods(ages: np.ndarray) -> tuple[np.ndarray, Array]:
    """Each match's period, oldest first, and the share of each period's matches at each age.

    A long break always starts a new period. One more period, with no matches, is the present.
    """
    days = np.unique(ages)
    edges = np.union1d(_PERIOD_AGES, days[1:][np.diff(days) > _BREAK_DAYS])
    _, period = np.unique(-np.searchsorted(edges, ages, side="right"), return_inverse=True)
    shares = np.zeros((period.max() + 2, ages.max() + 1))
    np.add.at(shares, (period, ages), 1)
    shares[-1, 0] = 1
    return period, shares / shares.sum(1, keepdims=True)


def bases(shares: Array) -> dict[str, Any]:
    """Square roots of the covariance, between periods' averages, of form and of a random walk."""
    (ages,) = np.nonzero(shares.any(0))
    shares, apart = shares[:, ages], np.abs(np.subtract.outer(ages, ages))
    # The walk is measured from its own average, which leaves the level to `base`.
    centred = shares - shares.mean(0)
    form = shares @ np.exp(-apart / FORM_DAYS) @ shares.T
    common = 0.999 / np.linalg.pinv(form, hermitian=True).sum()
    return {
        "form_common": common,
        "form_basis": _root(form - common),
        "drift_basis": _root(centred @ (-apart / 365 / 2) @ centred.T),
    }


def _root(covariance: Array) -> Array:
    values, vectors = np.linalg.eigh(covariance)
    return vectors * np.sqrt(values.clip(0))


def roots(home: np.ndarray, away: np.ndarray, sign: int) -> dict[str, Any]:
    """The counts on the scale where they are nearly normal, and the Poisson's variance there."""
    pmf = counts.mixture(np.array([[home.mean()], [away.mean()]]))
    values = np.sqrt(np.arange(pmf.shape[1]) + 0.25)
    return {
        "root": (np.sqrt(home + 0.25) + sign * np.sqrt(away + 0.25)) / 2,
        "counting_variance": max(float(np.sum(pmf @ values**2 - (pmf @ values) ** 2)) / 4, 0.01),
    }
