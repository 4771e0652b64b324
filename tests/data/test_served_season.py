"""FPL-Core-Insights as it is served during a season, on simulated files."""

import numpy as np
import pandas as pd
import pytest

from soccer_model import SoccerModelError
from soccer_model.data.reading import read
from soccer_model.data.sides import is_side_complete
from soccer_model.models.player import scorer_design, standings
from soccer_model.statistics import ASSISTS
from tests import core_files
from tests.core_files import day_of

SEASON = core_files.season(8, 6)
COLUMNS = ["date", "player_id", "team", "minutes", "started", "goals"]


@pytest.fixture
def season(monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", f"{day_of(6) + pd.Timedelta(days=3):%Y-%m-%d}T09:00Z")
    return core_files.add_round_totals({name: table.copy() for name, table in SEASON.items()})


@pytest.fixture
def read_season(tmp_path_factory):
    return lambda tables, *others: read(
        [*others, core_files.write(tmp_path_factory.mktemp("core"), tables)]
    )


def assert_same_appearances(actual, expected):
    pd.testing.assert_frame_equal(*(x.tables["appearances"][COLUMNS] for x in (actual, expected)))


@pytest.mark.parametrize("started", [True, False])
def test_an_omitted_player_is_taken_from_the_rounds_totals(season, read_season, started):
    expected, rows = read_season(season), season["playermatchstats"]
    omitted = rows[rows.started == started].goals.idxmax()
    actual = read_season(season | {"playermatchstats": rows.drop(omitted)})
    assert_same_appearances(actual, expected)
    assert actual.tables["appearances"].shots.isna().sum() == 1
    assert "taken from player_gameweek_stats.csv: 1 (" in str(actual)
    assert is_side_complete(actual.tables["appearances"], ["date", "team"]).all()


@pytest.mark.parametrize("started", [True, False])
def test_without_totals_the_side_is_incomplete_and_nobody_is_promoted(season, read_season, started):
    rows = season["playermatchstats"]
    omitted = rows[(rows.started == started) & (rows.goals == 0)].index[0]
    del season["player_gameweek_stats"]
    table = read_season(season | {"playermatchstats": rows.drop(omitted)}).tables["appearances"]
    incomplete = table[~is_side_complete(table, ["date", "team"])]
    assert (len(incomplete), incomplete.started.sum()) == (13, 11 - started)


def test_a_sending_off_explains_missing_minutes(season, read_season):
    table = read_season(season).tables["appearances"]
    table.loc[index := table.minutes.idxmax(), "minutes"] = 30
    assert not is_side_complete(table, ["date", "team"])[index]
    table.loc[index, "red_cards"] = 1
    assert is_side_complete(table, ["date", "team"]).all()


def test_a_finished_match_counts_before_its_statistics_arrive(season, read_season):
    matches, rows, totals = (
        season[name] for name in ("matches", "playermatchstats", "player_gameweek_stats")
    )
    last = matches[matches.finished].index[-1]
    in_match = rows.match_id == matches.match_id[last]
    matches.loc[last, matches.filter(like="shots").columns] = np.nan
    matches.loc[last, ["home_score", "away_score"]] = 0
    totals.loc[totals.gw == 6, "goals_scored"] = 0
    pending = season | {"playermatchstats": rows[~in_match]}
    reading = read_season(pending)
    assert (len(reading.tables["matches"]), len(reading.tables["appearances"])) == (18, len(rows))

    totals.loc[(totals.gw == 6) & totals.id.isin(rows.player_id[in_match]), "minutes"] //= 2
    during_the_match = read_season(pending)
    assert len(during_the_match.tables["appearances"]) == (~in_match).sum()
    assert "in a round differ from player_gameweek_stats.csv" in str(during_the_match)


def test_the_seasons_list_shows_a_transfer_and_a_signing(season, tmp_path):
    root, players = core_files.write(tmp_path, season), season["players"].copy()
    players.loc[0, "team_code"] = 14
    signing = players[1:2].assign(player_id=500, player_code=9500, web_name="Signing")
    pd.concat([players, signing]).to_csv(root / "players.csv", index=False)
    tables = read(root).tables
    teams = standings.past_and_present(tables)[1].team
    assert (teams["9001"], teams["9500"]) == ("Simulated 2", "Simulated 1")
    assert set(tables["appearances"].query("player_id == '9001'").team) <= {"Simulated 1"}


@pytest.mark.parametrize("weeks_late", [3, 30])
def test_misdated_rounds_never_make_an_old_list_the_latest(season, read_season, weeks_late):
    expected, matches, lists = read_season(season), season["matches"], season["playerstats"]
    results = expected.tables["matches"][
        ["date", "league", "home", "away", "home_goals", "away_goals"]
    ]
    late = f"{day_of(4 + weeks_late):%Y-%m-%d}T14:00:00"
    matches.loc[(matches.gw <= 2) | (matches.index == 12 * (weeks_late > 3)), "kickoff_time"] = late
    lists.loc[lists.id == 5, "status"] = np.where(lists.gw[lists.id == 5] == 6, "n", "a")
    estimated, corrected = read_season(season), read_season(season, results)
    for reading in (estimated, corrected):
        assert standings.past_and_present(reading.tables)[1].status["9005"] == "away"
        assert len(reading.tables["matches"]) == 18
        assert_same_appearances(reading, expected)
    assert "Dated after later rounds" in str(estimated)
    assert "Given the date that another source has" in str(corrected)


def test_a_past_clock_sees_no_later_list_or_result(season, read_season, monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", f"{day_of(3) + pd.Timedelta(days=2):%Y-%m-%d}T09:00Z")
    tables = read_season(season).tables
    assert [tables[kind].date.max() for kind in ("matches", "squads")] == [day_of(3)] * 2
    assert (len(tables["matches"]), len(tables["squads"])) == (9, 3 * 108)


def test_a_shot_without_a_player_is_reported_as_that(season, read_season):
    shots = season["playermatchstats"][["gw", "match_id", "player_id"]].head(3)
    shots = shots.assign(outcome="miss", shot_index=range(3), start_x=10, start_y=75)
    shots["player_id"] = shots.player_id.where(shots.shot_index > 0)
    assert "Left out 1: the source names no player" in str(read_season(season | {"shots": shots}))


def rename_season(season, prefix):
    return {
        name: table.assign(match_id=table.match_id.str.replace("25-26", prefix))
        if "match_id" in table
        else table
        for name, table in season.items()
    }


def test_assists_are_strict_or_absent(season, read_season):
    rows, totals = season["playermatchstats"], season["player_gameweek_stats"]
    totals["assists"] += totals.starts * (totals.id % 10 == 0)
    live = read_season(season).tables["appearances"]
    assert live.assists.sum() == rows.assists.sum()
    assert live.fantasy_assists.sum() == totals.assists.sum()

    rows["assists"] += rows.started * (rows.player_id % 10 == 0)
    without_totals = {name: season[name] for name in season if name != "player_gameweek_stats"}
    for rewritten in (rename_season(season, "26-27"), without_totals):
        table = read_season(rewritten).tables["appearances"]
        assert (table.assists.count(), table.fantasy_assists.sum()) == (0, totals.assists.sum())


def test_fantasy_assists_count_as_evidence_at_their_strict_rate():
    rng, size = np.random.default_rng(0), 20_000
    fantasy = rng.poisson(0.1, size).astype(float)
    rows = pd.DataFrame(
        {"fantasy_assists": fantasy, "assists": rng.binomial(fantasy.astype(int), 0.6)}
    )
    rows = rows.assign(date=day_of(1), player_id=rows.index % 100, started=1, minutes=90)
    rows = rows.assign(xa=np.nan, xg=np.nan, assists=rows.assists.where(rows.index % 3 == 0))
    weighed = scorer_design.weighed(rows, ASSISTS)[rows.assists.isna()]
    rate = (weighed.evidence / weighed.exposure * weighed.time).mean()
    assert rate == pytest.approx(0.06, rel=0.1)


def test_the_real_seasons_have_strict_assists(real_data, monkeypatch):
    monkeypatch.delenv("SOCCER_MODEL_NOW", raising=False)
    files = [real_data / "fpl-core/2024-2025", real_data / "fpl/2023-24"]
    seasons = read(files).tables["appearances"].groupby("season")
    per_goal = seasons[["assists", "fantasy_assists"]].sum().div(seasons.goals.sum(), axis=0)
    assert per_goal.round(2).to_numpy().tolist() == [[0, 0.9], [0.74, 0]]


def test_one_match_out_of_place_leaves_the_lists_as_they_are(season, read_season):
    expected, matches = read_season(season).tables["squads"], season["matches"]
    brought_forward, misdated = matches.copy(), matches.copy()
    early = ["finished", "kickoff_time", "home_score", "away_score"]
    brought_forward.loc[21, early] = True, f"{day_of(3) + pd.Timedelta(days=3)}", 1, 0
    misdated.loc[17, "kickoff_time"] = f"{day_of(6) + pd.Timedelta(days=5)}"
    for table, match_count in ((brought_forward, 19), (misdated, 18)):
        tables = read_season(season | {"matches": table}).tables
        pd.testing.assert_frame_equal(tables["squads"], expected)
        assert len(tables["matches"]) == match_count


def test_a_season_without_any_date_is_refused_with_the_cause(season, read_season):
    with pytest.raises(SoccerModelError, match="no date"):
        read_season(season | {"matches": season["matches"].assign(kickoff_time="")})
