"""The forecasts of whole squads, on a simulated season with availability."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import soccer_model
from soccer_model import SoccerModelError, statistics
from soccer_model.answers import rankings, squads, week
from soccer_model.answers.board import forecast_fixture
from soccer_model.data import simulate
from soccer_model.models.player.base import Situation
from soccer_model.models.player.rates import Rates
from tests import core_files
from tests.helpers import cli, cli_json

HURT, GONE, SIGNED = "Player Number16", "Player Number17", "Player Number36"
TEAM = "Simulated 1"


@pytest.fixture(scope="module", autouse=True)
def _eve():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOCCER_MODEL_NOW", f"{core_files.day_of(17):%Y-%m-%d}T09:00Z")
        yield


@pytest.fixture(scope="module")
def live(_eve, tmp_path_factory):
    """Round 18 is blank for two teams, who play twice in round 19."""
    season = core_files.season()
    lists, matches, players = (season[name] for name in ("playerstats", "matches", "players"))
    for player, status in {16: "i", 17: "u", 18: "a", 36: "a"}.items():
        lists.loc[(lists.gw == 16) & (lists.id == player), "status"] = status
    moved = matches.index[matches.gw == 18][0]
    matches.loc[moved, ["gw", "gameweek", "kickoff_time"]] = 19, 19, "2025-12-23T19:30:00"
    season["players"] = players = players.merge(matches[["gw"]].drop_duplicates(), how="cross")
    players.loc[(players.gw >= 16) & (players.player_id == 36), "team_code"] = 3
    folder = core_files.write(tmp_path_factory.mktemp("core"), season)
    chosen = ["match", "scorer-match", "player-match", "line-up"]
    return soccer_model.fit(folder, "live", models=chosen)


def by_name(table):
    return table.set_index("name")


@pytest.mark.parametrize("matches", [1, 4])
def test_sides_add_up_and_counts_are_in_order(live, matches):
    board = soccer_model.players(matches=matches, dataset=live)
    table = board.table
    assert table.groupby("team").p_start.sum().to_numpy() == pytest.approx(11)
    keepers = table[table.position == "Goalkeeper"]
    assert keepers.groupby("team").p_start.sum().to_numpy() == pytest.approx(1)
    assert table.groupby("team").minutes.sum().to_numpy() == pytest.approx(990 * matches, rel=0.04)
    for each in (table, board.if_starts):
        assert ((each.goals <= each.shots_on_target) & (each.shots_on_target <= each.shots)).all()
        assert ((each.p_start <= each.p_play + 1e-9) & (each.p_score <= each.goals)).all()
        assert each.p_score.between(each.p_score_low, each.p_score_high + 1e-3).all()
    assert set(table.opponents.map(len)) == {matches}


@pytest.mark.parametrize("stat", ["shots", "shots_on_target"])
def test_players_counts_add_up_to_their_teams(live, stat):
    teams = soccer_model.forecast(live.rows["fixtures"], dataset=live, stat=stat)
    expected = teams.groupby("team").head(3).groupby("team")["mean"].sum()
    table = soccer_model.players(matches=3, dataset=live).table
    assert table.groupby("team")[stat].sum().to_numpy() == pytest.approx(expected, rel=1e-3)


def test_the_hurt_are_flagged_the_gone_are_gone_and_a_signing_has_moved(live):
    board = soccer_model.players(dataset=live)
    table = by_name(board.table)
    assert (table.status[HURT], GONE in table.index, table.team[SIGNED]) == ("injured", False, TEAM)
    assert table.p_start[HURT] < 0.05 < by_name(board.if_starts).p_score[HURT]
    assert soccer_model.scorers([HURT], dataset=live).notes[0].startswith(f"{HURT} is injured")
    with pytest.raises(SoccerModelError, match="no longer in the squad"):
        soccer_model.scorers([GONE], next_match=True, dataset=live)


@settings(max_examples=15)
@given(
    st.dictionaries(
        st.sampled_from([1, *range(3, 17)]), st.sampled_from(list(squads.News)), max_size=4
    )
)
def test_any_team_news_is_obeyed_and_the_others_adjust(live, told):
    news = {f"P.Number{number}": word for number, word in told.items()}
    table = soccer_model.players(TEAM, news=news, dataset=live).table.set_index("id")
    assert table.p_start.sum() == pytest.approx(11)
    for number, word in told.items():
        player = table.loc[str(9000 + number)]
        assert player.p_start == (word == "starts")
        assert (player.minutes == 0) == (player.shots == 0) == (word == "out")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"news": {"Number1": "starts", "Number2": "starts"}}, "start 1 in goal.*names 2"),
        ({"news": {"Number1": "out", "Number2": "bench"}}, "leaves only 0"),
        ({"news": {"Number1": "hurt"}}, "starts, bench or out"),
        ({"news": {"Number3": "out", "P.Number3": "starts"}}, "cannot be both"),
        ({"news": {GONE: "out"}}, "in no squad"),
        ({"news": {"Player": "out"}}, "fits 108 players"),
        ({"matches": 9}, "from 1 to 8"),
        ({"matches": 1, "rounds": 1}, "not both"),
        ({"team": "Simulated 7"}, "no team 'Simulated 7'"),
    ],
)
def test_bad_requests_name_their_cause(live, arguments, cause):
    with pytest.raises(SoccerModelError, match=cause):
        soccer_model.players(dataset=live, **arguments)


def test_blank_and_double_rounds(live, monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", f"{core_files.day_of(18):%Y-%m-%d}T09:00Z")
    assert soccer_model.players(rounds=1, dataset=live).table.team.nunique() == 4
    assert "no match to come" in soccer_model.players(dataset=live).notes[0]
    monkeypatch.setenv("SOCCER_MODEL_NOW", f"{core_files.day_of(19):%Y-%m-%d}T09:00Z")
    double = soccer_model.players(rounds=1, dataset=live)
    assert sorted(double.table.groupby("team").opponents.first().map(len)) == [1, 1, 1, 1, 2, 2]
    assert "play twice" in double.notes[0]


def test_old_player_data_forecasts_no_fixture(files, home, monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-05-01T09:00Z")
    fixtures = simulate.template("fixtures").assign(date="2024-05-04")
    old = soccer_model.fit(
        [files["appearances"], fixtures], "old", models=["line-up", "scorer-match"]
    )
    with pytest.raises(SoccerModelError, match="too long before the match of 2024-05-04"):
        soccer_model.players(dataset=old)
    with pytest.raises(SoccerModelError, match="to know the squads"):
        soccer_model.scorers(["Simulated 1 no. 11"], next_match=True, dataset=old)


@pytest.mark.parametrize("stat", statistics.OF_APPEARANCES)
def test_scorers_and_its_ranking_say_what_the_board_does(live, stat):
    starting = by_name(soccer_model.players(dataset=live).if_starts)
    (player,) = soccer_model.scorers([SIGNED], stat=stat, next_match=True, dataset=live).players
    assert player.counts.mean == pytest.approx(starting[stat.column][SIGNED], rel=1e-4)
    ranked = by_name(rankings.by_fixtures(live, squads.rate_fits(live)[stat], substitute=False))
    assert list(ranked.loc[SIGNED, ["mean", "low", "high"]]) == pytest.approx(
        [player.mean, *player.hdi], rel=0.06
    )


def test_a_ranking_uses_its_situation_and_only_current_players(live):
    fit, away = live.fit("scorer-match", "scored"), Situation(opponent=TEAM, substitute=True)
    table = by_name(rankings.ranking(live, fit, away))
    (leader,) = soccer_model.scorers(
        table.index[:1], opponent=TEAM, substitute=True, dataset=live
    ).players
    assert table["mean"].iloc[0] == pytest.approx(leader.mean, rel=0.02)
    assert TEAM not in set(table.team)
    assert GONE not in by_name(rankings.ranking(live, fit, Situation())).index
    assert GONE in by_name(rankings.ranking(live, fit, Situation(), everyone=True)).index


def test_fair_odds_suppose_that_the_player_plays(live):
    board = soccer_model.players(dataset=live)
    player = board.table.iloc[0]
    assert 1 / player["odds_goals_over_0.5"] == pytest.approx(
        player.p_score / player.p_play, rel=1e-4
    )


@given(st.floats(2, 200), st.floats(0.01, 5))
def test_a_pooled_rate_against_scipy(shape, mean):
    rates = Rates(*np.array([shape, mean, 1.0, 1.0]).reshape(4, 1, 1), yes_or_no=False)
    low, high = stats.gamma.cdf(rates.hdis()[0], shape, scale=mean / shape)
    assert high - low == pytest.approx(0.95, abs=0.005)
    pmf = rates.pmfs()[0]
    assert pmf == pytest.approx(stats.nbinom.pmf(range(len(pmf)), shape, shape / (shape + mean)))


def test_the_command(live, tmp_path):
    answer = cli_json(
        "players", "--team", TEAM, "--matches", 2, "--absent", "Number18", "--dataset", "live"
    )
    figures = {
        "p_start",
        "p_play",
        "minutes",
        "p_score",
        "goals",
        "shots",
        "shots_on_target",
        "assists",
    }
    first = answer["players"][0]
    assert figures | {"name", "team", "opponents", "status"} <= set(first)
    assert figures <= set(first["if_starts"])
    assert [p["p_play"] for p in answer["players"] if p["status"] == "out"] == [0]
    for _ in range(2):
        assert cli("players", "--dataset", "live", "--out", tmp_path / "p.csv").returncode == 0
    assert len(pd.read_csv(tmp_path / "p.csv")) == 107


def test_a_team_whose_eleven_is_unknown_is_named_and_not_invented(files, home, eve_of_the_fixtures):
    rows = simulate.template("appearances")
    rows["started"] = rows.started.mask(rows.team == TEAM)
    partly = soccer_model.fit([rows, files["fixtures"]], "partly", models=["line-up"])
    board = soccer_model.players(dataset=partly)
    assert TEAM not in set(board.table.team)
    assert f"who starts for {TEAM}, so their players are left out" in " ".join(board.notes)
    assert "392 for sides without a known eleven" in " ".join(partly.manifest["skipped"])
    with pytest.raises(SoccerModelError, match=f"who starts for {TEAM}"):
        soccer_model.players(TEAM, dataset=partly)


@pytest.fixture
def during_round_17(live, monkeypatch):
    """Return a copy of `live` in which one match of round 17 has kicked off."""
    dataset = replace(live)
    fixtures = dataset.rows["fixtures"]
    fixtures.loc[0, "kickoff"] -= pd.Timedelta(hours=8)
    return dataset


def test_rankings_open_on_the_first_round_that_has_not_begun(live, during_round_17):
    board = soccer_model.players(dataset=during_round_17)
    assert set(board.outlook.cases["round"]) == {18, 19}  # Two teams have a blank in round 18.
    assert "Round 17 has begun" in board.notes[0]
    before = soccer_model.players(from_round=18, dataset=live)
    assert by_name(board.table).opponents.to_dict() == by_name(before.table).opponents.to_dict()
    assert set(soccer_model.players(rounds=1, dataset=during_round_17).outlook.cases["round"]) == {
        18
    }
    under_way = soccer_model.players(rounds=1, from_round=17, dataset=during_round_17)
    assert under_way.table.team.nunique() == 4
    entries, number = week.select_ranked_entries(during_round_17, [{"league": "E0"}])
    assert (len(entries), number) == (2, 18)
    with pytest.raises(SoccerModelError, match="from 17 to 20, got 3"):
        soccer_model.players(from_round=3, dataset=live)


def test_team_news_is_about_the_first_match_from_that_round(live):
    best = soccer_model.players(from_round=20, dataset=live).table.iloc[0]
    board = soccer_model.players(from_round=20, news={best.id: "out"}, dataset=live)
    assert by_name(board.table).p_play[best["name"]] == 0
    command = cli_json("players", "--from-round", 20, "--dataset", "live")
    assert command["players"][0]["opponents"] == best.opponents


def test_one_fixtures_board_has_that_fixture_for_both_teams(during_round_17):
    sides = squads.coming_sides(during_round_17)
    fixture = sides.groupby(level=0).ahead.nunique().idxmax()  # It is only one team's next.
    table = forecast_fixture(during_round_17, fixture, {}).table
    opponents = {(row.team, *row.opponents) for row in table.itertuples()}
    home, away = sides.team[fixture]
    assert opponents == {(home, f"{away} (H)"), (away, f"{home} (A)")}
