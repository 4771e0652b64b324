"""Goals, cards and the markets on a score, from files that have results alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import soccer_model
from soccer_model import SoccerModelError, models, statistics
from soccer_model.data import simulate
from soccer_model.distributions import pairs
from soccer_model.distributions.counts import Counts
from tests.helpers import checked, cli_json, prepared
from tests.models import plain_counts

TEAMS = ["Simulated 1", "Simulated 2"]
means, ties = st.floats(0.1, 6), st.floats(-1, 1)


@pytest.fixture(scope="module")
def league():
    """A low-scoring league, where a root would inflate the rates, with steady and tied cards."""
    rng = np.random.default_rng(3)
    games = simulate.matches(10, 150)[["date", "home", "away"]]
    strong = np.where(games[["home", "away"]] == TEAMS[0], 2.0, 1)
    games[list(statistics.GOALS.sides)] = rng.poisson([0.55, 0.4] * strong)
    games["referee"] = rng.choice(["Ann Strict", "Bo Mild", "Cy Mild"], len(games))
    ranks = stats.norm.cdf(rng.multivariate_normal([0, 0], [[1, 0.25], [0.25, 1]], len(games)))
    chance = np.where(games[["referee"]] == "Ann Strict", 0.28, 0.18)
    games[list(statistics.YELLOW_CARDS.sides)] = stats.binom.ppf(ranks, 10, chance)
    return soccer_model.fit(games, "low", models=["match"])


def test_low_rates_and_a_strong_attack_are_recovered(league):
    names = [f"Simulated {i}" for i in range(2, 11)]
    others = [
        soccer_model.match(a, b, stat="goals", dataset=league)
        for a, b in zip(names, np.roll(names, 1), strict=True)
    ]
    assert np.mean([match.total.mean for match in others]) == pytest.approx(0.95, rel=0.12)
    assert soccer_model.match(*TEAMS, stat="goals", dataset=league).home.mean == pytest.approx(
        1.1, rel=0.25
    )


def test_cards_vary_less_than_a_poisson_go_together_and_follow_the_referee(league):
    strict, anyone, mild = (
        soccer_model.match(*TEAMS, stat="yellow_cards", referee=name, dataset=league)
        for name in ("strict", None, "Bo Mild")
    )
    assert strict.total.mean > anyone.total.mean > mild.total.mean
    assert strict.total.mean / mild.total.mean == pytest.approx(28 / 18, rel=0.12)

    def variance(counts):
        return counts.pmf @ (counts.values - counts.mean) ** 2

    assert 0.7 < variance(mild.home) / mild.home.mean < 0.93
    correlation = variance(mild.total) / (variance(mild.home) + variance(mild.away)) - 1
    assert 0.12 < correlation < 0.32
    fixture = league.rows["matches"][-1:].assign(date="2030-01-01", referee="Di New")
    said = soccer_model.forecast(fixture, stat="yellow_cards", dataset=league)
    assert "no record of the referee Di New" in said.note[0]
    for typed, cause in {"Mild": "fits several referees", "Nobody": "no referee"}.items():
        with pytest.raises(SoccerModelError, match=cause):
            soccer_model.match(*TEAMS, stat="yellow_cards", referee=typed, dataset=league)


def test_every_market_is_a_sum_over_the_grid(league):
    said = cli_json("match", *TEAMS, "--stat=goals", "--dataset=low")
    fit = league.fit("match", "goals")
    fixture = soccer_model.match(*TEAMS, stat="goals", dataset=league)
    home, away = fit.model.predict(fit, fixture.fixture).means[:, 0]
    by_draw = zip(
        home, away, *(fit.draws(name).ravel() for name in ("dispersion", "tie")), strict=True
    )
    grid = dict(np.ndenumerate(np.mean([plain_counts.scores(*each, 16) for each in by_draw], 0)))

    def chance(happens):
        return pytest.approx(sum(p for (x, y), p in grid.items() if happens(x, y)), abs=1e-7)

    assert said["result"] == {
        "home": chance(np.greater),
        "draw": chance(np.equal),
        "away": chance(np.less),
    }
    assert said["both_score"] == chance(lambda x, y: x and y)
    assert said["clean_sheet"]["home"] == chance(lambda x, y: y == 0)
    assert said["scores"]["2-1"] == chance(lambda x, y: (x, y) == (2, 1))
    assert fixture.total.over(2.5) == chance(lambda x, y: x + y > 2)
    assert fixture.difference.split(0.75)[0] == pytest.approx(
        sum(p * np.clip(x - y, 0, 2) / 2 for (x, y), p in grid.items())
    )
    low, high = said["result_hdi"]["home"]
    assert low < said["result"]["home"] < high < low + 0.5


@given(
    means,
    means,
    ties,
    st.sampled_from([-0.05, 0, 0.3]),
    st.sampled_from([pairs.by_rank, pairs.among_low_scores]),
)
def test_a_tie_is_a_distribution_that_keeps_each_side(home, away, tie, dispersion, lean_of):
    both = np.array([[home], [away]])
    pmf = pairs.by_draw(both, dispersion)
    alone = {
        -0.05: stats.binom(20, home / 20),
        0: stats.poisson(home),
        0.3: stats.nbinom(1 / 0.3, 1 / (1 + 0.3 * home)),
    }
    lean = lean_of(pmf)
    grid = pairs.Pair(pmf, lean, np.array([tie])).grid()
    assert grid.min() > -1e-12
    assert grid.sum(1) == pytest.approx(alone[dispersion].pmf(range(len(grid))), abs=1e-7)


@pytest.mark.parametrize("dispersion", [-0.1, 0, 0.2])
def test_simulated_scores_follow_the_grid(dispersion):
    both, tie = np.array([[1.1], [0.7]]), np.array([0.9])
    grid = plain_counts.scores(1.1, 0.7, dispersion or 1e-7, 0.9)
    scores = pairs.simulated_scores(
        both.repeat(400_000, 1), np.array([dispersion]), tie, np.random.default_rng(0)
    )
    seen = np.histogram2d(*scores, np.arange(4) - 0.5)[0] / 400_000
    assert seen == pytest.approx(grid[:3, :3], abs=0.003)


@given(st.integers(-12, 12), st.floats(1.1, 9))
def test_a_quarter_line_is_two_half_stakes(quarters, price):
    lead, line = Counts(stats.skellam.pmf(range(-15, 16), 1.6, 1.1), -15), quarters / 4
    halves = (line - 0.25, line + 0.25) if quarters % 2 else (line,)
    profits = [np.select([lead.values > x, lead.values < x], [price - 1, -1]) for x in halves]
    over, push, under = lead.split(line)
    assert over + push + under == pytest.approx(1)
    assert over * (price - 1) - under == pytest.approx(np.mean(profits, 0) @ lead.pmf)


def test_a_backtest_without_odds_reads_earlier_ones_but_never_the_fixtures_own():
    games = simulate.matches(8, 20)
    start, odds = games.date.max(), ["home_odds", "away_odds"]

    def forecast(swapped, **options):
        table = games.copy()
        table.loc[swapped, odds] = table.loc[swapped, odds[::-1]].to_numpy()
        rows = soccer_model.backtest(table, start, models=["match"], stats=["goals"], **options)
        return rows[rows.model == "match"].set_index("team")

    own, none = games.date == start, games.date > start
    blind = forecast(none, without_odds=True)
    assert blind[["p_win", "p_draw", "p_lose"]].sum(axis=1).to_numpy() == pytest.approx(1)
    assert list(blind.p_win[blind.opponent]) == list(blind.p_lose)
    assert forecast(own, without_odds=True).p_win.equals(blind.p_win)
    assert not np.allclose(forecast(~own, without_odds=True).p_win, blind.p_win, atol=0.02)
    assert not np.allclose(forecast(own).p_win, forecast(none).p_win, atol=0.02)


def test_the_normal_form_refuses_counts_too_small_for_it():
    games = simulate.matches().assign(home_shots_on_target=1, away_shots_on_target=0)
    with pytest.raises(SoccerModelError, match="needs an average of 2"):
        prepared(models.MATCH, checked(games), statistics.ON_TARGET)


def test_players_goals_make_their_teams_but_for_own_goals(simulated, eve_of_the_fixtures):
    teams = soccer_model.forecast(simulated.rows["fixtures"], dataset=simulated, stat="goals")
    players = soccer_model.players(dataset=simulated).table.groupby("team").goals.sum()
    ratio = players / teams.set_index("team")["mean"]
    assert ratio.to_numpy() == pytest.approx(0.965, abs=0.005)


def test_a_goalless_match_without_its_shots_was_not_played_but_one_with_goals_was():
    games = simulate.matches().astype({"home_shots": float, "away_shots": float})
    games = games.drop(columns=list(simulate.ON_TARGET))
    games.loc[:1, ["home_shots", "away_shots"]] = np.nan
    games.loc[:1, ["home_goals", "away_goals"]] = [[0, 0], [2, 0]]
    assert len(checked(games)["matches"]) == len(games) - 1
    assert len(checked(games.drop(columns=["home_shots", "away_shots"]))["matches"]) == len(games)


def test_a_league_without_shots_keeps_its_goalless_draws_beside_others_that_have_them():
    games = simulate.matches(leagues=3).drop(columns=list(simulate.ON_TARGET))
    bare = games.league == "League 3"
    games[["home_shots", "away_shots"]] = games[["home_shots", "away_shots"]].mask(bare)
    assert (games.home_goals + games.away_goals == 0)[bare].any()
    assert len(checked(games)["matches"]) == len(games)
