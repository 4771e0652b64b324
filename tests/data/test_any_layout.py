"""One league, kept in any way, gives the same table or a refusal that names the cause."""

import shutil
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from soccer_model import SoccerModelError
from soccer_model.data import schema, simulate
from soccer_model.data.reading import read

GAMES = simulate.matches(6, 16).drop(columns=list(schema.GOALS_ODDS))
GAMES = GAMES.replace({"Simulated 1": "Bodø/Glimt", "Simulated 2": "St. Anne's, Reserves"})
# Prices that every style writes exactly.
MARKETS = np.array([(1.5, 4, 7), (2, 3.5, 3.75), (3, 3.25, 2.5), (6, 4.5, 1.5), (1.25, 6, 11)])
GAMES[list(schema.RESULT_ODDS)] = MARKETS[GAMES.index % len(MARKETS)]
COUNTS = [*schema.SHOTS, *simulate.ON_TARGET, *schema.GOALS]
ORDER = ["date", "league", "home", "away", *COUNTS, *schema.RESULT_ODDS]
HEADINGS = [
    " ".join(ORDER),
    "Date Div HomeTeam AwayTeam HS AS HST AST FTHG FTAG B365H B365D B365A",
    "MatchDate Division Home_Team Away_Team HomeShots AwayShots HomeTarget AwayTarget FTHome "
    "FTAway OddHome OddDraw OddAway",
    "date comp team_h team_a h_shot a_shot h_shotOnTarget a_shotOnTarget h_goals a_goals odds_h "
    "odds_d odds_a",
    "Tag Liga Heim Gast SchüsseH SchüsseG AufsTorH AufsTorG ToreH ToreG Q1 QX Q2",
]
FOREIGN = dict(zip(ORDER, HEADINGS[-1].split(), strict=True))
DATES = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%y",
    "%a %d.%m.%Y",
    "%d %b %Y %H:%M",
    "%B %d, %Y",
    "%y/%m/%d",
]
PRICES = [
    str,
    lambda price: f"{price:.2f}".replace(".", ","),
    lambda price: "{}/{}".format(*Fraction(price - 1).as_integer_ratio()),
    lambda price: f"{100 * (price - 1) if price >= 2 else -100 / (price - 1):+.0f}",
    lambda price: f"{100 * (price - 1) if price >= 2 else -100 / (price - 1):.0f}",
]


def by_match(games, draw):
    price = draw(st.sampled_from(PRICES))
    priced = games.assign(**{column: games[column].map(price) for column in schema.RESULT_ODDS})
    return priced[ORDER].set_axis(draw(st.sampled_from(HEADINGS)).split(), axis=1)


def by_team(games, draw):
    ours = "{0} {1} {0}_shots {0}_shots_on_target {0}_goals {1}_goals"
    return pd.concat(
        games[["date", "league", *ours.format(*sides).split()]]
        .set_axis(["Date", "Comp", "Squad", "Opponent", "Sh", "SoT", "GF", "GA"], axis=1)
        .assign(Venue=sides[0].title())
        for sides in [("home", "away"), ("away", "home")]
    )


def by_shot(games, draw):
    return pd.DataFrame(
        {"date": game["date"], "league": game["league"], "h_team": game["home"]}
        | {"a_team": game["away"], "h_a": side[0], "result": result}
        for game in games.to_dict("records")
        for side in ("home", "away")
        for shots, on_target, goals in [[game[c] for c in COUNTS if c.startswith(side)]]
        for result in ["Goal"] * goals
        + ["SavedShot"] * (on_target - goals)
        + ["BlockedShot"] * (shots - on_target)
    )


@st.composite
def parts(draw):
    """Tables that hold every match between them, each with any rows that are not matches."""
    cuts = sorted(draw(st.sets(st.integers(1, len(GAMES) - 1), max_size=3)))
    games = GAMES.sample(frac=1, random_state=0) if draw(st.booleans()) else GAMES
    tables = []
    for first, last in zip([0, *cuts], [*cuts, len(games)], strict=True):
        part = games[first:last]
        shape = draw(st.sampled_from([by_match, by_match, by_team, by_shot]))
        table = shape(part.assign(date=part.date.dt.strftime(draw(st.sampled_from(DATES)))), draw)
        note = draw(st.sampled_from([None, "Total", "* Figures are simulated"]))
        extra = pd.DataFrame({table.columns[0]: [note] if note else []})
        table = pd.concat([table.astype(str), extra])[draw(st.permutations(list(table)))]
        tables.append((table, part if shape is by_match else part[:0], bool(note)))
    return tables


def write(tables, folder, draw):
    if draw(st.booleans()):
        with pd.ExcelWriter(folder / "league.xlsx") as book:
            for i, table in enumerate(tables):
                table.to_excel(
                    book, sheet_name=f"Part {i}", index=False, startrow=draw(st.integers(0, 2))
                )
        return
    for i, table in enumerate(tables):
        path = folder / draw(st.sampled_from([f"{i}.csv", f"{i}/matches.csv"]))
        path.parent.mkdir(exist_ok=True)
        text = draw(st.sampled_from(["", "My league\n\n"]))
        text += table.to_csv(index=False, sep=draw(st.sampled_from(",;\t")))
        path.write_text(text, draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


@settings(max_examples=80)
@given(parts(), st.data())
def test_the_same_table_or_a_refusal_and_every_row_accounted_for(tables, data):
    frames = [table for table, _, _ in tables]
    columns = FOREIGN if any("Heim" in table for table in frames) else None
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "league")).mkdir()
        write(frames, folder, data.draw)
        zipped = data.draw(st.booleans()) and shutil.make_archive(str(folder), "zip", folder)
        try:
            found = read(zipped or folder, columns)
            refusals = found.unused_files
        except SoccerModelError as error:
            found, refusals = None, [str(error)]
    for refusal in refusals:
        assert "is ambiguous" in refusal or "two-digit year first" in refusal
    event("refused" if refusals else "read")
    if found:
        (report,) = found.reports
        assert report.rows_read == report.rows_used + sum(report.dropped.values())
        assert report.rows_read == report.rows_used + len(found.left_out)
        assert report.lines_read == sum(sheet.rows for sheet in found.sheets if not sheet.problem)
    if refusals:
        return
    assert report.lines_read == sum(map(len, frames))
    assert len(found.left_out) == sum(note for _, _, note in tables)
    expected = GAMES.copy()
    priced = pd.concat(part for _, part, _ in tables).index
    expected.loc[expected.index.difference(priced), list(schema.RESULT_ODDS)] = np.nan
    expected = expected.sort_values(["date", "home", "away"], ignore_index=True)
    pd.testing.assert_frame_equal(
        found.tables["matches"][ORDER], expected[ORDER], check_dtype=False
    )


@pytest.mark.parametrize("headings", HEADINGS[:-1])
def test_usual_headings_leave_no_column_unused(headings):
    found = read(GAMES[ORDER].set_axis(headings.split(), axis=1))
    assert found.sheets[0].unused_columns == []
