"""A player's count in one match, given their time, team, opponent and odds.

It is `player-match`, and `scorer-match` where what matters is whether there is a goal.
"""

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import Tables
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import Chance, generator
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.models import earlier
from soccer_model.models.base import Effort, Runs, StanInput, joined, outcomes
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.market import WITH_ODDS, WITHOUT_ODDS, for_prices
from soccer_model.models.player import roster, scorer_design, scorer_forecast
from soccer_model.models.player.base import PlayerModel, Situation, next_matches
from soccer_model.models.player.roster import Roster
from soccer_model.models.player.scorer_design import COVARIATES, ROLES, TRAITS
from soccer_model.models.player.scorer_forecast import Prediction, ScorerMatchTables, TeamStrengths
from soccer_model.models.priors import Constants, Prior, Shape, made_up_counts
from soccer_model.statistics import Kind, Measure
from soccer_model.tables import Group

_FEWEST_PRICED = 0.25


class PlayerMatch(PlayerModel):
    name = "player-match"
    measure = Measure.COUNT
    uses_situation = True
    program = "scorer_match.stan"
    tuned_on = ("2023-08", "2025-06")
    priors = (
        Prior("base", "LogNormal", ("base_log_mean", "base_log_sd")),
        Prior("shape", "LogNormal", ("shape_log_mean", "shape_log_sd")),
        Prior("effect", "Normal", (0, "effect_sd")),
        Prior("trait", "Normal", (0, "effect_sd")),
        Prior("attack_sd", "Gamma", (2, "attack_rate")),
        Prior("defence_sd", "Gamma", (2, "defence_rate")),
    )
    default_priors = {
        "base_log_mean": -3,
        "base_log_sd": 2,
        "shape_log_mean": 1.5,
        "shape_log_sd": 1,
        "effect_sd": 1,
        "attack_rate": 8,
        "defence_rate": 8,
    }
    variables = {
        "base": ("position",),
        "shape": ("position",),
        "effect": ("covariate",),
        "trait": ("quality",),
        "attack_sd": (),
        "defence_sd": (),
        "attack": ("team",),
        "defence": ("team",),
    }
    effort = Effort(warmup=200, draws=500, thin=2, adapt_delta=0.85, tuned_depth=4, cost=10)
    # With hundreds of teams, a wider start can fling a chain to where rounding traps it.
    start_radius = 0.05

    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        counted = scorer_design.select_informative_rows(scorer_design.in_context(tables), spec.stat)
        rows = roster.with_usual_positions(counted.reset_index(drop=True))
        return scorer_design.weighed(rows, spec.stat).assign(observed=rows[spec.stat.column])

    def left_out(self, spec: Spec, tables: Tables, rows: pd.DataFrame) -> dict[str, int]:
        return {"that do not record it": len(tables[Kind.APPEARANCES]) - len(rows)}

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        priced = rows.market_goals.notna().mean() >= _FEWEST_PRICED
        return [_stan_input(rows, variant) for variant in [WITHOUT_ODDS, WITH_ODDS][: 1 + priced]]

    def inputs_to_forecast(
        self, spec: Spec, rows: pd.DataFrame, upcoming: pd.DataFrame
    ) -> list[StanInput]:
        return for_prices(self.stan_inputs(spec, rows), upcoming.market_goals.notna().to_numpy())

    def draws_to_keep(self, run: StanInput, draws: xr.Dataset) -> xr.Dataset:
        data, mean = run.data, draws.mean(["chain", "draw"])
        ease = np.exp(
            np.append(mean.attack, 0)[data["team"] - 1]
            + np.append(mean.defence, 0)[data["opponent"] - 1]
            + data["covariates"] @ mean.effect.to_numpy()
        )
        return draws.assign(ease=("row", ease[run.context["situation"]]))

    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        player_time, position_time, spread = scorer_design.expected_time(rows)
        traits = scorer_design.player_traits(rows)
        position_time = position_time.join(_usual_traits(traits))
        players = roster.records(rows, "observed").join([player_time, traits[["price", "novelty"]]])
        players["evidence"] = rows.groupby("player_id").evidence.sum()
        here = rows.team == rows.player_id.map(players.team)
        players["team_share"] = (rows.exposure * here).groupby(rows.player_id).sum()
        players["team_share"] /= rows.groupby("player_id").exposure.sum()
        for run, draws in runs:
            exposure = rows.exposure * draws.ease.to_numpy()
            players[run.labels["variant"]] = exposure.groupby(rows.player_id).sum()
        known = {
            "at_home": rows.at_home.nunique() > 1,
            "substitute": rows.role.nunique() > 1,
            "market": WITH_ODDS in players,
            "opponent": rows.opponent.notna().any(),
        }
        own = ScorerMatchTables(position_time, spread[ROLES], pd.Series(known).to_frame("known"))
        return joined(runs), [Roster(players), own]

    def fitted(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        own = scorer_forecast.rates(fit.thinned(10), rows)
        return _outcomes(fit, rows, own.mean, own.shape).mean.mean(1)

    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        """Of the count itself, even where the statistic is whether there is any."""
        records = np.zeros((3, len(rows), 1))
        # The fit with odds comes second, and so has the last word where there are odds.
        for run, draws in runs:
            used = rows.market_goals.notna().to_numpy() | (run.labels["variant"] == WITHOUT_ODDS)
            data, mean, ease = run.data, draws.mean(["chain", "draw"]), draws.ease.to_numpy()
            player = pd.factorize(rows.player_id, sort=True)[0]
            shape, base = (
                mean[x].to_numpy()[data["position"] - 1][player] for x in ("shape", "base")
            )
            base = base * np.exp(data["traits"] @ mean.trait.to_numpy())[player]
            # Weights were set by age at the end of the data, and are wanted by age at each row.
            evidence, exposure = (
                earlier.totals(x, player) / rows.recency.to_numpy()
                for x in (rows.evidence, rows.exposure * ease)
            )
            own = np.array([shape + evidence, shape / base + exposure, ease * rows.time.to_numpy()])
            records[:, used, 0] = own[:, used]
        shape, rate, time = records
        return Outcomes(shape / rate * time, 1 / shape).mixed()

    def by_draw(self, fit: Fit, rows: pd.DataFrame) -> Outcomes:
        own, player = scorer_forecast.rates(fit, rows), pd.factorize(rows.player_id)[0]
        shape = own.shape[np.unique(player, return_index=True)[1]]
        luck = generator("rates").gamma(shape, 1 / shape)
        return _outcomes(fit, rows, own.mean * luck[player], np.inf)

    def log_likelihood(self, fit: Fit, rows: pd.DataFrame) -> Array:
        """Given the player's other rows, which spares LOO the weights of a short record."""
        own = scorer_forecast.rates(fit, rows)
        evidence, exposure = (rows[[column]].to_numpy() for column in ("evidence", "exposure"))
        shape = own.shape - evidence
        others = np.maximum(own.shape / own.mean - exposure, shape / own.mean / 10)
        return _outcomes(fit, rows, shape / others, shape).log_likelihood(outcomes(fit, rows))

    def display_tables(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> list[Group]:
        return [TeamStrengths(scorer_forecast.team_strengths(fit, rows))]

    def predict(self, fit: Fit, cases: Arrays) -> Prediction:
        return Prediction(fit, cases)

    def position(self, fit: Fit, position: str, situation: Situation) -> Chance:
        cases = next_matches({roster.newcomer(position): {"position": position}}, situation)
        return Chance.of_draws(self.predict(fit, cases).rates(0).figures()[0])

    def ranking(self, fit: Fit, cases: Arrays) -> pd.DataFrame:
        blocks = self.predict(fit, cases).blocks()
        return pd.concat(block.summary() for block in blocks).set_axis(cases["player_id"])

    def unsupported(self, fit: Fit) -> set[str]:
        knows = fit.tables[ScorerMatchTables].knows
        usable = {part: knows[part] for part in ("opponent", "substitute", "at_home")}
        usable["win_probability"] = knows["market"] or not fit.tables[TeamStrengths].teams.empty
        return {part for part, known in usable.items() if not known}

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        drawn, position = self.prior_draws(constants, rng, shape[0], 4), np.arange(shape[1]) % 4
        base, alike = drawn["base"][:, position], drawn["shape"][:, position]
        # Both teams, and a covariate and a trait of the usual size.
        terms = {"attack_sd": 1, "defence_sd": 1, "effect": 0.25, "trait": 0.1}
        variance = sum(weight * drawn[name][:, :1] ** 2 for name, weight in terms.items())
        ease = np.exp(rng.normal(0, np.sqrt(variance), shape))
        return made_up_counts(rng.gamma(alike, base / alike) * ease, rng)


class ScorerMatch(PlayerMatch):
    name = "scorer-match"
    measure = Measure.ANY


def _outcomes(fit: Fit, rows: pd.DataFrame, rate: Array, shape: Array | float) -> Outcomes:
    """In the time that each row's player really had, from a gamma's mean `rate` and `shape`."""
    counted = Outcomes(rate * rows[["time"]].to_numpy(), 1 / shape)
    return counted.any() if fit.stat.yes_or_no else counted


def _usual_traits(players: pd.DataFrame) -> pd.DataFrame:
    return players.groupby("position").agg(price=("price", "median"), novelty=("novelty", "mean"))


def _stan_input(rows: pd.DataFrame, variant: str) -> StanInput:
    player, _ = pd.factorize(rows.player_id, sort=True)
    players = scorer_design.player_traits(rows)
    position, positions = pd.factorize(players.position, sort=True)
    teams = pd.Index(pd.concat([rows.team, rows.opponent]).dropna().unique()).sort_values()
    numbered = [
        teams.get_indexer(rows[side]) % (len(teams) + 1) + 1 for side in ("team", "opponent")
    ]
    described = pd.DataFrame(
        np.column_stack([*numbered, scorer_design.covariates(rows, variant == WITH_ODDS)])
    )
    situation = described.groupby(list(described), sort=False).ngroup().to_numpy()
    situations = described.drop_duplicates().to_numpy()
    time = rows.exposure.groupby([player, situation]).sum()
    totals = rows.groupby("usual")[["evidence", "exposure"]].sum()
    data = {
        "P": len(positions),
        "J": len(position),
        "T": len(teams),
        "S": len(situations),
        "C": len(COVARIATES),
        "K": len(TRAITS),
        "position": position + 1,
        "traits": scorer_design.traits(players, _usual_traits(players).price.to_numpy()[position]),
        "team": situations[:, 0].astype(int),
        "opponent": situations[:, 1].astype(int),
        "covariates": situations[:, 2:],
        "player_evidence": np.bincount(player, rows.evidence),
        "situation_evidence": np.bincount(situation, rows.evidence),
        "E": len(time),
        "time": time.to_numpy(),
        "time_situation": time.index.get_level_values(1) + 1,
        "time_start": np.searchsorted(time.index.get_level_values(0), np.arange(len(position) + 1))
        + 1,
        "log_base_guess": np.log((totals.evidence + 0.5) / (totals.exposure + 5)),
    }
    coords = {"position": list(positions), "team": list(teams), "covariate": COVARIATES}
    coords["quality"] = TRAITS
    return StanInput(data, coords, {"variant": variant}, {"situation": situation})
