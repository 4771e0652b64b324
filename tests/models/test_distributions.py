import numpy as np
import pytest
import xarray as xr
from arviz_stats.base import array_stats
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from soccer_model import models
from soccer_model.answers import lines
from soccer_model.distributions import counts
from soccer_model.distributions.chance import Chance, beta_mixture, gamma_mixture
from soccer_model.distributions.counts import Counts
from soccer_model.models.fit import Fit
from soccer_model.statistics import SHOTS

MEANS = st.lists(st.floats(0.05, 60), min_size=1, max_size=5).map(np.array)


@given(MEANS, st.floats(2, 500))
def test_mixtures_match_scipy(mean, size):
    poisson, spread = counts.mixture(mean[None])[0], counts.mixture(mean[None], np.array([size]))[0]
    k = np.arange(len(spread))[:, None]
    np.testing.assert_allclose(
        spread, stats.nbinom.pmf(k, size, size / (size + mean)).mean(1), atol=1e-12
    )
    k = np.arange(len(poisson))[:, None]
    np.testing.assert_allclose(poisson, stats.poisson.pmf(k, mean).mean(1), atol=1e-12)
    assert poisson.sum() == pytest.approx(1)


@given(MEANS, st.floats(0.5, 500), st.integers(0, 80))
def test_log_probabilities_match_scipy(mean, size, y):
    found = counts.log_pmf(np.array([y]), mean[None], np.full(len(mean), size))[0]
    np.testing.assert_allclose(found, stats.nbinom.logpmf(y, size, size / (size + mean)), atol=1e-8)
    np.testing.assert_allclose(
        counts.log_pmf(np.array([y]), mean[None])[0], stats.poisson.logpmf(y, mean)
    )


@given(st.lists(st.integers(1, 100), min_size=1, max_size=12), st.floats(0.05, 0.999))
def test_a_count_hdi_is_the_shortest_then_fullest_run(weights, mass):
    pmf = np.array(weights) / sum(weights)
    runs = [(j - i, -pmf[i : j + 1].sum()) for i in range(len(pmf)) for j in range(i, len(pmf))]
    width, held = min(run for run in runs if -run[1] >= mass - 1e-12)
    low, high, found = Counts(pmf).hdi(mass)
    assert (high - low, found, found) == pytest.approx((width, -held, pmf[low : high + 1].sum()))


@given(st.integers(0, 1000), st.floats(0.5, 0.99))
def test_the_interval_of_draws_is_arvizs(seed, mass):
    draws = np.random.default_rng(seed).gamma(3, size=(2, 500))
    np.testing.assert_allclose(counts.interval(draws, mass), array_stats.hdi(draws, mass))


@given(st.floats(0.02, 60), st.floats(5, 300))
def test_continuous_mixtures_match_scipy(a, b):
    a, b = np.array([a, a + 2]), np.array([b, b + 5])
    for mixture, cdf in [
        (beta_mixture, stats.beta(a, b).cdf),
        (gamma_mixture, stats.gamma(a, scale=1 / b).cdf),
    ]:
        points, found = mixture(a, b)
        inside = points < 5
        np.testing.assert_allclose(found[inside], cdf(points[inside, None]).mean(1), atol=0.003)


def test_a_chances_hdi_and_its_successes_match_closed_forms():
    chance, exact = Chance(0.3, *beta_mixture(np.array([6.0]), np.array([14.0]))), stats.beta(6, 14)
    below = optimize.minimize_scalar(
        lambda p: exact.ppf(p + 0.95) - exact.ppf(p), bounds=(0, 0.05)
    ).x
    assert chance.hdi() == pytest.approx(exact.ppf([below, below + 0.95]), abs=0.002)
    np.testing.assert_allclose(
        chance.successes(5).pmf, stats.betabinom.pmf(range(6), 5, 6, 14), atol=1e-3
    )


def test_an_infinite_density_at_zero_starts_its_hdi_there():
    chance = Chance(0.01, *beta_mixture(np.array([0.1]), np.array([9.9])))
    assert chance.hdi() == pytest.approx((0, stats.beta.ppf(0.95, 0.1, 9.9)), abs=5e-4)
    assert chance.bin_masses(np.array([0, 0.01]))[0] == pytest.approx(
        stats.beta.cdf(0.01, 0.1, 9.9), abs=1e-3
    )


def test_fair_odds_break_even_on_whole_and_half_lines():
    table = lines.ladder(Counts(stats.poisson.pmf(range(60), 12))).set_index("line")
    assert table.push[12] == pytest.approx(stats.poisson.pmf(12, 12))
    assert table.fair_over[12.5] == pytest.approx(1 / stats.poisson.sf(12, 12))
    np.testing.assert_allclose(table.over * table.fair_over + table.push, 1)
    np.testing.assert_allclose(
        lines.expected_value(table.under, table.over, table.fair_under), 0, atol=1e-12
    )


@given(MEANS, st.floats(0.1, 1))
def test_pairs_of_counts_match_scipy(mean, share):
    other = share * mean[::-1]
    joint = counts.joint(mean, other)
    k = np.arange(len(joint))[:, None]
    expected = stats.poisson.pmf(k, mean) @ stats.poisson.pmf(k, other).T / len(mean)
    np.testing.assert_allclose(joint, expected, atol=1e-12)
    assert joint.sum() == pytest.approx(1)


@given(st.integers(1, 1100))
def test_every_draw_of_a_long_mixture_counts_once(draws):
    a, b = np.linspace(0.3, 20, draws), np.linspace(30, 2, draws)
    points, cdf = beta_mixture(a, b)
    expected = stats.beta.cdf(points[::10, None], a, b).mean(1)
    np.testing.assert_allclose(cdf[::10], expected, atol=1e-3)


NAMES = st.sampled_from("abc")


@given(
    st.permutations(["chain", "draw", "x", "y", "z"]),
    st.dictionaries(st.sampled_from("xyz"), NAMES | st.lists(NAMES, max_size=4)),
)
def test_a_fits_draws_are_those_that_xarray_selects(dims, labels):
    values = np.arange(3**5).reshape([3] * 5)
    posterior = xr.Dataset({"v": (dims, values)}, {dim: list("abc") for dim in "xyz"})
    expected = posterior.v.sel(labels).transpose(..., "chain", "draw")
    found = Fit(models.POISSON.spec(SHOTS), load=lambda: posterior).draws("v", **labels)
    np.testing.assert_array_equal(found, expected.to_numpy().reshape(*expected.shape[:-2], 9))
