"""Every page, tab and model without a browser."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as draw
from streamlit.testing.v1 import AppTest

from soccer_model import access, models, paths
from soccer_model.charts import style
from soccer_model.store import library
from soccer_model.store.library import DEFAULTS
from soccer_model.ui import frame, show

PAGES = [page for group in frame.NAVIGATION.values() for page in group]
KEYS = (
    "team player model stat win mass line home away league home_odds over_odds over_price opponent "
    "parameter tab market matches lines next shown against position dataset "
    "by count show out starts match kelly week entries"
)
VALUES = ["", "nan", "-1", "1e99", "0", "1", "99", "Arsenal", "Neymar", "E0", "../x", "scored"]


def run(page, **query):
    test = AppTest.from_file(paths.APP, default_timeout=60).switch_page(page.script)
    test.query_params.update(query)
    test.run()
    assert not test.exception
    assert not [error for error in test.error if "could not be drawn" in error.value], (page, query)
    return test


def tabs(test):
    return [name for group in test.button_group if group.label == "View" for name in group.options]


def test_every_script_is_in_the_sidebar():
    scripts = {f"pages/{path.name}" for path in paths.ROOT.glob("pages/*.py")}
    assert {page.script for page in PAGES} == {"app.py", *scripts}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.title)
def test_every_tab_and_model_of_a_users_dataset(simulated, eve_of_the_fixtures, monkeypatch, page):
    def chart(figure, *labels, draw=show.chart):
        assert len(style.numbers(figure))
        draw(figure, *labels)

    monkeypatch.setattr(show, "chart", chart)
    by_model = page in (frame.SHOTS, frame.SCORERS, frame.MODELS, frame.CONVERGENCE)
    for stat in [stat for stat in simulated.stats() if stat in page.stats] or simulated.stats()[:1]:
        for model in simulated.models(stat) if by_model else [simulated.default_model(stat)]:
            query = {"dataset": "simulated", "stat": stat.key, "model": model.name}
            first = run(page, **query)
            assert not first.error
            for tab in tabs(first)[1:]:
                assert not run(page, tab=tab, **query).error


@given(
    draw.sampled_from(PAGES),
    draw.dictionaries(
        draw.sampled_from(KEYS.split()),
        draw.sampled_from([*VALUES, *map(str, models.ALL), *DEFAULTS.values()]) | draw.text(),
        max_size=3,
    ),
)
def test_no_address_breaks_a_page(page, query):
    assert run(page, **query).title


def move_every_prior_slider(dataset, model, stat):
    query = {"dataset": dataset, "stat": stat.key, "model": model.name, "tab": "Priors"}
    sliders = run(frame.MODELS, **query).select_slider
    for (slider, name), end in product(zip(sliders, model.default_priors, strict=True), (0, -1)):
        moved = run(frame.MODELS, **query, **{f"{model}.{name}": slider.options[end]})
        assert not moved.error
        shown = {s.label: s.value for s in moved.select_slider}
        assert shown[slider.label] == float(slider.options[end])


@pytest.mark.parametrize("model", [m for m in models.ALL if m is not models.MATCH_COUNTS], ids=str)
def test_every_prior_slider_at_both_ends(simulated, model):
    stat = next(stat for stat in simulated.stats() if model in simulated.models(stat))
    shipped = library.load(None, stat.subject)
    move_every_prior_slider((shipped if stat in shipped.stats() else simulated).name, model, stat)


@pytest.mark.parametrize(
    ("address", "headers", "setting", "editable"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, "", True),
        ("::1", {"Host": "[::1]:8501"}, "", True),
        ("127.0.0.1", {"Host": "example.com"}, "", False),
        ("127.0.0.1", {"X-Forwarded-Host": "example.com"}, "", False),
        ("127.0.0.1", {"X-Forwarded-Proto": "https"}, "", False),
        ("127.0.0.1", {"Via": "1.1 proxy"}, "", False),
        ("0.0.0.0", {}, "", False),
        ("", {}, "", False),
        ("0.0.0.0", {}, "1", True),
        ("localhost", {}, "0", False),
    ],
)
def test_changes_are_allowed_on_loopback_or_by_the_operator(
    monkeypatch, address, headers, setting, editable
):
    monkeypatch.setenv("SOCCER_MODEL_EDITABLE", setting)
    assert access.editable(address, headers) == editable


def test_a_teams_link_in_a_dataset_of_players_leads_to_its_squad():
    test = run(frame.TEAM, team="Barcelona", dataset="champions-league-2018-2020")
    assert "Messi" in test.dataframe[0].value["name"].iloc[0]


def test_a_damaged_dataset_is_reported_by_name(home_with_simulated):
    (home_with_simulated / "datasets/simulated/manifest.json").write_text("{")
    error = run(frame.SHOTS, dataset="simulated").error[0].value
    assert re.search("dataset simulated is damaged", error)
    assert not run(frame.SHOTS).error


@pytest.mark.parametrize("price", ["5/2", "3,5", "+250", "3.5"])
def test_a_price_box_reads_every_style(price):
    test = run(frame.MATCH, tab="Lines", line="12.5", over_price=price)
    assert any("Over 12.5 at 3.50" in part.proto.body for part in test.get("html"))
