"""Tests whether a table of appearances lists every player of a side."""

import pandas as pd

from soccer_model.data.schema import ELEVEN, MATCH_MINUTES

SIDE_MINUTES = ELEVEN * MATCH_MINUTES


def is_side_complete(appearances: pd.DataFrame, side_keys: list[str]) -> pd.Series:
    """Return, for each row, whether its side has eleven starters and all of its minutes.

    A criterion is skipped for a side that lacks its column.
    """
    side = appearances.groupby(side_keys).ngroup()

    def sum_by_side(values: pd.Series) -> pd.Series:
        return values.groupby(side).transform("sum", skipna=False)

    minutes = appearances.minutes
    substitute_count = sum_by_side(minutes != 0) - ELEVEN
    # Nobody replaces a player who is sent off.
    total = sum_by_side(minutes.mask(appearances.red_cards > 0, minutes.clip(lower=MATCH_MINUTES)))
    # Fantasy Premier League's minutes lose one at each substitution, and other sources' do not.
    loses_minutes = total.groupby(appearances.season).transform("median") < SIDE_MINUTES
    lacks_minutes = total < SIDE_MINUTES - 1 - substitute_count * loses_minutes
    has_eleven = sum_by_side(appearances.started).fillna(ELEVEN) == ELEVEN
    return (side >= 0) & (substitute_count >= 0) & has_eleven & ~lacks_minutes
