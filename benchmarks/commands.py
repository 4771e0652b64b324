"""The command line and Python, beside the imports that no answer can do without."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, permutations
from statistics import median

import pandas as pd

import soccer_model
from benchmarks.common import COMMAND, process, scratch, seconds, table
from soccer_model.answers.source import this_season
from soccer_model.evaluation.descriptions import PlayerData, TeamData
from soccer_model.statistics import SCORED, SHOTS, Subject
from soccer_model.store import library

COMMANDS = {
    "import pandas, xarray": [sys.executable, "-c", "import pandas, xarray"],
    "--help": [*COMMAND, "--help"],
    "shots": [*COMMAND, "shots", "Manchester United", "--win-prob=0.75"],
    "scorers": [*COMMAND, "scorers", "Neymar", "Lionel Messi"],
    "match": [*COMMAND, "match", "Arsenal", "Chelsea"],
}


def of_a_season() -> dict[str, list[object]]:
    """On `current`, or else the replay. The sheet has 200 of the week's markets."""
    sheet = soccer_model.sheet()
    sheet.sample(200, random_state=0).assign(odds=2).to_csv(scratch("sheet.csv"), index=False)
    dataset = f"--dataset={this_season().name}"
    return {
        "import pandas, xarray": COMMANDS["import pandas, xarray"],
        "shots": [*COMMAND, "shots", "Arsenal", dataset],
        "players": [*COMMAND, "players"],
        "season": [*COMMAND, "season"],
        "value": [*COMMAND, "value", scratch("sheet.csv"), dataset],
    }


def commands(timed: Mapping[str, Sequence[object]]) -> Iterator[dict[str, object]]:
    rounds = [{title: process(*command)[0] for title, command in timed.items()} for _ in range(9)]
    for title in timed:
        ratio = median(times[title] / times["import pandas, xarray"] for times in rounds)
        yield {
            "command": title,
            "seconds": median(times[title] for times in rounds),
            "ratio": ratio,
        }


def calls() -> Iterator[dict[str, object]]:
    teams = (
        library.load(None)
        .data(SHOTS)[TeamData]
        .teams.query("league == 'SP1'")
        .nlargest(20, "matches")
        .index
    )
    season = pd.DataFrame(permutations(teams, 2), columns=["home", "away"])
    season.assign(date="2017-02-01", home_odds=2.1, draw_odds=3.4, away_odds=3.6).to_csv(
        scratch("season.csv")
    )
    # A new question each time, so that no cache can answer it.
    players = iter(library.load(None, Subject.PLAYER).data(SCORED)[PlayerData].players.index)
    chances = (0.3 + i / 1000 for i in count())
    work = {
        "shots, negative-binomial": lambda: soccer_model.shots("Lyon", next(chances)).hdi,
        "shots, match": lambda: soccer_model.shots("Lyon", next(chances), model="match").hdi,
        "scorers, scorer": lambda: soccer_model.scorers([next(players)]).players[0].hdi,
        "scorers, scorer-match": lambda: (
            soccer_model.scorers([next(players)], win_prob=next(chances)).players[0].hdi
        ),
        "match": lambda: soccer_model.match("Lyon", "Nice", win_prob=next(chances)),
        "forecast, 380 fixtures": lambda: soccer_model.forecast(scratch("season.csv")),
    }
    for title, call in work.items():
        yield {"call": title, "milliseconds": 1000 * seconds(call, 11)}


def run() -> None:
    for rows in (commands(COMMANDS), commands(of_a_season()), calls()):
        table(rows)
