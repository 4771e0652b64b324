"""The shipped replay, the Team and Player pages' figures, the search, and clubs' colours."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as draw
from scipy import stats

import soccer_model
from soccer_model import SoccerModelError, statistics
from soccer_model.answers import finder, fixtures, schedule, week
from soccer_model.answers.overview import overview
from soccer_model.answers.player_profile import beyond_luck, player_profile
from soccer_model.answers.players import directory
from soccer_model.answers.review import week_of
from soccer_model.answers.team_profile import team_profile
from soccer_model.charts import chances, kits, style
from soccer_model.charts.counts import LegendEntry
from soccer_model.statistics import GOALS, SHOTS
from soccer_model.store import library

REPLAY = library.load(library.REPLAY)


def test_the_replay_is_whole_small_and_frozen_on_the_eve_of_its_round():
    assert REPLAY.stats() == list(statistics.ALL)
    assert all(map(REPLAY.record, REPLAY.stats()))
    assert sum(map(len, REPLAY.files.values())) < 12e6
    eve, coming = pd.Timestamp(REPLAY.frozen_at.date()), schedule.this_week(REPLAY)
    assert all(
        report["last_date"] < str(eve)
        for report in REPLAY.manifest["reports"]
        if report["kind"] != "fixtures"
    )
    assert (len(coming), set(coming["round"]), (coming.date.min() - eve).days) == (10, {32}, 1)
    assert all(entry["at"] < entry["facts"]["began_by"] for entry in REPLAY.settled)
    assert set(REPLAY.rows) == {"matches", "fixtures", "appearances"}


def test_its_answers_say_that_they_are_a_replay_and_it_takes_no_bets(home):
    bet = {"home": "West Ham", "away": "Wolves", "market": "result", "pick": "home", "odds": 2.4}
    priced = soccer_model.value(pd.DataFrame([bet | {"stake": 5}]), dataset=REPLAY)
    for answer in (
        soccer_model.players(),
        soccer_model.season(),
        soccer_model.shots("Brentford"),
        priced,
    ):
        assert "It is a replay of 2026-04-09." in repr(answer)
        assert answer.as_dict()["replay_of"] == "2026-04-09"
    assert priced.record().startswith("Recorded 0 bets")
    with pytest.raises(SoccerModelError, match="lacks the rows"):
        soccer_model.track_record(REPLAY)


def test_its_table_is_that_of_an_independent_source(real_data):
    games = pd.read_csv(real_data / "football-data/2526/E0.csv", encoding="utf-8-sig")
    games = games[pd.to_datetime(games.Date, dayfirst=True) < "2026-04-09"]
    at_home, away = (
        games.FTR.map({win: 3, "D": 1}).groupby(games[side]).sum()
        for side, win in (("HomeTeam", "H"), ("AwayTeam", "A"))
    )
    assert list(soccer_model.season().table.points) == sorted(at_home + away, reverse=True)


def test_a_card_has_the_figures_of_match_and_players():
    first = week.entries(REPLAY, schedule.this_week(REPLAY))[0]
    answer = soccer_model.match(first["home"], first["away"], stat=GOALS, dataset=REPLAY)
    assert first["said"]["result"] == pytest.approx([*answer.scoreline.result.values()], abs=1e-5)
    (best,) = week.top_players(week.entries(REPLAY, schedule.this_week(REPLAY)), 1)
    leader = soccer_model.players().table.iloc[0]
    assert (best["id"], best["p_score"]) == (leader.id, pytest.approx(leader.p_score, abs=1e-4))


def test_a_rounds_totals_are_those_of_match():
    row = fixtures.coming_round(REPLAY, SHOTS).iloc[0]
    total = soccer_model.match(row.team, row.opponent, dataset=REPLAY).total
    assert (row.total_mean, row["total_over_24.5"]) == pytest.approx(
        (total.mean, total.over(24.5)), abs=1e-3
    )


def test_a_likely_line_up_has_one_goalkeeper_and_ten_others():
    for eleven in overview(REPLAY, SHOTS, "Arsenal", "Bournemouth").line_ups:
        assert (len(eleven), (eleven.position == "Goalkeeper").sum()) == (11, 1)


def test_a_teams_seasons_and_shares_add_up():
    team, table = team_profile(REPLAY, "Arsenal", SHOTS), soccer_model.season().table.loc["Arsenal"]
    season = team.seasons.loc["2025/26"]
    assert season.played * season[["points", "goals", "against_goals"]].to_numpy() == pytest.approx(
        table[["points", "scored", "conceded"]].to_numpy()
    )
    assert team.shares.shots.sum() == pytest.approx(season.shots * season.played, rel=0.02)
    assert (
        (team.recent.low < team.recent["mean"]) & (team.recent["mean"] < team.recent.high)
    ).all()


def test_a_right_winger_shoots_from_the_right():
    saka = player_profile(REPLAY, directory(REPLAY).find("Bukayo Saka"))
    season = saka.matches[saka.matches.season == "2025/26"]
    assert np.average(saka.shots.across, weights=saka.shots.shots) > 4
    assert list(saka.shots[["shots", "goals"]].sum()) == pytest.approx(
        list(season[["shots", "goals"]].sum()), abs=1
    )


@pytest.mark.parametrize(
    ("goals", "chance"), [(15, stats.poisson.sf(14, 9.3)), (6, stats.poisson.cdf(6, 9.3))]
)
def test_luck_is_a_poisson_tail(goals, chance):
    assert f"probability {chance:.{int(chance < 0.095)}%}" in beyond_luck(goals, 9.3).text


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("spurs", ["Tottenham"]),
        ("Manchester", ["Manchester City", "Manchester United"]),
        ("gyokeres", ["Viktor Gyökeres (Arsenal)"]),
        ("Messi", ["Lionel Messi (Barcelona)"]),
        ("qqqq", []),
    ],
)
def test_the_search_finds_teams_and_players_wherever_they_are(home, typed, labels):
    assert [hit.label for hit in finder.find(typed) if hit.fits] == labels


def luminance(shade):
    parts = np.array([*bytes.fromhex(shade[1:])]) / 255
    return ((parts + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("shade", kits.SHADES.values())
def test_each_colour_stands_out_in_both_themes(shade):
    assert 1.05 / (luminance(shade) + 0.05) >= 3
    assert (luminance(shade) + 0.05) / (luminance("#171715") + 0.05) >= 3


def test_any_two_clubs_can_be_told_apart_and_the_first_keeps_its_kit():
    for pair in itertools.permutations(kits._kits(), 2):
        first, second = kits.colours(pair).values()
        assert kits.distance(first, second) >= kits.APART
    assert kits.colours(["Arsenal", "Liverpool"])["Arsenal"] == kits.SHADES["red"]
    assert kits.distance(kits.SHADES["red"], kits.SHADES["green"]) < kits.APART


@given(draw.lists(draw.text(), max_size=8, unique=True))
def test_no_two_series_share_a_colour(names):
    assert len(set(kits.colours(names).values())) == len(names)


def test_the_sweep_has_the_chosen_probability_and_the_curves_no_point_estimate():
    assert 0.75 in soccer_model.shots("Lyon", 0.75).sweep().index
    answer, entry = soccer_model.scorers("Neymar"), LegendEntry("Neymar", style.BLUE)
    figure = chances.posteriors(
        {entry: answer.players[0].chance}, answer.references(), {entry: 0.38}, 0.95, answer.fit.stat
    )
    table = style.numbers(figure)
    assert table.iloc[:, 2].sum() == pytest.approx(1, abs=0.002)
    assert set(table["logistic estimate"]) == {0.38}


def test_a_players_next_fixtures_move_on_with_the_clock(
    simulated, eve_of_the_fixtures, monkeypatch
):
    profile = player_profile(simulated, "10")
    assert len(profile.fixtures()) == 1
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-03-04T12:00Z")
    assert profile.fixtures().empty


def test_a_match_finds_players_that_are_fitted_after_it_was_first_shown(
    home, files, stan, eve_of_the_fixtures
):
    teams, pair = (
        soccer_model.fit(files["matches"], "teams", models=["match"]),
        ("Simulated 1", "Simulated 2"),
    )
    assert overview(teams, SHOTS, *pair).squads is None
    soccer_model.fit(files["appearances"], "players", models=["scorer-match"])
    assert overview(teams, SHOTS, *pair).squads.name == "players"


def test_the_weeks_top_players_count_once_by_their_first_match():
    def entry(day, away, chance):
        player = {"id": "9", "team": "A", "p_score": chance}
        return {"date": day, "home": "A", "away": away, "said": {"players": [player]}}

    coming = [entry("2026-02-28", "B", 0.4), entry("2026-03-04", "C", 0.5)]
    assert [(p["opponent"], p["p_score"]) for p in week.top_players(coming)] == [("B", 0.4)]


def test_a_midweek_match_is_reviewed_with_the_weekend_before_it():
    assert {week_of(f"2026-02-{day}") for day in range(13, 20)} == {"2026-02-13"}
    assert week_of("2026-02-20") == "2026-02-20"
