"""A user's own priors, by function and by command."""

import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers import priors, verdicts
from soccer_model.store import ledger, library
from tests.helpers import cli, cli_json

WEAK = ["--prior=tau_shape=0.001", "--prior=tau_scale=0.001"]


def test_a_weak_prior_on_the_shipped_data_lowers_tau(home, stan):
    saved = cli_json("refit", "europe-2011-2017", "--name=weak", "--model=negative-binomial", *WEAK)
    assert saved["priors"] == {"tau_shape": 0.001, "tau_scale": 0.001}
    assert saved["fits"]["shots"]["negative-binomial"]["constants"]["tau_scale"] == 0.001
    before, after = (soccer_model.load(x).fit(None, "shots") for x in ("europe-2011-2017", "weak"))
    taus = [fit.draws("tau").mean() for fit in (before, after)]
    assert taus == pytest.approx([0.12, 0.07], abs=0.01)
    assert soccer_model.shots("Lyon", dataset="weak", model="match").mean > 0
    assert verdicts.ranking(library.load("weak").fits(after.stat)).passed is None
    assert "prior tau_scale = 0.001" in cli("list").stdout


def test_the_shipped_scorer_refits_from_its_totals(home, stan):
    mine = soccer_model.refit("champions-league-2018-2020", "alike", priors={"v_most": 0.002})
    (messi,) = soccer_model.scorers("Messi", dataset=mine).players
    assert mine.fit("scorer", "scored").draws("v").max() <= 0.002
    assert 0.19 < messi.mean < 0.26


def test_a_refit_agrees_with_a_fit_under_the_same_priors(home_with_simulated, files):
    asked = {"priors": {"alpha_rate": 3}, "models": ["poisson"]}
    direct = soccer_model.fit(files["matches"], "direct", **asked)
    again = soccer_model.refit("simulated", "again", stats=["shots"], **asked)
    assert again.files["shots/poisson/posterior.nc"] == direct.files["shots/poisson/posterior.nc"]
    infos = [fit.info for fit in again.fits(again.stats()[0]) if "elpd_loo" in fit.info]
    best = max(info["elpd_loo"] for info in infos)
    assert [x["elpd_diff"] for x in infos] == pytest.approx(
        [x["elpd_loo"] - best for x in infos], abs=1e-3
    )
    assert library.load("simulated").fit("poisson", "shots").spec.priors["alpha_rate"] == 1


@pytest.mark.parametrize(
    ("model", "stat", "change"),
    [
        ("match", "shots", {"noise_rate": 27}),
        ("match", "goals", {"spread_rate": 150}),
        ("player-match", "assists", {"attack_rate": 14}),
        ("line-up", "started", {"team_rate": 22}),
    ],
)
def test_reweighting_previews_the_refit_of_a_model_with_many_runs(
    home_with_simulated, model, stat, change
):
    fit = library.load("simulated").fit(model, stat)
    preview = priors.reweighted(fit, fit.spec.priors | change)
    mine = soccer_model.refit("simulated", "mine", priors=change, models=[model], stats=[stat])
    refitted, means = priors.top_level(mine.fit(model, stat))["mean"], preview.means
    assert preview.is_reliable
    assert ((means.moved - refitted) / means.sd).abs().max() < 0.25
    assert ((means.fitted - refitted) / means.sd).abs().max() > 0.25


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"priors": {}}, "at least one prior"),
        ({"priors": {"tau": 1}}, "no chosen model has the prior constant 'tau'"),
        ({"priors": {"tau_scale": 0}}, "tau_scale must be a number above 0"),
        ({"priors": {"mu_mean": float("nan")}}, "mu_mean must be a number"),
        ({"priors": {"noise_rate": 9}}, "match needs every row"),
        ({"priors": {"r_most": 9}, "models": ["scorer"]}, "has no scorer fit"),
        ({"priors": {"r_most": 9}, "models": ["poisson", "negative-binomial"]}, "poisson has none"),
    ],
)
def test_what_cannot_be_refitted_is_refused_with_its_cause(home, asked, cause):
    with pytest.raises(SoccerModelError, match=f"(?i){cause}"):
        soccer_model.refit("europe-2011-2017", "mine", **asked)
    assert not library.exists("mine")


@pytest.mark.parametrize("prior", ["tau_scale", "tau_scale=", "tau_scale=low"])
def test_a_prior_without_a_number_is_refused(home, prior):
    assert (
        "takes NAME=VALUE" in cli("refit", "europe-2011-2017", "--name=x", "--prior", prior).stderr
    )


def test_a_bet_on_a_refit_is_settled_with_those_on_its_original(home_with_simulated):
    mine = soccer_model.refit("simulated", "mine", priors={"alpha_rate": 2}, stats=["shots"])
    assert ledger.origin(mine) == ledger.origin(library.load("simulated")) == "simulated"
