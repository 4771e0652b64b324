"""Keeps the ledger: records the coming round's forecasts, and learns what became of the others."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from soccer_model import clock
from soccer_model.answers import schedule
from soccer_model.answers.preview import previews
from soccer_model.errors import SoccerModelError
from soccer_model.progress import Progress
from soccer_model.store import ledger
from soccer_model.store.dataset import Dataset
from soccer_model.store.ledger import Json
from soccer_model.tasks.facts import Facts


def keep(
    dataset: Dataset, progress: Progress, *, record: bool, prices: Sequence[Path] = ()
) -> None:
    """The dataset is saved already, so trouble here is a caution. `prices` has closing odds."""
    try:
        if learnt := ledger.learn(dataset, Facts(dataset.rows, prices).of):
            progress.note(f"Matches in the ledger with a result or other news: {learnt}.")
        if record and (added := ledger.add_forecasts(dataset, frozen(dataset))):
            replay = ", as a replay" if clock.is_replay() else ""
            progress.note(f"Matches whose forecasts were recorded in the ledger{replay}: {added}.")
    except SoccerModelError as error:
        progress.caution(str(error))


def frozen(dataset: Dataset) -> list[tuple[ledger.Match, Json]]:
    if (week := schedule.this_week(dataset)) is None:
        return []
    said = previews(dataset, week)
    # Without a kick-off time, a match of today may have begun.
    sure = week.kickoff.notna() | (week.date > pd.Timestamp(clock.today(dataset.now())))
    week = week[sure & schedule.not_begun(week, dataset.now()) & week.index.isin(list(said))]
    return [(ledger.Match.of(dataset, fixture), said[row]) for row, fixture in week.iterrows()]
