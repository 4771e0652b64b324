"""Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from soccer_model.progress import Event, Outcome, Progress, Step


def show(as_json: bool, data: Any, *lines: object) -> None:
    print(json.dumps(data, indent=2) if as_json else "\n".join(map(str, lines)))


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(as_json: bool = False) -> Iterator[Progress]:
    """A bar in a terminal, and a line for each step anywhere else."""

    def as_lines(event: Event) -> None:
        if isinstance(event, Step):
            tell(
                f"[{event.done}/{event.total}] {event.text}"
                + (f" ({event.time_left})" if event.time_left else "")
            )
        else:
            print(event.text, file=sys.stderr if as_json else sys.stdout, flush=True)

    if not sys.stderr.isatty():
        yield Progress(as_lines)
        return
    from rich import console, progress

    terminal = console.Console(stderr=True, markup=False, highlight=False, emoji=False)
    text = progress.TextColumn("{task.description}", markup=False)
    columns = progress.SpinnerColumn(), progress.BarColumn(), progress.TimeElapsedColumn(), text
    outcomes: list[Event] = []

    def as_bar(event: Event) -> None:
        if isinstance(event, Step):
            told = ": ".join(filter(None, [event.time_left, event.text]))
            bar.update(task, completed=event.share, total=1, description=told)
        elif isinstance(event, Outcome):
            outcomes.append(event)
        else:
            terminal.print(event.text)

    with progress.Progress(*columns, console=terminal, transient=True) as bar:
        terminal.show_cursor()
        task = bar.add_task("Working", total=None)
        yield Progress(as_bar)
    for outcome in outcomes:
        as_lines(outcome)
