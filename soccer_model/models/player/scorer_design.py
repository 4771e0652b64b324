"""The evidence, exposure and covariates of a player's rate. Constants were tuned on 2023-25."""

import numpy as np
import pandas as pd

from soccer_model.data.schema import POSITIONS, Tables
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.market import TYPICAL_GOALS
from soccer_model.models.market import with_market_goals
from soccer_model.statistics import Guide, Kind, Statistic

COVARIATES = ["at_home", "substitute", "market"]
TRAITS = ["novelty", *(f"price of {position.lower()}" for position in POSITIONS)]
ROLES = ["start", "substitute"]

_STOPPAGE = 0.05  # of a match, which the recorded minutes leave out
_PRIOR_COUNT = 20  # that a guide's usual worth, and a Poisson's steadiness, are believed as much as
_MINUTES_HALF_LIFE = 90
_MINUTES_PRIOR = 6  # appearances' worth of the position's average
_NOVELTY_HALVES = 0.1  # at this share of the team's time
_SPREAD_POINTS = 5


def in_context(tables: Tables) -> pd.DataFrame:
    """The appearances with `market_goals`, and the player's `price` before the first of them.

    A later price follows the player's record, which would then count twice.
    """
    rows = with_market_goals(tables)
    if "price" in rows:
        return rows
    if Kind.SQUADS not in tables:
        return rows.assign(price=np.nan)
    debuts = rows.drop_duplicates("player_id")[["date", "player_id"]]
    prices = tables[Kind.SQUADS][["date", "player_id", "price"]].dropna()
    first = pd.merge_asof(debuts, prices, "date", by="player_id", allow_exact_matches=False)
    return rows.assign(price=rows.player_id.map(first.set_index("player_id").price))


def select_informative_rows(rows: pd.DataFrame, stat: Statistic) -> pd.DataFrame:
    """Return the rows that have the statistic's count or its fallback."""
    fallback = stat.learning.fallback
    return rows.dropna(subset=[stat.column, *([fallback.column] if fallback else [])], how="all")


def time_of(minutes: Array) -> Array:
    return np.maximum(minutes, 1) / 90 + _STOPPAGE


def weighed(rows: pd.DataFrame, stat: Statistic) -> pd.DataFrame:
    """Adds `time` in matches, `recency`, and the `evidence` and `exposure` of each appearance."""
    age = (rows.date.max() - rows.date).dt.days
    recency = 0.5 ** (age / stat.learning.half_life)
    role = (rows.started == 0).astype(int)
    time = pd.Series(time_of(rows.minutes.to_numpy()), rows.index)
    time = time.fillna(time.groupby(role).transform("mean")).fillna(1)

    def scale_guide(guide: Guide, count: pd.Series) -> pd.Series:
        """Providers' figures need not add up to what they are a guide to."""
        values = rows[guide.column]
        scale = (recency * count)[values.notna()].sum() + _PRIOR_COUNT
        scale /= (recency * values)[count.notna()].sum() + _PRIOR_COUNT / guide.worth
        return scale * values

    count = rows[stat.column]
    guided = count.isna().astype(int)
    if fallback := stat.learning.fallback:
        count = count.fillna(scale_guide(fallback, count))
    blend = count
    for guide in stat.learning.guides:
        blend = blend + guide.share * (scale_guide(guide, count) - count).fillna(0)
        guided = 2 * guided + rows[guide.column].notna()
    weight = recency * _steadiness(blend, time, rows.player_id, guided).where(guided > 0, 1)
    return rows.assign(
        age=age,
        recency=recency,
        role=role,
        time=time,
        evidence=weight * blend,
        exposure=weight * time,
    )


def _steadiness(blend: pd.Series, time: pd.Series, player: pd.Series, kind: pd.Series) -> pd.Series:
    """How many times less than a Poisson count each kind of blend varies about a player's rate."""
    share = time / time.groupby(player).transform("sum")
    expected = share * blend.groupby(player).transform("sum")
    as_poisson, as_seen = (
        (variance.groupby(kind).transform("sum") + _PRIOR_COUNT / 10)
        for variance in (expected * (1 - share), (blend - expected) ** 2)
    )
    return as_poisson / as_seen


def player_traits(rows: pd.DataFrame) -> pd.DataFrame:
    """Each player's position, first price, and `novelty`: near 1 for those who seldom play.

    That goes by their share of their team's matches, since in a cup, scoring brings more matches.
    It is 0 where no minutes are known.
    """
    matches = rows.groupby("team", dropna=False).date.transform("nunique")
    players = (
        rows.assign(share=rows.time / matches)
        .groupby("player_id")
        .agg(position=("usual", "first"), price=("price", "first"), novelty=("share", "sum"))
    )
    return players.assign(
        novelty=rows.minutes.notna().any() / (1 + players.novelty / _NOVELTY_HALVES)
    )


def traits(players: Arrays, usual_price: Array) -> Array:
    """`TRAITS`, for players whose position's usual price is given. An unknown price is usual."""
    dearer = np.nan_to_num(np.log(np.asarray(players["price"], float).clip(0.1) / usual_price))
    own = np.asarray(players["position"])[:, None] == np.array(POSITIONS, object)
    return np.column_stack([players["novelty"], own * dearer[:, None]])


def covariates(rows: Arrays, with_odds: bool) -> Array:
    """`COVARIATES`, each 0 where unknown. They use nothing that happens after kick-off."""
    at_home, started, goals = (
        np.asarray(rows[c], float) for c in ("at_home", "started", "market_goals")
    )
    market = np.log(goals / (TYPICAL_GOALS / 2)) * with_odds
    return np.nan_to_num(np.column_stack([at_home - 0.5, started == 0, market]))


def expected_time(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """By role: each player's usual time on the pitch, each position's, and its relative spread."""

    def by_role(values: pd.Series) -> pd.DataFrame:
        return values.unstack().reindex(columns=[0, 1]).set_axis(ROLES, axis=1)

    weight = 0.5 ** (rows.age / _MINUTES_HALF_LIFE)
    usual = rows.groupby(["usual", "role"]).time.transform("mean")
    positions = by_role(rows.groupby(["usual", "role"]).time.mean())
    positions = positions.fillna(positions.mean()).fillna(rows.time.mean())
    cell = [rows.player_id, rows.role]
    own = (weight * (rows.time - usual)).groupby(cell).sum() / (
        weight.groupby(cell).sum() + _MINUTES_PRIOR
    )
    players = by_role(own).fillna(0)
    players += positions.loc[rows.groupby("player_id").usual.first()].to_numpy()

    levels = (np.arange(_SPREAD_POINTS) + 0.5) / _SPREAD_POINTS
    spread = by_role((rows.time / usual).groupby(rows.role).quantile(levels).swaplevel()).fillna(1)
    return players, positions, spread / spread.mean()
