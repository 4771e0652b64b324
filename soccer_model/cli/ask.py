"""The commands that answer from a saved fit."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import soccer_model
from soccer_model import statistics
from soccer_model.cli import out_file, output
from soccer_model.cli.options import (
    Column,
    DatasetName,
    Json,
    Model,
    OptionalOut,
    Out,
    Replace,
    Stat,
    WinProb,
    mapped,
)


def shots(
    team: str,
    win_prob: Annotated[float, Option(help="The chance of winning, as in 0.75.")] = 0.5,
    model: Model = None,
    stat: Stat = statistics.SHOTS.key,
    dataset: DatasetName = None,
    mass: Annotated[float, Option(help="How much the intervals should hold.")] = 0.95,
    as_json: Json = False,
) -> None:
    """A team's shots at a win probability."""
    answer = soccer_model.shots(team, win_prob, model=model, stat=stat, dataset=dataset, mass=mass)
    low, high = answer.rate_hdi
    rate = (
        f"Over many such matches the average is {low:.1f} to {high:.1f} ({answer.fit.model} model)."
    )
    output.show(as_json, answer.as_dict(), answer.headline, rate, *answer.notes, answer.source)


def match(
    home: str,
    away: str,
    odds: Annotated[
        tuple[str, str, str] | None, Option(metavar="H D A", help="As in 2.5, 6/4 or +150.")
    ] = None,
    goals_odds: Annotated[
        tuple[str, str] | None, Option(metavar="O U", help="Over, under 2.5 goals.")
    ] = None,
    win_prob: WinProb = None,
    league: Annotated[str | None, Option(help="Needed for a team that is new to it.")] = None,
    referee: Annotated[str | None, Option(help="For cards.")] = None,
    stat: Stat = statistics.SHOTS.key,
    dataset: DatasetName = None,
    as_json: Json = False,
) -> None:
    """Both sides' shots, goals, corners or cards in one fixture."""
    answer = soccer_model.match(
        home,
        away,
        odds=odds,
        goals_odds=goals_odds,
        win_prob=win_prob,
        league=league,
        referee=referee,
        stat=stat,
        dataset=dataset,
    )
    sides = zip([*answer.teams, "Total"], [answer.home, answer.away, answer.total], strict=True)
    ranges = ["{}: {} to {}, with probability {:.0%}.".format(name, *c.hdi()) for name, c in sides]
    output.show(as_json, answer.as_dict(), answer.headline, *ranges, *answer.notes, answer.source)


def forecast(
    fixtures: Path,
    out: Out,
    dataset: DatasetName = None,
    stat: Stat = statistics.SHOTS.key,
    column: Column = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Write a row for each team in a file of fixtures."""
    from soccer_model.answers.fixtures import by_note

    file = out_file.OutFile(out, out_file.FORECAST, [fixtures], replace)
    file.check()
    table = soccer_model.forecast(fixtures, dataset=dataset, stat=stat, columns=mapped(column))
    output.tell(
        "From the dataset {dataset}, whose matches end on {last_date}.".format(**table.attrs)
    )
    for note in [*table.attrs["notes"], *by_note(table.team, table.note)]:
        output.tell(note)
    file.write(table)
    if as_json:
        output.show(True, {"out": str(out), "rows": len(table), **table.attrs})


def scorers(
    players: Annotated[list[str], Argument(metavar="PLAYER...", help="Names or ids.")],
    model: Model = None,
    stat: Annotated[
        str, Option(help=f"{', '.join(map(str, statistics.OF_APPEARANCES))}.")
    ] = statistics.SCORED.key,
    win_prob: Annotated[
        list[float] | None, Option(help="As in 0.75. One for all, or one for each player.")
    ] = None,
    opponent: Annotated[
        list[str] | None, Option(help="One for all, or one for each player.")
    ] = None,
    next_match: Annotated[
        bool, Option("--next-match", help="Use the dataset's coming fixtures.")
    ] = False,
    substitute: Annotated[bool, Option("--substitute", help="They come off the bench.")] = False,
    at_home: Annotated[bool | None, Option("--home/--away", help="Default: neutral.")] = None,
    dataset: DatasetName = None,
    as_json: Json = False,
) -> None:
    """Players' chances of scoring, or their shots or assists, compared."""
    answer = soccer_model.scorers(
        players,
        model=model,
        stat=stat,
        win_prob=win_prob,
        opponent=opponent,
        next_match=next_match,
        substitute=substitute,
        at_home=at_home,
        dataset=dataset,
    )
    what = "Chances" if answer.fit.stat.yes_or_no else "Figures"
    footnote = f"{what} suppose that the player plays ({answer.fit.model} model)."
    output.show(as_json, as_json and answer.as_dict(), answer, footnote)


def players(
    teams: Annotated[list[str] | None, Option("--team", help="Repeat for several.")] = None,
    matches: Annotated[int | None, Option(help="Each team's next 1 to 8. Default: 1.")] = None,
    rounds: Annotated[int | None, Option(help="Count by rounds, with doubles and blanks.")] = None,
    from_round: Annotated[
        int | None, Option(help="The round to start at. Default: the first that has not begun.")
    ] = None,
    starts: Annotated[
        list[str] | None, Option(help="A player who starts their first match.")
    ] = None,
    bench: Annotated[list[str] | None, Option(help="One who is on the bench.")] = None,
    absent: Annotated[list[str] | None, Option(help="One who is out.")] = None,
    dataset: DatasetName = None,
    out: OptionalOut = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Every current player over the coming fixtures."""
    file = out and out_file.OutFile(out, out_file.PLAYERS, [], replace)
    if file:
        file.check()
    told = {"starts": starts, "bench": bench, "out": absent}
    pairs = [(name, word) for word, named in told.items() for name in named or ()]
    if twice := [name for name, word in pairs if dict(pairs)[name] != word]:
        raise soccer_model.SoccerModelError(f"{twice[0]} has two kinds of team news.")
    board = soccer_model.players(
        teams,
        matches=matches,
        rounds=rounds,
        from_round=from_round,
        news=dict(pairs),
        dataset=dataset,
    )
    if file:
        file.write(board.to_frame())
    output.show(as_json, as_json and board.as_dict(), board)


def season(
    league: Annotated[str | None, Option(help="Needed if the dataset has several.")] = None,
    deduct: Annotated[list[str] | None, Option(metavar="TEAM=POINTS", help="Repeatable.")] = None,
    dataset: DatasetName = None,
    as_json: Json = False,
) -> None:
    """A league's table today, and at the end of the season."""
    answer = soccer_model.season(league, deductions=deduct or (), dataset=dataset)
    output.show(as_json, as_json and answer.as_dict(), answer)


def diagnose(
    dataset: DatasetName = None,
    stat: Annotated[str | None, Option(help=f"{statistics.listed()}.")] = None,
    as_json: Json = False,
) -> None:
    """Convergence and model comparison."""
    import pandas as pd

    result = soccer_model.diagnose(dataset, stat=stat)
    table = pd.DataFrame.from_dict(result["models"], "index")
    digits = {"observations": 0, "max_rhat": 3, "min_ess_bulk": 0, "divergences": 0, "dic": 0}
    digits |= {"elpd_loo": 0, "sampling_seconds": 1}
    formats = {name: f"{{:,.{places}f}}".format for name, places in digits.items()}
    shown = table[list(digits)].astype(float).to_string(formatters=formats, na_rep="-")
    verdicts = [f"{name}: {text}" for name, text in table.verdict.items()]
    source = "From the dataset {dataset}, which ends on {last_date}.".format(**result)
    output.show(as_json, result, shown, "", *verdicts, *result["comparison"].values(), source)
