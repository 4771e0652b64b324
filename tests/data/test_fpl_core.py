"""FPL-Core-Insights and its traps, on a simulated season and on the real files."""

import shutil

import pandas as pd
import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.data.nicknames import known_as
from soccer_model.data.reading import read
from tests import core_files

SEASON = core_files.season(6, 4)
KEYS = ["match_id", "player_id"]


@pytest.fixture
def season():
    return {name: table.copy() for name, table in SEASON.items()}


def truth(season):
    rows = season["playermatchstats"]
    return rows.assign(player_id=(9000 + rows.player_id).astype(str)).set_index(KEYS).sort_index()


def appearances(reading):
    return reading.tables["appearances"].set_index(KEYS).sort_index()


def first_side(season):
    rows, squad = season["playermatchstats"], season["players"]
    return (rows.gw == 2) & rows.player_id.isin(squad.player_id[squad.team_code == 3])


def test_a_live_season_is_read_whole(season, tmp_path):
    reading = read(core_files.write(tmp_path, season))
    rows, true = appearances(reading), truth(season)
    for ours, theirs in {
        "shots": "total_shots",
        "goals": "goals",
        "xa": "xa",
        "started": "started",
    }.items():
        assert list(rows[ours]) == list(true[theirs])
    assert {kind: len(table) for kind, table in reading.tables.items()} == {
        "matches": 12,
        "appearances": len(true),
        "fixtures": 6,
        "squads": 4 * 108,
    }
    # In British summer time, a time without a zone would be an hour out.
    assert str(reading.tables["fixtures"].kickoff[0]) == "2025-09-13 14:00:00+00:00"
    assert "github.com/olbauday/FPL-Core-Insights" in reading.credits[0]
    assert len(reading.unused_files) <= 4
    for report in reading.reports:
        assert report.rows_read == report.rows_used + sum(report.dropped.values())


def test_a_rounds_availability_is_dated_after_its_matches(season, tmp_path):
    squads = read(core_files.write(tmp_path, season)).tables["squads"]
    assert list(squads.date.unique()) == [core_files.day_of(n) for n in range(1, 5)]


def test_a_list_that_knows_later_players_is_left_out(season, tmp_path):
    lists = season["playerstats"]
    season["playerstats"] = lists[(lists.gw == 1) | (lists.id < 108)]
    reading = read(core_files.write(tmp_path, season))
    assert reading.tables["squads"].date.min() == core_files.day_of(2)
    assert "Left out 108: taken long after its round" in str(reading)


@pytest.mark.parametrize(
    ("news", "back"),
    [
        ("Expected back 17 Jan", "2026-01-17"),
        ("Suspended until 6 Sep", "2025-09-06"),
        ("Expected back 01 Aug", "2025-08-01"),
    ],
)
def test_the_day_of_return_gets_its_year(season, tmp_path, news, back):
    season["playerstats"].loc[0, ["status", "news"]] = "i", f"Knock - {news}"
    assert list(read(core_files.write(tmp_path, season)).tables["squads"].back.dropna()) == [
        pd.Timestamp(back)
    ]


def test_without_the_minute_of_coming_on_the_rounds_starts_decide(season, tmp_path):
    rows = season["playermatchstats"]
    rows["start_min"] = 0
    early = rows.index[first_side(season) & (rows.minutes_played < 90)]
    rows.loc[early, "minutes_played"] = 90 - rows.minutes_played[early]
    guessed = read(core_files.write(tmp_path, season))
    assert "taken to be the eleven who played longest: 24" in str(guessed)
    starts = rows.rename(columns={"player_id": "id"})[["id", "gw"]].assign(
        starts=rows.started.astype(int), status="a"
    )
    told = read(core_files.write(tmp_path, season | {"player_gameweek_stats": starts}))
    assert list(appearances(told).started) == list(truth(season).started)
    assert list(appearances(guessed).started) != list(truth(season).started)


def test_shots_that_do_not_add_up_are_recounted_or_left_out(season, tmp_path):
    rows, side, true = season["playermatchstats"], first_side(season), truth(season)
    shots = rows.loc[rows.index.repeat(rows.total_shots), ["gw", *KEYS]].assign(outcome="miss")
    shots["shot_index"] = range(len(shots))
    rows.loc[side, "total_shots"] = 0
    reading = read(core_files.write(tmp_path, season))
    assert appearances(reading).shots.isna().sum() == side.sum()
    assert "shots do not add up to their team's, and are left out: 1 (" in str(reading)
    mended = read(core_files.write(tmp_path, season | {"shots": shots}))
    assert list(appearances(mended).shots) == list(true.total_shots)


def test_a_shot_in_an_unfinished_match_is_left_out_and_the_rest_are_placed(season, tmp_path):
    shots = season["playermatchstats"][["gw", *KEYS]].head(3)
    shots = shots.assign(outcome="miss", shot_index=range(3), start_x=10, start_y=75)
    shots.loc[shots.index[0], "match_id"] = season["matches"].match_id.iloc[-1]
    reading = read(core_files.write(tmp_path, season | {"shots": shots}))
    placed = reading.tables["attempts"]
    assert list(placed.date) == [core_files.day_of(1)] * 2
    assert (list(placed.out), list(placed.across)) == ([10.5] * 2, [17] * 2)
    assert "Left out 1: not in a finished Premier League match" in str(reading)


def test_a_match_whose_figures_stop_at_half_time_is_left_out(season, tmp_path):
    season["matches"].loc[0, ["home_total_shots", "away_total_shots"]] //= 2
    reading = read(core_files.write(tmp_path, season))
    assert len(reading.tables["matches"]) == 11
    assert "its players have more goals or shots than it does" in str(reading)


def test_a_score_from_during_the_match_gives_way_to_the_players_goals(season, tmp_path):
    true = read(core_files.write(tmp_path / "true", season)).tables["matches"]
    season["matches"].loc[season["matches"].home_score.idxmax(), "home_score"] -= 1
    reading = read(core_files.write(tmp_path / "stale", season))
    pd.testing.assert_frame_equal(reading.tables["matches"], true)
    assert "Given the score that their players' goals make: 1 (" in str(reading)


def test_a_list_with_only_the_last_club_is_overruled(season, tmp_path):
    true = appearances(read(core_files.write(tmp_path / "true", season))).team
    regular = season["playermatchstats"].player_id.mode()[0]
    moved = season.pop("players")
    club = moved.team_code[moved.player_id == regular].iloc[0]
    moved.loc[moved.player_id == regular, "team_code"] = 3 if club != 3 else 14
    root = core_files.write(tmp_path / "moved", season)
    moved.to_csv(root / "players.csv", index=False)
    assert list(appearances(read(root)).team) == list(true)


def test_a_fixture_without_a_time_takes_its_rounds_day(season, tmp_path):
    season["matches"].loc[17, "kickoff_time"] = ""
    reading = read(core_files.write(tmp_path, season))
    assert (reading.tables["fixtures"].date == core_files.day_of(6)).sum() == 3
    assert "Given their round's middle day: 1" in str(reading)


def test_what_is_missing_or_mixed_is_named(season, tmp_path):
    root = core_files.write(tmp_path, season)
    with pytest.raises(SoccerModelError, match=r"lack matches\.csv and teams\.csv and players"):
        soccer_model.check(next(root.rglob("GW1/playermatchstats.csv")))
    season["matches"]["match_id"] = season["matches"].match_id.str.replace("25-26", "26-27")
    shutil.move(root, tmp_path / "both" / "last year")
    shutil.move(core_files.write(tmp_path, season), tmp_path / "both" / "this year")
    with pytest.raises(SoccerModelError, match="several seasons"):
        soccer_model.check(tmp_path / "both")


@pytest.mark.parametrize(
    ("first", "second", "short", "known"),
    [
        ("Bruno", "Borges Fernandes", "B.Fernandes", "Bruno Fernandes"),
        ("Bruno", "Guimarães Rodriguez Moura", "Bruno G.", "Bruno Guimarães"),
        ("Norberto Bercique", "Gomes Betuncal", "Beto", "Beto"),
        ("Carlos Henrique", "Casimiro", "Casemiro", "Casemiro"),
        ("Virgil", "van Dijk", "Virgil", "Virgil van Dijk"),
        ("Erling", "Haaland", "Haaland", "Erling Haaland"),
        ("João Pedro", "Junqueira de Jesus", "João Pedro", "João Pedro"),
        ("Rodrigo 'Rodri'", "Hernandez Cascante", "Rodrigo", "Rodri"),
        ("Ada", "Lee", "...", "..."),
    ],
)
def test_the_name_that_people_use(first, second, short, known):
    assert known_as(first, second, short) == known


def test_the_real_files_agree_with_the_other_source_and_the_line_ups(real_data, tmp_path):
    for year in ("2024-2025", "2025-2026"):
        ignored = shutil.ignore_patterns("lineups.csv", "fixtures.csv")
        shutil.copytree(real_data / "fpl-core" / year, tmp_path / year, ignore=ignored)
    ours = read(tmp_path).tables["appearances"]
    theirs = read([real_data / "fpl/2024-25", real_data / "fpl/2025-26"]).tables["appearances"]
    both = ours.merge(theirs, on=["date", "player_id"], suffixes=("", "_2"))
    assert (len(ours), len(both)) == (23_059, 23_058)
    assert (both.team == both.team_2).all()
    assert (both.started != both.started_2).sum() <= 4
    assert (both.goals != both.goals_2).sum() <= 4
