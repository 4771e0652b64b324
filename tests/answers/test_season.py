"""Today's table, the fixtures that remain, and the projection."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers.calendar import calendar
from soccer_model.ui import frame
from tests.helpers import checked, cli_json
from tests.test_pages import run, tabs

TEAMS = [f"Simulated {i}" for i in range(1, 9)]


def season(year, teams=TEAMS, meetings=1, winter=0):
    rng = np.random.default_rng(year)
    pairs = rng.permutation([*permutations(teams, 2)] * meetings)
    days = np.arange(len(pairs)) * 200 // len(pairs)
    games = pd.DataFrame(pairs, columns=["home", "away"])
    games["date"] = pd.Timestamp(year, 8, 10) + pd.to_timedelta(days + winter * (days > 100), "D")
    games[["home_goals", "away_goals"]] = rng.poisson(np.where(pairs == TEAMS[0], 2.6, 1.2))
    return games


def planned(played, fixtures=None):
    tables = checked(played, *([] if fixtures is None else [fixtures[["date", "home", "away"]]]))
    return calendar(tables["matches"], tables.get("fixtures", tables["matches"][:0]))


@pytest.fixture(scope="module")
def halfway():
    return soccer_model.fit([season(2022), season(2023)[:36]], "halfway", models=["match"])


def test_todays_table_by_hand(halfway):
    games, table = season(2023)[:36], soccer_model.season(dataset=halfway).table
    for team, row in table.iterrows():
        lead = games.home_goals - games.away_goals
        leads = [*lead[games.home == team], *-lead[games.away == team]]
        assert row.points == sum(3 if x > 0 else x == 0 for x in leads)
        assert (row.played, row.scored - row.conceded) == (len(leads), sum(leads))
    order = list(zip(table.points, table.scored - table.conceded, table.scored, strict=True))
    assert order == sorted(order, reverse=True)


def test_the_projection_adds_up_and_agrees_with_each_fixtures_forecast(halfway):
    answer = soccer_model.season(dataset=halfway)
    positions = np.stack(answer.projection.positions)
    assert [*positions.sum(0), *positions.sum(1)] == pytest.approx([1] * 16)
    expected = answer.table.points.astype(float)
    for fixture in answer.calendar.remaining.itertuples():
        result = soccer_model.match(
            fixture.home, fixture.away, stat="goals", dataset=halfway
        ).scoreline.result
        expected[fixture.home] += 3 * result["home"] + result["draw"]
        expected[fixture.away] += 3 * result["away"] + result["draw"]
    assert answer.projection.points.to_dict() == pytest.approx(expected.to_dict(), abs=0.25)
    assert answer.ratings.index[0] == TEAMS[0]


def test_a_deduction_moves_a_team_down(halfway):
    before = soccer_model.season(dataset=halfway).projection
    said = cli_json("season", "--dataset=halfway", "--deduct", f"{TEAMS[0].lower()}=40")["teams"]
    assert (said[-1]["name"], said[-1]["positions"][-1]) == (TEAMS[0], pytest.approx(1, abs=0.02))
    assert said[-1]["points"] == pytest.approx(before.points[TEAMS[0]] - 40)
    assert said[-1]["points_hdi"][0] < 0
    for typed, cause in {
        "Simulated 1": "whole points",
        "Simulated 1=-3": "whole points",
        "Nobody=3": "no team",
    }.items():
        with pytest.raises(SoccerModelError, match=cause):
            soccer_model.season(deductions=[typed], dataset=halfway)


@pytest.mark.parametrize("played", [9, 30, 45, 56])
def test_a_winter_break_does_not_end_a_season_and_a_summer_does(played):
    games = season(2023, [*TEAMS[1:], "Promoted"], winter=60)
    found = planned(
        pd.concat([season(2022, winter=60), games[:played]]),
        games[played:][:3] if played < 56 else None,
    )
    assert len(found.played) == played
    assert sorted(zip(found.remaining.home, found.remaining.away, strict=True)) == sorted(
        zip(games.home[played:], games.away[played:], strict=True)
    )


def test_before_a_season_its_fixtures_give_its_teams():
    found = planned(season(2022), season(2023, [*TEAMS[1:], "Promoted"]))
    assert (len(found.played), len(found.remaining), "Promoted" in found.teams) == (0, 56, True)


def test_another_format_needs_all_its_real_fixtures():
    games = season(2023, meetings=2)
    played = pd.concat([season(2022, meetings=2), games[:20]])
    assert "cannot be inferred" in planned(played).basis
    assert planned(played, games[20:30]).remaining is None
    assert len(planned(played, games[20:]).remaining) == 92


def test_without_a_projection_there_is_still_a_table(simulated):
    results = simulated.rows["matches"][["date", "home", "away", "home_goals", "away_goals"]]
    answer = soccer_model.season(dataset=soccer_model.fit(results, "any", models=["match"]))
    assert "There is no projection" in str(answer)
    assert answer.as_dict()["teams"][0]["positions"] is None
    assert tabs(run(frame.LEAGUE, dataset="any"))[0] == "Table"


def test_the_page(halfway):
    first = run(frame.LEAGUE, dataset="halfway", deduct="Simulated 2=3")
    for view in [first, *(run(frame.LEAGUE, dataset="halfway", tab=tab) for tab in tabs(first))]:
        assert not view.error
        assert "goal difference" in view.main.caption[-1].value


def pairs_of(fixtures):
    return sorted(zip(fixtures.home, fixtures.away, strict=True))


def test_with_no_earlier_season_a_whole_fixture_list_sets_the_format():
    twice, once = season(2023, meetings=2), season(2023).query("home < away")
    first = twice.drop_duplicates(["home", "away"])[:30]
    rest = twice.drop(first.index).assign(date=lambda own: own.date + pd.Timedelta(days=30))
    rest = rest.assign(
        date=rest.date.clip(lower=first.date.max()) + pd.to_timedelta(range(82), "D")
    )
    assert pairs_of(planned(first, rest).remaining) == pairs_of(rest)
    assert pairs_of(planned(once[:20], once[20:]).remaining) == pairs_of(once[20:])
    assert planned(twice[:76], twice[76:80]).remaining is None


def test_a_postponed_fixture_and_names_in_capitals_still_count():
    games = season(2023, meetings=2)
    late = games.index[games.duplicated(["home", "away"])][0]
    played, waiting = games[: late + 3].drop(late), games.drop(games[: late + 3].index.drop(late))
    found = planned(played, waiting.assign(home=waiting.home.str.upper()))
    assert pairs_of(found.remaining) == pairs_of(waiting)


def test_play_offs_are_no_part_of_a_season():
    extra = pd.DataFrame(
        {"home": [TEAMS[1], "Guest", TEAMS[2]], "away": ["Guest", TEAMS[1], TEAMS[3]]}
    )
    extra = extra.assign(
        date=pd.date_range("2023-03-05", periods=3, freq="W"), home_goals=1, away_goals=0
    )
    ended = pd.concat([season(2022), extra])
    found = planned(ended)
    assert (found.teams, len(found.played), found.left_out, len(found.remaining)) == (
        TEAMS,
        56,
        3,
        0,
    )
    assert len(planned(pd.concat([ended, season(2023)[:20]])).remaining) == 36


def test_a_slip_in_the_fixtures_adds_no_team():
    games = season(2023)
    found = planned(games[:20], games[20:].replace(TEAMS[0], "Simulated One"))
    assert (found.remaining, "Simulated One" in found.basis) == (None, True)


def test_a_long_close_season_does_not_wipe_the_ratings():
    later = season(2023)[:8].assign(
        date=lambda own: own.date + pd.Timedelta(days=90), home_goals=1, away_goals=1
    )
    long = soccer_model.fit([season(2021), season(2022), later], "long", models=["match"])
    attack = soccer_model.season(dataset=long).ratings.attack
    assert attack[TEAMS[0]] > 1.3 * attack.median()
