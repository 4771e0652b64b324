import csv

import pandas as pd
import pytest

from soccer_model import SoccerModelError, check
from soccer_model.data.report import summary


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("europe-2011-2017/*", {"rows_used": 9074, "total_shots": 229_135, "teams": 142}),
        (
            "champions-league-2018-2020/*",
            {"rows_read": 11_714, "rows_used": 11_308, "players": 2211},
        ),
        ("kaggle-events/*.csv*", {"rows_used": 2076, "total_shots": 48_994}),
        ("fpl/2025-26/gws/*", {"rows_used": 11_492, "total_goals": 1005}),
        ("fpl/2025-26", {"rows_used": 11_492, "total_goals": 1005}),
        ("other-layouts/understat-shots.csv", {"rows_used": 380, "total_shots": 9235 - 38}),
        ("other-layouts/footystats.csv", {"rows_used": 370, "total_shots": 7601}),
        ("football-data/fixtures.csv", {"kind": "fixtures", "rows_used": 47}),
    ],
)
def test_published_totals(real_data, pattern, expected):
    found = summary(check(real_data.glob(pattern)).reports)
    assert {key: found[key] for key in expected} == expected
    assert found["rows_read"] == found["rows_used"] + sum(found["dropped"].values())


def test_fbref_team_logs_against_pandas(real_data):
    path = real_data / "other-layouts/fbref-team-logs.csv"
    rows, found = pd.read_csv(path, index_col=0).reset_index(drop=True), check(path)
    alone = rows.loc[found.left_out.line - 2]
    assert (found.reports[0].lines_read, rows.sh.sum()) == (1389, 16_881)
    assert set(alone.opponent) == {"Liverpool"}  # whose own log of that season is missing
    paired = rows.drop(alone.index)
    assert found.reports[0].totals["total_shots"] == paired.sh.sum() + paired.pkatt.sum()
    assert (found.reports[0].rows_used, found.reports[0].totals["teams"]) == (len(paired) / 2, 23)


def test_one_players_log_against_pandas(real_data):
    path = real_data / "other-layouts/Harry_Kane_647.csv"
    rows, table = pd.read_csv(path), check(path).tables["appearances"]
    assert (len(table), table.goals.sum()) == (len(rows), rows.goals.sum())
    assert {*table.player, *table.team, *table.position} >= {"Harry Kane", "Tottenham", "Forward"}
    assert (set(table.team), (table.started == 0).sum()) == (
        {"Tottenham"},
        (rows.position == "Sub").sum(),
    )


def test_a_stray_sub_does_not_make_everyone_else_a_starter(real_data):
    table = check(real_data / "champions-league-2018-2020").tables["appearances"]
    assert table.started.isna().all()


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="latin-1").splitlines()))


def test_every_season_file_against_the_csv_module(real_data):
    odd = [
        real_data / "odd-files" / name
        for name in ("E0-0405-not-utf8.csv", "E1-2627-new-layout.csv")
    ]
    for path in [*real_data.glob("football-data/*/*.csv"), *odd]:
        shots = [int(row["HS"]) + int(row["AS"]) for row in rows_of(path) if row["HS"]]
        (report,) = check(path).reports
        played = [
            row
            for row in rows_of(path)
            if row["HS"] or int(row["FTHG"] or 0) + int(row["FTAG"] or 0)
        ]
        assert (report.rows_used, report.totals["total_shots"]) == (len(played), sum(shots)), path


def test_every_gameweek_against_the_csv_module(real_data):
    goals = {
        (path.parts[-3], row["element"], row["fixture"]): int(row["goals_scored"])
        for path in real_data.glob("fpl/*/gws/*.csv")
        for row in rows_of(path)
        if int(row["minutes"])
    }
    table = check(real_data / "fpl").tables["appearances"]
    assert (len(table), table.goals.sum()) == (len(goals), sum(goals.values()))
    assert table[table.player == "Erling Haaland"].groupby(
        "player_id"
    ).season.nunique().tolist() == [3]


def test_events_agree_with_the_plain_file_even_after_excel(real_data):
    events = real_data / "kaggle-events/events-ligue-1.csv.gz"
    counted = check([events, real_data / "odd-files/ginf-saved-by-excel.csv"]).tables["matches"]
    plain = check(real_data / "europe-2011-2017").tables["matches"].query("league == 'F1'")
    columns = ["date", "home", "away", "home_shots", "away_shots", "home_odds"]
    pd.testing.assert_frame_equal(counted[columns], plain[columns].reset_index(drop=True))


def test_two_sources_of_the_same_matches_do_not_double_them(real_data):
    seasons = list(real_data.glob("football-data/1[1-6]*/*.csv"))
    alone = check(seasons).tables["matches"]
    both = check([*seasons, real_data / "europe-2011-2017"]).tables["matches"]
    assert set(both.home) == set(alone.home)
    assert len(both) - len(alone) < 15  # matches that the two date differently, or one lacks


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("odd-files/B1-error-page.csv", "web page"),
        ("odd-files/ginf-saved-by-excel.csv", "events.csv"),
        ("fpl/2025-26/teams.csv", "gameweek files"),
        ("fpl/2025-26/fixtures.csv", "gameweek files"),
        ("fpl/2025-26/players_raw.csv", "gameweek files"),
        ("other-layouts/fpl-2022-23/gws/merged_gw.csv", "5 more columns .* from line 7247 on"),
        ("fpl/LICENSE", "no header row"),
        ("football-data/notes.txt", "no header row"),
        ("kaggle-events/dictionary.txt", "no header row"),
    ],
)
def test_the_rest_are_refused_with_their_cause(real_data, name, cause):
    with pytest.raises(SoccerModelError, match=cause):
        check(real_data / name)


@pytest.mark.parametrize(
    "name",
    [
        "D1-0203-long-rows.csv",
        "NOR-other-layout.csv",
        "P1-holds-SP1-no-shots.csv",
        "SP1-0102-short-rows.csv",
    ],
)
def test_results_without_shots_against_the_csv_module(real_data, name):
    with (real_data / "odd-files" / name).open(encoding="latin-1", newline="") as file:
        goals = [row.get("FTHG") or row.get("HG") for row in csv.DictReader(file)]
    table = check(real_data / "odd-files" / name).tables["matches"]
    assert sorted(table.home_goals) == sorted(map(int, filter(None, goals)))
