"""`update` over replayed weeks, beside the release that had three statistics."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import pandas as pd

from benchmarks import browsing, commands
from benchmarks.common import COMMAND, DATA, process, scratch, table
from soccer_model import models, paths
from soccer_model.inference import fitting
from soccer_model.progress import Progress
from tests.browser import driver
from tests.mirror import mirror

EARLIER = "60af9b9"
FIRST, SECOND, THIRD = "2026-01-23", "2026-01-30", "2026-02-06"
# The earlier release asks the real clock which seasons to fetch.
DATED = """
import datetime, sys, time_machine, soccer_model.cli as cli
time_machine.travel(datetime.datetime.fromisoformat(sys.argv.pop(1))).start()
cli.main()
"""


def earlier_release() -> Path:
    """Its Python, in an environment with the libraries that it locked."""
    source, python = scratch("earlier"), scratch("earlier/.venv/bin/python")
    uv = Path(sys.executable).with_name("uv")
    for command in (
        ["git", "clone", "--quiet", paths.ROOT, source],
        ["git", "-C", source, "checkout", "--quiet", EARLIER],
        [uv, "venv", "--quiet", "--python=3.11", source / ".venv"],
        [
            uv,
            "pip",
            "install",
            "--quiet",
            "-p",
            python,
            "-r",
            source / "requirements.txt",
            source,
            "time-machine",
        ],
    ):
        subprocess.run(command, check=True)
    return python


def lay_out(day: str, folder: str = "site") -> Path:
    subprocess.run([DATA.parent / "replay", scratch(folder), day], check=True, capture_output=True)
    return scratch(folder)


def one_league() -> None:
    name = "football-data/mmz4281/2526/SP1.csv"
    scratch(f"site/{name}").write_bytes((lay_out(THIRD, "later") / name).read_bytes())


def prices() -> None:
    path = scratch("site/football-data/fixtures.csv")
    fixtures = pd.read_csv(path)
    fixtures.assign(AvgH=fixtures.AvgH + 0.01).to_csv(path, index=False)


def availability() -> None:
    lists = scratch("site/fpl-core/2025-2026").rglob("playerstats.csv")
    filled = (path for path in lists if len(pd.read_csv(path, usecols=[0])))
    path = max(filled, key=lambda path: int(re.sub(r"\D", "", path.parent.name)))
    players = pd.read_csv(path, dtype="str")
    players.loc[players.index[players.status == "a"][:5], "status"] = "i"
    players.to_csv(path, index=False)


def rows(mirrors: dict[str, str]) -> Iterator[dict[str, object]]:
    earlier = [earlier_release(), "-P", "-c", DATED]

    def timed(home: str, day: str, *command: object) -> tuple[float, float]:
        own = {"SOCCER_MODEL_HOME": str(scratch(home)), "SOCCER_MODEL_NOW": f"{day}T09:00Z"}
        scratch(home).mkdir(exist_ok=True)
        with mock.patch.dict(os.environ, mirrors | own):
            return process(*command, "update")

    lay_out(FIRST)
    timed("then", FIRST, *earlier, FIRST)  # which also compiles its programs
    first = timed("now", FIRST, *COMMAND)
    lay_out(SECOND)
    reference, *_ = then = timed("then", SECOND, *earlier, SECOND)

    def row(title: str, figures: tuple[float, float]) -> dict[str, object]:
        took, megabytes = figures
        return {"update": title, "seconds": took, "ratio": took / reference, "peak MB": megabytes}

    yield row(f"a new week at {EARLIER}, with three statistics", then)
    yield row("the first, with nothing kept", first)
    yield row("a new week of everything", timed("now", SECOND, *COMMAND))
    changes = {
        "only prices changed": (prices, SECOND),
        "only availability changed": (availability, SECOND),
        "one league has new results": (one_league, THIRD),
    }
    for title, (change, day) in changes.items():
        change()
        yield row(title, timed("now", day, *COMMAND))
    yield row(f"of the dataset that {EARLIER} made", timed("then", THIRD, *COMMAND))


def run() -> None:
    fitting.compile_programs(models.ALL, Progress())
    with mirror(scratch("site")) as mirrors:
        table(rows(mirrors))
    five_leagues = {
        "SOCCER_MODEL_HOME": str(scratch("now")),
        "SOCCER_MODEL_NOW": f"{SECOND}T09:00Z",
    }
    with mock.patch.dict(os.environ, five_leagues), driver.chromium() as browser:
        table(browsing.pages(browser, browsing.SEASONAL, "dataset=current"))
        table(commands.commands(commands.of_a_season()))
