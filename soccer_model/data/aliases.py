"""Other spellings of clubs' names: those that ship, those in `aliases.csv`, and those joined."""

import csv
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path

from soccer_model import paths
from soccer_model.errors import SoccerModelError

_COLUMNS = ("alias", "team")
# The user writes the first. The dashboard writes the second, and so never touches their file.
_OWN, _JOINED = "aliases.csv", "joined-names.csv"


@cache
def shipped() -> dict[str, str]:
    with Path(__file__).with_name("clubs.csv").open(encoding="utf-8", newline="") as file:
        return {name.casefold(): row[0] for row in csv.reader(file) for name in row}


def known(*, with_shipped: bool = True) -> dict[str, str]:
    """Each spelling, case-folded, with the name at the end of its chain of aliases."""
    return _resolved((*_pairs(_OWN), *_pairs(_JOINED)), with_shipped)


def make_key_function() -> Callable[[str], str]:
    """Return a function that gives every alias of a club the same key."""
    teams = known()
    return lambda name: teams.get(name.casefold(), name).casefold()


def joined() -> dict[str, str]:
    return dict(_pairs(_JOINED))


def join(alias: str, team: str) -> None:
    _save(joined() | {alias: team})


def separate(alias: str) -> None:
    _save({other: team for other, team in joined().items() if other != alias})


def _save(pairs: dict[str, str]) -> None:
    paths.home().mkdir(parents=True, exist_ok=True)
    with (paths.home() / _JOINED).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *pairs.items()])


def _pairs(name: str) -> tuple[tuple[str, str], ...]:
    path = paths.home() / name
    return _parsed(name, path.read_bytes()) if path.exists() else ()


@lru_cache(maxsize=8)
def _parsed(name: str, content: bytes) -> tuple[tuple[str, str], ...]:
    from soccer_model.data import files, sheets

    (sheet,) = sheets.open_sheets(files.in_memory(name, content), _COLUMNS)
    headings = [*map(sheets.bare, sheet.headings)]
    if not headings:
        return ()
    if not set(_COLUMNS) <= set(headings) or sheet.surplus:
        raise SoccerModelError(
            f"{paths.home() / name} must be a table with the columns alias and team."
        )
    rows = sheet.rows[[*map(headings.index, _COLUMNS)]].map(lambda text: " ".join(text.split()))
    for line in rows.index[(rows == "").sum(axis=1) == 1]:
        raise SoccerModelError(f"{paths.home() / name}, line {line}: give an alias and a team.")
    return tuple((alias, team) for alias, team in rows.to_numpy().tolist() if alias)


@lru_cache(maxsize=8)
def _resolved(own: Iterable[tuple[str, str]], with_shipped: bool) -> dict[str, str]:
    steps = (shipped() if with_shipped else {}) | {alias.casefold(): team for alias, team in own}
    targets = [team.casefold() for _, team in own]

    def end(name: str) -> str:
        chain = []
        while name not in chain:
            chain.append(name)
            name = steps.get(name.casefold(), name)
        # Names that lead round to each other all take the one that was written first as a team.
        circle = chain[chain.index(name) :]
        return min(circle, key=lambda each: [*targets, each.casefold()].index(each.casefold()))

    ends = {alias: end(team) for alias, team in steps.items()}
    for alias, team in own:
        if end(team) != ends[alias.casefold()]:
            raise SoccerModelError(
                f"The alias {alias} is given for both {team} and {ends[alias.casefold()]} in "
                f"{paths.home()}. Keep one."
            )
    return ends
