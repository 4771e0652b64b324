"""Checks that matches and appearances share: dates that cannot be right, and rows given twice."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from soccer_model import clock
from soccer_model.data.report import Report

_LONGEST_BREAK = pd.Timedelta(days=180)
_DISAGREEMENTS_SHOWN = 10


def with_believable_dates(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """A mistyped year would otherwise become the latest result, and age all the others."""
    future = table.date > pd.Timestamp(clock.today())
    table = report.drop(table, future, "a result in the future", dated=True)
    days = table.date.drop_duplicates().sort_values()
    spell = table.date.map(pd.Series((days.diff() > _LONGEST_BREAK).cumsum().array, days))
    # A new season's first round is also far from older ones, but then fills a file of its own.
    stray = table.date.groupby(spell).transform("nunique") <= 2
    stray &= stray.groupby(table.file).transform("mean") < 0.15
    return report.drop(table, stray, "a date far from all the others", dated=True)


def first_copies(
    table: pd.DataFrame, same: pd.Series, groups: Sequence[Sequence[str]], report: Report, what: str
) -> pd.DataFrame:
    """The first of the rows that are the `same`, with its gaps filled from the others.

    Each of the `groups` of columns is taken whole from one row. Disagreements are shown.
    """
    again = same.duplicated()
    if not again.any():
        return table
    twice = table[same.duplicated(keep=False)].copy()
    differs = pd.DataFrame(index=twice.index)
    origin = pd.DataFrame(index=twice.index)
    for columns in map(list, groups):
        whole = twice[columns].notna().all(axis=1)
        source = twice.index.to_series().where(whole).groupby(same).transform("first")
        source = source.fillna(twice.index.to_series()).astype(int)
        kept = twice.loc[source, columns].set_axis(twice.index)
        for column in columns:
            differs[column] = whole & ~_agree(twice[column], kept[column])
            origin[column] = source
        twice[columns] = kept
    for row in differs.index[differs.any(axis=1)][:_DISAGREEMENTS_SHOWN]:
        columns = list(differs.columns[differs.loc[row]])
        ours, theirs = table.loc[origin.loc[row, columns[0]]], table.loc[row]
        figures = ", ".join(
            f"{c} {_shown(twice.loc[row, c])}, not {_shown(theirs[c])}" for c in columns
        )
        report.notes.append(
            f"{ours.file}, line {ours.line} is kept over {theirs.file}, line {theirs.line}, since "
            f"it comes first: {figures}."
        )
    table = pd.concat([table.drop(twice.index), twice]).loc[table.index]
    disputed = differs.any(axis=1).reindex(table.index, fill_value=False)
    table = report.drop(table, again & ~disputed, f"{what} given twice")
    return report.drop(table, again[table.index], f"{what} given twice with other figures")


def _agree(first: pd.Series, second: pd.Series) -> pd.Series:
    if first.dtype == float:
        return pd.Series(np.isclose(first, second, rtol=0, atol=0.005), first.index)
    return first == second


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
