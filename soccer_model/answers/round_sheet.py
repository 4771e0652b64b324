"""This round's price sheet, with everything filled in but the odds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from soccer_model import statistics
from soccer_model.answers import schedule
from soccer_model.answers.board import column_of
from soccer_model.answers.players import directory
from soccer_model.answers.preview import Preview, previews
from soccer_model.answers.source import this_season
from soccer_model.data import price_sheets
from soccer_model.data.bets import RESULTS, SIDES, Market
from soccer_model.distributions.counts import Counts
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Statistic
from soccer_model.store.dataset import Dataset

_PLAYERS = 3  # of each side, in each statistic
_SCORES = ("1–0", "2–0", "2–1", "0–0", "1–1", "0–1", "1–2")  # a hyphen would make them dates

Row = tuple[str, str, str, float | None]  # market, subject, pick and line


def sheet(*, dataset: str | Dataset | None = None) -> pd.DataFrame:
    """This week's fixtures with their usual markets and lines, for you to add odds to.

    Parameters
    ----------
    dataset
        A dataset or its name. By default, `current`.

    Examples
    --------
    >>> import soccer_model
    >>> mine = soccer_model.fit(["matches.csv", "fixtures.csv"], "mine", models=["match"])
    >>> list(sheet(dataset=mine).pick[:3])
    ['home', 'draw', 'away']
    """
    dataset = this_season(dataset)
    if (week := schedule.this_week(dataset)) is None:
        raise SoccerModelError(f"{dataset.name} has no coming fixtures. Run `soccer-model update`.")
    rows = [
        (f"{week.date[row]:%Y-%m-%d}", *teams, *bet)
        for row, said in previews(dataset, week).items()
        for teams in [week.loc[row, list(SIDES)].tolist()]
        for bet in (*_of_teams(said, teams), *_of_players(said, dataset))
    ]
    table = pd.DataFrame(rows, columns=price_sheets.MARKET_COLUMNS).astype({"line": float})
    return table.reindex(columns=price_sheets.COLUMNS)


def _both_ways(stat: Statistic, subject: str, line: float) -> list[Row]:
    return [(stat.key, subject, pick, line) for pick in ("over", "under")]


def _of_teams(said: Preview, teams: list[str]) -> Iterator[Row]:
    means = {
        statistics.get(key): [Counts(np.array(pmf)).mean for pmf in both]
        for key, both in said["counts"].items()
    }
    for home, away in (both for stat, both in means.items() if stat.is_score):
        given = round(4 * (away - home)) / 4
        yield from ((Market.RESULT, "", pick, None) for pick in RESULTS)
        yield from ((Market.HANDICAP, "", *x) for x in zip(SIDES, (given, 0 - given), strict=True))
        yield from ((Market.BOTH_SCORE, "", pick, None) for pick in ("yes", "no"))
        yield from ((Market.SCORE, "", score, None) for score in _SCORES)
    for stat, both in sorted(means.items(), key=lambda item: not item[0].is_score):
        yield from _both_ways(stat, "", 2.5 if stat.is_score else int(sum(both)) + 0.5)
        for team, mean in zip(teams, both, strict=True):
            yield from _both_ways(stat, team, int(mean) + 0.5)


def _of_players(said: Preview, dataset: Dataset) -> Iterator[Row]:
    players = pd.DataFrame(said["players"])
    for stat in (stat for stat in statistics.OF_APPEARANCES if column_of(stat) in players):
        ranked = players.sort_values(column_of(stat), ascending=False, kind="stable")
        for player in ranked.groupby("team").head(_PLAYERS).to_dict("records"):
            name = directory(dataset).link_name(player["id"])
            line = max(round(player[column_of(stat)] / max(player["p_play"], 0.01)) - 0.5, 0.5)
            yield (
                (stat.key, name, "yes", None) if stat.yes_or_no else (stat.key, name, "over", line)
            )
