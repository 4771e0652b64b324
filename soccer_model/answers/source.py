"""The dataset that a question is put to, and how an answer names it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from soccer_model.data.names import AmbiguousNameError, UnknownNameError
from soccer_model.models.base import Model
from soccer_model.statistics import Kind, Statistic, Subject
from soccer_model.store import library
from soccer_model.store.dataset import Dataset


@dataclass(frozen=True)
class Source:
    dataset: str
    kind: Kind
    last_date: str
    replay_of: str = ""  # the day on which the dataset is frozen

    @classmethod
    def of(cls, dataset: Dataset, kind: Kind) -> Source:
        day = f"{dataset.frozen_at:%Y-%m-%d}" if dataset.frozen_at else ""
        return cls(dataset.name, kind, dataset.report(kind).last_date, day)

    def __str__(self) -> str:
        replay = f" It is a replay of {self.replay_of}." if self.replay_of else ""
        return (
            f"From the dataset {self.dataset}, whose {self.kind} end on {self.last_date}.{replay}"
        )

    def as_dict(self) -> dict[str, str]:
        replay = {"replay_of": self.replay_of} if self.replay_of else {}
        return {"dataset": self.dataset, "last_date": self.last_date} | replay


def dataset_for(
    given: str | Dataset | None,
    stat: Statistic | None,
    model: Model | None = None,
    names: Iterable[str] = (),
    find: Callable[[Dataset, str], object] = lambda dataset, name: name,
) -> Dataset:
    """The dataset given, or else the first that has the fit and knows the most of the `names`.

    The order is `current`, the subject's shipped dataset, and the replay. Without a `stat`, any
    fit will do.
    """
    subject = stat.subject if stat else Subject.TEAM
    if given is not None:
        return library.load(given, subject)

    def has_fit(dataset: Dataset) -> bool:
        return not stat or (dataset.has(model, stat) if model else stat in dataset.stats())

    order = [library.CURRENT, library.DEFAULTS[subject], library.REPLAY]
    held, asked, unknown = list(filter(library.exists, order)), set(names), {}
    for dataset in filter(has_fit, map(library.load, held)):
        unknown[dataset] = sum(not _knows(find, dataset, name) for name in asked)
        if not unknown[dataset]:
            break
    return min(unknown, key=unknown.__getitem__, default=None) or library.load(held[0])


def this_season(given: str | Dataset | None = None) -> Dataset:
    """The dataset given, or else `current`, and the replay only until that has been downloaded."""
    return library.load(
        given or (library.CURRENT if library.exists(library.CURRENT) else library.REPLAY)
    )


def _knows(find: Callable[[Dataset, str], object], dataset: Dataset, name: str) -> bool:
    try:
        find(dataset, name)
    except UnknownNameError as error:
        return isinstance(error, AmbiguousNameError)
    return True
