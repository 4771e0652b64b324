"""Each verdict on 20 seeded datasets from a right model, and on 20 from a named wrong one."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from soccer_model import models, statistics
from soccer_model.answers import priors, record, verdicts
from soccer_model.answers.player_profile import beyond_luck
from soccer_model.data import simulate
from soccer_model.evaluation import checks, comparison, convergence, scores
from soccer_model.evaluation.convergence import Diagnostics
from soccer_model.evaluation.record import by_tenths
from soccer_model.inference import fitting, sampling
from soccer_model.models.base import Effort
from soccer_model.models.fit import Fit
from soccer_model.models.team import sides
from soccer_model.store import library
from soccer_model.tables import Shelf
from tests.helpers import checked

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stan")]

SEEDS, ENOUGH = range(20), 18
BRIEF = Effort(warmup=100, draws=300, chains=1)
WEAK = {"tau_shape": 0.001, "tau_scale": 0.001}
GAMES = simulate.matches(30, 80, seed=5)
SIDES = sides.one_side(sides.with_counts(GAMES.assign(minutes=90), statistics.SHOTS), 1)
NB, POISSON, REGRESSION = models.NEGATIVE_BINOMIAL, models.POISSON, models.POISSON_REGRESSION


def tally(judge, outcome):
    return sum(found.passed is outcome for found in sampling.in_parallel(judge, list(SEEDS)))


def fitted(model, stat, rows, seed, effort=BRIEF, **constants):
    spec = model.spec(stat, **constants)
    inputs = model.stan_inputs(spec, rows)
    runs = [(x, sampling.sample(spec, x, effort, seed + i).draws) for i, x in enumerate(inputs)]
    return fitting.combined(spec, rows, runs), runs


def with_checks(model, stat, rows, seed, **constants):
    fit, runs = fitted(model, stat, rows, seed, **constants)
    found = checks.of_forecasts(rows, model.unit, model.from_earlier_rows(fit, rows, runs))
    return replace(fit, tables=fit.tables.adding(found))


def shots(seed, jump=0.0):
    """From the negative binomial, whose level may `jump` halfway."""
    rng, team = np.random.default_rng(seed), pd.factorize(SIDES.team)[0]
    log_mean = rng.normal(2.1, 0.15, 30)[team] + SIDES.p + jump * (SIDES.index > len(SIDES) / 2)
    return SIDES.assign(observed=rng.negative_binomial(15, 15 / (15 + np.exp(log_mean))))


def of_leagues(seed):
    """Four leagues' teams, which are enough to learn how much teams differ."""
    leagues = (shots(4 * seed + i).assign(team=SIDES.team + f" {i}") for i in range(4))
    return pd.concat(leagues, ignore_index=True)


def appearances(seed):
    """2,000 very different players, with six appearances each."""
    rng, player = np.random.default_rng(seed), np.tile(np.arange(2000), 6)
    goals = rng.binomial(1, rng.beta(0.8, 5, 2000)[player])
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(6).repeat(2000), "W")
    columns = {"date": days, "player_id": player.astype(str), "goals": goals, "observed": goals}
    return pd.DataFrame(columns).assign(team="A", position="Forward", usual="Forward")


@cache
def classic(seed, model=NB, jump=0.0):
    weak = WEAK if "tau_scale" in model.default_priors else {}
    return with_checks(model, statistics.SHOTS, shots(seed, jump), seed, **weak)


@cache
def scorer(seed):
    return with_checks(models.SCORER, statistics.SCORED, appearances(seed), seed)


@cache
def match(seed):
    rng, games = np.random.default_rng(seed), GAMES[:450].filter(["date", "home", "away"])
    home, away = (games[side].str[10:].astype(int).to_numpy() - 1 for side in ("home", "away"))
    u, w = rng.normal(0, 0.1, (2, 30))
    pace, edge = (
        rng.normal(3.5 + u[home] + u[away], 0.17),
        rng.normal(0.2 + w[home] - w[away], 0.25),
    )
    counts = rng.poisson(np.array([pace + edge, pace - edge]) ** 2)
    tables = checked(games.assign(home_shots=counts[0], away_shots=counts[1]))
    rows = models.MATCH.rows(models.MATCH.spec(statistics.SHOTS), tables)
    return with_checks(models.MATCH, statistics.SHOTS, rows, seed)


@cache
def player_match(seed):
    rng, rows = np.random.default_rng(seed), appearances(seed).query("player_id.str.len() < 4")
    rate = rng.gamma(2, 0.6, 1000)[rows.player_id.astype(int)]
    rows = rows.assign(player=rows.player_id, goals=0, shots=rng.poisson(rate))
    model, stat = models.PLAYER_MATCH, statistics.PLAYER_SHOTS
    tables = checked(rows[["date", "player", "player_id", "position", "goals", "shots"]])
    return with_checks(model, stat, model.rows(model.spec(stat), tables), seed)


def forecaster(rows, chances):
    found = checks.of_forecasts(rows, "player_id", np.column_stack([1 - chances, chances]))
    return Fit(models.SCORER.spec(statistics.SCORED), tables=Shelf().adding(found))


def one_chance_for_all(seed):
    rows = appearances(seed)
    return forecaster(rows, np.full(len(rows), rows.goals.mean()))


def barely_pooled(seed):
    rows = appearances(seed)
    own = rows.groupby("player_id").goals
    return forecaster(rows, ((own.cumsum() - rows.goals + 0.1) / (own.cumcount() + 0.7)).to_numpy())


def of(table):
    return lambda fit: verdicts.residuals(fit, table)


OF_ANY = {table: of(table) for table in ("by_order", "by_fitted", "by_unit")}
OF_COUNTS = OF_ANY | {"variance": verdicts.dispersion, "coverage": verdicts.coverage}
EVERY = OF_COUNTS | {"by_chance": of("by_chance")}
RIGHT = {classic: EVERY, scorer: OF_ANY, match: OF_COUNTS, player_match: OF_COUNTS}
WRONG = [
    ("variance", "a Poisson on wider counts", lambda seed: classic(seed, REGRESSION)),
    ("coverage", "a Poisson on wider counts", lambda seed: classic(seed, REGRESSION)),
    ("by_chance", "a model that ignores the odds", lambda seed: classic(seed, POISSON)),
    ("by_order", "one level where it jumps", lambda seed: classic(seed, NB, 0.15)),
    ("by_fitted", "too little pooling", barely_pooled),
    ("by_unit", "one chance for every player", one_chance_for_all),
]


@pytest.mark.parametrize(("right", "check"), [(fit, name) for fit in RIGHT for name in RIGHT[fit]])
def test_a_check_of_fit_passes_the_right_model(right, check):
    assert tally(lambda seed: EVERY[check](right(seed)), True) >= ENOUGH


@pytest.mark.parametrize(("check", "name", "wrong"), WRONG)
def test_a_check_of_fit_fails_a_wrong_one(check, name, wrong):
    assert tally(lambda seed: EVERY[check](wrong(seed)), False) >= ENOUGH, name


def test_one_wrong_group_fails_the_variance_though_the_whole_is_right():
    def judge(seed):
        rng, mean = np.random.default_rng(seed), np.repeat([0.05, 0.35], [22800, 1200])
        goals = rng.poisson(mean * np.where(mean > 0.1, rng.gamma(0.4, 2.5, len(mean)), 1))
        rows = pd.concat([appearances(seed)] * 2, ignore_index=True).assign(observed=goals)
        found = checks.of_forecasts(rows, "player_id", stats.poisson.pmf(range(30), mean[:, None]))
        return verdicts.dispersion(replace(scorer(0), tables=Shelf().adding(found)))

    assert tally(judge, False) >= ENOUGH


def test_a_forecast_does_not_change_with_its_own_outcome_or_a_later_one():
    rows = shots(0)
    changed = rows.assign(observed=rows.observed + 5 * (rows.index >= 600))
    before, after = (NB.from_earlier_rows(classic(0), x, [])[:, :30] for x in (rows, changed))
    np.testing.assert_allclose(before[:601], after[:601], atol=1e-9)
    assert np.abs(before[-1] - after[-1]).max() > 0.001


@pytest.mark.parametrize(("effort", "passed"), [(Effort(100), True), (Effort(20, 15), False)])
def test_convergence(effort, passed):
    def judge(seed):
        fit, [(run, draws)] = fitted(POISSON, statistics.SHOTS, shots(seed), seed, effort)
        tables = Shelf().adding(Diagnostics(convergence.by_parameter(run, draws), pd.DataFrame()))
        return verdicts.convergence(Fit(fit.spec, {"divergences": 0}, tables))

    assert tally(judge, passed) >= ENOUGH


@pytest.mark.parametrize(("constants", "passed"), [(WEAK, True), ({"b_sd": 0.02} | WEAK, False)])
def test_sensitivity_tells_a_weak_prior_from_one_that_fights_the_data(constants, passed):
    def judge(seed):
        effort, rows = replace(BRIEF, draws=2000), of_leagues(seed)
        fit, [(_, draws)] = fitted(REGRESSION, statistics.SHOTS, rows, seed, effort, **constants)
        found = Diagnostics(pd.DataFrame(), comparison.sensitivity(fit.spec, [draws]))
        return verdicts.sensitivity(replace(fit, tables=Shelf().adding(found)))

    assert tally(judge, passed) >= ENOUGH


def ranked(fits, rows):
    rated = {}
    for fit in fits:
        figures, elpd = comparison.criteria(fit, rows)
        rated[replace(fit, info=figures)] = elpd
    comparison.rank(rated)
    return verdicts.ranking(list(rated))


def test_loo_names_the_right_model():
    found = [ranked([classic(seed, REGRESSION), classic(seed)], shots(seed)) for seed in SEEDS]
    assert sum(x.passed and "negative-binomial predicts best" in x.text for x in found) >= ENOUGH


def test_loo_is_called_unreliable_where_single_rows_decide_the_fit():
    def judge(seed):
        rows = shots(seed).drop_duplicates("team", ignore_index=True)
        rows["observed"] = np.random.default_rng(seed).geometric(0.03, len(rows))
        return ranked(
            [fitted(m, statistics.SHOTS, rows, seed)[0] for m in (POISSON, REGRESSION)], rows
        )

    assert tally(judge, False) >= ENOUGH


def plausible(counts, **change):
    constants, rng = models.MATCH.default_priors | change, np.random.default_rng(0)
    made_up = models.MATCH.prior_counts(constants, rng, (500, 300))
    return priors.plausibility(pd.Series(np.bincount(counts.astype(int))), made_up)[0]


def test_the_priors_allow_their_own_data():
    def judge(seed):
        rng = np.random.default_rng([seed, 1])  # apart from the page's own made-up datasets
        return plausible(models.MATCH.prior_counts(models.MATCH.default_priors, rng, (1, 3000))[0])

    assert tally(judge, True) >= ENOUGH


def test_priors_with_ten_times_the_noise_conflict_with_football():
    def judge(seed):
        return plausible(simulate.matches(20, 76, seed=seed).home_shots, noise_rate=1.8)

    assert tally(judge, False) >= ENOUGH


def test_ten_times_the_noise_does_not_turn_the_prior_check_green():
    europe = library.load(None)
    fit = europe.fit("match", "shots")
    usual, noisy = (
        priors.plausibility(*priors.predictive(europe, fit, fit.spec.priors | change))[0]
        for change in ({}, {"noise_rate": 1.8})
    )
    assert (usual.passed, noisy.passed) == (True, False)


@pytest.mark.parametrize("model", [model for model in models.ALL if model.priors], ids=repr)
def test_every_prior_reaches_the_made_up_data(model):
    """The tie is between two sides, and by design leaves each one's own counts as they are."""

    def made_up(constants):
        return model.prior_counts(constants, np.random.default_rng(0), (20, 200))

    usual = model.default_priors
    changed = {name: 0.3 * value - 0.2 * name.endswith("mean") for name, value in usual.items()}
    idle = [
        name for name in usual if (made_up(usual | {name: changed[name]}) == made_up(usual)).all()
    ]
    assert set(idle) <= {"tie_mean", "tie_sd"}


@pytest.mark.parametrize(
    ("size", "passed"), [(1e6, True), (12, False)], ids=["right", "too narrow"]
)
def test_a_track_records_coverage(size, passed):
    def judge(seed):
        rng = np.random.default_rng(seed)
        mean = rng.uniform(8, 18, 2000)
        seen = rng.negative_binomial(size, size / (size + mean))
        held = scores.coverage(
            *scores.pit_range(stats.poisson.pmf(range(90), mean[:, None]), seen)
        ).held
        row = {f"cover_{100 * level:.0f}": share for level, share in held.items()}
        return record.coverage(pd.DataFrame([row | {"rows": len(mean)}]))[0]

    assert tally(judge, passed) >= ENOUGH


@pytest.mark.parametrize(
    ("boldness", "passed"), [(1, True), (1.5, False)], ids=["right", "too bold"]
)
def test_a_track_records_reliability(boldness, passed):
    def judge(seed):
        rng = np.random.default_rng(seed)
        logit = rng.normal(-1, 1, 3000)
        said, true = (stats.logistic.cdf(x) for x in (boldness * (logit + 1) - 1, logit))
        rows = pd.DataFrame({"mean": said, "observed": rng.binomial(1, true)})
        return record.reliability(by_tenths(rows, yes_or_no=True))

    assert tally(judge, passed) >= ENOUGH


@pytest.mark.parametrize(("skill", "passed"), [(1, None), (1.8, True), (0.4, False)])
def test_finishing_is_put_down_to_luck_only_for_an_average_finisher(skill, passed):
    def judge(seed):
        rng = np.random.default_rng(seed)
        chances = rng.beta(1, 8, 400)
        return beyond_luck(rng.binomial(1, (skill * chances).clip(max=1)).sum(), chances.sum())

    assert tally(judge, passed) >= ENOUGH
