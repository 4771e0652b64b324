"""Made-up matches and appearances in the plain formats, for templates, tests and benchmarks."""

import numpy as np
import pandas as pd

from soccer_model.data import odds
from soccer_model.data.schema import GOALS, GOALS_ODDS, RESULT_ODDS, SHOTS
from soccer_model.distributions import market
from soccer_model.statistics import Kind

_LINE_UP = ["Goalkeeper", *["Defender"] * 4, *["Midfielder"] * 4, *["Forward"] * 2]
_BENCH = ["Defender", "Midfielder", "Forward"]
_GOAL_SHARES = {"Goalkeeper": 0.0002, "Defender": 0.03, "Midfielder": 0.09, "Forward": 0.26}
_MARGIN = 1.05
ON_TARGET = ("home_shots_on_target", "away_shots_on_target")


def matches(teams: int = 8, weeks: int = 28, leagues: int = 1, seed: int = 0) -> pd.DataFrame:
    """Weekly rounds in each league, between teams of fixed strength."""
    rng = np.random.default_rng(seed)
    count = teams * leagues
    attack, defence = rng.normal(0, 0.22, (2, count))
    pairs = rng.permuted(np.tile(np.arange(teams), (weeks, leagues, 1)), axis=2)
    home, away = (pairs + teams * np.arange(leagues)[:, None]).reshape(-1, 2).T
    edge = np.array([0.12 + attack[home] - defence[away], -0.12 + attack[away] - defence[home]])
    goals = 1.3 * np.exp(edge + rng.normal(0, 0.08, edge.shape))
    control = rng.normal(0, 0.17, len(home))
    shots = rng.poisson(12 * (goals / 1.3) ** 0.65 * np.exp([control, -control]))
    on_target = rng.binomial(shots, 0.34)
    total = goals.sum(0)
    under = np.exp(-total) * (1 + total + total**2 / 2)
    prices = 1 / (_MARGIN * np.array([*market.result_chances(*goals), 1 - under, under]))
    names = np.array([f"Simulated {i + 1}" for i in range(count)])
    columns = {
        "date": pd.Timestamp("2023-08-19")
        + pd.to_timedelta(np.arange(weeks).repeat(count // 2), "W"),
        "league": [f"League {i + 1}" for i in home // teams],
        "home": names[home],
        "away": names[away],
    }
    figures = [*shots, *on_target, *rng.binomial(on_target, 0.32), *prices.clip(1.01).round(2)]
    headers = [*SHOTS, *ON_TARGET, *GOALS, *RESULT_ODDS, *GOALS_ODDS]
    return pd.DataFrame(columns | dict(zip(headers, figures, strict=True)))


def appearances(games: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Fourteen players a side in each of `games`, who score as the odds expect of their team."""
    rng = np.random.default_rng(seed)
    expected = market.expected_goals(*odds.markets(games))
    sides = pd.concat(
        games[["date", ours, theirs]]
        .set_axis(["date", "team", "opponent"], axis=1)
        .assign(at_home=i == 0, match_id=games.index + 1, expected=expected[:, i])
        for i, (ours, theirs) in enumerate([("home", "away"), ("away", "home")])
    )
    squad = pd.DataFrame({"position": _LINE_UP + _BENCH}).rename_axis("shirt").reset_index()
    rows = sides.sort_values("match_id", kind="stable").merge(squad, how="cross")
    rows["player"] = rows.team + " no. " + (rows.shirt + 1).astype(str)
    player, players = pd.factorize(rows.player)
    rows["player_id"] = player + 1
    rows["started"] = rows.shirt < len(_LINE_UP)
    rows["minutes"] = np.where(
        rows.started, rng.choice([65, 80, 90, 90], len(rows)), rng.integers(5, 35, len(rows))
    )
    talent = rng.gamma(4, 1 / 4, len(players))[player] * rows.position.map(_GOAL_SHARES)
    chances = rng.poisson(talent * rows.expected * rows.minutes / 90 / 0.2)
    rows["goals"], rows["xg"] = rng.binomial(chances, 0.2), (0.2 * chances + 0.01).round(2)
    # Drawn last, so that a seed's goals stay the same.
    wide = rng.poisson(talent * rows.expected * rows.minutes / 90 / 0.25)
    rows["shots"], rows["shots_on_target"] = (
        chances + wide,
        rows.goals + rng.binomial(chances - rows.goals, 0.5),
    )
    passes = rng.poisson(0.35 * rows.expected * rows.minutes / 90 * (rows.shirt > 0))
    rows["assists"], rows["xa"] = rng.binomial(passes, 0.2), (0.2 * passes + 0.01).round(2)
    first = ["date", "player", "position", "goals", "player_id", "match_id"]
    return rows[
        [
            *first,
            "team",
            "opponent",
            "at_home",
            "started",
            "minutes",
            "xg",
            "shots",
            "shots_on_target",
            "assists",
            "xa",
        ]
    ]


def template(kind: Kind) -> pd.DataFrame:
    """A file of matches, fixtures or appearances. The three belong together, and can be fitted."""
    games = matches(weeks=29)
    played = games.date < games.date.max()
    return {
        Kind.MATCHES: games[played],
        Kind.FIXTURES: games[~played].drop(columns=[*SHOTS, *ON_TARGET, *GOALS]),
        Kind.APPEARANCES: appearances(games[played]),
    }[kind]
