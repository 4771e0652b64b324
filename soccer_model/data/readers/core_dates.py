"""Corrects FPL-Core-Insights' match dates, which can be blank or those of later fixtures."""

import pandas as pd

from soccer_model import clock
from soccer_model.data import names
from soccer_model.data.appearances import season_of
from soccer_model.data.readers.core import LEAGUE
from soccer_model.data.report import Notes, add_note

_MATCH_KEYS = ["season", "home", "away"]
_ROUND_INTERVAL = pd.Timedelta(days=7)


def correct_dates(
    matches: pd.DataFrame, other_results: list[pd.DataFrame], notes: Notes
) -> pd.DataFrame:
    """Take each finished match's date from `other_results`, or estimate it if it is impossible."""
    usable = matches.problem.isna()
    other = _find_in_other_results(matches, other_results)
    confirmed = usable & matches.finished & other.date.notna()
    corrected = confirmed & (other.date != matches.date)
    add_note(notes, matches[corrected], "Given the date that another source has")
    matches = matches.assign(**{c: matches[c].mask(corrected, other[c]) for c in other})

    impossible = usable & ~confirmed & _has_impossible_date(matches)
    add_note(notes, matches[impossible], "Dated after later rounds, and so given an estimated date")
    matches = matches.assign(**{c: matches[c].mask(impossible) for c in other})
    middle_days = _compute_middle_days(matches)
    estimate = _look_up_round(matches, middle_days)
    undated = usable & ~impossible & matches.date.isna() & estimate.notna()
    add_note(notes, matches[undated], "Given their round's middle day")
    # A round with no valid date is counted back from the next round that has one.
    next_round = middle_days.index.to_series().where(middle_days.notna()).bfill()
    counted_back = middle_days.bfill() - (next_round - middle_days.index) * _ROUND_INTERVAL
    estimate = estimate.mask(
        impossible, _look_up_round(matches, counted_back).clip(upper=_get_today())
    )
    return matches.assign(date=matches.date.fillna(estimate).dt.as_unit("s"))


def compute_list_dates(matches: pd.DataFrame) -> pd.Series:
    """Return, by round, the date of its availability list. The dates never decrease.

    A list is taken after its round's last finished match. The next round's list is taken on its
    eve or today, and later rounds have none.
    """
    previous_days = _compute_middle_days(matches).cummax().shift()
    is_brought_forward = matches.date < _look_up_round(matches, previous_days)
    matches = matches[~is_brought_forward & ~_is_out_of_order(matches)]
    finished = matches[matches.finished]
    last_days = finished.groupby("round").date.max()
    later = matches[~(matches["round"] <= last_days.index.max())]
    eves = later.groupby("round").date.min().head(1) - pd.Timedelta(days=1)
    dates = pd.concat([last_days, eves.clip(upper=_get_today())])
    dates = dates[dates.cummax() <= _get_today()]
    return dates[::-1].cummin()[::-1]


def _find_in_other_results(matches: pd.DataFrame, results: list[pd.DataFrame]) -> pd.DataFrame:
    """Return the date and kickoff of each match in `results`, matched by season and teams."""
    rows = pd.concat([matches[:0], *results], ignore_index=True)
    rows = rows[rows.problem.isna() & (rows.date <= _get_today())]
    rows = rows[rows.league.map(names.league_code, na_action="ignore") == LEAGUE]
    rows = names.with_usual_teams(rows.assign(season=season_of(rows.date)), ["home", "away"])
    rows = rows.drop_duplicates([*_MATCH_KEYS, "date"]).drop_duplicates(_MATCH_KEYS, keep=False)
    # The id, such as 25-26-prem-…, gives the season even where the date is wrong.
    season = "20" + matches.match_id.str[:5].str.replace("-", "/")
    keys = names.with_usual_teams(matches.assign(season=season), ["home", "away"])[_MATCH_KEYS]
    found = keys.join(rows.set_index(_MATCH_KEYS)[["date", "kickoff"]], _MATCH_KEYS)
    return found[["date", "kickoff"]]


def _get_today() -> pd.Timestamp:
    return pd.Timestamp(clock.today())


def _look_up_round(matches: pd.DataFrame, days: pd.Series) -> pd.Series:
    return days.reindex(matches["round"]).set_axis(matches.index)


def _compute_middle_days(matches: pd.DataFrame) -> pd.Series:
    return matches.groupby("round").date.median().dt.floor("D")


def _is_out_of_order(matches: pd.DataFrame) -> pd.Series:
    """Return whether each match is dated on or after the middle day of any later round."""
    bounds = _compute_middle_days(matches)[::-1].cummin().ffill().shift()
    return matches.date >= _look_up_round(matches, bounds)


def _has_impossible_date(matches: pd.DataFrame) -> pd.Series:
    """A postponed match is also out of order, but it is neither in the future nor most of a round.

    A round that is mostly finished, in order and in the future shows that the clock is set to a
    past day. A future date is then real, and an estimate would leak its result into the past.
    """

    def is_most_of_round(mask: pd.Series) -> pd.Series:
        return mask.groupby(matches["round"]).transform("mean") > 0.5

    out_of_order = matches.finished & _is_out_of_order(matches)
    future = matches.finished & (matches.date > _get_today())
    is_clock_behind = is_most_of_round(future & ~out_of_order).any()
    return (out_of_order & is_most_of_round(out_of_order)) | (future & (not is_clock_behind))
