"""Runs one job for the dashboard: its request comes on standard input, and its events go out."""

import json
import signal
import sys
from contextlib import suppress

import psutil

import soccer_model
from soccer_model.progress import Event, Failure, Progress, encoded


def _send(event: Event) -> None:
    sys.stdout.write(f"{encoded(event)}\n")
    sys.stdout.flush()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The pages come first. Stan's processes inherit this.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
    function, arguments = json.load(sys.stdin)
    try:
        getattr(soccer_model, function)(**arguments, progress=Progress(_send))
    except (soccer_model.SoccerModelError, OSError) as error:
        _send(Failure(str(error)))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main()
