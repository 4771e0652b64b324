"""Timing, and printing tables."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

from soccer_model import paths

DATA = Path(os.environ.get("SOCCER_MODEL_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
COMMAND = [sys.executable, "-m", "soccer_model"]
CLASSIC = ["poisson", "poisson-regression", "negative-binomial", "scorer"]


def scratch(name: str) -> Path:
    """A file that is removed when the section ends."""
    return paths.home() / name


def process(*command: object) -> tuple[float, float]:
    """A command's seconds, and the peak megabytes of its largest process, or ours if more."""
    start = time.perf_counter()
    with scratch("errors.txt").open("w+") as errors:
        child = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
    if status:
        raise RuntimeError(scratch("errors.txt").read_text()[-1000:])
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def table(rows: Iterable[dict[str, object]]) -> None:
    """Prints each row as soon as it is ready."""
    for i, row in enumerate(rows):
        if not i:
            print(f"\n| {' | '.join(row)} |\n|{' --- |' * len(row)}")
        cells = (
            f"{cell:,.{0 if cell >= 99.5 else 2}f}" if isinstance(cell, float) else str(cell)
            for cell in row.values()
        )
        print(f"| {' | '.join(cells)} |", flush=True)
