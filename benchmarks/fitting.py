"""The whole `fit` command, from file to saved dataset, and the first compilation."""

import os
from collections.abc import Iterator
from unittest import mock

from benchmarks.common import CLASSIC, COMMAND, DATA, process, scratch, table
from soccer_model import models
from soccer_model.inference import fitting
from soccer_model.progress import Progress
from soccer_model.store import library

SHIPPED = [DATA / "europe-2011-2017", DATA / "champions-league-2018-2020"]


def rows() -> Iterator[dict[str, object]]:
    def fit(title: str, files: list, names: list[str]) -> dict[str, object]:
        took, _ = process(
            *COMMAND, "fit", *files, "--name=timed", "--replace", *(f"--model={n}" for n in names)
        )
        dataset = library.load("timed")
        infos = [fit.info for stat in dataset.stats() for fit in dataset.fits(stat)]
        sampled = f"{sum(info['sampling_seconds'] for info in infos):.1f}"
        worst = f"{max(info['max_rhat'] for info in infos):.3f}"
        return {
            "fit": title,
            "seconds": took,
            "in Stan, over chains": sampled,
            "largest R-hat": worst,
        }

    with mock.patch.dict(os.environ, SOCCER_MODEL_CACHE=str(scratch("cache"))):
        yield fit(
            "classic models, both shipped datasets, first run with an empty cache", SHIPPED, CLASSIC
        )
    fitting.compile_programs(models.ALL, Progress())
    yield fit("the same, once compiled", SHIPPED, CLASSIC)
    yield fit(
        "match, five leagues, three seasons, both statistics",
        [*DATA.glob("football-data/2[345]*/*.csv")],
        ["match"],
    )
    yield fit(
        "scorer-match, three seasons, with odds",
        [DATA / "fpl", *DATA.glob("football-data/2[345]*/E0.csv")],
        ["scorer-match"],
    )


def run() -> None:
    table(rows())
