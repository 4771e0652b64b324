"""A statistic that is only an entry and its column names reaches every command and page."""

import numpy as np
import pandas as pd
import pytest

import soccer_model
from soccer_model import models, statistics
from soccer_model.data import simulate
from soccer_model.ui import frame
from tests.helpers import cli_json
from tests.test_pages import PAGES, move_every_prior_slider, run, tabs

GAMES = simulate.matches(8, 24).drop(columns=list(simulate.ON_TARGET))
GAMES[["HC", "AC"]] = np.random.default_rng(0).poisson([6, 4], (len(GAMES), 2))


@pytest.fixture(scope="module")
def dataset(stan):
    fitted = soccer_model.fit([GAMES, simulate.template("fixtures")], "corners", models=["match"])
    yield soccer_model.track_record(fitted, GAMES.date.max())
    soccer_model.remove(fitted.name)


def test_commands(dataset, files, tmp_path):
    asked, out = ["--dataset=corners", "--stat=corners"], tmp_path / "round.csv"
    found = cli_json("match", "Simulated 1", "Simulated 2", *asked)
    assert [found[side]["mean"] for side in ("home", "away")] == pytest.approx([6, 4], abs=1)
    assert cli_json("shots", "Simulated 1", *asked)["mean"] == pytest.approx(5, abs=1)
    assert cli_json("diagnose", *asked)["models"]["match"]["stat"] == "corners"
    cli_json("forecast", files["fixtures"], "--out", out, *asked)
    assert pd.read_csv(out)["over_4.5"].between(0.1, 0.9).all()
    assert soccer_model.check(GAMES).as_dict()["total_corners"] == GAMES.HC.sum() + GAMES.AC.sum()
    assert list(dataset.record("corners").scores.index) == ["league-mean", "gap", "match"]


def test_priors(dataset):
    move_every_prior_slider(dataset.name, models.MATCH_COUNTS, statistics.get("corners"))


def test_prices(dataset, eve_of_the_fixtures):
    sheet = soccer_model.sheet(dataset=dataset).query("market == 'corners'").assign(odds=2.0)
    priced = soccer_model.value(sheet, dataset=dataset).to_frame()
    assert len(priced) == len(sheet) > 0
    assert priced.probability.mean() == pytest.approx(0.5)
    assert not run(frame.PRICES, dataset="corners").error
    assert any("<article" in x.proto.body for x in run(frame.HOME, dataset="corners").get("html"))


@pytest.mark.parametrize(
    "page",
    [
        p
        for p in PAGES
        if statistics.get("corners") in p.stats and p not in (frame.PRICES, frame.HOME)
    ],
    ids=lambda page: page.title,
)
def test_pages(dataset, eve_of_the_fixtures, page):
    query = {"dataset": "corners", "stat": "corners"}
    first = run(page, **query)
    assert [box.value for box in first.selectbox if box.label == "Statistic"] == ["corners"]
    for view in [first, *(run(page, tab=tab, **query) for tab in tabs(first)[1:])]:
        assert not (view.error or view.warning)
