"""The day for which an undated forecast is made, so that old data gives wider forecasts."""

from datetime import date, datetime, timedelta

import numpy as np

from soccer_model import clock
from soccer_model.models.team.match_forecast import NEXT_MATCH
from soccer_model.statistics import Kind
from soccer_model.store.dataset import Dataset

_HISTORICAL_AGE = timedelta(days=365)
_NOTABLE_AGE = timedelta(days=30)


def get_reference_day(dataset: Dataset) -> date:
    """Return today or, for historical data, the day of its last result.

    Data is historical if it was over a year old when it was fitted, and did not come from `update`.
    """
    last_day = _get_last_day(dataset)
    fitted_on = clock.today(datetime.fromisoformat(dataset.manifest["fitted_at"]))
    today = clock.today(dataset.now())
    is_historical = last_day + _HISTORICAL_AGE < fitted_on <= today
    return last_day if is_historical and "updated_leagues" not in dataset.manifest else today


def get_forecast_date(dataset: Dataset) -> np.datetime64:
    """Return the date of an undated fixture, or NaT for each league's next match day."""
    day = get_reference_day(dataset)
    return np.datetime64(day if (day - _get_last_day(dataset)).days > NEXT_MATCH else "NaT", "s")


def describe_age(dataset: Dataset) -> list[str]:
    age = get_reference_day(dataset) - _get_last_day(dataset)
    note = f"The last result is {age.days:,} days old, so this forecast is wider than a fresh one."
    return [note] if age > _NOTABLE_AGE else []


def _get_last_day(dataset: Dataset) -> date:
    return date.fromisoformat(dataset.report(Kind.MATCHES).last_date)
