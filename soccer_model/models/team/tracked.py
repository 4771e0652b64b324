"""`match` for small counts: ratings that follow the teams, under an exact likelihood in Stan."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import Tables
from soccer_model.distributions import counts, pairs
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import generator
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.models import earlier
from soccer_model.models.base import Effort, Runs, StanInput, joined
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.market import WITHOUT_ODDS
from soccer_model.models.priors import Constants, Prior, Shape, made_up_counts
from soccer_model.models.team import tracked_design as design
from soccer_model.models.team import tracked_forecast, tracker
from soccer_model.models.team.both_sides import BothSides, MatchTables, Ratings, club, variants
from soccer_model.models.team.tracked_forecast import MEASURES, PairPrediction
from soccer_model.statistics import Kind, Statistic
from soccer_model.tables import Group

_Z_80 = 1.2816
_LEVELS = earlier.LEVELS[::6]  # enough, since lasting departures are small
_CHARTED_DAYS = 14  # between the points of a rating's history


class _Tracked(BothSides):
    priors: ClassVar[tuple[Prior, ...]] = (
        Prior("effect", "Normal", (0, "effect_sd")),
        Prior("spread", "Gamma", ("spread_shape", "spread_rate")),
        Prior("tie", "Normal", ("tie_mean", "tie_sd")),
        Prior("dispersion", "Normal", ("dispersion_mean", "dispersion_sd")),
    )
    default_priors = {"effect_sd": 0.1, "spread_shape": 3, "spread_rate": 100}
    variables = {
        "effect": ("covariate",),
        "spread": (),
        "tie": (),
        "dispersion": (),
        "lasting_attack": ("club",),
        "lasting_defence": ("club",),
    }
    effort = Effort(warmup=120, draws=500, thin=2, adapt_delta=0.85, tuned_depth=3, cost=3.5)
    start_radius = 0.2
    tuned_on = ("2016-07", "2024-06")

    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        return design.recent_sides(tables[Kind.MATCHES], spec.stat)

    def own_input(
        self, spec: Spec, rows: pd.DataFrame, typical: Array
    ) -> tuple[dict[str, Any], dict[str, list[str]]]:
        """The data and coordinates that only this form's program has. Home sides come first."""
        return {}, {}

    def league_inputs(self, spec: Spec, league: pd.DataFrame) -> list[StanInput]:
        name, inputs = league.league.iloc[0], []
        teams = pd.Index(league.team.unique()).sort_values()
        for variant, used in variants(league.market[::2].notna().to_numpy()).items():
            rows, how = league[used.repeat(2)], design.tracking(spec.stat, variant)
            track, typical, x = design.followed(
                rows, teams.get_indexer(rows.team), len(teams), spec.stat, variant
            )
            rows = pd.concat([rows[::2], rows[1::2]])
            typical, x = typical.T.ravel(), np.concatenate([x[:, 0], x[:, 1]])
            information = np.exp(typical) @ (how.leeway * x) ** 2
            data = {
                "N": len(rows) // 2,
                "T": len(teams),
                "C": len(design.COVARIATES),
                "count": rows.observed.to_numpy(),
                "team": teams.get_indexer(rows.team) + 1,
                "opponent": teams.get_indexer(rows.opponent) + 1,
                "typical": typical,
                "covariates": x,
                "effect_scale": (information + spec.priors["effect_sd"] ** -2) ** -0.5,
                "leeway": how.leeway,
            }
            own, coords = self.own_input(spec, rows, typical)
            coords |= {
                "club": list(club(name, teams)),
                "covariate": design.COVARIATES,
                "measure": MEASURES,
            }
            context = {"track": track, "rows": rows, "stat": spec.stat}
            labels = {"variant": variant, "competition": name}
            implied = dict.fromkeys(["club", "referee"], "competition")
            inputs.append(StanInput(data | own, coords, labels, context, implied))
        return inputs

    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        """Each of Stan's draws is given a draw of today's ratings, and their sums are kept."""
        whole = [(run, draws.assign(_strengths(run, draws))) for run, draws in runs]
        return joined(whole), [MatchTables.of(rows, runs, absent="days_ago")]

    def fitted(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        return self._by_draw(fit.thinned(25), len(rows), [run for run, _ in runs]).mean.mean(1)

    def by_draw(self, fit: Fit, rows: pd.DataFrame) -> Outcomes:
        return self._by_draw(fit, len(rows), self.inputs_of_rows(fit.spec, rows))

    def _by_draw(self, fit: Fit, rows: int, runs: list[StanInput]) -> Outcomes:
        means, dispersion = np.zeros((2, rows, fit.size))
        # The fit with odds comes second, and so has the last word where there are odds.
        for run in runs:
            at = run.context["rows"].index
            means[at] = np.exp(sum(_log_means(fit, run)))
            dispersion[at] = fit.draws("dispersion", **run.labels)
        return Outcomes(means, dispersion)

    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        """The ratings are those of each match's eve already, which leaves the lasting attack."""
        logs, dispersion = np.zeros((len(rows), len(_LEVELS))), np.zeros((len(rows), 1))
        for run, draws in runs:
            at, spread = run.context["rows"].index, run.data["leeway"] * float(draws.spread.mean())
            shared, _ = _log_means(fit.thinned(25), run)
            logs[at] = shared.mean(1, keepdims=True) + spread * _LEVELS
            dispersion[at] = float(draws.dispersion.mean())
        at_levels, clubs = Outcomes(np.exp(logs), dispersion), club(rows.league, rows.team)
        return earlier.forecasts(at_levels, rows.observed.to_numpy(), clubs, _LEVELS)

    def derived(self, fit: Fit) -> dict[str, xr.DataArray]:
        return {name: fit.posterior.strength.sel(measure=name, drop=True) for name in MEASURES}

    def display_tables(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> list[Group]:
        plain = [pair for pair in runs if pair[0].labels["variant"] == WITHOUT_ODDS]
        return [Ratings(pd.concat(_history(*pair) for pair in plain))]

    def long_gone(self, fit: Fit, team: str, league: str) -> pd.Timestamp | None:
        record = fit.tables[MatchTables].club(club(league, team))
        return record["last_played"] if record and record["absent"] > tracker.AWAY_DAYS else None

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        drawn = self.prior_draws(constants, rng, shape[0])
        level, weight = np.hsplit(self.prior_draws(constants, rng, shape[0], 2)["effect"], 2)
        rated = rng.normal(0, 0.3, shape) * (1 + weight)
        apart = np.hypot(np.sqrt(2) * drawn["spread"], drawn.get("referee_sd", 0))
        logs = rated + design.CONSTANT * level + rng.normal(0, apart, shape)
        return made_up_counts(self.typical_count * np.exp(logs), rng, drawn["dispersion"])

    typical_count: ClassVar[float]


class MatchGoals(_Tracked):
    program = "match_goals.stan"
    default_priors = {
        **_Tracked.default_priors,
        "tie_mean": 0.3,
        "tie_sd": 0.15,
        "dispersion_mean": -0.03,
        "dispersion_sd": 0.03,
    }
    typical_count = 1.35

    def suits(self, stat: Statistic) -> bool:
        return stat.is_score

    def predict(self, fit: Fit, cases: Arrays) -> PairPrediction:
        return tracked_forecast.predicted(fit, cases, pairs.among_low_scores)


class MatchCounts(_Tracked):
    program = "match_counts.stan"
    priors = (
        *_Tracked.priors,
        Prior("referee_sd", "Gamma", ("spread_shape", "referee_rate")),
    )
    default_priors = {
        **_Tracked.default_priors,
        "tie_mean": 0,
        "tie_sd": 0.5,
        "dispersion_mean": 0,
        "dispersion_sd": 0.1,
        "referee_rate": 35,
    }
    variables = _Tracked.variables | {
        "referee_sd": (),
        "strictness": ("referee",),
    }
    typical_count = 3

    def suits(self, stat: Statistic) -> bool:
        return stat.tracked is not None and not stat.is_score

    def own_input(
        self, spec: Spec, rows: pd.DataFrame, typical: Array
    ) -> tuple[dict[str, Any], dict[str, list[str]]]:
        named = rows.referee.where(np.full(len(rows), design.settings(spec.stat).refereed))
        referee, referees = pd.factorize(named, sort=True)
        mean, count = np.exp(typical), rows.observed.to_numpy()
        dispersion = np.sum((count - mean) ** 2 - mean) / np.sum(mean**2)
        pmf = counts.padded(pairs.by_draw(mean, dispersion), count.max() + 1)
        lean = pairs.by_rank(pmf)[np.arange(len(rows)), count]
        data = {
            "R": len(referees),
            "referee": referee % (len(referees) + 1) + 1,
            "together": lean.reshape(2, -1).prod(0),
        }
        return data, {"referee": list(club(rows.league.iloc[0], referees))}

    def predict(self, fit: Fit, cases: Arrays) -> PairPrediction:
        return tracked_forecast.predicted(fit, cases, pairs.by_rank)


def _log_means(fit: Fit, run: StanInput) -> tuple[Array, Array]:
    """Rows by draws: what the ratings, odds and referee give, and the teams' lasting departures."""
    data, at = run.data, {"variant": run.labels["variant"]}
    effects = data["covariates"] @ fit.draws("effect", **run.labels)
    shared = data["typical"][:, None] + data["leeway"] * effects
    if referees := run.coords.get("referee"):
        strictness = fit.draws("strictness", **at, referee=referees)
        shared += np.vstack([strictness, np.zeros(fit.size)])[data["referee"] - 1]
    attack, defence = (fit.draws(f"lasting_{x}", **at, club=run.coords["club"]) for x in MEASURES)
    return shared, data["leeway"] * (attack[data["team"] - 1] + defence[data["opponent"] - 1])


def _mixed(run: StanInput, effect: Array, ratings: Array) -> Array:
    """Attacks and defences on the last axis, with their pace and edge at the fitted slopes."""
    how = design.tracking(run.context["stat"], run.labels["variant"])
    pace, edge = (
        (how.trust[i] + how.leeway * np.sign(how.trust[i]) * effect[..., i + 1])[..., None, None]
        for i in (1, 2)
    )
    return (pace + edge) / 2 * ratings + (pace - edge) / 2 * ratings[..., ::-1]


def _strengths(run: StanInput, draws: xr.Dataset) -> dict[str, Any]:
    how, state = (
        design.tracking(run.context["stat"], run.labels["variant"]),
        run.context["track"].final,
    )
    chains, size = draws.sizes["chain"], draws.sizes["draw"]
    values, vectors = np.linalg.eigh(state.covariance)
    # In pairs either side of the mean, so that even a few draws have it exactly.
    half = generator(str(run.labels)).standard_normal((chains, -(-size // 2), len(values)))
    normals = np.stack([half, -half], 2).reshape(chains, -1, len(values))[:, :size]
    now = state.mean + normals @ (vectors * np.sqrt(values.clip(0))).T
    effect, usual = draws.effect.to_numpy(), np.log(design.settings(run.context["stat"]).typical)
    rated = _mixed(run, effect, now[..., 2:].reshape(chains, size, -1, 2))
    lasting = np.stack([draws.lasting_attack, draws.lasting_defence], -1)
    level = (
        usual + how.trust[0] * (now[..., 0] - usual) + how.leeway * design.CONSTANT * effect[..., 0]
    )
    # Stan's means are for ratings as they seemed, so doubt about them must not add to the means.
    level -= (level[..., None] + rated[:, :, 1:].sum(-1)).var((0, 1)).mean() / 2
    along = ("chain", "draw")
    return {
        "level": (along, level),
        "advantage": (
            along,
            how.trust[0] * now[..., 1] + how.leeway * design.CONSTANT * effect[..., 1],
        ),
        "newcomer": ((*along, "measure"), rated[:, :, 0]),
        "strength": ((*along, "club", "measure"), rated[:, :, 1:] + how.leeway * lasting),
    }


def _history(run: StanInput, draws: xr.Dataset) -> pd.DataFrame:
    """Each club's expected count for and against an average team, while it was in the league."""
    rows, mean = run.context["rows"], draws.mean(["chain", "draw"])
    days, means, variances = map(np.array, zip(*run.context["track"].history, strict=True))
    (last,) = np.nonzero(np.diff(days // _CHARTED_DAYS, append=days[-1] + 1 + _CHARTED_DAYS))
    dates = rows.date.max() + pd.to_timedelta(days[last], "D")
    teams = (x[last, tracker.LEAGUE :].reshape(len(last), -1, 2) for x in (means, variances))
    lasting = np.column_stack([mean.lasting_attack, mean.lasting_defence])
    middle = means[last, 0, None, None] + _mixed(run, mean.effect.to_numpy(), next(teams)) + lasting
    reach = _Z_80 * np.sqrt(next(teams))
    index = pd.MultiIndex.from_product(
        [dates, run.coords["club"], MEASURES], names=["date", "club", "measure"]
    )
    ends = {"low": middle - reach, "high": middle + reach, "mean": middle}
    table = pd.DataFrame({name: np.exp(x).ravel() for name, x in ends.items()}, index).reset_index()
    played = pd.DataFrame({"date": rows.date, "club": club(rows.league, rows.team), "played": True})
    present = pd.merge_asof(
        table.astype({"date": played.date.dtype}),
        played.sort_values("date"),
        "date",
        by="club",
        tolerance=pd.Timedelta(days=30),
    )
    return table[present.played.notna()].set_index("club")
