"""Old data gives wider forecasts, and a replaced dataset leaves a server's memory."""

import gc
import weakref

import pandas as pd
import pytest

import soccer_model
from soccer_model.store import library
from tests.answers.test_season import season

TEAMS = "Simulated 1", "Simulated 2"


@pytest.fixture(scope="module")
def dataset():
    games = pd.concat([season(2022), season(2023)[:36]])
    games = games.assign(home_shots=games.home_goals * 3 + 8, away_shots=games.away_goals * 3 + 7)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOCCER_MODEL_NOW", "2023-12-14T09:00Z")
        return soccer_model.fit(games, "ageing", models=["match"])


def measure_widths(dataset):
    bets = pd.DataFrame({"market": ["goals", "shots"], "pick": ["over 2.5", "over 23.5"]})
    rows = soccer_model.value(
        bets.assign(home=TEAMS[0], away=TEAMS[1], odds=2), dataset=dataset
    ).rows
    lead = soccer_model.match(*TEAMS, stat="goals", dataset=dataset).difference
    low, high = soccer_model.shots(TEAMS[0], model="match", dataset=dataset).rate_hdi
    variance = lead.pmf @ (lead.values - lead.mean) ** 2
    return pd.Series([*(rows.edge_high - rows.edge_low).sort_index(), variance, high - low])


def test_uncertainty_grows_with_the_age_of_the_data(dataset, monkeypatch):
    widths = []
    for day in ("2023-12-14", "2024-02-14", "2024-08-14"):
        monkeypatch.setenv("SOCCER_MODEL_NOW", f"{day}T09:00Z")
        widths.append(measure_widths(dataset))
    assert ((widths[0] < widths[1]) & (widths[1] < widths[2])).all()
    assert "days old" in soccer_model.match(*TEAMS, dataset=dataset).notes[-1]


def test_a_season_that_is_over_is_not_projected(dataset, monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-01-14T09:00Z")
    assert "likeliest to finish first" in soccer_model.season(dataset=dataset).headline
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-08-14T09:00Z")
    answer = soccer_model.season(dataset=dataset)
    assert "The season is over, but 20 of its results are missing" in answer.notes[0]
    assert {team["points"] for team in answer.as_dict()["teams"]} == {None}


def test_a_replaced_dataset_is_freed(simulated, home_with_simulated, eve_of_the_fixtures):
    def use_dataset():
        dataset = library.load("simulated")
        soccer_model.value(soccer_model.sheet(dataset=dataset).assign(odds=2), dataset=dataset)
        soccer_model.players(dataset=dataset).to_frame()
        soccer_model.season(dataset=dataset).to_frame()
        soccer_model.scorers("Simulated 1 no. 11", dataset=dataset).as_dict()
        return weakref.ref(dataset), weakref.ref(dataset.fit(None, "scored"))

    references = use_dataset()
    gc.disable()
    try:
        library.save("simulated", simulated.manifest, simulated.files, replace=True)
        assert [reference() for reference in references] == [None, None]
    finally:
        gc.enable()
