"""The two forecasting models find the parameters of data simulated from exact Poisson counts."""

import numpy as np
import pandas as pd
import pytest

from soccer_model.data import simulate
from soccer_model.models.market import expected_goals
from soccer_model.models.plan import plan
from soccer_model.models.player.base import Situation, next_matches
from soccer_model.models.player.roster import Roster
from soccer_model.progress import Progress
from soccer_model.tasks import pipeline
from tests.helpers import checked


def fitted(name, tables):
    tasks = plan(tables, [name], 1).tasks
    return pipeline.fit_all(tasks[:1], tables, Progress(), 400)[0]


def assert_covers(draws, truth):
    low, high = np.quantile(draws, [0.002, 0.998])
    assert low < truth < high


@pytest.mark.parametrize(("level", "noises"), [(3.5, (0.12, 0.28)), (2.1, (0.18, 0.1))])
def test_match(level, noises):
    rng = np.random.default_rng(5)
    games = simulate.matches(20, 120)[["date", "home", "away"]]
    teams = pd.Index(sorted(set(games.home)))
    home, away = teams.get_indexer(games.home), teams.get_indexer(games.away)
    week = np.arange(120).repeat(10)
    fading = np.linalg.cholesky(
        np.exp(-7 * np.abs(np.subtract.outer(range(120), range(120))) / 260)
    )
    pace, edge = (
        rng.normal(0, spread, 20) + form * fading @ rng.normal(size=(120, 20))
        for spread, form in [(0.06, 0.06), (0.15, 0.1)]
    )
    both = level + pace[week, home] + pace[week, away] + rng.normal(0, noises[0], len(games))
    lead = 0.15 + edge[week, home] - edge[week, away] + rng.normal(0, noises[1], len(games))
    games = games.assign(
        home_shots=rng.poisson((both + lead) ** 2), away_shots=rng.poisson((both - lead) ** 2)
    )
    fit = fitted("match", checked(games))

    def draws(name, aspect, **at):
        return fit.draws(
            name, variant="without odds", aspect=aspect, **(at or {"competition": "All matches"})
        )

    for aspect, truths in {
        "pace": (level, 0.06, 0.06, noises[0]),
        "edge": (0.15, 0.15, 0.1, noises[1]),
    }.items():
        for name, truth in zip(["base", "spread", "form_sd", "noise"], truths, strict=True):
            assert_covers(draws(name, aspect), truth)
    now = sum(draws(part, "edge", club="All matches: " + teams) for part in ("lasting", "form"))
    errors = (now.mean(1) - (edge[-1] - edge[-1].mean())) / now.std(1)
    assert 0.5 < np.sqrt(np.mean(errors**2)) < 1.5


@pytest.fixture(scope="module")
def scorers():
    """True rates, checked tables, and the fit."""
    rng = np.random.default_rng(2)
    games = simulate.matches(20, 76)
    rows = simulate.appearances(games).drop(columns="xg")
    rows["market"] = expected_goals(games)[rows.match_id - 1, 1 - rows.at_home]
    base = rows.position.map(
        {"Goalkeeper": 0.002, "Defender": 0.05, "Midfielder": 0.15, "Forward": 0.4}
    )
    rate = base * rng.gamma(3, 1 / 3, 281)[rows.player_id]
    ease = (rows.market / 1.35) ** 0.8 * np.exp(0.4 * ~rows.started)
    rows["goals"] = rng.poisson(rate * ease * rows.minutes / 90)
    tables = checked(games, rows)
    return rate.groupby(rows.player_id.astype(str)).first(), tables, fitted("scorer-match", tables)


def test_scorer_match(scorers):
    rates, _, fit = scorers
    for covariate, truth in {"at_home": 0, "substitute": 0.4, "market": 0.8}.items():
        assert_covers(fit.draws("effect", variant="with odds", covariate=covariate), truth)
    for position, truth in {"Defender": 0.05, "Midfielder": 0.15, "Forward": 0.4}.items():
        assert_covers(fit.draws("base", variant="with odds", position=position), truth)
        assert_covers(fit.draws("shape", variant="with odds", position=position), 3)
    cases = next_matches(
        fit.tables[Roster].players.loc[rates.index].to_dict("index"), Situation(market_goals=1.35)
    )
    posterior = fit.model.predict(fit, cases).rates(0, len(rates))
    low, high = np.quantile(
        np.random.default_rng(0).gamma(posterior.shape, posterior.mean / posterior.shape),
        [0.05, 0.95],
        axis=1,
    )
    assert 0.83 < rates.between(low, high).mean() < 0.98


def test_stored_exposure_stands_in_for_the_exact_one(scorers):
    _, tables, fit = scorers
    rows = fit.model.rows(fit.spec, tables)
    player = fit.tables[Roster].players.goals.idxmax()
    own, at = rows[rows.player_id == player], {"variant": "without odds"}
    attack = fit.draws("attack", **at, team=own.team.iloc[0])
    covariates = np.column_stack([own.at_home - 0.5, 1 - own.started, np.zeros(len(own))])
    log_ease = (
        attack
        + fit.draws("defence", **at, team=own.opponent)
        + covariates @ fit.draws("effect", **at)
    )
    shape, base = (fit.draws(name, **at, position=own.usual.iloc[0]) for name in ("shape", "base"))
    exact = (
        (shape + own.evidence.sum())
        / (shape / base + own.exposure.to_numpy() @ np.exp(log_ease))
        * np.exp(attack)
    )
    (stored,) = (
        fit.model.predict(
            fit, next_matches({player: fit.tables[Roster].player(player)}, Situation())
        )
        .rates(0)
        .mean
    )
    assert stored.mean() == pytest.approx(exact.mean(), rel=0.005)
    assert np.sqrt(np.mean((stored / exact - 1) ** 2)) < 0.25 / np.sqrt(own.evidence.sum())
