"""The product's one clock. `SOCCER_MODEL_NOW` sets it, to replay a past day."""

import os
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from soccer_model.errors import SoccerModelError

UK = ZoneInfo("Europe/London")  # the zone of any time that is written without an offset


def now() -> datetime:
    setting = os.environ.get("SOCCER_MODEL_NOW")
    if not setting:
        return datetime.now(UTC)
    try:
        moment = datetime.fromisoformat(setting)
    except ValueError:
        raise SoccerModelError(
            f"SOCCER_MODEL_NOW is '{setting}', but must be a time such as 2026-01-05T09:00Z."
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UK).astimezone(UTC)


def is_replay() -> bool:
    return bool(os.environ.get("SOCCER_MODEL_NOW"))


def today(moment: datetime | None = None) -> date:
    return (moment or now()).astimezone(UK).date()
