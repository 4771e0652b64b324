import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccer_model.data import simulate
from soccer_model.evaluation.descriptions import describe
from soccer_model.models.plan import plan
from soccer_model.models.player import roster
from soccer_model.models.team import sides
from soccer_model.models.team.poisson_regression import interpolation
from soccer_model.statistics import SHOTS
from tests.helpers import checked, prepared

GAMES = simulate.matches(10, 30)
COUNTED = sides.with_counts(checked(GAMES)["matches"], SHOTS)


@given(st.integers(0, 10_000))
def test_a_pick_does_not_depend_on_the_other_matches(seed):
    some = COUNTED.sample(40, random_state=seed)
    whole = sides.one_side(COUNTED, seed)
    assert list(sides.one_side(some, seed).team) == list(whole.team[some.index])
    assert 0.3 < whole.at_home.mean() < 0.7
    assert list(whole.team) != list(sides.one_side(COUNTED, seed + 1).team)


def test_only_the_classic_models_count_per_90_minutes():
    tables = checked(GAMES.assign(home_shots=20, away_shots=20, minutes=[100, np.nan] * 75))
    observed = {name: set(prepared(name, tables)[1].observed) for name in ("poisson", "match")}
    assert observed == {"poisson": {18, 20}, "match": {20}}


def test_the_plan_counts_every_match_that_a_model_leaves_out():
    games = GAMES.assign(minutes=[45] * 2 + [90] * 148)
    small = simulate.matches(4, 3).replace(r"(Simulated|League) ", r"Small \1 ", regex=True)
    planned = plan(checked(games, small), ["match"], 1)
    assert len(planned.tasks[0].rows) == 2 * 148
    assert "6 in Small League 1, which has under 20; 2 cut short" in planned.unused[0]


def test_the_classic_models_share_the_rows_with_odds():
    tables = checked(GAMES.assign(home_odds=GAMES.home_odds.mask(GAMES.index < 30, 1)))
    names = ["poisson", "poisson-regression", "negative-binomial"]
    assert [len(prepared(name, tables)[1]) for name in names] == [120] * 3


def test_without_enough_odds_only_the_models_that_need_none_are_planned():
    planned = plan(
        checked(GAMES.assign(home_odds=GAMES.home_odds.mask(GAMES.index < 80, 1))), [], 1
    )
    assert {task.spec.model.name: len(task.rows) for task in planned.tasks} == {
        "poisson": 150,
        "match": 300,
    }
    assert "70 of 150 have them" in planned.skipped[0]


def test_a_players_position_is_the_most_frequent_with_ties_in_the_order_d_f_g_m():
    played = {"a": "MMF", "b": "MG", "c": "GF", "d": "FD" * 15}
    full = {
        position[0]: position for position in ("Goalkeeper", "Defender", "Midfielder", "Forward")
    }
    rows = pd.DataFrame(
        [(p, full[x]) for p, xs in played.items() for x in xs], columns=["player_id", "position"]
    )
    assert (
        "".join(roster.with_usual_positions(rows).groupby("player_id").usual.first().str[0])
        == "MGFD"
    )


@given(st.floats(-8, 8), st.floats(-1, 4), st.floats(1, 50))
def test_interpolation_reproduces_the_likelihoods_terms(b, level, r):
    p = np.linspace(0.02, 0.97, 101)
    nodes, weights = interpolation(p, abs(b) + 0.2)
    for term in (
        lambda x: np.exp(level + b * (x - 0.5)),
        lambda x: np.log(r + np.exp(level + b * (x - 0.5))),
    ):
        assert weights @ term(nodes) == pytest.approx(term(p), abs=1e-8 * max(term(p).max(), 1))


def test_constant_odds_cannot_be_regressed_on():
    planned = plan(checked(GAMES.assign(home_odds=2.5, draw_odds=3.2, away_odds=2.5)), [], 1)
    assert "negative-binomial" not in {task.spec.model.name for task in planned.tasks}
    assert "hardly vary" in planned.skipped[0]


def test_a_cup_tie_does_not_move_a_team_out_of_its_league_but_promotion_does():
    cup, promoted = (
        GAMES[:1].assign(date=GAMES.date.max() + pd.Timedelta(days=d)) for d in (3, 100)
    )
    higher = simulate.matches(10, 30).replace(r"(Simulated|League) ", r"Top \1 ", regex=True)
    promoted = promoted.assign(league="Top League 1", away="Top Simulated 1")
    tables = checked(GAMES, cup.assign(league="Cup"), higher, promoted)
    teams = describe(tables, [SHOTS], 1)[SHOTS][0].teams
    assert list(teams.league[[cup.away[0], cup.home[0]]]) == ["League 1", "Top League 1"]
