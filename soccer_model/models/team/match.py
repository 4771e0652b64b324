"""`match` for large counts: both sides, from attack, defence, venue, form and the odds."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import Tables
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import generator
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.models.base import Effort, Runs, StanInput, joined
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.market import WITH_ODDS, WITHOUT_ODDS
from soccer_model.models.priors import Constants, Prior, Shape, made_up_counts
from soccer_model.models.team import match_design, match_forecast, match_paths
from soccer_model.models.team.base import TeamPrediction
from soccer_model.models.team.both_sides import BothSides, MatchTables, Ratings, club, variants
from soccer_model.models.team.match_design import ASPECTS, COVARIATES
from soccer_model.statistics import Kind, Statistic
from soccer_model.tables import Group

_PATH_DRAWS = 100  # from each chain, for the ratings over time


class MatchModel(BothSides):
    program = "match.stan"
    tuned_on = ("2018-07", "2024-06")
    priors = (
        Prior("base", "Normal", (0, "base_sd")),
        Prior("effect", "Normal", (0, "effect_sd")),
        Prior("spread", "Gamma", ("scale_shape", "spread_rate")),
        Prior("form_sd", "Gamma", ("scale_shape", "form_rate")),
        Prior("drift", "Gamma", ("scale_shape", "drift_rate")),
        Prior(
            "noise",
            "Gamma",
            ("scale_shape", "noise_rate"),
        ),
    )
    default_priors = {
        "base_sd": 5,
        "effect_sd": 0.4,
        "scale_shape": 3,
        "spread_rate": 35,
        "form_rate": 35,
        "drift_rate": 40,
        "noise_rate": 18,
    }
    variables = dict.fromkeys(["base", "spread", "form_sd", "drift", "noise"], ()) | {
        "effect": ("covariate",),
        "usual": ("club",),
        "league_raw": ("period",),
    }
    effort = Effort(warmup=150, draws=500, thin=2, adapt_delta=0.85, tuned_depth=4, cost=1.3)

    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        return match_design.recent_sides(tables[Kind.MATCHES], spec.stat)

    def suits(self, stat: Statistic) -> bool:
        return super().suits(stat) and not stat.tracked

    def league_inputs(self, spec: Spec, league: pd.DataFrame) -> list[StanInput]:
        return _league_inputs(league, spec)

    def draws_to_keep(self, run: StanInput, draws: xr.Dataset) -> xr.Dataset:
        data = run.context["matches"]
        draws = match_paths.completed(run, draws, generator(str(draws.base[0, 0].item())))
        path = draws.team
        usual = xr.DataArray(run.context["covariate_means"], dims="covariate")
        league = draws.league - (draws.slope * usual).sum("covariate")
        mean = xr.Dataset({"path": path, "league": draws.league, "slope": draws.slope})
        mean = mean.mean(["chain", "draw"])
        at = mean.path.transpose("period", "club").to_numpy()
        period = data["period"]
        shared = mean.league.to_numpy()[period] + data["covariates"] @ mean.slope.to_numpy()
        fitted = shared + at[period, data["home"]] + data["away_sign"] * at[period, data["away"]]
        promotion = xr.DataArray(run.context["promotion"], dims="club")
        history = path + promotion * draws.slope.sel(covariate="promoted", drop=True)
        if data["away_sign"] > 0:
            history += league
        history = history.isel(draw=slice(_PATH_DRAWS)).transpose("chain", "draw", "club", "period")
        return draws.drop_vars(["league", "team"]).assign(
            level=league.isel(period=-1, drop=True),
            form=path.isel(period=-1, drop=True) - draws.lasting,
            shared=("match", shared),
            fitted=("match", fitted),
            history=(
                ("sample", "club", "period"),
                history.to_numpy().reshape(-1, *history.shape[2:]),
            ),
        )

    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        latest = {
            "promoted": "promoted",
            "finishing": "finishing_after",
            "leaking": "leaking_after",
        }
        return joined(runs), [MatchTables.of(rows, runs, **latest)]

    def fitted(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        said = ((run, d.fitted.to_numpy(), d.noise.to_numpy().mean() ** 2) for run, d in runs)
        return _sides(len(rows), said).mean[:, 0]

    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        said = ((run, *match_paths.from_earlier_days(run, draws)) for run, draws in runs)
        return _sides(len(rows), said).mixed()

    def by_draw(self, fit: Fit, rows: pd.DataFrame) -> Outcomes:
        def said(run: StanInput) -> tuple[StanInput, Array, Array]:
            names = ("base", "slope", "spread", "form_sd", "drift", "noise")
            draws = {name: fit.draws(name, **run.labels) for name in names}
            roots = match_paths.by_draw(run, draws, generator(str(run.labels)))
            return run, roots, draws["noise"][None] ** 2

        return _sides(len(rows), map(said, self.inputs_of_rows(fit.spec, rows)))

    def derived(self, fit: Fit) -> dict[str, xr.DataArray]:
        own = fit.posterior.lasting + fit.posterior.form
        pace, edge = (own.sel(aspect=aspect, drop=True) for aspect in ASPECTS)
        return {"attack": pace + edge, "defence": pace - edge}

    def display_tables(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> list[Group]:
        plain = [pair for pair in runs if pair[0].labels["variant"] == WITHOUT_ODDS]
        ratings = []
        for (run, pace), (_, edge) in zip(plain[::2], plain[1::2], strict=True):
            extra = float(pace.noise.mean() ** 2 + edge.noise.mean() ** 2)
            where = pd.MultiIndex.from_product([run.coords["club"], run.context["dates"]])
            for measure, sign in {"attack": 1, "defence": -1}.items():
                rate = ((pace.history + sign * edge.history) ** 2 + extra).to_numpy()
                rate = rate.reshape(len(rate), -1).T
                table = pd.DataFrame(counts.interval(rate, 0.8), where, ["low", "high"])
                table = table.assign(mean=rate.mean(1), measure=measure)
                ratings.append(table[run.context["present"].ravel()])
        return [Ratings(pd.concat(ratings).rename_axis(["club", "date"]).reset_index("date"))]

    def predict(self, fit: Fit, cases: Arrays) -> TeamPrediction:
        return match_forecast.predicted(fit, cases)

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        drawn = self.prior_draws(constants, rng, shape[0], len(ASPECTS))
        # Two teams' strengths and form, a covariate of the usual size, and about a year's drift.
        terms = {"spread": 2, "form_sd": 2, "effect": 0.04, "drift": 0.5, "noise": 1}
        variance = sum(weight * drawn[name] ** 2 for name, weight in terms.items())
        pace, edge = np.hsplit(drawn["base"], 2)
        venue = rng.choice([-1, 1], shape)
        roots = rng.normal(pace + venue * edge, np.sqrt(np.sum(variance, 1, keepdims=True)))
        return made_up_counts(roots**2, rng)


def _sides(rows: int, said: Iterable[tuple[StanInput, Array, Array]]) -> Outcomes:
    """From each run's means and variances by match, and perhaps by draw, to each side's count."""
    moments: Array = np.empty(0)
    # The fit with odds comes second, and so has the last word where there are odds.
    for run, mean, variance in said:
        home, aspect = run.context["rows"], list(ASPECTS).index(run.labels["aspect"])
        mean, variance = (x.reshape(len(home), -1) for x in np.broadcast_arrays(mean, variance))
        if not moments.size:
            moments = np.zeros((2, len(ASPECTS), rows, mean.shape[1]))
        moments[:, aspect, home] = mean, variance
        moments[:, aspect, home + 1] = ASPECTS[run.labels["aspect"]] * mean, variance
    root, doubt = (np.asarray(part.sum(0)) for part in moments)
    rate = root**2 + doubt
    return Outcomes(rate, (4 * root**2 * doubt + 2 * doubt**2) / rate**2)


def _league_inputs(league: pd.DataFrame, spec: Spec) -> list[StanInput]:
    name, last = league.league.iloc[0], league.date.max()
    team, teams = pd.factorize(league.team, sort=True)
    period, shares = match_design.periods((last - league.date[::2]).dt.days.to_numpy())
    present = np.zeros((len(teams), len(shares)), bool)
    present[team, period.repeat(2)] = True
    present[:, -1] = present[:, -3:].any(1)
    bases = match_design.bases(shares)
    common = {
        "T": len(teams),
        "P": len(shares),
        "C": len(COVARIATES),
        "form_common": bases["form_common"],
    }
    coords = {"club": list(club(name, teams)), "covariate": COVARIATES}
    context = {
        "dates": last - pd.to_timedelta((shares @ np.arange(shares.shape[1])).round(), "D"),
        "present": present,
        "promotion": match_design.PROMOTED / 2 * league.groupby("team").promoted.last().to_numpy(),
    }
    inputs = []
    for variant, used in variants(league.market[::2].notna().to_numpy()).items():
        home, away = league[::2][used], league[1::2][used]
        for aspect, sign in ASPECTS.items():
            covariates = match_design.covariates(home, away, sign, variant)
            centred = covariates - covariates.mean(0)
            roots = match_design.roots(home.observed.to_numpy(), away.observed.to_numpy(), sign)
            matches = (
                bases
                | roots
                | {
                    "away_sign": sign,
                    "teams": len(teams),
                    "home": team[::2][used],
                    "away": team[1::2][used],
                    "period": period[used],
                    "typical_slope": np.array(spec.stat.slopes[variant == WITH_ODDS, aspect]),
                    "covariates": centred,
                }
            )
            data, directions = match_paths.rotated(matches)
            data |= {
                "N": len(home),
                "counting_variance": roots["counting_variance"],
                "base_guess": roots["root"].mean(),
                "effect_scale": ((centred**2).sum(0) / 0.3 + spec.priors["effect_sd"] ** -2)
                ** -0.5,
            }
            labels = {"variant": variant, "aspect": aspect, "competition": name}
            own = {"covariate_means": covariates.mean(0), "rows": home.index.to_numpy()}
            own |= {"matches": matches, "directions": directions}
            own["days"] = (home.date - last).dt.days.to_numpy()
            inputs.append(
                StanInput(common | data, coords, labels, context | own, {"club": "competition"})
            )
    return inputs
