import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as draw

import soccer_model
from tests.data.test_bets import by_halves
from tests.helpers import cli, cli_json
from tests.sheets import AWAY, HOME, STRIKER, sheet

QUARTERS = draw.integers(0, 20).map(lambda n: n / 4)
ODDS = draw.integers(110, 900).map(lambda n: n / 100)


@pytest.fixture(scope="module")
def dataset(simulated):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOCCER_MODEL_NOW", "2024-03-01T12:00Z")
        yield simulated


def priced(dataset, *bets, kelly=None, if_starts=False, **shared):
    answer = soccer_model.value(
        sheet(*bets, **shared), dataset=dataset, kelly=kelly, if_starts=if_starts
    )
    assert answer.causes == []
    return answer.rows.sort_index()


@given(
    draw.sampled_from(["goals", "shots", "shots_on_target"]),
    QUARTERS,
    draw.sampled_from(["", HOME, AWAY, STRIKER]),
)
def test_over_under_and_a_push_add_up_to_one(dataset, market, line, subject):
    rows = priced(dataset, (market, "over", line, subject), (market, "under", line, subject))
    assert rows.probability.sum() + rows.push[0] == pytest.approx(1, abs=1e-6)
    assert rows.margin.tolist() == pytest.approx([0, 0])


def test_so_do_the_markets_on_the_score(dataset):
    for market, picks in {
        "result": ["home", "draw", "away"],
        "both_score": ["yes", "no"],
        "score": [f"{x}-{y}" for x in range(16) for y in range(16)],
    }.items():
        rows = priced(dataset, *((market, pick) for pick in picks))
        assert rows.probability.sum() == pytest.approx(1, abs=1e-6)


@given(QUARTERS, ODDS)
def test_the_edge_is_the_mean_profit_over_simulated_results(dataset, line, odds):
    fixture = {"odds": (2.28, 3.84, 2.85), "goals_odds": (1.49, 2.64)}
    grid = soccer_model.match(HOME, AWAY, stat="goals", dataset=dataset, **fixture).scoreline.grid
    played = np.random.default_rng(1).multinomial(10**8, grid.ravel() / grid.sum())
    scores = list(np.ndindex(grid.shape))
    paid = [
        [by_halves(x + y, line, odds) for x, y in scores],
        [by_halves(y - x, 2 - line, odds) for x, y in scores],
    ]
    rows = priced(dataset, ("goals", "over", line), ("handicap", "away", line - 2), odds=odds)
    assert rows.edge.tolist() == pytest.approx(np.average(paid, 1, played), abs=0.003)
    assert (rows.edge.between(rows.edge_low - 1e-3, rows.edge_high + 1e-3)).all()


def test_fair_odds_break_even_and_leave_the_edge_in_doubt(dataset):
    bet = ("shots", "over", 14.25, HOME)
    (fair,) = priced(dataset, bet).fair_odds
    row = priced(dataset, bet, odds=fair).iloc[0]
    assert row.edge == pytest.approx(0, abs=1e-9)
    assert row.edge_low < 0 < row.edge_high
    assert row.p_positive == pytest.approx(0.5, abs=0.08)


def test_a_players_bet_supposes_that_they_play_or_start(dataset):
    board = soccer_model.players(dataset=dataset)
    table, starting = (own.set_index("name").loc[STRIKER] for own in (board.table, board.if_starts))
    bet = ("scored", "yes", None, STRIKER)
    assert priced(dataset, bet).probability[0] == pytest.approx(table.p_score / table.p_play, 1e-3)
    assert priced(dataset, bet, if_starts=True).probability[0] == pytest.approx(
        starting.p_score, 1e-3
    )
    assert priced(dataset, ("started", *bet[1:])).probability[0] == pytest.approx(table.p_start)


def test_a_margin_needs_every_side_from_one_bookmaker(dataset):
    results = [("result", pick) for pick in ("home", "draw", "away")]
    rows = priced(dataset, *results, odds=["2", "5/2", "+300"])
    assert rows.margin.tolist() == pytest.approx([1 / 2 + 1 / 3.5 + 1 / 4 - 1] * 3)
    assert rows.linked.tolist() == [2, 2, 2]
    assert priced(dataset, *results, bookmaker=["A", "A", "B"]).margin.isna().all()


def test_a_suggested_stake_is_under_kellys_and_nothing_for_a_slip(dataset):
    bet = ("result", "home")
    chance = priced(dataset, bet).probability[0]
    good, slip, bad = (
        priced(dataset, bet, odds=gain / chance, kelly=0.5).iloc[0] for gain in (1.15, 10, 0.9)
    )
    assert 0 < good.kelly < 0.5 * good.edge / (good.odds - 1)
    assert (good.suspicious, slip.suspicious, slip.kelly, bad.kelly) == (False, True, 0, 0)
    twice = priced(dataset, bet, bet, odds=good.odds, kelly=0.5)
    assert twice.kelly.sum() == pytest.approx(good.kelly)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"home": "Simulated"}, "Did you mean"),
        ({"home": AWAY, "away": HOME}, f"Did you mean: {HOME} v {AWAY}"),
        ({"market": "shotz"}, "Did you mean: shots"),
        ({"subject": "no. 11"}, "Did you mean"),
        ({"subject": "Simulated 1 no. 11"}, "neither team's squad"),
        ({"odds": "0.9"}, "The odds are '0.9'"),
        ({"stake": "-5"}, "The stake is '-5'"),
        ({"date": "2024-04-20"}, "is on 2024-03-02"),
        ({"home": "Simulated 8", "away": "Simulated 1"}, "has kicked off"),
    ],
)
def test_a_row_that_cannot_be_placed_is_listed_and_the_others_are_priced(dataset, change, cause):
    bet = ("shots", "over", 1.5)
    answer = soccer_model.value(pd.concat([sheet(bet), sheet(bet, **change)]), dataset=dataset)
    assert (len(answer.rows), answer.left_out.row.tolist()) == (1, [3])
    assert cause in answer.causes[0]


def test_the_weeks_sheet_is_priced_whole_and_its_ranking_can_be_read_again(dataset, tmp_path):
    blank, filled, out = (tmp_path / f"{name}.csv" for name in ("blank", "filled", "out"))
    assert cli("sheet", "--dataset", "simulated", "--out", blank).returncode == 0
    rows = pd.read_csv(blank).assign(odds=2.5, tipster="=1+1")
    rows.to_csv(filled, index=False)
    first = cli_json("value", filled, "--dataset", "simulated", "--out", out)
    assert (len(first["rows"]), first["left_out"]) == (len(rows), [])
    edges = [row["edge"] for row in first["rows"]]
    assert edges == sorted(edges, reverse=True)
    assert set(pd.read_csv(out).tipster) == {"'=1+1"}
    again = cli_json("value", out, "--dataset", "simulated")
    assert [row["edge"] for row in again["rows"]] == pytest.approx(edges)
    assert "would be overwritten" in cli("value", out, "--out", out).stderr
    assert cli("sheet", "--dataset", "simulated", "--out", filled).returncode
