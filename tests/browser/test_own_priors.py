"""The pages that judge a model, on a user's tiny dataset and on fits that should not be trusted."""

import numpy as np
import pytest
from playwright.sync_api import expect

import soccer_model
from soccer_model import models
from soccer_model.data import simulate
from soccer_model.evaluation import convergence
from soccer_model.models.base import Effort
from tests.browser.driver import answer, enter, main, serving, visit
from tests.browser.test_every_page import open_every_tab
from tests.helpers import COMMAND

CLASSIC = ["poisson", "poisson-regression"]


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, stan):
    games = simulate.matches(12, 5).filter(regex="date|home$|away$|shots$|odds")
    wild = games.assign(home_shots=np.resize([1, 70, 3, 45, 2], len(games)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOCCER_MODEL_HOME", str(tmp_path_factory.mktemp("teacher")))
        soccer_model.fit(games, "tiny", models=[*CLASSIC, "match"])
        soccer_model.fit(wild, "wild", models=CLASSIC)
        # Such a fit is never saved, but one may have been under other limits.
        with pytest.MonkeyPatch.context() as lax:
            lax.setattr(convergence, "faults", lambda *_: [])
            lax.setattr(type(models.POISSON), "effort", Effort(warmup=20, draws=30))
            soccer_model.fit(games, "hasty", models=["poisson"])
        with serving([*COMMAND, "serve"]) as (address, _):
            yield address


@pytest.mark.parametrize("name", ["fit", "models", "convergence", "comparison"])
def test_every_tab_draws_for_thirty_matches(page, own_site, name):
    open_every_tab(page, f"{own_site}/{name}?dataset=tiny")
    expect(main(page)).to_contain_text("30 matches")


def test_an_unconverged_fit_and_an_unreliable_loo_are_said_to_be(page, own_site):
    visit(page, f"{own_site}/convergence?dataset=hasty")
    expect(main(page)).to_contain_text("Not converged, so do not trust this fit")
    visit(page, f"{own_site}/comparison?dataset=wild")
    expect(answer(page)).to_contain_text("LOO is unreliable here")


def test_shrinkage_shows_whoever_is_named(page, own_site):
    visit(page, f"{own_site}/fit?dataset=champions-league-2018-2020&tab=Shrinkage")
    enter(page, "Player", "Neymar")
    expect(answer(page)).to_contain_text("from a raw 0.462 to 0.3")
    expect(answer(page)).to_contain_text("on a record of 13 matches")


def test_the_button_refits_what_reweighting_cannot_tell(page, own_site):
    weak = "negative-binomial.tau_shape=0.001&negative-binomial.tau_scale=0.001"
    visit(page, f"{own_site}/models?tab=Priors&{weak}")
    expect(main(page)).to_contain_text("The saved draws cannot tell")
    page.get_by_role("button", name="Refit with these priors").click()
    expect(main(page)).to_contain_text("my-priors beside europe-2011-2017", timeout=120_000)
    row = page.get_by_role("row").filter(has_text="how much teams differ")
    taus = [float(text) for text in row.get_by_role("cell").all_inner_texts()[1:]]
    assert taus == pytest.approx([0.12, 0.07], abs=0.01)
    page.get_by_role("link", name="Open my-priors").click()
    expect(main(page)).to_contain_text("in negative-binomial: tau_shape = 0.001, tau_scale = 0.001")
    expect(main(page)).to_contain_text("InvGamma(0.001, 0.001)")
