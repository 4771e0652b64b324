"""The sheets of FPL-Core-Insights. Each row notes its season's folder, in which its ids hold."""

import re

import numpy as np
import pandas as pd

from soccer_model.data.cells import Cells
from soccer_model.data.readers import fpl, players, teams
from soccer_model.data.schema import BY_SIDE, GOALS, PITCH, Status

LEAGUE = "E0"
STATISTIC_COLUMNS = sorted({column for pair in BY_SIDE for column in pair} - set(GOALS))
ROUND_TOTALS = ("minutes", "started", "goals", "fantasy_assists", "red_cards", "xg", "xa")
_STATUSES = dict(zip("adisnu", map(str, Status), strict=True))
_ROUNDS = 60


def _folder(cells: Cells, pattern: str) -> str:
    found = (re.fullmatch(pattern, part) for part in reversed(cells.sheet.file.path.parts))
    return next((match[1] for match in found if match), "")


def _table(cells: Cells, ids: str, **columns: pd.Series) -> pd.DataFrame:
    table = cells.table({name: cells.identifiers(name) for name in ids.split()} | columns)
    return table.assign(folder=_folder(cells, r"(\d{4}-\d{4})"))


def matches(cells: Cells) -> pd.DataFrame:
    ours = cells.identifiers("match_id").str.contains("-prem-")
    cells.leave_out(~ours, "not in the Premier League")
    counts = teams.matches(cells).drop(columns=["home", "away", "file", "line", "problem"])
    rounds, finished = cells.counts("gameweek", _ROUNDS), cells.flags("finished") == 1
    table = _table(cells, "match_id home away", finished=finished)
    return table.join(counts).assign(league=LEAGUE, round=rounds)


def appearances(cells: Cells) -> pd.DataFrame:
    """The source leaves a count of 0 blank."""
    counts = {c: x.fillna(0) if c in cells else x for c, x in players.counts(cells).items()}
    return _table(cells, "player_id match_id", start_min=cells.numbers("start_min"), **counts)


def roster(cells: Cells) -> pd.DataFrame:
    """A round's list has the clubs of that round. A season's list has no `round`."""
    table = _table(
        cells,
        "player_id player_code team_code",
        position=cells.names("position"),
        **fpl.names(cells),
    )
    return table.assign(round=float(_folder(cells, r"GW(\d+)") or np.nan))


def clubs(cells: Cells) -> pd.DataFrame:
    return _table(cells, "code", name=cells.names("name"))


def statuses(cells: Cells) -> pd.DataFrame:
    """Two files have these headings. One has a round's totals, and the other a season's."""
    code = cells.names("status").str.lower()
    cells.refuse("status", code.notna() & ~code.isin(_STATUSES), f"one of {', '.join(_STATUSES)}")
    by_round = "gameweek" in cells.sheet.file.path.name
    table = _table(
        cells,
        "id",
        round=cells.counts("gw", _ROUNDS),
        status=code.map(_STATUSES).astype("str"),
        chance=cells.numbers("chance", 100) / 100,
        news=cells.text("news"),
        price=cells.numbers("price"),
    )
    totals = {c: _parse_total(cells, c) if by_round else np.nan for c in ROUND_TOTALS}
    return table.rename(columns={"id": "player_id"}).assign(by_round=by_round, **totals)


def _parse_total(cells: Cells, column: str) -> pd.Series:
    """A round's total is a difference of season totals, so a correction can make it negative."""
    return pd.to_numeric(cells.text(column), errors="coerce").clip(lower=0).astype(float)


def shots(cells: Cells) -> pd.DataFrame:
    """The source gives a place in hundredths of the pitch, from the goal line and from the left."""
    length, width = PITCH
    return _table(
        cells,
        "match_id player_id shot_index",
        outcome=cells.names("outcome"),
        out=cells.numbers("start_x") / 100 * length,
        across=(cells.numbers("start_y") / 100 - 0.5) * width,
    )


def line_ups(cells: Cells) -> pd.DataFrame:
    return _table(cells, "match_id player_id", named=cells.flags("is_starting"))
