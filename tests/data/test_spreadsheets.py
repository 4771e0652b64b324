"""Every format, saved as people save it, gives the clean file's table."""

import gzip

import pandas as pd
import pytest

from soccer_model import SoccerModelError, check
from soccer_model.data import simulate

GAMES = simulate.matches(4, 12).replace({"Simulated 1": "Bodø/Glimt", "Simulated 2": "Málaga"})
PLAYERS = simulate.appearances(GAMES)
ATTEMPTS = pd.DataFrame(
    {
        "id_odsp": f"m{i}",
        "time": 3 * shot + 1,
        "event_type": 1,
        "side": side,
        "shot_outcome": shot % 3 + 1,
    }
    for i, game in GAMES.iterrows()
    for side, shots in enumerate([game.home_shots, game.away_shots], start=1)
    for shot in range(shots)
)
SITE = {
    "date": "Date",
    "league": "Div",
    "home": "HomeTeam",
    "away": "AwayTeam",
    "home_shots": "HS",
    "away_shots": "AS",
}
SITE |= {"home_odds": "AvgH", "draw_odds": "AvgD", "away_odds": "AvgA"}
KAGGLE = {
    "date": "date",
    "home": "ht",
    "away": "at",
    "home_odds": "odd_h",
    "draw_odds": "odd_d",
    "away_odds": "odd_a",
}
FPL = {
    "date": "kickoff_time",
    "player": "name",
    "position": "position",
    "team": "team",
    "player_id": "element",
}
FPL |= {
    "match_id": "fixture",
    "minutes": "minutes",
    "goals": "goals_scored",
    "xg": "expected_goals",
}


def renamed(table, columns):
    return table[list(columns)].rename(columns=columns)


FORMATS = {
    "matches": [GAMES],
    "fixtures": [GAMES[["date", "home", "away", "home_odds", "draw_odds", "away_odds"]]],
    "appearances": [PLAYERS],
    "football-data": [renamed(GAMES, SITE)],
    "kaggle": [renamed(GAMES, KAGGLE).assign(id_odsp=[f"m{i}" for i in GAMES.index]), ATTEMPTS],
    "fpl": [renamed(PLAYERS, FPL)],
}


def text(table, **options):
    return table.to_csv(index=False, **options)


def saved_as(suffix, content):
    return lambda table, path: path.with_suffix(suffix).write_bytes(content(table))


def csv(encoding="utf-8", **options):
    return saved_as(".csv", lambda table: text(table, **options).encode(encoding))


SAVERS = {
    "semicolons": csv(sep=";", decimal=","),
    "quoted decimal commas": csv(decimal=","),
    "tabs in UTF-16": csv("utf-16", sep="\t"),
    "BOM and CRLF": csv("utf-8-sig", lineterminator="\r\n"),
    "Windows-1252": csv("cp1252"),
    "day first": csv(date_format="%d/%m/%y"),
    "month first": csv(date_format="%m/%d/%Y 00:00"),
    "dotted": csv(date_format="%d.%m.%Y"),
    "month names": csv(date_format="%d-%b-%y"),
    "shouted header": saved_as(
        ".csv",
        lambda t: text(t.rename(columns=lambda c: f" {c.upper().replace('_', ' ')} ")).encode(),
    ),
    "words run together": saved_as(
        ".csv", lambda t: text(t.rename(columns=lambda c: c.title().replace("_", ""))).encode()
    ),
    "blank rows": saved_as(".csv", lambda t: text(t).replace("\n", "\n\n,,\n", 3).encode()),
    "title": saved_as(".csv", lambda t: f"My season, so far\n\n{text(t)}".encode()),
    "header repeated": saved_as(".csv", lambda t: (text(t[:5]) + text(t[5:])).encode()),
    "gzip": saved_as(".gz", lambda t: gzip.compress(text(t).encode())),
    "parquet": saved_as(".parquet", lambda t: t.to_parquet()),
    "excel": lambda table, path: table.to_excel(path.with_suffix(".xlsx"), index=False, startrow=2),
}


def read(folder, tables, save):
    folder.mkdir()
    for i, table in enumerate(tables):
        save(table, folder / str(i))
    table, *_squads = check(folder).tables.values()
    return table


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("layout", FORMATS)
def test_same_table_however_it_is_saved(tmp_path, layout, saver):
    clean = read(tmp_path / "clean", FORMATS[layout], csv())
    table = read(tmp_path / "other", FORMATS[layout], SAVERS[saver])
    pd.testing.assert_frame_equal(table, clean)
    assert {"Bodø/Glimt", "Málaga"} <= set(table.get("home", table.get("team")))


def test_a_word_processors_apostrophe_and_spaced_headings(tmp_path):
    rows = "Div,Date,Home Team,Away Team,HS,AS\nE0,17/08/2024,Nott’m Forest,Bournemouth,14,13\n"
    (tmp_path / "a.csv").write_text(rows, encoding="utf-8")
    assert list(check(tmp_path).tables["matches"].home) == ["Nottingham Forest"]


def test_short_rows_are_padded_and_keep_their_line_numbers(tmp_path):
    rows = (
        "date,home,away,home_shots,away_shots,minutes\n2024-01-01,A,B,3,4\n\n"
        "2024-01-02,A,C,5,-6,90,,\n"
    )
    (tmp_path / "a.csv").write_text(rows)
    with pytest.raises(SoccerModelError, match=r"a.csv, line 4: away_shots is '-6'"):
        check(tmp_path)
