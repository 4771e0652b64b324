"""How slow jobs tell of themselves: as typed events, which each interface shows in its own way."""

import json
import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import get_args

_ENOUGH_TO_JUDGE = 0.05  # of the work, to say how long the rest will take


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Caution:
    """Something that was given, asked for or saved before is missing from the result."""

    text: str


@dataclass(frozen=True)
class Step:
    text: str
    done: int
    total: int
    share: float = 0  # of the work, whose steps differ in size
    seconds_left: float | None = None

    @property
    def time_left(self) -> str:
        """Rounded up, since it is only an estimate."""
        if self.seconds_left is None:
            return ""
        minutes = math.ceil(self.seconds_left / 60)
        return "under a minute left" if minutes <= 1 else f"about {minutes} minutes left"


@dataclass(frozen=True)
class Outcome:
    """What a finished job did."""

    text: str


@dataclass(frozen=True)
class Failure:
    """Why a job in another process stopped."""

    text: str


Event = Note | Caution | Step | Outcome | Failure


def encoded(event: Event) -> str:
    return json.dumps([type(event).__name__, asdict(event)])


def decoded(line: str) -> Event:
    name, fields = json.loads(line)
    event: Event = next(kind for kind in get_args(Event) if kind.__name__ == name)(**fields)
    return event


def _log_cautions(event: Event) -> None:
    if isinstance(event, Caution):
        logging.getLogger("soccer_model").warning(event.text)


class Progress:
    """Passes a job's events to a `listener`, and counts its steps across threads."""

    def __init__(self, listener: Callable[[Event], None] = _log_cautions) -> None:
        self.tell = listener
        self._done = self._total = 0
        self._began = self._worked = self._work_left = 0.0
        self._is_last, self._lock = True, threading.Lock()

    def note(self, text: str) -> None:
        self.tell(Note(text))

    def caution(self, text: str) -> None:
        self.tell(Caution(text))

    def expect(self, steps: int, work: float | None = None, *, last: bool = True) -> None:
        """More steps, with their `work` if it is not 1 each. The clock starts again for them.

        Unless they are the `last` long ones, they cannot tell how much time is left.
        """
        with self._lock:
            self._is_last = last
            self._total += steps
            self._work_left += steps if work is None else work
            self._began, self._worked = time.monotonic(), 0.0

    def step(self, text: str, work: float = 1) -> None:
        with self._lock:
            self._done += 1
            self._worked, self._work_left = self._worked + work, max(self._work_left - work, 0)
            share = self._worked / ((self._worked + self._work_left) or 1)
            pace = (time.monotonic() - self._began) / (self._worked or 1)
            left = pace * self._work_left if self._is_last and share >= _ENOUGH_TO_JUDGE else None
            self.tell(Step(text, self._done, self._total, share, left))
