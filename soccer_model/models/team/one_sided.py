"""What the three classic shot models share: the same rows, and a rate for each team."""

from abc import abstractmethod
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import Tables
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.models import earlier
from soccer_model.models.base import Pointwise, Runs, UnsuitedError
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.team import sides
from soccer_model.models.team.base import TeamModel, TeamPrediction
from soccer_model.statistics import Kind
from soccer_model.tables import Group

_ROWS_AT_ONCE = 500


class OneSided(TeamModel):
    from_summaries = True

    @abstractmethod
    def rates_at_levels(self, fit: Fit, p: Array) -> Array:
        """For each win probability, the mean count of a team at each of `earlier.LEVELS`."""

    @abstractmethod
    def rates(self, fit: Fit, teams: pd.Index, p: Array) -> Array:
        """Draws of the mean count, for each team at its win probability."""

    @abstractmethod
    def rates_at_means(self, fit: Fit, teams: pd.Index, p: Array) -> Array:
        """The mean count with every parameter at its posterior mean."""

    def size(self, fit: Fit) -> Array | None:
        """Draws of the negative binomial's r, or None for a Poisson."""
        return None

    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        rows = sides.one_side(
            sides.with_counts(tables[Kind.MATCHES], spec.stat, per_90=True), spec.seed
        )
        sides.require_enough(len(rows))
        priced = rows.dropna(subset="p").reset_index(drop=True)
        if len(priced) >= max(len(rows) / 2, sides.FEWEST_MATCHES):
            if self.needs_odds and priced.p.std() < 0.01:
                raise UnsuitedError("The odds hardly vary, so their effect cannot be learnt.")
            return priced
        if self.needs_odds:
            raise UnsuitedError(
                f"It needs usable odds for half of the matches, and at least "
                f"{sides.FEWEST_MATCHES}; {len(priced):,} of {len(rows):,} have them."
            )
        return rows

    def left_out(self, spec: Spec, tables: Tables, rows: pd.DataFrame) -> dict[str, int]:
        counted = len(sides.with_counts(tables[Kind.MATCHES], spec.stat))
        return {
            "that do not record it": len(tables[Kind.MATCHES]) - counted,
            "without usable odds": counted - len(rows),
        }

    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        return runs[0][1], []

    def fitted(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        return self.by_draw(fit.thinned(50), rows).mean.mean(1)

    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        rates = self.rates_at_levels(fit, rows.p.to_numpy())
        at_levels = Outcomes(rates, np.mean(self._dispersion(fit)))
        return earlier.forecasts(at_levels, rows.observed.to_numpy(), rows.team)

    def by_draw(self, fit: Fit, rows: pd.DataFrame) -> Outcomes:
        rates = self.rates(fit, pd.Index(rows.team), rows.p.to_numpy())
        return Outcomes(rates, self._dispersion(fit))

    def _dispersion(self, fit: Fit) -> Array:
        return np.zeros(1) if (size := self.size(fit)) is None else 1 / size

    def predict(self, fit: Fit, cases: Arrays) -> TeamPrediction:
        rates = np.array(
            [
                self.rates(fit, pd.Index(cases[side]), 1 / np.asarray(cases[f"{side}_odds"]))
                for side in ("home", "away")
                if side in cases
            ]
        )
        return TeamPrediction(rates, rates, self.size(fit))

    def knows(self, fit: Fit, team: str, league: str) -> bool:
        return team in fit.labels("team")

    def pointwise(self, fit: Fit, rows: pd.DataFrame) -> Iterator[Pointwise]:
        alike = rows.assign(p=rows.p if self.needs_odds else 0.0)
        distinct = alike.groupby(["team", "p", "observed"]).size().reset_index(name="times")
        size = self.size(fit)
        mean_size = None if size is None else size.mean(keepdims=True)
        for start in range(0, len(distinct), _ROWS_AT_ONCE):
            block = distinct[start : start + _ROWS_AT_ONCE]
            teams, p, y = pd.Index(block.team), block.p.to_numpy(), block.observed.to_numpy()
            by_draw = counts.log_pmf(y, self.rates(fit, teams, p), size)
            at_means = counts.log_pmf(y, self.rates_at_means(fit, teams, p)[:, None], mean_size)
            yield Pointwise(block.times.to_numpy(), by_draw, by_draw.mean(1), at_means[:, 0])


def by_team(fit: Fit, variable: str, teams: pd.Index, newcomer: Callable[[str], Array]) -> Array:
    """A team-level variable's draws for each of `teams`, with `newcomer`'s for those unknown."""
    known = fit.labels("team").get_indexer(teams) >= 0
    draws = np.empty((len(teams), fit.size))
    draws[known] = fit.draws(variable, team=teams[known].to_numpy())
    for team in teams[~known].unique():
        draws[teams == team] = newcomer(team)
    return draws
