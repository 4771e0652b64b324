"""A league's latest season: the matches played, and those that remain."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd

_BREAK = pd.Timedelta(days=40)
_LONGEST_SEASON = pd.Timedelta(days=400)
_NEARLY_ALL = 0.7  # of its pairings, for an earlier season to show the league's format
_MOST_AS_GUEST = 4  # matches
_FEW = 0.04
# After the last fixture, by when a season has ended. Inferred dates allow for no free weekend.
_END_MARGIN, _INFERRED_END_MARGIN = pd.Timedelta(days=7), pd.Timedelta(days=45)
_PAIR = ["home", "away"]


@dataclass(frozen=True, eq=False)
class Calendar:
    """`remaining` is None if nobody can tell, and `basis` says where it came from or why not."""

    played: pd.DataFrame
    remaining: pd.DataFrame | None
    basis: str
    left_out: int = 0  # as play-offs

    @property
    def teams(self) -> list[str]:
        return _teams(pd.concat([self.played, self.remaining]))

    @property
    def last_day(self) -> pd.Timestamp:
        """That of the latest result or, before the first, of the first fixture."""
        if self.played.empty and self.remaining is not None:
            return self.remaining.date.min()
        return self.played.date.max()


def close_if_over(season: Calendar, today: pd.Timestamp) -> Calendar:
    """Drop the remaining fixtures if all of them should have been played by `today`."""
    if season.remaining is None or season.remaining.empty:
        return season
    last = season.remaining.loc[season.remaining.date == season.remaining.date.max()]
    margin = _INFERRED_END_MARGIN if last.result.isna().any() else _END_MARGIN
    if today <= last.date.iloc[0] + margin or season.played.empty:
        return season
    basis = (
        f"The season is over, but {len(season.remaining)} of its results are missing: the last is "
        f"of {season.last_day:%d %b %Y}. Update the dataset, or fit the later results."
    )
    return replace(season, remaining=None, basis=basis)


def _teams(matches: pd.DataFrame) -> list[str]:
    return sorted({*matches.home, *matches.away})


def _league_proper(season: pd.DataFrame) -> pd.DataFrame:
    """Without play-offs: guests from another league, and a few second meetings at one ground."""
    each = pd.concat([season.home, season.away]).value_counts()
    guests = each.index[(each <= _MOST_AS_GUEST) & (each.median() >= 3 * _MOST_AS_GUEST)]
    own = season[~season.home.isin(guests) & ~season.away.isin(guests)]
    again = own.duplicated(_PAIR)
    return own[~again] if again.mean() <= _FEW else own


def _repeats(matches: pd.DataFrame) -> bool:
    return bool(matches.duplicated(_PAIR).any())


def seasons(matches: pd.DataFrame) -> list[pd.DataFrame]:
    """Matches in date order, split at long breaks, but not at one that is within a season."""
    stated = matches.season.fillna("")
    cuts = (stated != stated.shift()) if stated.all() else (matches.date.diff() > _BREAK)
    found: list[pd.DataFrame] = []
    for _, spell in matches.groupby(cuts.cumsum()):
        if found and not stated.all() and _goes_on(found[-1], spell):
            spell = pd.concat([found.pop(), spell])
        found.append(spell)
    return found


def _goes_on(season: pd.DataFrame, spell: pd.DataFrame) -> bool:
    both, teams = _league_proper(pd.concat([season, spell])), _teams(season)
    return (
        len(season) < len(teams) * (len(teams) - 1)
        and _teams(both) == teams
        and spell.date.max() - season.date.min() < _LONGEST_SEASON
        and not _repeats(both)
    )


def calendar(matches: pd.DataFrame, fixtures: pd.DataFrame) -> Calendar:
    """From one league's results and its saved fixtures that have none."""
    played_since = (
        fixtures[_PAIR].join(matches.groupby(_PAIR).date.max(), _PAIR).date >= fixtures.date
    )
    this_season = fixtures.date >= seasons(matches)[-1].date.min()
    waiting = fixtures[this_season & ~played_since].assign(
        date=fixtures.date.clip(lower=matches.date.max()), result=False
    )
    both = pd.concat([matches.assign(result=True), waiting.sort_values("date")], ignore_index=True)
    *earlier, whole = seasons(both)
    latest = _league_proper(whole)
    found = _of_season(latest, _league_proper(earlier[-1]) if earlier else None)
    return replace(found, left_out=len(whole) - len(latest))


def _of_season(latest: pd.DataFrame, before: pd.DataFrame | None) -> Calendar:
    played, listed, teams = latest[latest.result], latest[~latest.result], _teams(latest)
    strangers = sorted(set(teams) - set(_teams(played)))
    if strangers and len(played) > 2 * len(teams):
        return Calendar(
            played, None, f"The fixtures name {strangers[0]}, who have no result. Is it a slip?"
        )
    if before is not None and len(teams) < len(_teams(before)) and len(latest) < 2 * len(teams):
        return Calendar(played, None, "Not every team of the new season has been seen yet.")
    each = pd.concat([latest.home, latest.away]).value_counts()
    if before is None:
        is_whole = each.iloc[0] % (len(teams) - 1) == 0 and (
            len(listed) > len(teams) / 2 or _repeats(latest)
        )
    else:
        is_whole = each.iloc[0] >= 2 * len(before) / len(_teams(before))
    inferable = not _repeats(latest) and (before is None or _is_round_robin(before))
    if len(listed) and each.nunique() == 1 and is_whole and not (inferable and before is not None):
        return Calendar(played, listed, f"The rest of the season is {len(listed)} saved fixtures.")
    if inferable:
        return _as_round_robin(played, listed, teams)
    return Calendar(
        played,
        None,
        "Its teams do not simply meet once at each ground, so the remaining fixtures cannot be "
        "inferred. Fit it with a file of all of them.",
    )


def _is_round_robin(season: pd.DataFrame) -> bool:
    teams = len(_teams(season))
    return not _repeats(season) and len(season) >= _NEARLY_ALL * teams * (teams - 1)


def _as_round_robin(played: pd.DataFrame, listed: pd.DataFrame, teams: list[str]) -> Calendar:
    known = pd.concat([played, listed])
    met = set(zip(known.home, known.away, strict=True))
    unlisted = pd.DataFrame([p for p in permutations(teams, 2) if p not in met], columns=_PAIR)
    # Their order is unknown, so they are spread over a round a week.
    weeks = np.random.default_rng(0).permutation(len(unlisted)) // (len(teams) // 2) + 1
    unlisted["date"] = known.date.max() + weeks * np.timedelta64(7, "D")
    sources = [f"{len(listed)} saved fixtures"] if len(listed) else []
    if len(unlisted):
        sources.append(f"{len(unlisted)} inferred from each pair's meeting once at each ground")
    basis = (
        f"The rest of the season is {' and '.join(sources)}." if sources else "The season is over."
    )
    return Calendar(played, pd.concat([listed, unlisted] if len(unlisted) else [listed]), basis)
