"""Which of a dataset's fixtures are still to come."""

from datetime import datetime

import pandas as pd

from soccer_model import clock
from soccer_model.caching import cache_on_owner
from soccer_model.data.names import fold
from soccer_model.statistics import Kind
from soccer_model.store.dataset import Dataset


def not_begun(fixtures: pd.DataFrame, now: datetime) -> pd.Series:
    """A fixture with no kick-off time is to come until its day is over."""
    by_day = fixtures.date >= pd.Timestamp(clock.today(now))
    return (fixtures.kickoff > now).where(fixtures.kickoff.notna(), by_day)


def ids(fixtures: pd.DataFrame) -> pd.Series:
    """Such as 2026-01-08-arsenal-liverpool, whatever else is known or listed beside it."""
    home, away = (fixtures[side].map(fold).str.replace(" ", "_") for side in ("home", "away"))
    return fixtures.date.dt.strftime("%Y-%m-%d") + "-" + home + "-" + away


def coming(dataset: Dataset) -> pd.DataFrame | None:
    """The fixtures saved with a dataset that have no result and have not kicked off."""
    return _coming(dataset, minute(dataset)) if Kind.FIXTURES in dataset.rows else None


def minute(dataset: Dataset) -> datetime:
    """The time to the minute, within which no fixture kicks off, for answers to be kept under."""
    return dataset.now().replace(second=0, microsecond=0)


@cache_on_owner(8)
def _coming(dataset: Dataset, now: datetime) -> pd.DataFrame | None:
    ahead = (unplayed := without_results(dataset))[not_begun(unplayed, now)]
    return ahead if len(ahead) else None


def this_week(dataset: Dataset) -> pd.DataFrame | None:
    """The coming fixtures of each league's next seven days of football."""
    if (ahead := coming(dataset)) is None:
        return None
    first = ahead.date.groupby(ahead.league.fillna("")).transform("min")
    return ahead[ahead.date < first + pd.Timedelta(days=7)]


@cache_on_owner(4)
def without_results(dataset: Dataset) -> pd.DataFrame:
    fixtures = dataset.rows[Kind.FIXTURES].sort_values(["date", "kickoff"], kind="stable")
    if Kind.MATCHES not in dataset.rows:
        return fixtures
    keys = ["date", "home", "away"]
    played = pd.MultiIndex.from_frame(dataset.rows[Kind.MATCHES][keys])
    return fixtures[~pd.MultiIndex.from_frame(fixtures[keys]).isin(played)]
