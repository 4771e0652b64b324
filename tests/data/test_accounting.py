"""Every file, sheet, column and row is used, or reported with its place and cause."""

import zipfile

import pandas as pd
import pytest

import soccer_model
from soccer_model import SoccerModelError, check
from soccer_model.data import schema, simulate, uploads
from tests.helpers import checked

GAMES = simulate.matches(8, 14)
PLAYERS = simulate.appearances(GAMES)
CLEAN = checked(GAMES)["matches"]


def save(path, table):
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False)
    return path


def with_cells(table, cells):
    table = table.astype(str)
    for (row, column), text in cells.items():
        table.loc[row, column] = text
    return table


def causes(found):
    return dict(zip(found.left_out.line, found.left_out.cause, strict=True))


def test_all_of_a_files_mistakes_are_listed_at_once_with_what_else_is_wrong():
    cells = {(0, "home_shots"): "x", (3, "away_goals"): "1.5", (3, "date"): "2023-13-45"}
    cells |= {(9, "home_odds"): "good", (20, "date"): "2099-01-01"}
    with pytest.raises(SoccerModelError) as error:
        check(with_cells(GAMES, cells))
    assert [line[:42] for line in str(error.value).splitlines()] == [
        "table 1, line 2: home_shots is 'x', but mu",
        "table 1, line 5: date is '2023-13-45', but",
        "table 1, line 5: away_goals is '1.5', but ",
        "table 1, line 11: home_odds is 'good', but",
        "Left out 1: a result in the future (table ",
    ]


def test_an_unusable_file_does_not_block_its_folder_or_zip(tmp_path):
    folder = save(tmp_path / "all/good.csv", GAMES).parent
    save(folder / "no shots.csv", GAMES.drop(columns="away_shots"))
    bad = save(folder / "deeper/bad.csv", with_cells(GAMES, {(1, "home_shots"): "x"}))
    (folder / "notes.docx").write_bytes(b"\x00\xff")
    (folder / "broken.xlsx").write_bytes(b"PK")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in folder.rglob("*.*"):
            archive.write(path, path.relative_to(folder))
    for source in (folder, tmp_path / "all.zip"):
        found = check(source)
        pd.testing.assert_frame_equal(found.tables["matches"], CLEAN)
        assert [line.split()[2] for line in found.unused_files] == [
            "broken.xlsx", "bad.csv,", "no", "notes.docx",
        ]  # fmt: skip
    with pytest.raises(SoccerModelError, match="line 3: home_shots is 'x'"):
        check([folder / "good.csv", bad])


def test_a_fit_from_python_warns_of_a_file_that_it_did_not_use(tmp_path, home, caplog, stan):
    save(tmp_path / "all/good.csv", GAMES)
    save(tmp_path / "all/bad.csv", with_cells(GAMES, {(1, "home_shots"): "x"}))
    dataset = soccer_model.fit(tmp_path / "all", "mine", models=["poisson"])
    assert "Not used: bad.csv, line 3" in caplog.text
    assert "Not used: bad.csv, line 3" in dataset.manifest["source"]["unused"][0]


@pytest.mark.parametrize("suffix", [".xlsx", ".xlsm"])
def test_every_sheet_of_a_workbook_is_read_or_reported(tmp_path, suffix):
    with pd.ExcelWriter(path := tmp_path / f"book{suffix}", engine="openpyxl") as book:
        GAMES[:30].to_excel(book, sheet_name="Autumn", index=False)
        pd.DataFrame({"Read me": ["Simulated"]}).to_excel(book, sheet_name="Notes", index=False)
        later = GAMES[30:].drop(columns=list(simulate.ON_TARGET)).assign(crowd=1)
        later.to_excel(book, sheet_name="Winter", index=False, startrow=3, startcol=1)
    found = check(path)
    assert list(found.tables["matches"].home_shots) == list(CLEAN.home_shots)
    assert [
        (s.label.split()[-1], s.rows, s.unused_columns, bool(s.problem)) for s in found.sheets
    ] == [
        ("Autumn", 30, [], False),
        ("Notes", 0, [], True),
        ("Winter", 26, ["crowd"], False),
    ]


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    later = GAMES.assign(date=GAMES.date + pd.Timedelta(days=1))
    found = check([save(tmp_path / "a/m.csv", GAMES), save(tmp_path / "b/m.csv", later)])
    assert (found.reports[0].rows_used, set(found.left_out.file)) == (56, {"b/m.csv"})
    strangers = PLAYERS.assign(player="Someone Else")
    with pytest.raises(SoccerModelError, match=r"b/p.csv, line 2: the player_id 1 .* in a/p.csv"):
        check([save(tmp_path / "a/p.csv", PLAYERS), save(tmp_path / "b/p.csv", strangers)])


def test_copies_that_disagree_are_shown_with_the_one_that_was_kept():
    fixed = GAMES[:2].assign(home_goals=[9, GAMES.home_goals[1]])
    found = check([GAMES, fixed])
    assert causes(found) == {2: "a match given twice with other figures", 3: "a match given twice"}
    assert (
        f"table 1, line 2 is kept over table 2, line 2, since it comes first: home_goals "
        f"{GAMES.home_goals[0]}, not 9." in str(found)
    )
    assert "minutes 7, not" in str(check([PLAYERS[:1].assign(minutes=7), PLAYERS]))


def test_what_cannot_be_a_result_is_left_out():
    cells = {(0, "home_shots"): "0", (0, "away_shots"): "0", (1, "date"): "2099-08-19"}
    cells |= {(2, "date"): "2022-08-19", (3, "home_shots"): "P", (4, "home_goals"): "Postponed"}
    text = with_cells(GAMES, cells)
    notes = [
        {"date": "Total", "home_shots": "700"},
        {"away": "Average", "home_shots": "12.5"},
        {"date": "* Played behind closed doors " * 5},
        {"date": "Source: one", "league": "two", "home": "three", "away": "four"},
    ]
    found = check(pd.concat([text, pd.DataFrame(notes)]))
    assert causes(found) == {
        2: "no shot for either side, so not played or awarded",
        3: "a result in the future",
        4: "a date far from all the others",
        5: "postponed or not played",
        6: "postponed or not played",
    } | dict.fromkeys(range(58, 62), "a total or a note")
    assert "line 3, dated 2099-08-19" in str(found)
    pd.testing.assert_frame_equal(found.tables["matches"], checked(GAMES[5:])["matches"])


def test_a_new_seasons_first_round_is_not_a_stray_date():
    opening = GAMES[:4].assign(date="2025-08-16")
    assert len(checked(GAMES, opening)["matches"]) == 60


def test_a_side_with_no_starter_is_kept_without_its_starts():
    early = PLAYERS.date == PLAYERS.date.min()
    table = checked(PLAYERS.assign(started=PLAYERS.started & ~early))["appearances"]
    assert list(table.started.isna()) == list(table.date == table.date.min())


def test_rows_that_gain_a_column_or_another_header_are_refused(tmp_path):
    first, second = (part.to_csv(index=False) for part in (GAMES[:5], GAMES[5:].assign(new=1)))
    (tmp_path / "a.csv").write_text(first + second.split("\n", 1)[1])
    with pytest.raises(SoccerModelError, match="one more column than the header from line 7 on"):
        check(tmp_path / "a.csv")
    turned = GAMES[5:].rename(columns={"home": "away", "away": "home"})
    (tmp_path / "a.csv").write_text(first + turned.to_csv(index=False))
    with pytest.raises(SoccerModelError, match="line 7: a second header has other columns"):
        check(tmp_path / "a.csv")


def test_a_synonym_whose_cells_mean_something_else_is_only_unused():
    found = check(PLAYERS.drop(columns="at_home").assign(venue="The Park"))
    assert (found.reports[0].rows_used, found.sheets[0].unused_columns) == (len(PLAYERS), ["venue"])


def test_a_mapped_heading_comes_before_a_usual_one():
    found = check(GAMES.assign(mine=GAMES.home_shots + 1), columns={"home_shots": "Mine"})
    assert list(found.tables["matches"].home_shots) == list(CLEAN.home_shots + 1)
    assert found.sheets[0].unused_columns == ["home_shots"]


def test_one_players_shots_do_not_pass_for_whole_matches():
    shots = GAMES[["date", "home", "away"]].assign(h_a="h", result="MissedShots")
    with pytest.raises(SoccerModelError, match="only some of the match's shots"):
        check(shots)


def test_old_gameweeks_take_positions_and_teams_from_the_lists_beside_them(tmp_path):
    week = {"name": ["Sim_One_1", "Sim_Two_2"], "element": [1, 2], "fixture": 1, "minutes": 90}
    week |= {
        "kickoff_time": "2019-08-10T14:00:00Z",
        "goals_scored": [0, 1],
        "opponent_team": [2, 1],
    }
    roster = {"id": [1, 2], "code": [7, 8], "first_name": "Sim", "second_name": ["One", "Two"]}
    # The second has since moved to the first's team.
    roster = pd.DataFrame(roster | {"element_type": [1, 4], "team": 1})
    teams = {"id": [1, 2], "name": ["A", "B"], "short_name": "X", "strength": 3}
    save(tmp_path / "players_raw.csv", roster)
    save(tmp_path / "teams.csv", pd.DataFrame(teams))
    path = save(tmp_path / "gws/merged_gw.csv", pd.DataFrame(week))
    assert check(path).tables["appearances"][
        ["player_id", "position", "team"]
    ].to_numpy().tolist() == [
        ["7", "Goalkeeper", "A"],
        ["8", "Forward", "B"],
    ]
    save(tmp_path / "players_raw.csv", roster.assign(first_name="Other"))
    save(path, pd.DataFrame(week).assign(position="FWD"))
    assert "players_raw.csv is there, but gives other names for these ids" in str(check(path))


def test_an_upload_replaces_an_earlier_one_of_its_name_unless_that_is_another_season(tmp_path):
    versions = [
        with_cells(GAMES, {(0, "home_shots"): "x"}),
        GAMES.assign(home_shots=20),
        GAMES.assign(date=GAMES.date - pd.Timedelta(days=364)),
        GAMES,
    ]
    files = [("E0.csv", table.to_csv(index=False).encode()) for table in versions]
    paths = uploads.saved([*files, ("../other.csv", files[1][1])], tmp_path)
    assert uploads.superseded(paths, {}) == set(paths[:2])
    assert all(path.resolve().is_relative_to(tmp_path) for path in paths)


def test_a_plainer_heading_does_not_win_over_the_right_one():
    renamed = {"home": "HomeTeam", "away": "AwayTeam", "home_odds": "Home", "away_odds": "Away"}
    renamed |= {"home_goals": "HS", "away_goals": "AS", "home_shots": "Shots Home"}
    found = checked(GAMES.rename(columns=renamed))["matches"]
    pd.testing.assert_frame_equal(*(t[["home", "away", *schema.SHOTS]] for t in (found, CLEAN)))


@pytest.mark.parametrize("mark", ["Match postponed", "PST", "A-A", "Abandoned 67'", "W.O.", "Live"])
def test_other_words_for_a_match_that_was_not_finished(mark):
    for column in ("home_goals", "status"):
        found = check(with_cells(GAMES.assign(status="FT"), {(0, column): mark}))
        assert causes(found) == {2: "postponed or not played"}


def test_a_slip_in_one_shots_names_does_not_shorten_its_match():
    shots = GAMES[:8].loc[GAMES.index[:8].repeat(6), ["date", "home", "away"]]
    shots = shots.assign(h_a=["h", "a"] * 24, result="Missed").reset_index(drop=True)
    shouted = with_cells(shots, {(0, "home"): shots.home[0].upper()})
    assert list(checked(shouted)["matches"].home_shots) == [3] * 8
    assert list(checked(with_cells(shots, {(0, "home"): "Slip"}))["matches"].home_shots) == [3] * 7
