"""Kaggle's "Football Events": `events.csv` gives the attempts and `ginf.csv` the matches."""

import pandas as pd

from soccer_model.data import limits
from soccer_model.data.cells import Cells
from soccer_model.data.readers import teams

_ATTEMPT = _ON_TARGET = 1
_SIDES = {"home": 1, "away": 2}


def attempts(cells: Cells) -> pd.DataFrame:
    """Attempts by match and side. A side without one has zero, which is not a gap."""
    is_attempt = cells.counts("event_type") == _ATTEMPT
    cells.leave_out(~is_attempt, "not an attempt")
    side = cells.counts("side")
    cells.refuse("side", ~side.isin(_SIDES.values()), "1 (home) or 2 (away) for an attempt")
    tallies = pd.DataFrame({f"{name}_shots": side == code for name, code in _SIDES.items()})
    if "shot_outcome" in cells:
        on_target = cells.counts("shot_outcome") == _ON_TARGET
        tallies = tallies.join(tallies.mul(on_target, axis=0).add_suffix("_on_target"))
    if others := int((~is_attempt).sum()):
        cells.notes.append(f"Events in {cells.sheet.label} that are not attempts: {others:,}.")
    match = cells.names("id_odsp")[is_attempt]
    last_attempt = cells.numbers("time", limits.MINUTES)[is_attempt].groupby(match).max()
    return tallies[is_attempt].groupby(match).sum().assign(minutes=last_attempt.clip(lower=90))


def matches(cells: Cells) -> pd.DataFrame:
    return teams.matches(cells).assign(match=cells.names("id_odsp"))


def joined(games: pd.DataFrame, totals: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    # Where files overlap or one was cut short, the fullest record of a match counts.
    totals = totals.sort_values(["home_shots", "away_shots"]).groupby(level=0).last()
    table = games.drop(columns=totals.columns).join(totals.astype(float), on="match")
    no_events = table.home_shots.isna().map({True: "no events for the match"})
    if strays := len(totals.index.difference(games.match)):
        notes.append(f"{strays:,} matches have events but are not in ginf.csv.")
    return table.assign(problem=table.problem.fillna(no_events)).drop(columns="match")
