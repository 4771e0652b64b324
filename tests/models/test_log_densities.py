"""Each Stan program against the plain model, written out with SciPy.

At several points, Stan's log density must differ from the plain one, with a numerical Jacobian, by
the same constant.
"""

import numpy as np
import pytest
from scipy import integrate, special, stats

from soccer_model import models, statistics
from soccer_model.data import simulate
from soccer_model.inference import programs, toolchain
from tests.helpers import checked, prepared, stan_inputs
from tests.models import plain_counts

GAMES = simulate.matches(6, 14, seed=3)
TABLES = checked(GAMES, simulate.appearances(GAMES[:12]))

pytestmark = pytest.mark.usefixtures("stan")


def one_run(name, which=0):
    spec, rows = prepared(name, TABLES)
    return spec.model, rows, stan_inputs(spec, rows)[which]


def assert_same_density(model, run, centre, original, plain, tolerance=1e-5):
    """`original` maps Stan's parameters to those of the `plain` log density."""
    program = toolchain.compiled(programs.source(model.program))
    data = {key: np.asarray(value) for key, value in {**model.default_priors, **run.data}.items()}
    rng, gaps = np.random.default_rng(0), []
    cuts = np.cumsum([np.size(value) for value in centre.values()])

    def named(flat):
        parts = np.split(flat, cuts[:-1])
        return {
            key: part.reshape(np.shape(centre[key]))
            for key, part in zip(centre, parts, strict=True)
        }

    def mapped(flat):
        return np.hstack([np.ravel(value) for value in original(**named(flat))])

    for _ in range(4):
        point = np.hstack([np.ravel(v) for v in centre.values()]) * rng.uniform(0.7, 1.3, cuts[-1])
        jacobian = [
            (mapped(point + step) - mapped(point - step)) / 2e-6
            for step in 1e-6 * np.eye(len(point))
        ]
        stan = program.log_prob(named(point), data, jacobian=False, sig_figs=15).lp__[0]
        gaps.append(stan - plain(*original(**named(point))) - np.linalg.slogdet(jacobian)[1])
    assert np.ptp(gaps) < tolerance


def log_integral(log_integrand, low, high):
    peak = max(map(log_integrand, np.linspace(low, high, 41)[1:-1]))
    return peak + np.log(
        integrate.quad(lambda x: np.exp(log_integrand(x) - peak), low, high, epsrel=1e-9, epsabs=0)[
            0
        ]
    )


def test_poisson():
    model, rows, run = one_run("poisson")

    def plain(alpha, beta):
        def team(y):
            return log_integral(
                lambda x: (
                    stats.poisson.logpmf(y, x).sum() + stats.gamma.logpdf(x, alpha, scale=1 / beta)
                ),
                2,
                40,
            )

        prior = stats.gamma.logpdf(alpha, 30) + stats.gamma.logpdf(beta, 20, scale=0.1)
        return prior + sum(team(y.to_numpy()) for _, y in rows.groupby("team")["observed"])

    def original(log_alpha, log_mean):
        return np.exp(log_alpha), np.exp(log_alpha - log_mean)

    assert_same_density(model, run, {"log_alpha": 3.0, "log_mean": 2.5}, original, plain)


@pytest.mark.parametrize("name", ["poisson-regression", "negative-binomial"])
def test_regressions(name):
    model, rows, run = one_run(name)
    team, centre = rows.team.map(run.coords["team"].index), run.data["centre"]

    def original(level, mean_level, b, log_tau, **r):
        return (
            level - b * centre,
            mean_level - b * centre.mean(),
            b,
            np.exp(2 * log_tau),
            *r.values(),
        )

    def plain(a, mu, b, variance, r=None):
        mean = np.exp(a[team] + b * rows.p)
        counts = stats.poisson(mean) if r is None else stats.nbinom(r, r / (r + mean))
        priors = stats.norm.logpdf(mu, 0, 1000) + stats.norm.logpdf(b, 0, 100)
        priors += stats.invgamma.logpdf(variance, 0.5, scale=0.5)
        return (
            priors
            + stats.norm.logpdf(a, mu, np.sqrt(variance)).sum()
            + counts.logpmf(rows.observed).sum()
        )

    start = {"level": np.full(6, 2.5), "mean_level": 2.4, "b": 1.5, "log_tau": -1.0}
    assert_same_density(
        model, run, start | ({"r": 20.0} if "r" in model.variables else {}), original, plain
    )


def test_scorer():
    model, rows, run = one_run("scorer")
    records = rows.groupby(["usual", "player_id"])["observed"].agg(["sum", "size"])
    cells = records.reset_index().groupby(["usual", "sum", "size"]).size()

    def original(logit_m, probit_share):
        m = special.expit(logit_m)
        return m, special.ndtr(probit_share) * np.minimum(0.1, m * (1 - m))

    def plain(m, v):
        k, total = m * (1 - m) / v - 1, 0
        for (position, hits, tries), players in cells.items():
            i = run.coords["position"].index(position)
            a, b = m[i] * k[i], (1 - m[i]) * k[i]
            # The algebraic weight is the beta's kernel, whose poles it integrates exactly.
            area, _ = integrate.quad(
                lambda x, s, f: x**s * (1 - x) ** f,
                0,
                1,
                (hits, tries - hits),
                weight="alg",
                wvar=(a - 1, b - 1),
            )
            total += players * (np.log(area) - special.betaln(a, b))
        return total

    start = {
        "logit_m": np.array([-2.5, -1, -4, -2]),
        "probit_share": np.array([-1, 0.3, 0.5, -0.8]),
    }
    assert_same_density(model, run, start, original, plain)


@pytest.mark.parametrize("which", [2, 3], ids=["pace", "edge"])
def test_match(which):
    model, _, run = one_run("match", which)
    data, c = run.data | run.context["matches"], model.default_priors

    def original(base, effect, spread, form_sd, drift, noise, usual_raw, league_raw):
        usual_sd = np.sqrt(spread**2 + data["form_common"] * form_sd**2)
        usual = usual_raw * np.sqrt(0.1 * usual_sd)
        return base, effect, spread, form_sd, drift, noise, usual, league_raw

    def plain(base, effect, spread, form_sd, drift, noise, usual, steps):
        period, home, away, sign = (data[key] for key in ("period", "home", "away", "away_sign"))
        mean = (
            base + drift * (data["drift_basis"] @ steps)[period] + usual[home] + sign * usual[away]
        )
        mean += data["covariates"] @ (data["typical_slope"] + effect)
        shared = (home[:, None] == home) + (away[:, None] == away).astype(int)
        shared += sign * ((home[:, None] == away) + (away[:, None] == home).astype(int))
        swings = (
            form_sd**2 * shared * (data["form_basis"] @ data["form_basis"].T)[period][:, period]
        )
        covariance = swings + (data["counting_variance"] + noise**2) * np.eye(len(mean))
        rates = np.array([c[f"{name}_rate"] for name in ("spread", "form", "drift", "noise")])
        terms = [
            stats.multivariate_normal.logpdf(data["root"], mean, covariance),
            stats.gamma.logpdf([spread, form_sd, drift, noise], c["scale_shape"], scale=1 / rates),
            stats.norm.logpdf(usual, 0, np.sqrt(spread**2 + data["form_common"] * form_sd**2)),
            stats.norm.logpdf(steps),
            stats.norm.logpdf(effect, 0, c["effect_sd"]),
            stats.norm.logpdf(base, 0, c["base_sd"]),
        ]
        return sum(map(np.sum, terms))

    rng = np.random.default_rng(1)
    start = {
        "base": 2.0,
        "effect": rng.normal(size=5),
        "spread": 0.1,
        "form_sd": 0.1,
        "drift": 0.1,
        "noise": 0.2,
    }
    start |= {
        "usual_raw": rng.normal(size=6),
        "league_raw": rng.normal(size=data["P"]),
    }
    assert_same_density(model, run, start, original, plain)


def test_scorer_match():
    model, rows, run = one_run("scorer-match", 1)
    team, opponent = (rows[side].map(run.coords["team"].index) for side in ("team", "opponent"))
    covariates = np.column_stack(
        [rows.at_home - 0.5, 1 - rows.started, np.log(rows.market_goals / 1.35)]
    )

    rows = rows.assign(share=rows.time / rows.team.map(rows.groupby("team").date.nunique()))

    def plain(log_base, log_shape, effect, trait, attack_sd, defence_sd, attack, defence):
        log_ease = attack[team] + defence[opponent] + covariates @ effect
        total = rows.evidence @ log_ease
        players = rows.assign(exposure=rows.exposure * np.exp(log_ease)).groupby(
            ["usual", "player_id"]
        )
        totals = players[["evidence", "exposure", "share"]].sum()
        for (position, _), (goals, exposure, share) in totals.iterrows():
            i = run.coords["position"].index(position)
            log_mean = log_base[i] + trait[0] / (1 + share / 0.1)
            shape, rate = np.exp(log_shape[i]), np.exp(log_shape[i] - log_mean)
            kernel = log_integral(
                lambda u, a=shape + goals, b=rate + exposure: a * u - b * np.exp(u), -25, 3
            )
            total += kernel + shape * np.log(rate) - special.gammaln(shape)
        terms = [
            stats.norm.logpdf(log_base, -3, 2),
            stats.norm.logpdf(log_shape, 1.5, 1),
            stats.norm.logpdf([*effect, *trait]),
            stats.gamma.logpdf([attack_sd, defence_sd], 2, scale=1 / 8),
            stats.norm.logpdf([attack, defence], 0, [[attack_sd], [defence_sd]]),
        ]
        return total + sum(map(np.sum, terms))

    start = {"log_base": np.full(4, -2.0), "log_shape": np.ones(4), "effect": np.full(3, 0.4)}
    start |= {
        "trait": np.full(5, -0.3),
        "attack_sd": 0.2,
        "defence_sd": 0.2,
        "attack": np.linspace(-0.3, 0.3, 6),
        "defence": np.linspace(0.2, -0.2, 6),
    }
    assert_same_density(model, run, start, lambda **values: tuple(values.values()), plain)


def tracked_run(model, stat, which):
    rng = np.random.default_rng(4)
    games = GAMES.assign(referee=rng.choice(["A Whistle", "B Whistle", None], len(GAMES)))
    games[list(statistics.YELLOW_CARDS.sides)] = rng.binomial(9, 0.22, (len(games), 2))
    spec = model.spec(stat)
    run = stan_inputs(spec, model.rows(spec, checked(games)))[which]
    start = {"effect": rng.normal(0, 0.1, 7), "spread": 0.05}
    start |= {f"lasting_{x}": rng.normal(0, 0.05, 6) for x in ("attack", "defence")} | {"tie": 0.4}
    return run, start


def tracked_terms(data, c, effect, spread, attack, defence, tie, dispersion):
    """Each side's mean, and the log priors."""
    departure = (
        data["covariates"] @ effect + attack[data["team"] - 1] + defence[data["opponent"] - 1]
    )
    priors = [
        stats.norm.logpdf(effect, 0, c["effect_sd"]),
        stats.gamma.logpdf(spread, c["spread_shape"], scale=1 / c["spread_rate"]),
        stats.norm.logpdf([attack, defence], 0, spread),
        stats.norm.logpdf(tie, c["tie_mean"], c["tie_sd"]),
        stats.norm.logpdf(dispersion, c["dispersion_mean"], c["dispersion_sd"]),
    ]
    return np.exp(data["typical"] + data["leeway"] * departure), sum(map(np.sum, priors))


@pytest.mark.parametrize(("which", "dispersion"), [(0, -0.04), (1, 0.1)])
def test_match_for_goals(which, dispersion):
    model = models.MATCH_GOALS
    run, start = tracked_run(model, statistics.GOALS, which)
    start["dispersion"], seen = dispersion, run.data["count"].reshape(2, -1).T

    def plain(*values):
        mean, total = tracked_terms(run.data, model.default_priors, *values)
        for score, pair in zip(seen, mean.reshape(2, -1).T, strict=True):
            total += np.log(plain_counts.scores(*pair, values[-1], values[-2])[*score])
        return total

    assert_same_density(model, run, start, lambda **values: tuple(values.values()), plain)


@pytest.mark.parametrize("dispersion", [-0.05, 0.2])
def test_match_for_cards(dispersion):
    model = models.MATCH_COUNTS
    (run, start), c = tracked_run(model, statistics.YELLOW_CARDS, 1), model.default_priors
    start |= {"dispersion": dispersion, "referee_sd": 0.1, "strictness": np.array([0.1, -0.2])}

    def plain(*values):
        *shared, referee_sd, strictness = values
        mean, total = tracked_terms(run.data, c, *shared)
        mean = mean * np.exp(np.append(strictness, 0)[run.data["referee"] - 1])
        terms = [
            np.log(plain_counts.pmf(run.data["count"], mean, shared[-1])),
            np.log1p(shared[-2] * run.data["together"]),
            stats.gamma.logpdf(referee_sd, c["spread_shape"], scale=1 / c["referee_rate"]),
            stats.norm.logpdf(strictness, 0, referee_sd),
        ]
        return total + sum(map(np.sum, terms))

    assert_same_density(model, run, start, lambda **values: tuple(values.values()), plain)


def test_line_up():
    spec, rows = prepared("line-up", checked(simulate.appearances(GAMES[:18])), statistics.STARTED)
    run = stan_inputs(spec, rows)[0]
    data, rng = run.data, np.random.default_rng(2)

    def original(raw, team_sd, team_effect):
        return (
            data["peak"] + data["root"] @ raw - data["follow"] @ team_effect,
            team_sd,
            team_effect,
        )

    def plain(effect, team_sd, team_effect):
        logit = (
            data["typical"]
            + data["covariates"] @ effect
            + data["lever"] * team_effect[data["team"] - 1]
        )
        terms = [
            stats.bernoulli.logpmf(data["yes"], special.expit(logit)),
            stats.norm.logpdf(effect, 0, 2),
            stats.gamma.logpdf(team_sd, 3, scale=1 / 15),
            stats.norm.logpdf(team_effect, 0, team_sd),
        ]
        return sum(map(np.sum, terms))

    assert data["N"] == len(rows)
    start = {"raw": rng.normal(size=data["C"]), "team_sd": 0.2, "team_effect": rng.normal(size=6)}
    assert_same_density(spec.model, run, start, original, plain)
