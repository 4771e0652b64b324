import re

import numpy as np
import pandas as pd
import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers.fixtures import coming_round
from soccer_model.data import schema, simulate

PRICES = (1.6, 4.2, 5.5)


def variance(counts):
    return counts.pmf @ (counts.values - counts.mean) ** 2


@pytest.mark.parametrize("typed", ["Manchester Utd", "man united", " MAN UTD "])
def test_a_team_is_found_by_any_of_its_names(typed):
    assert soccer_model.shots(typed).team == "Manchester United"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"team": "Manchester"}, "Did you mean: Manchester City; Manchester United"),
        ({"win_prob": 75}, "For 75%, give 0.75"),
        ({"win_prob": float("nan")}, "above 0 and below 1"),
        ({"model": "scorer"}, "has no scorer fit"),
        (
            {"stat": "shots_on_target", "dataset": "europe-2011-2017"},
            "has no fit for shots on target",
        ),
        ({"dataset": "europe-2011"}, "Did you mean: europe-2011-2017"),
    ],
)
def test_bad_questions_name_their_cause(arguments, cause):
    with pytest.raises(SoccerModelError, match=cause):
        soccer_model.shots(**{"team": "Arsenal"} | arguments)


@pytest.mark.parametrize("model", ["poisson-regression", "negative-binomial", "match"])
def test_the_rate_is_surer_than_one_match_and_grows_with_the_chance(model):
    answer = soccer_model.shots("Arsenal", 0.7, model=model)
    assert answer.hdi[0] < answer.rate_hdi[0] < answer.mean < answer.rate_hdi[1] < answer.hdi[1]
    assert answer.sweep()["mean"].is_monotonic_increasing
    assert answer.sweep()["mean"][0.7] == pytest.approx(answer.mean)


def test_notes_say_when_the_chance_is_ignored_or_unheard_of():
    assert "ignores win probability" in soccer_model.shots("Arsenal", model="poisson").notes[0]
    assert "extrapolation" in soccer_model.shots("Barcelona", 0.05).notes[0]
    assert "wider forecast" in soccer_model.shots("Lecce", 0.3, model="match").notes[0]


def test_a_matchs_parts_agree_and_its_sides_pull_against_each_other():
    match = soccer_model.match("Arsenal", "Chelsea", odds=PRICES)
    apart = variance(match.home) + variance(match.away)
    assert match.total.mean == pytest.approx(match.home.mean + match.away.mean)
    assert match.difference.mean == pytest.approx(match.home.mean - match.away.mean)
    assert variance(match.total) + variance(match.difference) == pytest.approx(2 * apart)
    assert variance(match.total) < 0.95 * apart
    assert sum(match.outshoots.values()) == pytest.approx(1)


def test_venue_and_odds_move_the_forecast():
    def home(*teams, **prices):
        return soccer_model.match(*teams, **prices).home.mean

    assert home("Arsenal", "Chelsea") > soccer_model.match("Chelsea", "Arsenal").away.mean
    assert (
        home("Arsenal", "Chelsea", odds=PRICES) > home("Arsenal", "Chelsea", odds=PRICES[::-1]) + 3
    )
    assert home("Arsenal", "Chelsea", win_prob=0.6) == pytest.approx(
        home("Arsenal", "Chelsea", odds=PRICES), rel=0.05
    )
    lively, dull = (
        home("Arsenal", "Chelsea", odds=PRICES, goals_odds=line)
        for line in [(1.5, 2.6), (2.6, 1.5)]
    )
    assert lively > dull


def test_a_new_team_gets_a_wider_labelled_forecast():
    new, known = (
        soccer_model.match(team, "Chelsea", league="E0") for team in ("Newtown", "Sunderland")
    )
    assert "Newtown: No record" in new.notes[0]
    assert variance(new.home) / new.home.mean > variance(known.home) / known.home.mean


@pytest.mark.parametrize(
    ("away", "options", "cause"),
    [
        ("Chelsee", {}, "Did you mean: Chelsea"),
        ("arsenal", {}, "cannot play itself"),
        ("Barcelona", {}, "different leagues"),
        ("Chelsea", {"league": "WSL"}, "The league WSL has no fit"),
        ("Chelsea", {"odds": ("5/2", "x", "2")}, "The price on draw is 'x'"),
        ("Chelsea", {"odds": (9, 9, 9)}, "add up to 33%"),
        ("Chelsea", {"odds": (1, 4, 5)}, "each above 1"),
        ("Chelsea", {"odds": PRICES, "win_prob": 0.5}, "not both"),
    ],
)
def test_bad_matches_name_their_cause(away, options, cause):
    with pytest.raises(SoccerModelError, match=cause):
        soccer_model.match("Arsenal", away, **options)


def test_a_file_of_fixtures_gives_the_match_pages_numbers(tmp_path):
    lines = [
        "date,league,home,away,home_odds,draw_odds,away_odds",
        "2017-01-26,E0,Arsenal,Chelsea,1.6,4.2,5.5",
        "2017-01-26,E0,Evertn,Man Utd,,,",
        "2017-01-26,B1,Genk,Gent,,,",
        "2016-01-01,E0,Hull,Stoke,,,",
    ]
    (tmp_path / "round.csv").write_text("\n".join(lines))
    table = soccer_model.forecast(tmp_path / "round.csv").set_index("team")
    match = soccer_model.match("Arsenal", "Chelsea", odds=PRICES)
    found = table.loc["Arsenal", ["mean", "hdi_low", "hdi_high", "over_12.5", "under_12.5"]]
    np.testing.assert_allclose(
        pd.to_numeric(found),
        [match.home.mean, *match.home.hdi()[:2], match.home.over(12.5), match.home.under(12.5)],
        rtol=1e-6,
    )
    assert "Did you mean: Everton" in table.note["Evertn"]
    assert "Not a true forecast" in table.note["Hull"]
    assert not table.used_odds["Manchester United"]
    ((cause, count),) = table.attrs["left_out"].items()
    assert (cause.startswith("The league B1 has no fit in this dataset"), count) == (True, 1)
    assert "Left out 1 (round.csv, line 4): The league B1" in table.attrs["notes"][0]


def test_a_coming_fixture_is_priced_alike_alone_and_in_its_round(simulated, eve_of_the_fixtures):
    row = coming_round(simulated, "shots").iloc[0]
    match = soccer_model.match(row.team, row.opponent, dataset=simulated)
    assert match.home.mean == pytest.approx(row["mean"])
    assert "odds saved with the fixture" in match.notes[0]


def test_fixtures_may_be_a_table_and_name_their_league_in_full():
    fixture = {"date": "2017-02-01", "league": "Premier League", "home": "Newtown", "away": "Hull"}
    assert list(soccer_model.forecast(pd.DataFrame([fixture])).league) == ["E0", "E0"]


def test_odds_may_be_typed_in_any_style():
    means = {
        round(soccer_model.match("Arsenal", "Chelsea", odds=odds).home.mean, 9)
        for odds in [
            (1.5, 4, 7),
            ("1/2", "3/1", "6/1"),
            ("-200", "+300", "+600"),
            ("1,5", "4", "7"),
        ]
    }
    assert len(means) == 1


def test_fixtures_that_cannot_be_read_are_reported_with_their_lines():
    fixtures = pd.DataFrame(
        {"date": ["2017-02-01", "", "2017-02-01"], "home": "Hull", "away": ["Stoke", "Stoke", ""]}
    )
    attrs = soccer_model.forecast(fixtures.assign(stadium="S")).attrs
    assert attrs["left_out"] == {"no date": 1, "a team has no name": 1}
    assert attrs["notes"] == [
        "Left out 1: no date (table 1, line 3).",
        "Left out 1: a team has no name (table 1, line 4).",
        "Columns not used in table 1: stadium.",
    ]


def test_either_of_two_teams_without_a_record_is_as_likely_to_average_more():
    brest, auxerre = (soccer_model.shots(team, model="match") for team in ("Brest", "Auxerre"))
    assert "uses none of them (it takes only the last three years)" in brest.notes[0]
    for first, second in [(brest, auxerre), (auxerre, brest)]:
        assert re.search(r"average more is (4[7-9]|5[0-3])%", first.against(second))


def test_a_team_that_the_pick_of_sides_missed_is_not_said_to_have_no_record(home):
    games = simulate.matches(30, 2).drop(columns=list(schema.ODDS))
    dataset = soccer_model.fit(games, "young", models=["poisson"])
    missed = sorted({*games.home, *games.away} - {*dataset.fit("poisson", "shots").labels("team")})
    first, second = (soccer_model.shots(team, dataset=dataset) for team in missed[:2])
    assert "It has played 2 in this data, but poisson uses none of them" in first.notes[0]
    assert re.search(r"average more is (4[7-9]|5[0-3])%", first.against(second))


def test_clubs_of_one_name_are_forecast_in_the_league_that_is_asked_for(home):
    men = simulate.matches(8, 14).assign(league="Top Flight")
    women = simulate.matches(8, 14, seed=1).assign(league="Super League")
    women[[*schema.SHOTS, *simulate.ON_TARGET]] //= 3
    both = soccer_model.fit([men, women], "both", models=["match"])
    for league, games in {"Top Flight": men, "Super League": women}.items():
        found = soccer_model.match("Simulated 1", "Simulated 2", league=league, dataset=both)
        assert found.teams[0] == f"Simulated 1 ({league})"
        assert found.total.mean == pytest.approx(games[list(schema.SHOTS)].sum(axis=1).mean(), 0.2)
    with pytest.raises(SoccerModelError, match="fits several teams"):
        soccer_model.shots("Simulated 1", dataset=both)
    with pytest.raises(SoccerModelError, match="fits several teams"):
        soccer_model.forecast(men[:1].drop(columns="league"), dataset=both)
