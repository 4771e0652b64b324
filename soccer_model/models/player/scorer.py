"""`scorer`: each player has one chance of scoring, pooled within their position."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import Tables
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import REPEATS, Chance, beta_mixture, generator
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.models import earlier
from soccer_model.models.base import Effort, Pointwise, Runs, StanInput
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.player import roster
from soccer_model.models.player.base import PlayerModel, PlayerPrediction, Situation, next_matches
from soccer_model.models.player.roster import Ranking, Roster
from soccer_model.models.priors import Constants, Prior, Shape
from soccer_model.statistics import Kind
from soccer_model.tables import Group

_CELL = ["position", "appearances", "scored"]


@dataclass(frozen=True, eq=False)
class _Betas(PlayerPrediction):
    fit: Fit
    players: list[str]
    cells: list[tuple[str, int, int]]

    def means(self) -> Array:
        everyone = self.fit.tables[Roster].players
        # A position that the fit has never seen gets the mean of all.
        by_cell = dict.fromkeys(self.cells, everyone.scored.sum() / everyone.appearances.sum())
        for cell in by_cell:
            if cell[0] in self.fit.labels("position"):
                a, b = _shapes(self.fit, *cell)
                by_cell[cell] = np.mean(a / (a + b))
        return np.array([by_cell[cell] for cell in self.cells])

    def chance(self, appearance: int) -> Chance:
        return _chance(self.players[appearance], *_shapes(self.fit, *self.cells[appearance]))


class Scorer(PlayerModel):
    name = "scorer"
    program = "scorer.stan"
    priors = (
        Prior("m", "Uniform", (0, 1)),
        Prior("v", "Uniform", (0, "v_most")),
    )
    default_priors = {"v_most": 0.1}
    variables = {"m": ("position",), "v": ("position",)}
    effort = Effort(warmup=200, adapt_delta=0.9)
    from_summaries = True

    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        rows = roster.with_usual_positions(tables[Kind.APPEARANCES])
        return rows.assign(observed=(rows.goals > 0).astype(int))

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        positions = roster.records(rows).groupby("position")
        count = positions.ngroups
        factors = []
        for i, (_, players) in enumerate(positions):
            tries, hits = players.appearances.to_numpy(), players.scored.to_numpy()
            # The factors m + j g, 1 - m + j g and 1 + j g, as in the Stan program.
            for lengths, constant, of_m, sign in (
                (hits, 0, 1, 1),
                (tries - hits, 1, -1, 1),
                (tries, 1, 0, -1),
            ):
                for j, sharing in enumerate(len(lengths) - np.bincount(lengths).cumsum()[:-1]):
                    slope = np.zeros(2 * count)
                    slope[[i, count + i]] = of_m, j
                    factors.append((constant, slope, sign * sharing))
        constants, slopes, powers = map(np.array, zip(*factors, strict=True))
        hits = positions.scored.sum() + 2
        misses = positions.appearances.sum() + 4 - hits
        data = {
            "P": count,
            "F": len(factors),
            "constant": constants,
            "slope": slopes,
            "power": powers,
            "logit_m_guess": np.log(hits / misses),
            "logit_m_scale": np.sqrt(1 / hits + 1 / misses),
        }
        return [StanInput(data, {"position": list(hits.index)})]

    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        return runs[0][1], [Roster(roster.records(rows))]

    def display_tables(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> list[Group]:
        players = fit.tables[Roster].players
        cells = players[_CELL].drop_duplicates()
        prediction = self.predict(fit, next_matches(cells.to_dict("index"), Situation()))
        chances = map(prediction.chance, range(len(cells)))
        cells[["mean", "low", "high"]] = [(c.mean, *(c.hdi() or ())) for c in chances]
        ranking = players[_CELL].join(cells.set_index(_CELL), on=_CELL)
        return [Ranking(ranking[["mean", "low", "high"]])]

    def predict(self, fit: Fit, cases: Arrays) -> PlayerPrediction:
        players, find = list(cases["player_id"]), fit.tables[Roster].player
        records = [
            find(player) or {"position": position, "appearances": 0, "scored": 0}
            for player, position in zip(players, cases["position"], strict=True)
        ]
        return _Betas(
            fit, players, [(r["position"], r["appearances"], r["scored"]) for r in records]
        )

    def position(self, fit: Fit, position: str, situation: Situation) -> Chance:
        return Chance.of_draws(fit.draws("m", position=position))

    def pointwise(self, fit: Fit, rows: pd.DataFrame) -> Iterator[Pointwise]:
        """Bernoulli terms, with theta averaged out exactly rather than by sampling it."""
        from scipy.special import digamma

        for (position, tries, hits), players in (
            fit.tables[Roster].players.groupby(_CELL).size().items()
        ):
            shapes = np.array(_shapes(fit, position, tries, hits))
            outcomes = np.array([hits, tries - hits])
            seen, both = shapes[outcomes > 0], shapes.sum(0)
            yield Pointwise(
                count=players * outcomes[outcomes > 0],
                log_likelihood=np.log((seen - 1) / (both - 1)),
                expected=(digamma(seen) - digamma(both)).mean(1),
                at_means=np.log((seen / both).mean(1)),
            )

    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        hits, misses = (earlier.totals(rows.observed == y, rows.player_id) for y in (1, 0))
        a, b = _shapes(fit.thinned(10), rows.usual.to_numpy(), 0, 0)
        return Outcomes((a + hits[:, None]) / (a + b + (hits + misses)[:, None]), None).mixed()

    def by_draw(self, fit: Fit, rows: pd.DataFrame) -> Outcomes:
        a, b, player = _of_players(fit, rows)
        return Outcomes(generator("chances").beta(a, b)[player], None)

    def log_likelihood(self, fit: Fit, rows: pd.DataFrame) -> Array:
        """Given the player's other rows, which spares LOO the weights of a short record."""
        a, b, player = _of_players(fit, rows)
        seen = np.where(rows[["observed"]], a[player], b[player])
        return np.log((seen - 1) / ((a + b)[player] - 1))

    def prior_draws(
        self, constants: Constants, rng: np.random.Generator, datasets: int, each: int = 1
    ) -> dict[str, Array]:
        """Uniform over the pairs that a beta can have."""
        size, most = datasets * each, min(constants["v_most"], 0.25)
        m, v = rng.random((2, 4 * size + 50)) * [[1], [most]]
        m, v = np.array([m, v])[:, v < m * (1 - m)][:, :size].reshape(2, datasets, each)
        return {"m": m, "v": v}

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        drawn, position = self.prior_draws(constants, rng, shape[0], 4), np.arange(shape[1]) % 4
        m, v = drawn["m"][:, position], drawn["v"][:, position]
        k = m * (1 - m) / v - 1
        return rng.binomial(1, rng.beta(m * k, (1 - m) * k)).astype(float)

    def prior_densities(self, constants: Constants, rng: np.random.Generator) -> dict[str, Array]:
        return {name: x.ravel() for name, x in self.prior_draws(constants, rng, 100_000).items()}


def _of_players(fit: Fit, rows: pd.DataFrame) -> tuple[Array, Array, Array]:
    """Every player's `_shapes`, and each row's place among the players."""
    players = fit.tables[Roster].players
    record = (players[[column]].to_numpy() for column in ("appearances", "scored"))
    a, b = _shapes(fit, players.position.to_numpy(), *record)
    return a, b, players.index.get_indexer(rows.player_id)


def _shapes(
    fit: Fit, position: str | Array, appearances: int | Array, scored: int | Array
) -> tuple[Array, Array]:
    """For each draw, the shapes of the beta posterior of a player with this record."""
    m, v = (fit.draws(name, position=position) for name in "mv")
    # Rounding in storage can put v on its bound.
    k = np.maximum(m * (1 - m) / v - 1, 1e-6)
    return m * k + scored, (1 - m) * k + appearances - scored


def _chance(key: str, a: Array, b: Array) -> Chance:
    @cache
    def sample() -> Array:
        return generator(key).beta(np.tile(a, REPEATS), np.tile(b, REPEATS))

    return Chance(float(np.mean(a / (a + b))), *beta_mixture(a, b), sample)
