"""Which dataset answers, and which of its fixtures are still to come."""

import pandas as pd
import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers import schedule
from soccer_model.data import simulate
from soccer_model.store import library
from soccer_model.store.dataset import Dataset, row_files
from tests.helpers import checked, cli, cli_json

SHIPPED = "europe-2011-2017"


@pytest.fixture
def current(simulated, home):
    (home / "aliases.csv").write_text("alias,team\nArsenal,Simulated 1\n")
    return library.save("current", simulated.manifest, simulated.files, replace=False)


def test_current_answers_when_it_knows_every_name(current, eve_of_the_fixtures):
    def fixture(*teams):
        return pd.DataFrame([("2024-03-02", *teams)], columns=["date", "home", "away"])

    assert soccer_model.shots("Arsenal").source.dataset == "current"
    assert soccer_model.shots("Arsenal", dataset=SHIPPED).source.dataset == SHIPPED
    assert soccer_model.shots("Lyon").source.dataset == SHIPPED
    assert soccer_model.match("Arsenal", "Simulated 2").source.dataset == "current"
    assert soccer_model.match("Arsenal", "Chelsea").source.dataset == SHIPPED
    assert soccer_model.forecast(fixture("Simulated 2", "Newtown")).attrs["dataset"] == "current"
    assert soccer_model.scorers(["Simulated 1 no. 10"], next_match=True).source.dataset == "current"
    assert soccer_model.scorers(["Neymar", "Messi"]).source.dataset.startswith("champions")
    assert soccer_model.diagnose()["dataset"] == "current"
    with pytest.raises(SoccerModelError, match="Did you mean: Simulated"):
        soccer_model.shots("Simulatd 1")


@pytest.mark.parametrize(
    "question",
    [["shots", "Arsenal"], ["match", "Arsenal", "Simulated 2"], ["scorers", "10"], ["diagnose"]],
)
def test_every_answer_names_its_dataset_and_last_date(current, question):
    found = cli_json(*question)
    assert (found["dataset"], found["last_date"]) == ("current", "2024-02-24")
    assert any("current" in x and "2024-02-24" in x for x in cli(*question).stdout.splitlines())


@pytest.mark.parametrize(
    ("now", "homes"),
    [
        ("2024-06-01T11:00Z", "CEG"),
        ("2024-06-01T13:59Z", "CEG"),
        ("2024-06-01T14:01Z", "EG"),
        ("2024-06-01T22:59Z", "EG"),
        ("2024-06-01T23:01Z", "G"),
        ("2024-06-03T00:00Z", ""),
    ],
)
def test_a_fixture_is_to_come_until_it_kicks_off_or_has_a_result(monkeypatch, now, homes):
    fixtures = pd.DataFrame(
        {
            "date": ["2024-06-01"] * 3 + ["2024-06-02"],
            "time": ["12:30", "15:00", "", "20:00+02:00"],
            "home": list("ACEG"),
            "away": list("BDFH"),
        }
    )
    tables = checked(fixtures, fixtures[:1].assign(home_shots=9, away_shots=8))
    monkeypatch.setenv("SOCCER_MODEL_NOW", now)
    ahead = schedule.coming(Dataset("any", {}, row_files(tables)))
    assert "".join([] if ahead is None else ahead.home) == homes


def test_a_fixtures_id_depends_on_nothing_but_its_day_and_teams():
    fixtures = simulate.template("fixtures")
    ids = schedule.ids(checked(fixtures)["fixtures"])
    other = schedule.ids(checked(fixtures[:0:-1].assign(time="15:00", home_odds=2))["fixtures"])
    assert ids.is_unique
    assert set(other) < set(ids)
