"""`soccer-model serve` on a busy machine: each page pauses before, during and after its work."""

import random
import time

from soccer_model import cli
from soccer_model.store import library
from soccer_model.ui import frame, show


def slowed(function):
    def slow(*args, **kwargs):
        time.sleep(random.uniform(0, 0.25))
        return function(*args, **kwargs)

    return slow


frame.run, library.datasets, show.answer = map(slowed, (frame.run, library.datasets, show.answer))
cli.main()
