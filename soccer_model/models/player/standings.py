"""Who was in each squad before each match, and how they stood: selection, fitness and price.

Everything in a row but its outcome comes from earlier days.
"""

import numpy as np
import pandas as pd

from soccer_model.data.schema import ELEVEN, Status, Tables, completed
from soccer_model.statistics import Kind

KNOWN_FOR = pd.Timedelta(days=50)  # after which nobody can say who is in a squad
OUT = (Status.INJURED, Status.SUSPENDED, Status.AWAY)
OUTCOME = ["started", "played", "minutes"]

_MATCHES_REMEMBERED = 10  # where there is no list of the squad
_NEWS_LASTS = pd.Timedelta(days=45)
_WHO = ["player_id", "team"]
_NEWS = ["status", "chance", "back", "news"]


def past(tables: Tables) -> pd.DataFrame:
    """A row for each member of a squad and match, with what they then did."""
    return past_and_present(tables)[0]


def past_and_present(tables: Tables) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The second has a row for each member of a squad as it was last `seen`."""
    rows = _standings(tables)
    present = rows[rows.started.isna()].drop(columns=["date", *OUTCOME]).set_index("player_id")
    return rows[rows.started.notna()].reset_index(drop=True), present


def whole_sides(appearances: pd.DataFrame) -> pd.DataFrame:
    """The appearances for sides whose eleven is known, give or take a row that was left out."""
    known = appearances.dropna(subset=["team", "started"])
    starters = known.groupby(["team", "date"]).started.transform("sum")
    return known[starters.between(ELEVEN - 1, ELEVEN)]


def _standings(tables: Tables) -> pd.DataFrame:
    appearances = tables[Kind.APPEARANCES]
    squads = tables.get(Kind.SQUADS, completed(Kind.SQUADS, appearances[:0]))
    sightings = pd.concat([appearances[["date", *_WHO, "player", "position"]], squads]).dropna(
        subset="team"
    )
    sightings = sightings.sort_values("date", kind="stable")
    played = whole_sides(appearances)
    sides = _sides(played, sightings)
    members = _members(sides, sightings).assign(member=True)
    outcomes = played[["date", *_WHO, "started", "minutes"]].assign(played=1.0)
    rows = members.merge(outcomes, "outer", ["date", *_WHO]).merge(sides, on=["date", "team"])
    unused = rows.played.isna() & ~rows.is_next
    rows.loc[unused, OUTCOME] = 0
    rows = _with_records(_with_news(rows.sort_values(["date", *_WHO]), sightings, appearances))
    return rows[rows.member.notna()].drop(columns=["member", "is_next", "since", "listed_on"])


def _latest(rows: pd.DataFrame, facts: pd.DataFrame, by: str | list[str]) -> pd.DataFrame:
    """Each row with the last of the `facts` from an earlier day."""
    return pd.merge_asof(rows, facts, on="date", by=by, allow_exact_matches=False)


def _sides(played: pd.DataFrame, sightings: pd.DataFrame) -> pd.DataFrame:
    """Each team's matches, and one more for its next. `since` is how far back a member may be."""
    following = sightings.groupby("team", as_index=False).date.max()
    following["date"] += np.timedelta64(1, "D")
    matches = played[["team", "date"]].drop_duplicates().assign(is_next=False)
    sides = pd.concat([matches, following.assign(is_next=True)]).sort_values("date", kind="stable")
    earlier = sides.groupby("team").date
    sides = sides.assign(
        number=earlier.cumcount(),
        last_match=earlier.shift(),
        since=earlier.shift(_MATCHES_REMEMBERED).fillna(sightings.date.min()),
    )
    days = sightings[["date", "team"]]
    sides = _latest(sides, days.assign(seen=days.date), "team")
    lists = days[sightings.listed.eq(True)]
    sides = _latest(sides, lists.assign(listed_on=lists.date), "team")
    fresh = sides.date - sides.listed_on <= KNOWN_FOR
    return sides.assign(since=sides.listed_on.where(fresh, sides.since))


def _members(sides: pd.DataFrame, sightings: pd.DataFrame) -> pd.DataFrame:
    known = sides[sides.date - sides.seen <= KNOWN_FOR][["date", "team", "since", "is_next"]]
    spells = sightings.groupby(_WHO, as_index=False).date.agg(["min", "max"])
    rows = known.merge(spells, on="team")
    rows = rows[(rows["min"] < rows.date) & (rows["max"] >= rows.since)]
    last = sightings[["date", "player_id", "player", "position"]].assign(
        club=sightings.team, sighted=sightings.date
    )
    # A squad that was last seen long ago has lost those who have turned up elsewhere since.
    asked = rows.date.mask(rows.is_next, sides.date.max())
    rows = _latest(rows.assign(day=rows.date, date=asked).sort_values("date"), last, "player_id")
    rows = rows[(rows.club == rows.team) & (rows.sighted >= rows.since)]
    return rows[[*_WHO, "player", "position"]].assign(date=rows.day)


def _with_news(
    rows: pd.DataFrame, sightings: pd.DataFrame, appearances: pd.DataFrame
) -> pd.DataFrame:
    """The latest status and price. Playing since then shows that a player is fit."""
    news = sightings.dropna(subset="status")
    rows = _latest(rows, news[["date", *_WHO, *_NEWS]].assign(told=news.date), _WHO)
    rows = _latest(
        rows, sightings.dropna(subset="price")[["date", "player_id", "price"]], "player_id"
    )
    played = appearances[["date", "player_id"]]
    rows = _latest(rows, played.assign(last_played=played.date), "player_id")
    rows.loc[rows.date - rows.told > _NEWS_LASTS, _NEWS] = np.nan
    recovered = (rows.last_played > rows.told) & rows.status.notna()
    rows.loc[recovered, _NEWS] = [str(Status.AVAILABLE), np.nan, pd.NaT, np.nan]
    rows = rows[(rows.status != Status.LEFT) | (rows.played == 1)]
    return rows.assign(member=rows.member.mask(rows.status == Status.LEFT))


def _with_records(rows: pd.DataFrame) -> pd.DataFrame:
    """Recent selection, as means that halve in weight over some matches."""
    rows = rows.reset_index(drop=True)
    player = pd.Series(pd.factorize(rows.player_id)[0])
    time = (rows.minutes / 90).clip(upper=1).fillna(rows.started)
    unfit = rows.status.isin([*OUT, Status.DOUBTFUL]) & (rows.started == 0)

    def before(values: pd.Series, matches: int = 1) -> pd.Series:
        return values.groupby(player).shift(matches)

    def mean(values: pd.Series, half_life: float) -> pd.Series:
        so_far = values.groupby(player).ewm(halflife=half_life, ignore_na=True).mean()
        return before(so_far.droplevel(0).sort_index())

    at_club = rows.groupby(_WHO).cumcount()
    last_five = sum(before(rows.started, n).fillna(0) for n in range(1, 6))
    return rows.assign(
        started_last=before(rows.started),
        started_before=before(rows.started, 2),
        played_last=before(rows.played),
        time_last=before(time),
        unfit_last=before(unfit.astype(float)),
        last_five=last_five,
        starts_lately=mean(rows.started, 2),
        starts_this_year=mean(rows.started, 20),
        starts_this_year_when_fit=mean(rows.started.mask(unfit), 20),
        time_lately=mean(time, 4),
        plays_lately=mean(rows.played, 3),
        starts_when_fit=mean(rows.started.mask(unfit), 4),
        starts_when_playing=mean(rows.started.where(rows.played == 1), 6),
        time_as_starter=mean(time.where(rows.started == 1), 6),
        time_as_substitute=mean(time.where((rows.played == 1) & (rows.started == 0)), 6),
        comes_on=mean(rows.played.where((rows.started == 0) & ~unfit), 5),
        at_club=at_club,
    )
