"""Bets as bettors type them, priced on the shipped replay."""

from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as draw

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers.value import of_text
from soccer_model.data import bet_text, files, price_sheets
from soccer_model.data.bets import Bet
from soccer_model.data.export import csv_bytes
from soccer_model.store import library

MATCH = {"home": "West Ham", "away": "Wolves"}
BOWEN = "178186"


def price_file(content, **options):
    text, _ = price_sheets.opened([files.in_memory("sheet.csv", content)])
    return of_text(text, library.load(library.REPLAY), **options)


def price_rows(*rows):
    return soccer_model.value(pd.DataFrame([MATCH | {"odds": "2.5"} | row for row in rows]))


def list_bets(answer):
    return [answer.priced[index][0].bet for index in sorted(answer.priced)]


# Each bet, with spellings of its market, pick, line and subject.
SPELLINGS = {
    Bet("handicap", "home", -0.25): [
        "handicap|home|-0/0.5",
        "AH|1|0/-0.5",
        "Asian Handicap|West Ham -0.25",
        "Spread|West Ham (-0, -0.5)",
        "handicap|West Ham|−¼",
    ],
    Bet("handicap", "away", -0.75): ["handicap|2|-0.5/1", "ah|Wolves|-0.5,-1.0", "ah|away -0,75"],
    Bet("handicap", "away", 0.25): ["handicap|away|+0/0.5", "handicap|Wolves 0/0.5"],
    Bet("handicap", "home", 0): ["Draw No Bet|West Ham", "DNB|1", "handicap|home|pk"],
    Bet("handicap", "home", 0.5): ["Double Chance|1X", "double chance|West Ham or Draw"],
    Bet("handicap", "away", 0.5): ["Double Chance|X2", "DC|Draw/Wolves"],
    Bet("result", "away"): ["To Win|Wolves to win", "Full time result 1X2|2"],
    Bet("result", "not_draw"): ["Double Chance|12"],
    Bet("result", "draw"): ["Match Odds|The Draw", "1X2|X", "Full Time Result|Tie"],
    Bet("three_way_handicap", "away", 1): ["3-Way Handicap|Wolves +1", "European Handicap|2|1"],
    Bet("both_score", "no"): ["Both Teams To Score?|No", "BTTS|n"],
    Bet("score", "2-1"): ["Correct Score|2:1", "score|2–1"],
    Bet("goals", "over", 2.5): [
        "Over/Under|over|2,5",
        "Over/Under 2.5 Goals|Over 2.5 Goals",
        "Total Goals|3+",
        "Under 2.5 goals|No",
        "O/U|O2.5",
    ],
    Bet("goals", "under", 2.25): ["Goal Line|U 2.25", "Asian Total|under|2/2.5"],
    Bet("goals", "over", 1.5, "away"): [
        "Away Team Total Goals|over 1.5",
        "Team Total|Wolves over 1.5",
        "goals|over|1.5|Wolves",
    ],
    Bet("corners", "under", 10): ["Total Corners|Under 10", "Asian Corners|u|10"],
    Bet("corners", "home", -1.5): ["Corners Handicap|West Ham -1.5"],
    Bet("yellow_cards", "over", 3.5): ["Total Yellow Cards|over 3.5"],
    Bet("scored", "yes", None, "home", BOWEN): ["Anytime Goalscorer|Bowen", "scored|y||Bowen"],
    Bet("player_shots", "over", 1.5, "home", BOWEN): [
        "Player Shots|2+||Bowen",
        "shots|Bowen o1.5",
        "Player shots over 1.5|Bowen",
    ],
}
CASES = [(bet, text) for bet, texts in SPELLINGS.items() for text in texts]


def parse_row(text):
    return dict(zip(("market", "pick", "line", "subject"), text.split("|"), strict=False))


def test_every_spelling_is_its_bet():
    answer = price_rows(*(parse_row(text) for _, text in CASES))
    assert answer.causes == []
    assert list(zip(list_bets(answer), (text for _, text in CASES), strict=True)) == CASES


@pytest.mark.parametrize(
    ("text", "cells", "cause"),
    [
        ("result|draw", {"period": "1st half"}, "90 minutes"),
        ("result|draw", {"Half": "2"}, "90 minutes"),
        ("result|draw", {"anything": "HT"}, "90 minutes"),
        ("1st Half Goals|over 1.5", {}, "90 minutes"),
        ("First Goalscorer|Bowen", {}, "90 minutes"),
        ("result|away", {"side": "Lay"}, "not lays"),
        ("result|away", {"Type": "LAY"}, "not lays"),
        ("result|Lay Wolves", {}, "not lays"),
        ("result|away", {"multiple_id": "7"}, "not multiples"),
        ("result|away", {"E/W": "yes"}, "plain odds"),
        ("cards|over 3.5", {}, "red cards too"),
        ("Total Bookings|over 3.5", {}, "red cards too"),
        ("goals|over 1.5", {"market_name": "1st Half Goals"}, "90 minutes"),
        ("result|home", {"B/L": "L"}, "not lays"),
        ("goals|over 1.5", {"side": "away"}, "may change the bet"),
        ("corners|over 4.5 away corners", {}, "disagree"),
        ("goals|over 2.5 btts", {}, "disagree"),
        ("Home goals|home|1.5", {}, "over or under"),
        ("handicap|home|-0.5", {"handicap": "-1"}, "The line is"),
        ("goals|2", {}, "a side or a count"),
        ("Team Total Goals|over 1.5", {}, "no subject"),
        ("goals|over 2.5|3.5", {}, "lines disagree"),
        ("goals|over 9.5 corners", {}, "disagree"),
        ("Asian Handicap -0.5|away", {}, "either side's"),
        ("handicap|home|1/2", {}, "The line is"),
        ("result|home", {"stake": "1.250"}, "The stake is"),
        ("result|home", {"home": "Hibernian"}, "no team 'Hibernian'"),
        ("result|home", {"date": "2026-10-17"}, "is a replay"),
    ],
)
def test_a_row_with_another_meaning_is_left_out_with_the_cause(text, cells, cause):
    plain = {"market": "result", "pick": "home", "period": "Full Time", "side": "West Ham"}
    plain |= {"bet_type": "Moneyline", "tipster": "SH", "remark": "slow in the first half"}
    answer = price_rows(plain, parse_row(text) | cells)
    assert (list_bets(answer), answer.dataset.name) == ([Bet("result", "home")], library.REPLAY)
    assert cause in answer.causes[0]
    assert "Did you mean: yellow" not in answer.causes[0]


def test_a_handicap_with_a_draw_has_no_push():
    rows = ["handicap|home|-1", "handicap|draw|-1", "handicap|away|+1", "handicap|home|-2"]
    priced = price_rows(*map(parse_row, rows)).rows.sort_index()
    lead = soccer_model.match(*MATCH.values(), stat="goals", dataset=library.REPLAY).difference
    expected = [lead.over(1), lead.exactly(1), lead.under(1), lead.over(2)]
    assert priced.probability.tolist() == pytest.approx(expected)
    assert priced.push.tolist() == pytest.approx([0, 0, 0, lead.exactly(2)])
    assert priced.margin[0] == pytest.approx(3 / 2.5 - 1)


@pytest.mark.parametrize(
    "rows",
    [
        ["handicap|home|-1", "handicap|draw|-1", "handicap|away|-1"],
        ["corners|over|10", "corners|exactly|10", "corners|under|10"],
        ["corners|over 10", "corners|10", "corners|under 10"],
        ["corners|home|-1", "corners|draw|-1", "corners|away|1"],
    ],
)
def test_an_unclear_three_way_market_is_left_out_whole(rows):
    assert len(price_rows(*map(parse_row, rows)).left_out) == 3


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        *((text, 1250) for text in ("1,250", "1 250", "£1,250.00", "1.250,00 €", "1'250")),
        ("2,50", 2.5),
        ("1,250,000", 1_250_000),
        ("0.125", 0.125),
    ],
)
def test_stakes(text, amount):
    assert bet_text.parse_stake(text) == amount


@pytest.mark.parametrize(
    ("others", "expected"),
    [(["2.5"], 150), (["-110"], 2.5), (["2.5", "-110"], None), (["6/4"], None)],
)
def test_a_bare_price_needs_one_style_beside_it(others, expected):
    answer = price_rows(*(parse_row("result|home") | {"odds": x} for x in ["150", *others]))
    assert answer.rows.odds.get(0) == expected
    assert expected or "two ways" in answer.causes[0]


@pytest.mark.parametrize("cells", ["2,5,1.9", "2,5,1.9,", "2.5,1,9,", "2,5,2,"])
def test_an_unquoted_decimal_comma_is_refused(cells):
    content = f"home,away,market,pick,line,odds,stake\nWest Ham,Wolves,goals,over,{cells}\n"
    answer = price_file(content.encode())
    assert answer.rows.empty
    assert "two ways" in answer.causes[0]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("pick,line,odds,stake,bookmaker", "over,2,5,1,9"),
        ("pick,odds,stake", "over 2,5,1.9"),
        ("pick,odds,stake,bookmaker", "over 2.5,2.1,1,250"),
    ],
)
def test_an_unquoted_comma_that_fills_every_column_is_refused(headings, cells):
    answer = price_file(f"home,away,market,{headings}\nWest Ham,Wolves,goals,{cells}\n".encode())
    assert "two ways" in answer.causes[0]


def test_an_unreadable_draw_still_makes_a_handicap_three_way():
    rows = ["handicap|West Ham (-1)", "handicap|Draw (West Ham -1)", "handicap|Wolves (+1)"]
    assert price_rows(*map(parse_row, rows)).rows.push.tolist() == [0, 0]


def test_a_team_column_beside_a_player_column_is_the_subject():
    row = parse_row("goals|over 1.5") | {"player": "", "team": "Wolves"}
    assert list_bets(price_rows(row)) == [Bet("goals", "over", 1.5, "away")]


def test_the_users_columns_come_back_whatever_their_names():
    own = {"note": "a", "Bet": "b", "self": "c", "row": "d", "=SUM(A1)": "@e", "your_note": "f"}
    exported = csv_bytes(price_rows(parse_row("result|home") | own).to_frame())
    assert b",'=SUM(A1)," in exported
    assert csv_bytes(price_file(exported).to_frame()) == exported
    row = price_file(exported).rows.iloc[0]
    names = ["your_your_note", "your_Bet", "self", "your_row", "=SUM(A1)", "your_note"]
    assert row[names].tolist() == list(own.values())


def test_a_sheet_at_the_limit_is_priced_and_a_longer_one_refused():
    rows = soccer_model.sheet().head(500).assign(odds=2.5)
    assert len(soccer_model.value(pd.concat([rows] * 40)).rows) == 20_000
    with pytest.raises(SoccerModelError, match="Too many prices"):
        soccer_model.value(pd.concat([rows] * 41))


def spell_odds(gain):
    """Return the spellings of the decimal odds `1 + gain`."""
    spellings = [f"{gain.numerator}/{gain.denominator}", repr(float(1 + gain))]
    american = 100 * gain if gain >= 1 else -100 / gain
    if american.denominator == 1:
        spellings += [f"{int(american):+}", str(american)]
    return draw.sampled_from([*spellings, spellings[1].replace(".", ",")])


def spell_stake(cents):
    grouped = f"{cents / 100:,.2f}".removesuffix(".00")
    european = grouped.translate(str.maketrans(",.", ".,"))
    return draw.sampled_from([str(cents / 100), f"£{grouped}", grouped.replace(",", " "), european])


@draw.composite
def typed_bets(pick):
    bet, text = pick(draw.sampled_from(CASES))
    gain = Fraction(pick(draw.integers(1, 250)), pick(draw.sampled_from([1, 2, 5, 11])))
    cents = pick(draw.integers(1, 500_000) | draw.integers(1, 5000).map(lambda n: 100 * n))
    row = (
        MATCH
        | parse_row(text)
        | {"odds": pick(spell_odds(gain)), "stake": pick(spell_stake(cents))}
    )
    row["note"] = pick(draw.text("=+-@'\",;aé", max_size=4))
    return (bet, float(1 + gain), cents / 100), row


def list_terms(answer):
    rows = answer.rows.sort_index()
    return list(zip(list_bets(answer), rows.odds.round(9), rows.stake, strict=True))


@settings(max_examples=100)
@given(draw.lists(typed_bets(), min_size=1, max_size=6), draw.sampled_from(",;\t"), draw.booleans())
@example(
    [
        (
            (CASES[0][0], 101, 1.125),
            MATCH | parse_row(CASES[0][1]) | {"odds": "100/1", "stake": "1.1250"},
        )
    ],
    ",",
    False,
)
def test_random_bets_survive_export_and_import(bets, separator, if_starts):
    typed = pd.DataFrame([row for _, row in bets])
    first = price_file(typed.to_csv(index=False, sep=separator).encode(), if_starts=if_starts)
    assert len(first.rows) + len(first.left_out) == len(bets)
    assert all("two ways" in cause or "The stake is" in cause for cause in first.left_out.cause)
    for index, (bet, odds, stake) in zip(sorted(first.priced), list_terms(first), strict=True):
        (expected_bet, expected_odds, expected_stake), row = bets[index]
        assert bet.to_terms() == expected_bet.to_terms() | (
            {"if_starts": True} if if_starts and bet.player else {}
        )
        assert stake == expected_stake
        # By the documented rule, a bare 100 or more takes the style of the prices beside it.
        assert (
            odds == pytest.approx(expected_odds)
            or row["odds"].removesuffix(".0").removesuffix(",0").isdecimal()
        )

    saved_sheet = price_sheets.opened([files.in_memory("sheet.csv", csv_bytes(typed))])[0]
    saved_sheet = csv_bytes(saved_sheet.drop(columns="row"))
    assert list_terms(price_file(saved_sheet, if_starts=if_starts)) == list_terms(first)
    if len(first.rows):
        again = price_file(csv_bytes(first.to_frame().sort_index()))
        assert (again.causes, list_terms(again)) == ([], list_terms(first))
        notes = [
            x.rows.sort_index().filter(["your_note"]).to_numpy().tolist() for x in (again, first)
        ]
        assert notes[0] == notes[1]
