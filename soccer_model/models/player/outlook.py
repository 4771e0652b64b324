"""Whole squads in coming fixtures: selection, time and rates together, made to agree."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import generator
from soccer_model.models.fit import Fit
from soccer_model.models.player import scorer_design, scorer_forecast
from soccer_model.models.player.line_up import LineUp, LineUps, LineUpTables
from soccer_model.models.player.line_up_design import BANDS, STARTING
from soccer_model.models.player.rates import Plan, Rates
from soccer_model.models.player.scorer_match import PlayerMatch
from soccer_model.statistics import Statistic

MINUTES = np.array([mean for _, mean in BANDS.values()])

_DRAWS = 50  # from each chain
_ROUNDS_OF_CAPPING = 4
_PATHS = 128  # of selection, over several fixtures
_PERSISTENCE = 0.5  # the correlation between a player's luck in selection in two of them


@dataclass(frozen=True, eq=False)
class _Count:
    """Each case's gamma posterior of the rate, and each band's time that it applies to."""

    shape: Array
    rate: Array
    times: Array


class Outlook:
    """`cases` has a row for each member of a squad and each of its fixtures, in order by `ahead`.

    `totals` gives each row's team's expected count, or NaN, which its players are scaled to make.
    """

    def __init__(
        self,
        line_up: Fit[LineUp],
        fits: Mapping[Statistic, Fit[PlayerMatch]],
        cases: pd.DataFrame,
        totals: Mapping[Statistic, Array],
    ) -> None:
        self.cases, self._fits, self._totals = cases, fits, totals
        self.line_ups: LineUps = line_up.model.predict(line_up, cases)
        self.timed = bool(line_up.tables[LineUpTables].habits.has_minutes.iloc[0])
        self._sides = cases.groupby(["team", "ahead"]).ngroup().to_numpy()
        self._counts: dict[Statistic, _Count] = {}

    def _count(self, stat: Statistic) -> _Count:
        if stat in self._counts:
            return self._counts[stat]
        fit = self._fits[stat]
        own = fit.model.predict(fit.thinned(_DRAWS), self.cases.assign(started=1)).pooled()
        times = scorer_design.time_of(MINUTES) if self.timed else np.ones(len(MINUTES))
        times[STARTING:] *= scorer_forecast.substitute_ease(fit)
        rate, ceiling = own.mean[:, 0], np.array(np.inf)
        whole = stat.part_of
        while whole and whole not in self._fits:
            whole = whole.part_of
        if whole:
            outer = self._count(whole)
            ceiling = outer.rate * (outer.times / times).min()
        exposure, total = self.line_ups.bands @ times, self._totals.get(stat, np.nan)
        for _ in range(_ROUNDS_OF_CAPPING):
            expected = np.bincount(self._sides, rate * exposure)[self._sides]
            rate = np.minimum(rate * np.nan_to_num(total / expected, nan=1), ceiling)
        self._counts[stat] = _Count(own.shape[:, 0], rate, times)
        return self._counts[stat]

    def plan(self, stat: Statistic, case: int, bands: Array) -> Plan:
        count = self._count(stat)
        shape, rate = float(count.shape[case]), float(count.rate[case])
        return Plan(shape, rate, tuple(count.times), tuple(bands[case]))

    def each(self, stat: Statistic, bands: Array) -> Rates:
        """Every case's own match, with these chances of the bands and the rest of not playing."""
        count = self._count(stat)
        weights = np.column_stack([bands, (1 - bands.sum(1)).clip(0)])
        times = np.broadcast_to([*count.times, 0], weights.shape)
        return Rates(count.shape[:, None], count.rate[:, None], times, weights, stat.yes_or_no)

    def summed(self, stat: Statistic, bands: Array) -> Rates:
        """Each player's fixtures together, in the order of their first. They share one rate."""
        each, (player, players) = self.each(stat, bands), pd.factorize(self.cases.player_id)
        if len(players) == len(player):
            return each
        # Those who lose their place tend to stay out, which makes a total vary more.
        ahead = self.cases.ahead.to_numpy()
        normals = generator("selection").standard_normal((ahead.max() + 1, _PATHS))
        luck = np.sqrt(_PERSISTENCE) * normals[0] + np.sqrt(1 - _PERSISTENCE) * normals
        levels = ((luck.argsort().argsort() + 0.5) / _PATHS)[ahead]
        band = sum(levels > below[:, None] for below in bands.cumsum(1).T)
        paths = pd.DataFrame(each.mean * each.times[0][band]).groupby(player).sum().to_numpy()
        expected = np.bincount(player, each.expected()[:, 0])[:, None]
        mean = paths.mean(1, keepdims=True)
        times = np.where(mean > 0, paths, 1) / np.where(mean > 0, mean, 1)
        first = np.unique(player, return_index=True)[1]
        weights = np.full(times.shape, 1 / _PATHS)
        return Rates(each.shape[first], expected, times, weights, stat.yes_or_no)
