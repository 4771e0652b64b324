"""Selects the coming fixtures that a ranking covers, by matches or by rounds."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from soccer_model.answers import schedule
from soccer_model.answers.words import listed
from soccer_model.caching import cache_on_owner
from soccer_model.data.appearances import season_of
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Kind
from soccer_model.store.dataset import Dataset

MOST_FIXTURES = 8

_ROUND_LENGTH = pd.Timedelta(days=5)


@dataclass(frozen=True, eq=False)
class Window:
    """Some rows of `squads.coming_sides`. `span` names them all, and `first` each team's first."""

    sides: pd.DataFrame
    span: str
    first: str = "in their next match"
    skipped_round: int | None = None  # the round under way, if the window starts after it


def list_rounds(fixtures: pd.DataFrame) -> list[int]:
    """Return the rounds of `fixtures` in the order of their median dates."""
    return [*map(int, fixtures.groupby("round").date.median().sort_values().index)]


def find_default_round(dataset: Dataset) -> int | None:
    """Return the first round that has not begun, or None if that would skip no fixture."""
    coming = schedule.coming(dataset)
    return None if coming is None else _find_default_round(dataset, tuple(coming.index))


@cache_on_owner(2)
def _find_default_round(dataset: Dataset, coming_index: tuple[int, ...]) -> int | None:
    fixtures = dataset.rows[Kind.FIXTURES]
    coming = fixtures.loc[list(coming_index)].dropna(subset="round")
    if coming.empty:
        return None
    begun = pd.concat([dataset.rows.get(Kind.MATCHES), fixtures.drop(list(coming_index))])
    begun = begun[begun.league.isin(coming.league) & begun["round"].notna()]
    begun = begun[season_of(begun.date) == season_of(coming.date).iloc[0]]
    played, left = (table.groupby("round").date for table in (begun, coming))
    # A round has not begun if just a match or two of it were brought forward.
    is_under_way = left.min() - played.max() <= _ROUND_LENGTH
    begun_rounds = is_under_way.index[is_under_way | (played.size() - left.size() >= 0)]
    rounds = list_rounds(coming)
    first = next((number for number in rounds if number not in begun_rounds), rounds[0])
    return None if first == rounds[0] else first


def select_window(
    dataset: Dataset,
    sides: pd.DataFrame,
    matches: int | None = None,
    rounds: int | None = None,
    from_round: int | None = None,
) -> Window:
    """Select `matches` fixtures for each team, or `rounds` rounds, starting at `from_round`."""
    if matches is not None and rounds is not None:
        raise SoccerModelError("Give a number of matches or of rounds, not both.")
    count = next(n for n in (matches, rounds, 1) if n is not None)
    if count not in range(1, MOST_FIXTURES + 1):
        raise SoccerModelError(f"Look from 1 to {MOST_FIXTURES} ahead, not {count}.")
    order = list_rounds(sides)
    lacks_rounds = sides["round"].isna()
    if (rounds is not None and lacks_rounds.any()) or (from_round is not None and not order):
        raise SoccerModelError("These fixtures do not all name their round. Count by matches.")
    if from_round is not None and from_round not in order:
        raise SoccerModelError(
            f"from_round must be a round with fixtures to come, from {min(order)} to {max(order)}, "
            f"got {from_round}."
        )
    start = find_default_round(dataset) if from_round is None else from_round
    earlier = order[: order.index(start)] if start in order else []
    skipped_round = earlier[-1] if earlier and from_round is None else None
    which, since = ("first", f" from round {start}") if earlier else ("next", "")
    first = f"in their {which} match{since}"
    if rounds is not None:
        chosen = order[len(earlier) :][:count]
        span = f"in rounds {chosen[0]} to {chosen[-1]}" if chosen[1:] else f"in round {chosen[0]}"
        return Window(sides[sides["round"].isin(chosen)], span, first, skipped_round)
    if earlier:
        first_day = sides.date[sides["round"] == start].min()
        sides = sides[~sides["round"].isin(earlier) & ~(lacks_rounds & (sides.date < first_day))]
    span = first if count == 1 else f"in their {which} {count} matches{since}"
    return Window(sides[sides.groupby("team").cumcount() < count], span, first, skipped_round)


def describe_uneven_rounds(sides: pd.DataFrame, window: Window) -> Iterator[str]:
    """Say who has two matches to come in a round of `window`, or none."""
    for number in sorted(set(window.sides["round"].dropna()))[:MOST_FIXTURES]:
        counts = sides.team[sides["round"] == number].value_counts()
        if twice := sorted(counts.index[counts > 1]):
            yield f"In round {number:.0f}, {listed(twice)} play twice."
        if len(blank := sorted(set(sides.team) - set(counts.index))) > 2 * len(counts) > 0:
            teams = listed(sorted(counts.index))
            yield f"In round {number:.0f}, only {teams} have a match to come."
        elif blank:
            yield f"In round {number:.0f}, {listed(blank)} have no match to come."
