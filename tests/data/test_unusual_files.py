"""Encodings, time zones, scores in one column, JSON, and files that are too large."""

import json
import os
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as draw

from soccer_model import SoccerModelError, check
from soccer_model.data import export, positions, simulate, uploads
from soccer_model.data.reading import read
from tests.helpers import COMMAND

GAMES = simulate.matches(4, 12)[["date", "home", "away", "home_goals", "away_goals"]]
SCORES = GAMES.home_goals.astype(str) + "-" + GAMES.away_goals.astype(str)


def rename_teams(*names):
    return GAMES.replace({f"Simulated {i}": name for i, name in enumerate(names, 1)})


def assert_same_matches(source):
    pd.testing.assert_frame_equal(read(source).tables["matches"], read(GAMES).tables["matches"])


@pytest.mark.parametrize("name", ["Málaga", "Botoșani", "Зенит"])
def test_a_stray_byte_in_utf8_is_refused_with_its_line(tmp_path, name):
    lines = rename_teams(name).to_csv(index=False).encode().splitlines()
    lines[4] += b"\xa0"
    (tmp_path / "a.csv").write_bytes(b"\n".join(lines))
    with pytest.raises(SoccerModelError, match="line 5: a byte is not valid UTF-8"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Śląsk", "cp1250"),
        ("Łódź", "cp1250"),
        ("Plzeň", "cp1250"),
        ("Győr", "cp1250"),
        ("Beşiktaş", "cp1254"),
        ("Зенит", "cp1251"),
        ("鹿島", "shift_jis"),
    ],
)
def test_another_code_page_never_splits_a_team(tmp_path, name, encoding):
    games = rename_teams(name)
    games[:12].to_csv(tmp_path / "spring.csv", index=False, encoding=encoding)
    with pytest.raises(SoccerModelError, match="Save it as CSV UTF-8"):
        read([tmp_path / "spring.csv", games[12:]])


def test_western_names_are_read_from_windows_1252(tmp_path):
    names = ["Bodø/Glimt", "São Paulo", "Nott’m Coruña", "Breiðablik Nº 2"]
    rename_teams(*names).to_csv(tmp_path / "a.csv", index=False, encoding="cp1252")
    assert_equal = pd.testing.assert_frame_equal
    assert_equal(*(read(x).tables["matches"] for x in (tmp_path / "a.csv", rename_teams(*names))))


def test_redirected_output_is_utf8_under_any_code_page(tmp_path):
    rename_teams("Śląsk").assign(Żabno=1).to_csv(tmp_path / "a.csv", index=False)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        [*COMMAND, "check", tmp_path / "a.csv"], capture_output=True, env=environment
    )
    assert (result.returncode, "Żabno" in result.stdout.decode()) == (0, True)


def read_kickoff(**cells):
    fixture = pd.DataFrame([{"date": "2027-02-06", "home": "A", "away": "B"} | cells])
    return f"{read(fixture).tables['fixtures'].kickoff[0]:%d %H:%M}"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"time": "14:00 JST"}, "06 05:00"),
        ({"time": "19:30 AEDT"}, "06 08:30"),
        ({"time": "6pm (EET)"}, "06 16:00"),
        ({"time": "19:00 America/Chicago"}, "07 01:00"),
        ({"time": "19:00 (UTC-6)"}, "07 01:00"),
        ({"time": "14:00 +0900 JST"}, "06 05:00"),
        ({"time": "15:00 Uhr, MEZ"}, "06 14:00"),
        ({"time": "15:00 Etc/GMT+3"}, "06 18:00"),
        ({"time": "14:00", "timezone": "JST"}, "06 05:00"),
        ({"date": "15:00 Sat 6 Feb 2027"}, "06 15:00"),
        ({"date": "2027-02-06 14:00 KST"}, "06 05:00"),
    ],
)
def test_a_time_zone_is_applied(cells, expected):
    assert read_kickoff(**cells) == expected


@pytest.mark.parametrize("zone", ["CST", "IST", "XYZ", "Eastern", "Mars/Olympus"])
def test_an_unknown_time_zone_is_refused_by_name(zone):
    for cells in (
        {"time": f"19:00 {zone}"},
        {"date": f"2027-02-06 19:00 {zone}"},
        {"time": "19:00", "tz": zone},
    ):
        with pytest.raises(SoccerModelError, match=f"time zone {zone}"):
            read_kickoff(**cells)


@pytest.mark.parametrize("template", ["{}-{}", "{} - {}", "{}:{}", "{}–{} (0-0)"])
def test_a_score_in_one_column(template):
    scores = [*map(template.format, GAMES.home_goals, GAMES.away_goals, strict=True)]
    results = GAMES[["date", "home", "away"]].assign(Result=scores)
    fixtures = results[:2].assign(date="2030-01-05", Result=["", "15:00"])
    assert_same_matches(table := pd.concat([results, fixtures]))
    assert len(read(table).tables["fixtures"]) == 2


def test_a_score_says_when_there_was_extra_time_and_a_date_is_no_score():
    table = GAMES[["date", "home", "away"]].assign(score=SCORES)
    table.loc[:2, "score"] = ["2-1 aet", "(4) 1–1 (3)", "1-1 (4-3 pens)"]
    assert read(table).tables["matches"].minutes.dropna().tolist() == [120] * 3
    for text in ("02-Jan", "1-0 (abd)", "1-0 (HT)", "1-0 (67')"):
        table.loc[3, "score"] = text
        with pytest.raises(SoccerModelError, match="line 5: score is"):
            read(table)


def test_json_records(tmp_path):
    flat = json.loads(GAMES.astype({"date": str}).to_json(orient="records"))
    nested = [
        {"date": row["date"], "team1": row["home"], "team2": row["away"]}
        | {"score": {"ft": [row["home_goals"], row["away_goals"]]}}
        for row in flat
    ]
    for name, text in {
        "flat.json": json.dumps(flat),
        "nested.json": json.dumps({"name": "League", "matches": nested}),
        "lines.jsonl": "\n".join(map(json.dumps, flat)),
    }.items():
        (tmp_path / name).write_text(text)
        assert_same_matches(tmp_path / name)
    for text, cause in {
        "[{": "cannot be read",
        "[" * 10**6: "cannot be read",
        "[1]": "no list",
    }.items():
        (tmp_path / "bad.json").write_text(text)
        with pytest.raises(SoccerModelError, match=cause):
            read(tmp_path / "bad.json")


def test_positions_with_a_side():
    for expected, codes in {
        "Defender": "CD CD-L CD-R RCB",
        "Midfielder": "CM-L AM-R LDM RCM LAM",
        "Forward": "RCF LCF CF-L",
    }.items():
        assert {positions.position(code) for code in codes.split()} == {expected}


@pytest.mark.parametrize(
    "options", [{}, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}]
)
def test_a_small_parquet_file_that_unpacks_to_gigabytes_is_refused(tmp_path, options):
    column = pa.DictionaryArray.from_arrays(pa.array([0] * 5000, "int32"), ["x" * 100_000])
    table = pa.table({"home": column.cast(pa.string()) if options else column})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet", compression="zstd", **options)
    assert (tmp_path / "a.parquet").stat().st_size < 50_000
    with pytest.raises(SoccerModelError, match="Too many unpacked bytes"):
        read(tmp_path / "a.parquet")


def test_parquet_with_delta_encoding_and_a_nested_column_is_read(tmp_path):
    options = {"use_dictionary": False, "column_encoding": {"home": "DELTA_BYTE_ARRAY"}}
    GAMES.assign(tags=[[1, 2]] * len(GAMES)).to_parquet(tmp_path / "a.parquet", **options)
    assert_same_matches(tmp_path / "a.parquet")


def write_workbook(path, **cells):
    GAMES.to_excel(path, index=False, startrow=2, startcol=1)
    workbook = openpyxl.load_workbook(path)
    for reference, value in cells.items():
        workbook.active[reference] = value
    workbook.save(path)
    assert zipfile.is_zipfile(path)
    return path


def test_a_stray_cell_in_a_workbook_is_skipped_or_refused(tmp_path):
    reading = read(write_workbook(tmp_path / "a.xlsx", B1048576="stray"))
    assert len(reading.tables["matches"]) == len(GAMES)
    assert reading.left_out.line.tolist() == [1_048_576]
    with pytest.raises(SoccerModelError, match="row 1,048,576 and column XFD"):
        read(write_workbook(tmp_path / "b.xlsx", XFD1048576="stray"))


def test_thousands_of_columns_are_refused(tmp_path):
    wide = GAMES.join(pd.DataFrame(0, GAMES.index, [f"c{i}" for i in range(3000)]))
    wide.to_parquet(tmp_path / "a.parquet")
    wide.to_json(tmp_path / "a.json", orient="records", date_format="iso")
    wide[:2].to_excel(tmp_path / "a.xlsx")
    for source in (wide, *tmp_path.iterdir()):
        with pytest.raises(SoccerModelError, match="Too many columns"):
            check(source)


def test_an_upload_with_its_year_corrected_replaces_the_first(tmp_path):
    def count_replaced(first):
        contents = [("E0.csv", table.to_csv(index=False).encode()) for table in (first, GAMES)]
        directory = tmp_path / str(len([*tmp_path.iterdir()]))
        return len(uploads.superseded(uploads.saved(contents, directory), {}))

    assert count_replaced(GAMES.assign(date=GAMES.date - pd.DateOffset(years=1))) == 1
    assert count_replaced(GAMES.assign(date=GAMES.date - pd.Timedelta(weeks=52))) == 0


@given(draw.text("'=+-@ a1", max_size=5))
def test_the_formula_guard_is_reversible(text):
    guarded = export.add_formula_guard(text)
    assert not guarded.lstrip().startswith(tuple("=+-@"))
    assert export.remove_formula_guard(guarded) == text
