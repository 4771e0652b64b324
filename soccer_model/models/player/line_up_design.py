"""The steps and covariates of `line-up`. They were chosen on 2024/25."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from soccer_model.data.schema import GOALKEEPER, POSITIONS, Status
from soccer_model.distributions.arrays import Array
from soccer_model.models.player.standings import OUT

# The bands of a player's match. Each holds the minutes from its first number up, and the second
# is their mean in the Premier League.
BANDS = {
    "whole match": (88, 90),
    "an hour": (60, 74),
    "replaced early": (0, 46),
    "long spell": (20, 31),
    "short spell": (0, 9),
}
STARTING = 3  # the first bands are a starter's
AHEAD = (1, 3, 8)  # selection is fitted this many matches on, and interpolated between

_UNAVAILABLE = {"out": -3.5, "already_out": -1.0, "surely_out": -2.0, "doubt": -2.0}
_LOYALTY = "starts_when_fit"
_BREAK_DAYS = 45
_PLACES = dict(zip(POSITIONS, (1, 4.1, 4.8, 1.1), strict=True))
_SHARES = [
    *("started_last", "started_before", "played_last", "time_last", "starts_lately"),
    *("starts_this_year", "time_lately", "plays_lately", _LOYALTY, "starts_when_playing"),
    "comes_on",
]
_RECENT = [share for share in _SHARES if share not in ("starts_when_playing", "comes_on")]


@dataclass(frozen=True)
class Step:
    """One yes or no on the way from the squad to a band. Teams differ in its covariate `varies`.

    An effect departs from its `typical` one, which is all there is before any availability.
    """

    name: str
    among: str  # these two are conditions on a row's outcome
    yes: str
    varies: str = "base"
    ahead: int = 1
    typical: Mapping[str, float] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.name if self.ahead == 1 else f"{self.name}, {self.ahead} matches on"


_WHOLE, _HOUR, _, _LONG, _ = (f"minutes >= {least}" for least, _ in BANDS.values())
STARTS = [Step("starts", "started >= 0", "started == 1", _LOYALTY, n, _UNAVAILABLE) for n in AHEAD]
COMES_ON = [Step("comes on", "started == 0", "played == 1", "base", n, _UNAVAILABLE) for n in AHEAD]
FINISHES = Step("finishes", "started == 1 and minutes > 0", _WHOLE)
LASTS = Step("lasts an hour", f"started == 1 and minutes > 0 and not {_WHOLE}", _HOUR)
STAYS = Step("has a long spell", "started == 0 and minutes > 0", _LONG)
STEPS = [*STARTS, *COMES_ON, FINISHES, LASTS, STAYS]


def lever(covariates: pd.DataFrame, step: Step) -> Array:
    """What a team's own effect multiplies. A share is measured from its middle."""
    values = covariates[step.varies].to_numpy()
    return values - 0.5 if step.varies in _SHARES else values


def looking_ahead(rows: pd.DataFrame, ahead: int) -> pd.DataFrame:
    """Standings, each with the date and outcome of its team's match that many on in the season.

    Where the data is too short for that, it is a nearer match.
    """
    if ahead == 1:
        return rows
    later = rows.assign(number=rows.number - ahead + 1)
    outcome = ["started", "played", "minutes"]
    days = later.groupby(["team", "number"], as_index=False).date.first()
    moved = rows.drop(columns=outcome).rename(columns={"date": "from_date"}).merge(days)
    moved = moved[(moved.date - moved.from_date).dt.days <= 13 * ahead]
    if len(moved) < len(rows) / 4:
        return looking_ahead(rows, ahead - 1)
    moved = moved.merge(later[["player_id", "team", "number", *outcome]], "left")
    return (
        moved.fillna(dict.fromkeys(outcome, 0))
        .assign(ahead=ahead)
        .sort_values("date", kind="stable")
    )


def _over_the_summer(rows: pd.DataFrame, opener: Array) -> dict[str, Array]:
    """A season's last matches, in which regulars rest, say little about the next one's first."""
    usual = rows.starts_this_year_when_fit.to_numpy(float, na_value=0)
    weeks = (rows.last_match - rows.last_played).dt.days.to_numpy(float).clip(0, 365) / 7
    weeks = np.where(opener, weeks * (1 - usual) ** 2, weeks)
    shares = {share: rows[share].to_numpy(float, na_value=0) for share in _SHARES}
    shares |= {share: np.where(opener, usual, shares[share]) for share in _RECENT}
    return shares | {"idle": np.nan_to_num(np.log1p(weeks) / 4, nan=1)}


def covariates(rows: pd.DataFrame) -> pd.DataFrame:
    """For whole squads, each on the `date` of a match. A row that is `ruled_out` leaves a place.

    Every page with a line-up waits for this, so it works on arrays, which are quicker than columns.
    """
    ahead = np.asarray(rows.get("ahead", 1))
    rest = (rows.date - rows.last_match).dt.days.to_numpy(float)
    opener = ~(rest <= _BREAK_DAYS + 13 * (ahead - 1))
    shares = _over_the_summer(rows, opener)
    usual, idle, absent_last = shares[_LOYALTY], shares["idle"], 1 - shares["played_last"]
    positions = {name.lower(): (rows.position == name).to_numpy() for name in POSITIONS}
    at_club, price = rows.at_club.to_numpy(float), rows.price.to_numpy(float)
    stranger = np.where(opener, 1 - 0.5 * (at_club > 0), 1 / (1 + at_club))
    never_played = rows.last_played.isna().to_numpy()

    def is_(*statuses: Status) -> Array:
        return np.asarray(rows.status.isin(statuses))

    back, day = rows.back.to_numpy(), rows.date.to_numpy()
    due = is_(*OUT) & (back <= day)
    out = (is_(*OUT) & ~due) | np.asarray(rows.get("ruled_out", False))
    barred, available = is_(Status.SUSPENDED, Status.AWAY), is_(Status.AVAILABLE)
    recovering = due & ~barred
    doubt = (1 - rows.chance.to_numpy(float, na_value=0.5)) * is_(Status.DOUBTFUL)
    fit = (1 - doubt - 0.5 * recovering) * ~out

    rivals = rows.groupby(["team", "date", "position"]).ngroup().to_numpy()

    def among_rivals(values: Array, figure: str, **options: bool) -> Array:
        return np.asarray(pd.Series(values).groupby(rivals).transform(figure, **options))

    places = rows.position.map(_PLACES).to_numpy(float)
    claim = (0.5 * usual + 0.5 * shares["starts_lately"]) * fit
    room = ((places - among_rivals(claim, "sum")) / np.sqrt(places)).clip(-1, 1)
    dearer = among_rivals(np.where(out, np.nan, price), "rank", ascending=False) - 1
    dearer = np.where(np.isnan(dearer), places, dearer)
    dear = np.tanh((places - 0.5 - dearer) / np.sqrt(places)) * ~np.isnan(price)
    premium = np.log(price / among_rivals(price, "median")).clip(-1, 1)
    order = claim + 0.1 * shares["starts_this_year"] * fit + 0.01 * dear
    order = among_rivals(order, "rank", ascending=False)

    when_fit = shares | {
        "any_time": shares["time_lately"] ** 0.25,
        "never_played": never_played,
        "never_picked": never_played * np.log1p(at_club),
        "price_of_unknown": never_played * dear,
        "room_for_outsider": idle * room * (1 - claim),
        "time_as_starter": (rows.time_as_starter.to_numpy(float, na_value=0.9) - 0.9) * 4,
        "time_as_substitute": (rows.time_as_substitute.to_numpy(float, na_value=0.2) - 0.2) * 4,
        "quick_turnaround": (rest <= 4) * (shares["started_last"] - shares["starts_this_year"]),
        "doubt": doubt,
        "doubt_of_regular": doubt * usual,
        "recovering": recovering,
        "back_from_absence": rows.unfit_last.to_numpy(float, na_value=0) * usual * fit,
        "fit_absentee": available * absent_last * usual,
        "fit_regular": available * shares["started_last"],
        "room_for_reserve": room * (1 - claim),
        "first_choice": np.tanh(places + 0.5 - order),
        "stranger": stranger,
        "price": dear,
        "price_of_stranger": dear * stranger,
        "premium_of_stranger": np.nan_to_num(premium) * stranger,
        "opener_regular": opener * usual,
        "idle_keeper": positions[GOALKEEPER.lower()] * idle,
        "forward_time": positions[POSITIONS[-1].lower()] * shares["time_last"],
        "base": 1,
        **positions,
    }
    when_out = {
        "out": out,
        "regular_out": out * usual,
        "already_out": out * absent_last,
        "surely_out": out & ((back > day) | (barred & (ahead == 1))),
    }
    columns = {name: values * ~out for name, values in when_fit.items()} | when_out
    return pd.DataFrame(np.array([*columns.values()], float).T, rows.index, list(columns))
