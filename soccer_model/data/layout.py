"""What a kind of file looks like, and which of a sheet's headings play which part in it."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from soccer_model.data.sheets import bare

Columns = Mapping[str, str | Iterable[str]]  # our name for a column, and the user's headings for it
Headings = dict[str, tuple[str, ...]]


class Shape(Enum):
    """What one row of a file is."""

    MATCH = auto()
    FIXTURE = auto()
    TEAM_IN_MATCH = auto()
    SHOT = auto()
    APPEARANCE = auto()
    LISTED_APPEARANCE = auto()  # which counts only with its own id and position
    OWN_APPEARANCE = auto()  # in a file that is named after its one player
    KAGGLE_EVENT = auto()
    KAGGLE_MATCH = auto()
    FPL_APPEARANCE = auto()
    FPL_PLAYER = auto()
    FPL_TEAM = auto()
    FPL_FIXTURE = auto()
    CORE_MATCH = auto()
    CORE_APPEARANCE = auto()
    CORE_PLAYER = auto()
    CORE_TEAM = auto()
    CORE_STATUS = auto()
    CORE_SHOT = auto()
    CORE_LINE_UP = auto()
    PRICE = auto()


@dataclass(frozen=True, eq=False)
class Layout:
    """A kind of file. `columns` gives the other headings of each column, the likeliest first."""

    title: str
    shape: Shape
    columns: Headings
    required: tuple[str, ...]
    marks: tuple[str, ...] = ()  # columns or headings that every such file has
    never: tuple[str, ...] = ()  # headings that none has
    credit: str = ""
    blanks: tuple[str, ...] = ()  # what its source writes for a missing value
    own_dates: str = ""  # the pattern of the day-first dates that its source writes
    in_utc: bool = False  # whether its source's times are, even where they do not say so
    any_of: tuple[tuple[str, ...], ...] = ()  # groups of columns, of which it needs one

    def needs(self, found: Container[str]) -> tuple[str, ...]:
        """The required columns, with the first of the groups that has any of those `found`."""
        begun = (group for group in self.any_of if any(column in found for column in group))
        return (*self.required, *next(begun, next(iter(self.any_of), ())))

    def positions(self, headings: list[str], mapped: Headings) -> dict[str, int]:
        """Where each of our columns is. The user's own mapping comes before any usual heading."""
        free = {bare(heading): i for i, heading in reversed([*enumerate(headings)])}
        found: dict[str, int] = {}
        for ours in filter(self.columns.__contains__, mapped):
            if (at := _take(free, mapped[ours])) is not None:
                found[ours] = at
        for heading in (heading for theirs in mapped.values() for heading in theirs):
            free.pop(bare(heading), None)
        for ours, others in self.columns.items():
            if ours not in found and (at := _take(free, (ours, *others))) is not None:
                found[ours] = at
        return found

    def suits(self, headings: list[str], mapped: Headings) -> bool:
        ours = {bare(heading): column for column, theirs in mapped.items() for heading in theirs}
        renamed = [ours.get(bare(heading), heading) for heading in headings]
        present = {*map(bare, renamed), *map(bare, self.positions(headings, mapped))}
        return present.issuperset(map(bare, self.marks)) and present.isdisjoint(
            map(bare, self.never)
        )


def _take(free: dict[str, int], headings: Iterable[str]) -> int | None:
    return next((free.pop(name) for name in map(bare, headings) if name in free), None)
