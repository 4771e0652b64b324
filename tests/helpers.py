import json
import subprocess
import sys

from soccer_model import models, statistics
from soccer_model.data.reading import read
from soccer_model.progress import Progress

COMMAND = [sys.executable, "-m", "soccer_model"]
HOSTILE = ["<b>x</b>", "[a](b)", "$x$", "=1+1", "../x", "NA", ":smile: *y*", "www.example.com"]


def cli(*arguments):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )


def cli_json(*arguments):
    result = cli(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def checked(*frames):
    """The checked tables of some frames in the plain formats."""
    return read(frames).tables


class Heard(Progress):
    """Keeps a job's events."""

    def __init__(self):
        self.events = []
        super().__init__(self.events.append)

    def texts(self, kind=object):
        return [event.text for event in self.events if isinstance(event, kind)]


def with_hostile_names(games):
    names = {f"Simulated {i + 1}": name for i, name in enumerate(HOSTILE)}
    return games.replace(names)


def prepared(name, tables, stat=None, **priors):
    """A model's specification, by default for its subject's first statistic, and its rows."""
    model = models.get(name)
    spec = model.spec(stat or statistics.of(model.subject)[0], **priors)
    return spec, model.rows(spec, tables)


def stan_inputs(spec, rows):
    return spec.model.stan_inputs(spec, rows)
