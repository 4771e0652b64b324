"""Simulated data of the shipped datasets' size, and of ten times the matches, teams and players."""

from pathlib import Path

from benchmarks import browsing
from benchmarks.common import COMMAND, process, scratch, table
from soccer_model import models
from soccer_model.data import simulate
from soccer_model.inference import fitting
from soccer_model.progress import Progress
from tests.browser import driver


def files(scale: int) -> list[Path]:
    games = simulate.matches(teams=28, weeks=130, leagues=5 * scale)
    paths = [scratch(f"matches-{scale}.csv"), scratch(f"appearances-{scale}.csv")]
    games.drop(columns=list(simulate.ON_TARGET)).to_csv(paths[0], index=False)
    simulate.appearances(games[-420 * scale :]).to_csv(paths[1], index=False)
    return paths


def row(title: str, *words: str) -> dict[str, object]:
    (usual, _), (large, megabytes) = (
        process(*COMMAND, *(word.format(scale) for word in words), *files(scale))
        for scale in (1, 10)
    )
    return {
        "command": title,
        "usual size, s": usual,
        "ten times, s": large,
        "ratio": large / usual,
        "peak MB": megabytes,
    }


def run() -> None:
    fitting.compile_programs(models.ALL, Progress())
    quicker = {f"--model={model}" for model in models.ALL if model is not models.PLAYER_MATCH}
    table([row("check", "check")])
    table([row("fit, without player-match", "fit", "--name=times-{}", *sorted(quicker))])
    with driver.chromium() as browser:
        table(browsing.pages(browser, browsing.MAIN, "dataset=times-10"))
    # Last, since it takes hours.
    table([row("fit, every model", "fit", "--name=all-{}")])
