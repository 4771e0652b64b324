from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from arviz_stats import loo, psense
from scipy import stats

import soccer_model
from soccer_model import SoccerModelError, models
from soccer_model.answers import about, chains, priors, verdicts
from soccer_model.data import simulate
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.evaluation import convergence, scores
from soccer_model.evaluation.convergence import Diagnostics
from soccer_model.inference import sampling, tuned
from soccer_model.models.base import Effort
from soccer_model.models.fit import Fit
from soccer_model.models.player.roster import Roster
from soccer_model.store import library
from soccer_model.tables import Shelf
from tests.helpers import prepared, stan_inputs

HOPELESS = Effort(warmup=20, draws=15)


def test_an_unconverged_fit_gets_a_failing_verdict(simulated):
    spec, rows = prepared("negative-binomial", simulated.rows)
    (stan_input,) = stan_inputs(spec, rows)
    sample = sampling.sample(spec, stan_input, HOPELESS, 1)
    tables = Shelf().adding(
        Diagnostics(convergence.by_parameter(stan_input, sample.draws), pd.DataFrame())
    )
    verdict = verdicts.convergence(Fit(spec, {"divergences": sample.divergences}, tables))
    assert verdict.passed is False
    assert "the chains disagree" in verdict.text
    assert verdicts.convergence(simulated.fit(spec.model, "shots")).passed


def test_it_is_retried_then_refused_and_replaces_nothing(home_with_simulated, files, monkeypatch):
    before, efforts, samples = soccer_model.diagnose("simulated"), [], sampling.samples
    monkeypatch.setattr(type(models.get("poisson")), "effort", HOPELESS)
    monkeypatch.setattr(
        sampling, "samples", lambda *args: efforts.append(args[2].thin) or samples(*args)
    )
    with pytest.raises(SoccerModelError, match="did not converge, even with longer chains"):
        soccer_model.fit(files["matches"], "simulated", models=["poisson"], replace=True)
    assert set(efforts) == {1, 2, 4}
    assert soccer_model.diagnose("simulated") == before


@pytest.mark.parametrize("name", ["negative-binomial", "scorer", "scorer-match"])
def test_a_lengthened_run_keeps_its_draws_and_goes_on_as_it_was(simulated, name):
    spec, rows = prepared(name, simulated.rows)
    first, longer = sampling.samples(spec, stan_inputs(spec, rows)[0], spec.model.effort, 1, 2)
    half = first.draws.sizes["draw"] // 2
    np.testing.assert_allclose(longer.steps.step_size, first.steps.step_size, rtol=1e-4)
    assert longer.steps.n_steps.mean() == pytest.approx(first.steps.n_steps.mean(), rel=0.15)
    for key, old in first.draws.items():
        if "draw" in old.dims:
            kept, new = np.split(longer.draws[key].to_numpy(), [half], axis=1)
            np.testing.assert_array_equal(kept, old[:, 1::2])
            assert (new != kept).mean() > 0.99
            gaps = (new.mean((0, 1)) - kept.mean((0, 1))) / kept.std((0, 1))
            assert np.abs(gaps).max() < 0.3


def test_divergences_and_stuck_chains_are_faults(simulated):
    fit = simulated.fit("poisson", "shots")
    assert (
        "3 of the sampler's steps diverged"
        in verdicts.convergence(replace(fit, info={"divergences": 3})).text
    )
    assert convergence.faults(fit.tables[Diagnostics].convergence.assign(rhat=np.nan), 0)


def elpd(log_likelihood, shape):
    draws = {"y": (("chain", "draw", "row"), log_likelihood.reshape(*shape, -1))}
    tree = xr.DataTree.from_dict(
        {"posterior": xr.Dataset(draws), "log_likelihood": xr.Dataset(draws)}
    )
    return loo(tree, reff=1).elpd


def test_dic_and_loo_against_scipy_and_arviz(simulated):
    fit = simulated.fit("negative-binomial", "shots")
    rows = fit.model.rows(fit.spec, simulated.rows)

    def terms(a, b, r):
        return stats.nbinom.logpmf(
            rows.observed.to_numpy(), r, r / (r + np.exp(a + b * rows.p.to_numpy()))
        )

    draws = fit.draws("a", team=rows.team).T, fit.draws("b")[:, None], fit.draws("r")[:, None]
    deviance, at_means = (
        -2 * terms(*draws).sum(1).mean(),
        -2 * terms(*(x.mean(0) for x in draws)).sum(),
    )
    assert fit.info["dic"] == pytest.approx(2 * deviance - at_means)
    assert fit.info["elpd_loo"] == pytest.approx(elpd(terms(*draws), (4, 1000)), abs=0.7)


def test_the_scorers_dic_is_that_of_sampled_chances(simulated):
    fit = simulated.fit("scorer", "scored")
    players = fit.tables[Roster].players
    chances = np.array(
        [chains.of_player(simulated, fit, player).ravel() for player in players.index]
    )
    hits, misses = (
        players.scored.to_numpy()[:, None],
        (players.appearances - players.scored).to_numpy()[:, None],
    )

    def deviance(theta):
        return (
            -2
            * (hits * np.log(np.maximum(theta, 1e-300)) + misses * np.log1p(-theta)).sum(0).mean()
        )

    assert fit.info["mean_deviance"] == pytest.approx(deviance(chances), abs=1)
    assert fit.info["penalty"] == pytest.approx(
        deviance(chances) - deviance(chances.mean(1, keepdims=True)), abs=1
    )


def test_scores_against_their_definitions():
    rng = np.random.default_rng(0)
    observed, pmf = rng.poisson(6, 20_000), np.tile(stats.poisson.pmf(range(40), 6), (20_000, 1))
    found = scores.scored(pmf, observed)
    k = np.arange(40)
    kernel = (
        pmf[0] @ np.abs(k - observed[0]) - pmf[0] @ np.abs(np.subtract.outer(k, k)) @ pmf[0] / 2
    )
    assert found["crps"][0] == pytest.approx(kernel)
    np.testing.assert_allclose(found["log_score"], stats.poisson.logpmf(observed, 6))
    assert list(scores.coverage(found["pit_low"], found["pit_high"]).held) == pytest.approx(
        [0.5, 0.8, 0.95], abs=0.01
    )


def test_counts_near_poisson_are_said_to_be(simulated):
    assert not soccer_model.shots("Manchester United").notes
    fit = simulated.fit("negative-binomial", "shots")
    pressed = replace(fit, load=lambda: fit.posterior.assign(r=45 + fit.posterior.r / 10))
    assert "close to Poisson" in about.remarks(pressed)[0]


def test_reweighting_to_another_prior_agrees_with_refitting(simulated):
    spec, rows = prepared("poisson", simulated.rows, alpha_rate=1.5)
    refitted = sampling.sample(spec, *stan_inputs(spec, rows), spec.model.effort, 1).draws.alpha
    found = priors.reweighted(simulated.fit("poisson", "shots"), spec.priors)
    assert found.is_reliable
    assert found.means.moved["alpha"] == pytest.approx(float(refitted.mean()), rel=0.04)
    assert found.means.fitted["alpha"] > 1.15 * refitted.mean()


def test_a_bound_that_rules_out_the_draws_is_not_said_to_change_nothing():
    fit = library.load(None).fit("negative-binomial", "shots")
    r = fit.draws("r")

    def under(bound):
        return priors.reweighted(fit, fit.spec.priors | {"r_most": bound})

    assert not under(5).is_reliable
    assert under(29).means.moved["r"] == pytest.approx(r[r < 29].mean())
    assert under(500).means.moved["r"] == pytest.approx(r.mean())


def test_sensitivity_against_arviz(simulated):
    fit = simulated.fit("negative-binomial", "shots")
    tau = fit.posterior[["tau"]].astype(float)
    density = tau.map(lambda x: x.copy(data=stats.invgamma.logpdf(x**2, 0.5, scale=0.5)))
    theirs = psense(xr.DataTree.from_dict({"posterior": tau, "log_prior": density})).tau
    assert fit.tables[Diagnostics].sensitivity.sensitivity["tau"] == pytest.approx(
        float(theirs), rel=0.05
    )


@pytest.mark.parametrize("dispersion", [-0.1, 0, 0.3])
def test_outcomes_against_scipy(dispersion):
    truth = {-0.1: stats.binom(10, 0.3), 0: stats.poisson(3), 0.3: stats.nbinom(1 / 0.3, 1 / 1.9)}
    outcomes, k = Outcomes(np.full((8, 5000), 3.0), dispersion), np.arange(8)
    np.testing.assert_allclose(outcomes.log_likelihood(k)[:, 0], truth[dispersion].logpmf(k), 1e-6)
    np.testing.assert_allclose(outcomes.mixed()[0, :8], truth[dispersion].pmf(k), 1e-6)
    drawn = outcomes.simulated(np.random.default_rng(0))
    assert (drawn.mean(), drawn.var()) == pytest.approx(truth[dispersion].stats(), rel=0.04)


def test_a_pilots_metric_is_the_covariance_of_a_normal_posterior():
    rng = np.random.default_rng(0)
    root = np.eye(20) + 0.15 * rng.normal(size=(20, 20))
    covariance = root @ root.T
    positions = rng.normal(size=(60, 20)) @ root.T
    found = tuned.metric(positions, -positions @ np.linalg.inv(covariance))
    assert np.linalg.eigvals(np.linalg.solve(covariance, found)).real == pytest.approx(1, abs=0.2)


def test_a_run_keeps_none_of_stans_output_but_its_own_draws(simulated):
    spec, rows = prepared("poisson", simulated.rows)
    for variable in sampling.sample(
        spec, *stan_inputs(spec, rows), spec.model.effort, 1
    ).draws.values():
        held = variable.data if variable.data.base is None else variable.data.base
        assert held.nbytes == 4 * variable.size


def test_a_fit_keeps_its_specification_and_nothing_reads_the_defaults_again(
    home, stan, monkeypatch
):
    model = models.NEGATIVE_BINOMIAL
    with monkeypatch.context() as patch:
        patch.setattr(type(model), "default_priors", model.default_priors | {"r_most": 6})
        soccer_model.fit(simulate.matches(), "bounded", models=[model], seed=5)
    fit = library.load("bounded").fit(model, "shots")
    assert (fit.spec.priors["r_most"], fit.spec.seed) == (6, 5)
    assert "its bound of 6," in about.remarks(fit)[0]
    seen, sample = [], sampling.sample
    monkeypatch.setattr(
        sampling, "sample", lambda spec, *rest: seen.append(spec) or sample(spec, *rest)
    )
    soccer_model.track_record("bounded", "2024-02-20")
    assert {(spec.priors["r_most"], spec.seed) for spec in seen} == {(6, 5)}
