import numpy as np
import pandas as pd
import pytest

from soccer_model import SoccerModelError, backtest, models
from soccer_model.data import schema, simulate
from soccer_model.distributions import counts
from soccer_model.evaluation import baselines, record
from soccer_model.inference import fitting
from soccer_model.progress import Caution
from soccer_model.statistics import SHOTS
from tests.helpers import Heard, prepared

GAMES = simulate.matches(8, 30)
PLAYERS = simulate.appearances(GAMES)
START, CHANGED = GAMES.date.unique()[[-3, -2]]
STATS = ["shots", "scored", "player_shots", "started"]


@pytest.fixture(scope="module")
def rows():
    return backtest([GAMES, PLAYERS], START, stats=STATS)


def test_nothing_from_a_matchs_own_day_or_later_changes_its_forecast(rows):
    games, players = GAMES.copy(), PLAYERS.copy()
    games.loc[games.date >= CHANGED, [*schema.SHOTS, *schema.GOALS]] += 9
    players.loc[players.date >= CHANGED, ["minutes", "goals", "xg", "shots"]] = [7, 2, 1.5, 9]
    changed = backtest([games, players], START, stats=STATS)
    early = rows.date <= CHANGED
    assert set(rows.model) == {*map(str, models.ALL), *baselines.BY_NAME}
    np.testing.assert_array_equal(changed["mean"][early], rows["mean"][early])
    moved = (changed["mean"] - rows["mean"])[~early].abs().groupby(rows.model).mean()
    assert moved.drop("last-five").gt(0).all()  # the same eleven always start


def test_all_models_forecast_the_same_rows(rows):
    sizes = rows.groupby(["stat", "model"]).size()
    assert set(sizes["shots"]) == {24}
    assert set(sizes["scored"]) == {24 * 14}


def test_the_league_mean_is_the_venues_mean_so_far(rows):
    first = rows[(rows.model == "league-mean") & (rows.date == START) & (rows.at_home == 1)]
    np.testing.assert_allclose(
        first["mean"], GAMES[GAMES.date < START].home_shots.mean(), rtol=1e-6
    )


def test_gap_ratings_by_hand():
    past = pd.DataFrame(
        {
            "date": pd.to_datetime(["2024-01-01"] * 2),
            "league": "L",
            "home": ["A", "C"],
            "away": ["B", "D"],
        }
    )
    past = past.assign(home_count=[20, 10], away_count=[6, 14])
    home, away = baselines.gap(
        past, past.assign(home=["A", "B"], away=["B", "A"]), (0.2, 0.75, 0.5)
    )
    # The ratings start at 15 and 10. A's errors were +5 in attack and -4 in defence.
    expected = [15 + 0.2 * 5 * (0.75 + 0.5) / 2, 15 - 0.2 * 4 * (0.5 + 0.25) / 2]
    np.testing.assert_allclose(home @ np.arange(home.shape[1]), expected, rtol=1e-6)
    assert away[0] @ np.arange(away.shape[1]) == pytest.approx(10 - 0.2 * 4 * (0.5 + 0.75) / 2)


def test_differences_have_standard_errors_by_match(rows):
    shots = rows[rows.stat == "shots"]
    gap = (
        record.track_record(shots, SHOTS)
        .differences.set_index(["model", "against"])
        .loc["match", "gap"]
    )
    by_match = (
        np.subtract(*(shots[shots.model == m].log_score.to_numpy() for m in ("match", "gap")))
        .reshape(-1, 2)
        .mean(1)
    )
    assert (gap.gain, gap.gain_se) == pytest.approx((by_match.mean(), by_match.std() / np.sqrt(12)))


def test_short_chains_forecast_as_the_full_fit_does(simulated):
    fixtures = simulated.rows["fixtures"]
    quick = fitting.quick_fit(*prepared("match", simulated.rows), fixtures)
    short, full = (
        counts.by_turns(said.home, said.away).cumsum(1)[:, :25]
        for fit in (quick, simulated.fit("match", "shots"))
        for said in [fit.model.predict(fit, fixtures)]
    )
    assert np.abs(short - full).max() < 0.03


@pytest.mark.parametrize(
    ("start", "cause"), [("2030-01-01", "the data ends"), ("2023-08-20", "too few")]
)
def test_an_impossible_start_is_refused(start, cause):
    with pytest.raises(SoccerModelError, match=cause):
        backtest(GAMES, start, models=["poisson"])


def test_what_is_left_out_is_said_and_stops_nothing_else():
    games, said = GAMES.copy(), Heard()
    games.loc[games.date >= START, list(simulate.ON_TARGET)] = np.nan
    games.loc[games.date >= CHANGED, list(schema.ODDS)] = np.nan
    found = backtest(games, START, models=["poisson-regression"], progress=said)
    assert set(found.date) == {START}
    assert "Cannot backtest shots on target" in said.texts(Caution)[0]
    assert any("Left out 8 of 12 rows for shots:" in text for text in said.texts(Caution))
    with pytest.raises(SoccerModelError, match="the statistics are shots, shots_on_target"):
        backtest(games, START, models=["poisson"], stats=["shots", "scored"])


def test_the_record_of_a_yes_or_no_has_reliability_in_place_of_calibration(rows):
    records = {stat.key: found for stat, found in record.by_statistic(rows).items()}
    assert (records["shots"].reliability, records["scored"].calibration) == (None, None)
    assert list(records["scored"].scores.gain.index[records["scored"].scores.gain == 0]) == [
        "position-mean"
    ]
