import gzip

import pandas as pd
import pytest

from soccer_model import SoccerModelError, check
from soccer_model.data import limits, schema, simulate
from soccer_model.data.export import csv_bytes
from tests.helpers import HOSTILE, checked, with_hostile_names

MATCHES = "date,home,away,home_shots,away_shots\n"
APPEARANCES = "date,player,position,goals,team\n"


@pytest.fixture
def read(tmp_path):
    def read(*contents):
        for i, content in enumerate(contents):
            (tmp_path / f"{i}.csv").write_text(content, encoding="utf-8")
        return check(tmp_path)

    return read


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (MATCHES, "no rows"),
        ("<!DOCTYPE html><html>", "web page"),
        ("a,b\n1,2\n", "no header row"),
        ("date,home,away,home_shots\n2024-01-01,A,B,3\n", "lacks the column away_shots"),
        ("date,player,goals\n2024-01-01,A,3\n", "lacks the column position"),
        (MATCHES + "2024-01-01,A,B,-1,3\n", "line 2: home_shots is '-1'"),
        (MATCHES + "2024-01-01,A,B,2.5,3\n", "whole number"),
        (MATCHES + "2024-01-01,A,B,many,3\n", "home_shots is 'many'"),
        (MATCHES + "2024-01-01,A,B,inf,3\n", "from 0 to 150"),
        (MATCHES + "01/02/2024,A,B,1,3\n", "day and month cannot be told apart"),
        (MATCHES + "13/02/2024,A,B,1,3\n02/13/2024,A,C,1,3\n", "has the month first"),
        (MATCHES + "2024-02-30,A,B,1,3\n", "must be a date"),
        (MATCHES + "March 2024,A,B,1,3\n", "must be a date"),
        (MATCHES + "2024-01-01,A, the first,B,1,3\n", "more values than the header"),
        (MATCHES + "2024-01-01,A,B,,\n", "nothing recorded"),
        (MATCHES + '2024-01-01,"A,B,1,3\n2024-01-02,C,D,1,3\n', "line 2: a quote is not closed"),
        ('date,home,away,notes\n2024-01-01,A,B,"derby\n2024-01-02,C,D,\n', "line 2: a quote"),
        (APPEARANCES + "2024-01-01,Ed,F,,A\n2024-01-01,Al,F,1,A\n", "Write 0"),
        ("date,home,Home,away\n2024-01-01,A,B,C\n", "two columns named home"),
        (APPEARANCES + "2024-01-01,Ed,F,0,A\n2024-01-01,Ed,M,0,A\n", "give each a player_id"),
        ("id_odsp,time,event_type,side\na,1,1,1\n", "Give ginf.csv"),
    ],
)
def test_bad_input_names_its_cause(read, content, cause):
    with pytest.raises(SoccerModelError, match=cause):
        read(content)


def test_what_is_left_out_is_counted_and_located(read):
    rows = "2024-01-01,A,B,1,3\n2024-01-01,a,B,1,3\n2024-01-02,A,A,1,3\n2024-01-03,A,C,,\n"
    (report,) = read(MATCHES + rows).reports
    assert (report.rows_read, report.rows_used) == (4, 1)
    assert report.places == {
        "a team plays itself": "0.csv, line 4",
        "nothing recorded": "0.csv, line 5",
        "a match given twice": "0.csv, line 3",
    }


def test_one_club_is_one_team_and_overlapping_files_count_once(read):
    site = "Div,Date,HomeTeam,AwayTeam,HS,AS\nE0,02/01/24,Man United,Spurs,10,9\n"
    table = read(MATCHES + "2024-01-01,Manchester Utd,Tottenham,11,9\n", site).tables["matches"]
    assert table[["home", "away", "home_shots"]].to_numpy().tolist() == [
        ["Manchester United", "Tottenham", 11]
    ]


def test_near_names_are_suggested_and_applied_only_by_the_users_aliases(read, home):
    rows = MATCHES + "2024-01-01,Bodo Glimt,B,1,3\n2024-01-08,Bodø/Glimt,B,2,3\n"
    path = home.parent / "0.csv"
    reading = read(rows)
    assert reading.tables["matches"].home.nunique() == 2
    assert "'Bodo Glimt' and 'Bodø/Glimt' are kept apart" in str(reading)
    (home / "aliases.csv").write_text("Alias;Team\nbodo glimt;Bodø/Glimt\n", encoding="cp1252")
    assert set(check(path).tables["matches"].home) == {"Bodø/Glimt"}


def test_odds_come_row_by_row_from_the_best_source_and_never_from_closing(read):
    header = "Date,HomeTeam,AwayTeam,HS,AS,AvgH,AvgD,AvgA,B365H,B365D,B365A,AvgCH,AvgCD,AvgCA\n"
    prices = ["2,3.5,4,2.1,3.4,3.9", "2,,4,2.1,3.4,3.9", ",,,,,", "9,9,9,,,"]
    rows = [f"2{i}/01/24,A,B,1,1,{row},1.5,4,7\n" for i, row in enumerate(prices)]
    odds = read(header + "".join(rows)).tables["matches"].home_odds
    assert odds.fillna(0).tolist() == [2, 2.1, 0, 0]


def test_events_count_a_side_without_shots_as_zero_and_last_at_least_90_minutes(read):
    games = "id_odsp,date,ht,at\na,2024-01-01,A,B\nb,2024-01-02,C,D\nc,2024-01-03,E,F\n"
    events = "id_odsp,time,event_type,side,shot_outcome\na,57,1,1,1\na,99,3,2,NA\nb,95,1,2,2\n"
    table = read(games, events).tables["matches"]
    columns = ["home_shots", "away_shots", "home_shots_on_target", "minutes"]
    assert table[columns].to_numpy().tolist() == [[1, 0, 1, 90], [0, 1, 0, 95]]


def test_a_player_is_followed_across_seasons_by_code(read):
    week = "name,position,team,element,fixture,kickoff_time,minutes,goals_scored\n"
    roster = "id,code,first_name,second_name\n"
    table = read(
        week + "Sim One,FWD,A,1,1,2023-08-12T14:00:00Z,90,1\n",
        week
        + (
            "Sim Uno,FWD,B,2,1,2024-08-12T14:00:00Z,90,0\nSim "
            "Two,DEF,A,1,1,2024-08-12T14:00:00Z,9,0\n"
        ),
        roster + "1,500,Sim,One\n",
        roster + "1,600,Sim,Two\n2,500,Sim,Uno\n",
    ).tables["appearances"]
    assert table.player_id.tolist() == ["500", "500", "600"]
    assert table.opponent.tolist()[1:] == ["A", "B"]


def test_names_stay_text_on_the_way_in_and_out():
    table = checked(with_hostile_names(simulate.matches()))["matches"]
    assert set(table.home) == set(HOSTILE)
    exported = csv_bytes(pd.DataFrame({"team": ["=1+1", "@a", "NA"], "x": [-1, 2, 3]}))
    assert exported == b"team,x\n'=1+1,-1\n'@a,2\nNA,3\n"


@pytest.mark.parametrize("limit", ["FILE_BYTES", "FILE_ROWS", "MATCHES", "TEAMS"])
def test_input_past_a_limit_is_refused(files, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(SoccerModelError, match="the limit is 5"):
        check(files["matches"])


def test_a_small_archive_of_a_huge_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"0" * 1_000_000))
    with pytest.raises(SoccerModelError, match="unpacked bytes"):
        check(tmp_path)


GAMES = simulate.matches(4, 10)
PLAYERS = simulate.appearances(GAMES)


def test_overlapping_matches_fill_each_others_gaps():
    swapped = GAMES.rename(columns={"home": "away", "away": "home"})[
        ["date", "home", "away", *schema.SHOTS]
    ]
    parts = (
        GAMES.drop(columns=list(simulate.ON_TARGET)),
        GAMES.drop(columns=list(schema.ODDS)),
        swapped,
    )
    pd.testing.assert_frame_equal(checked(*parts)["matches"], checked(GAMES)["matches"])


def test_overlapping_appearances_count_once_without_ids_or_a_day_apart():
    later = PLAYERS.drop(columns="player_id").assign(date=PLAYERS.date + pd.Timedelta(days=1))
    both = checked(PLAYERS.drop(columns="xg"), later)["appearances"]
    pd.testing.assert_frame_equal(both, checked(PLAYERS)["appearances"])


def test_files_that_reuse_ids_for_other_players_are_refused(read):
    header = "date,player,position,goals,player_id\n"
    with pytest.raises(SoccerModelError, match="is Sim Two here but Ed in 0"):
        read(header + "2024-01-01,Ed,F,0,1\n", header + "2025-01-01,Sim Two,F,0,1\n")


def test_long_and_multiple_positions_and_league_names():
    spelt = {"Defender": "Centre-Back", "Midfielder": "Attacking Midfield", "Forward": "FW,MF"}
    tables = checked(PLAYERS.replace(spelt), GAMES.assign(league="premier league"))
    assert list(tables["appearances"].position) == list(checked(PLAYERS)["appearances"].position)
    assert set(tables["matches"].league) == {"E0"}


def test_expected_goals_filled_with_zeros_are_missing():
    table = checked(PLAYERS.assign(xg=PLAYERS.xg * (PLAYERS.team != "Simulated 1")))["appearances"]
    assert list(table.xg.isna()) == list(table.team == "Simulated 1")
