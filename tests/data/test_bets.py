"""What bets pay, beside the bookmakers' rules written out plainly."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as draw

from soccer_model import SoccerModelError
from soccer_model.data import bet_text, book_prices, files, price_sheets
from soccer_model.data.bets import Bet, profit

GOALS = draw.integers(0, 9)
QUARTERS = draw.integers(-16, 16).map(lambda n: n / 4)
HEADER = "home,away,market,pick,line,odds"


def by_halves(count, line, odds):
    """Profit on a stake of 1 that `count` is over `line`."""
    lines = [line] * 2 if line * 2 == int(line * 2) else [line - 0.25, line + 0.25]
    return sum((odds - 1) / 2 if count > x else -0.5 if count < x else 0 for x in lines)


@given(GOALS, GOALS, QUARTERS)
def test_a_handicap_is_added_to_the_picked_side(home, away, line):
    for pick, lead in {"home": home - away, "away": away - home}.items():
        paid = profit(Bet("handicap", pick, line).net(home, away), 1.9)
        assert paid == pytest.approx(by_halves(lead, -line, 1.9))


@given(GOALS, GOALS, QUARTERS.map(abs))
def test_a_line_is_on_the_total_or_on_its_subject(home, away, line):
    for side, count in {"": home + away, "home": home, "away": away}.items():
        over, under = (Bet("goals", pick, line, side).net(home, away) for pick in ("over", "under"))
        assert profit(over, 2.1) == pytest.approx(by_halves(count, line, 2.1))
        assert profit(under, 2.1) == pytest.approx(by_halves(-count, -line, 2.1))


@given(GOALS, GOALS)
def test_markets_on_the_score(home, away):
    wins = {
        ("result", "home"): home > away,
        ("result", "draw"): home == away,
        ("result", "away"): home < away,
        ("both_score", "yes"): home > 0 and away > 0,
        ("both_score", "no"): home == 0 or away == 0,
        ("score", f"{home}-{away}"): True,
        ("score", "2-1"): (home, away) == (2, 1),
    }
    for bet, won in wins.items():
        assert Bet(*bet).net(home, away) == np.where(won, 1, -1)


@pytest.mark.parametrize(
    ("bet", "cause"),
    [
        (("goals", "over"), "needs a line"),
        (("goals", "over", 2.3), "whole, half or quarter"),
        (("result", "home", 1.0), "takes no line"),
        (("handicap", "draw", 0.0), "home or away"),
        (("score", "over"), "such as 2-1"),
        (("shots", "over", -1.5), "from 0"),
    ],
)
def test_a_bet_that_makes_no_sense_names_the_cause(bet, cause):
    with pytest.raises(SoccerModelError, match=cause):
        Bet(*bet)


@pytest.mark.parametrize(
    ("pick", "line", "read"),
    [
        ("Over", "2,5", ("over", 2.5)),
        ("U 2.25", "", ("under", 2.25)),
        ("1", "−0.5/−1", ("home", -0.75)),
        ("away", "+0.25", ("away", 0.25)),
        ("X", "", ("draw", None)),
        ("2:1", "", ("2-1", None)),
    ],
)
def test_picks_and_lines_as_people_type_them(pick, line, read):
    parsed = bet_text.parse_pick(pick)
    assert (parsed.word, bet_text.merge_lines(parsed.line, bet_text.parse_line(line))) == read


@pytest.mark.parametrize(
    "text",
    [
        "My bets\n\nHome Team;Away Team;Market;Selection;Line;Price\n\n"
        "A;B;goals;over;2.5;1.9\n;;;;;\n",
        "ODDS\tHOME\tAWAY\tMARKET\tPICK\tLINE\r\n1.9\t A \tB\tgoals\tover\t2.5\r\n",
    ],
)
def test_a_sheet_as_people_save_it_reads_as_a_clean_one(text):
    clean, own = (
        price_sheets.opened([files.in_memory("sheet.csv", each.encode())])[0].drop(columns="row")
        for each in (f"{HEADER}\nA,B,goals,over,2.5,1.9", text)
    )
    assert own.equals(clean)


def test_a_sheet_past_the_limit_is_refused():
    text = HEADER + "\nA,B,goals,over,2.5,1.9" * 20_001
    with pytest.raises(SoccerModelError, match="20,000"):
        price_sheets.opened([files.in_memory("sheet.csv", text.encode())])


def test_average_prices_that_promise_a_sure_profit_are_a_slip(tmp_path):
    (path := tmp_path / "E0.csv").write_text(
        "Div,Date,HomeTeam,AwayTeam,AvgH,AvgD,AvgA,AvgCH,AvgCD,AvgCA,AHh,AvgAHH,AvgAHA\n"
        "E0,13/09/2025,A,B,2,3.5,4,1.8,3.6,4.5,-0.5,1.9,4.3\n"
        "E0,13/09/2025,C,D,,,,,,,0.25,1.9,1.95\n"
    )
    early, closing = (book_prices.read([path], closing=flag) for flag in (False, True))
    assert early.odds.tolist() == [2, 3.5, 4, 1.9, 1.95]
    assert early.line.dropna().tolist() == [0.25, -0.25]
    assert closing.odds.tolist() == [1.8, 3.6, 4.5]
    assert book_prices.read([], closing=True).empty
