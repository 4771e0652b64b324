"""The small tables that are saved with a dataset, in groups that name them as fields."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Group:
    """Tables that are made together. Each is stored under its field's name."""


class Shelf:
    """Stored tables, handed out by group. `tables` may parse each only when it is asked for."""

    def __init__(self, tables: Mapping[str, pd.DataFrame] | None = None) -> None:
        self._tables = {} if tables is None else tables
        self._groups: dict[type, Any] = {}

    def __getitem__[G: Group](self, group: type[G]) -> G:
        if group not in self._groups:
            held = (field.name for field in fields(group) if field.name in self._tables)
            self._groups[group] = group(**{name: self._tables[name] for name in held})
        found: G = self._groups[group]
        return found

    def __contains__(self, group: type[Group]) -> bool:
        return all(f.name in self._tables for f in fields(group) if f.default is MISSING)

    def get[G: Group](self, group: type[G]) -> G | None:
        held = group in self
        return self[group] if held else None

    def __iter__(self) -> Iterator[tuple[str, pd.DataFrame]]:
        return iter(self._tables.items())

    def adding(self, *groups: Group) -> Shelf:
        new = {f.name: getattr(group, f.name) for group in groups for f in fields(group)}
        return Shelf({**self._tables, **{name: t for name, t in new.items() if t is not None}})


class Lookup:
    """A table's rows by key. For a few at a time it is far quicker than pandas."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._positions = {key: i for i, key in enumerate(table.index.tolist())}
        self._columns = {name: table[name].tolist() for name in table}

    def __call__(self, key: str | None) -> dict[str, Any] | None:
        if (i := self._positions.get(key)) is None:
            return None
        return {name: values[i] for name, values in self._columns.items()}
