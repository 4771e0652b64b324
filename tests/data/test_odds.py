import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from soccer_model.data import odds
from soccer_model.data.schema import RESULT_ODDS
from soccer_model.distributions import market

GOALS = st.floats(0.3, 3.5)


@pytest.mark.parametrize(
    ("prices", "usable"),
    [
        ((2, 3.5, 4), True),
        ((2, np.nan, 4), True),
        ((1, 9, 20), False),
        ((8.5, 5, 9), False),
        ((1.5, 2, 3), False),
        ((np.nan,) * 3, False),
    ],
)
def test_usable(prices, usable):
    assert odds.usable(pd.DataFrame([prices], columns=RESULT_ODDS))[0] == usable


@given(GOALS, GOALS)
def test_wins_and_losses_keep_the_skellam_ratio(ours, theirs):
    win, draw, loss = market.result_chances(np.array(ours), np.array(theirs))
    exact = stats.skellam(ours, theirs)
    assert win / loss == pytest.approx(exact.sf(0) / exact.cdf(-1), rel=1e-6)
    assert draw == pytest.approx(1.08 * exact.pmf(0))


@given(GOALS, GOALS)
def test_implied_goals_undo_the_chances(ours, theirs):
    chances = market.result_chances(np.array(ours), np.array(theirs))
    found = market.implied_goals(*chances, stats.poisson.sf(2, ours + theirs))
    np.testing.assert_allclose(found[0], [ours, theirs], rtol=1e-4)


def test_a_lone_win_probability_is_reproduced_across_its_range():
    chances = np.arange(1, 99) / 100
    goals = market.implied_goals(chances)
    np.testing.assert_allclose(market.result_chances(*goals.T)[0], chances, atol=1e-3)
    np.testing.assert_allclose(
        market.implied_goals(np.nan, loss=chances), goals[:, ::-1], rtol=1e-3
    )


def test_removing_the_margin_takes_most_from_long_shots():
    prices = np.array([[1.3, 5.5, 9.0]])
    (chances,) = market.without_margin(prices)
    assert chances.sum() == pytest.approx(1)
    assert list(np.argsort(chances * prices[0])) == [2, 1, 0]
