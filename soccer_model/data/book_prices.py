"""The average prices in football-data.co.uk's files. No model or forecast reads them from here."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from soccer_model import statistics
from soccer_model.data import files, layouts, names
from soccer_model.data.bets import Market
from soccer_model.data.cells import Cells
from soccer_model.data.sheets import bare, open_sheets

# The market and pick of each heading's ending, which follows Avg, or AvgC at the close.
_PICKS = {
    "H": (Market.RESULT, "home"),
    "D": (Market.RESULT, "draw"),
    "A": (Market.RESULT, "away"),
    ">2.5": (statistics.GOALS.key, "over"),
    "<2.5": (statistics.GOALS.key, "under"),
    "AHH": (Market.HANDICAP, "home"),
    "AHA": (Market.HANDICAP, "away"),
}
_COLUMNS = ["date", "home", "away", "market", "pick", "line", "odds"]


def read(paths: Iterable[Path], *, closing: bool) -> pd.DataFrame:
    """A row for each match and pick, where its whole market has prices."""
    mark, tables = "C" if closing else "", [pd.DataFrame(columns=_COLUMNS)]
    for path in paths:
        (sheet,) = open_sheets(files.on_disk(path), {"div", "date", "hometeam"})
        found = layouts.SITE_FIXTURES.positions(sheet.headings, {})
        found |= {bare(heading): at for at, heading in enumerate(sheet.headings)}
        cells = Cells(sheet, layouts.SITE_FIXTURES, found, set())
        matches = pd.DataFrame({c: cells.text(c) for c in ("league", "home", "away")})
        matches = names.with_usual_teams(matches, ["home", "away"]).assign(date=cells.days())
        given = pd.to_numeric(cells.text(bare(f"AH{mark}h")), errors="coerce")
        lines = {">2.5": 2.5, "<2.5": 2.5, "AHH": given, "AHA": 0.0 - given}
        for end, (market, pick) in _PICKS.items():
            odds = cells.prices([bare(f"Avg{mark}{end}")])[:, 0]
            rows = matches.assign(market=str(market), pick=pick, line=lines.get(end, np.nan))
            usable = (odds > 1) & (rows.line.notna() | (end not in lines))
            tables.append(rows.assign(odds=odds)[usable][_COLUMNS])
    prices = pd.concat(tables[1:] or tables, ignore_index=True)
    # Average prices never promise a sure profit, but a few of the site's rows have slips that do.
    book = (1 / prices.odds).groupby([prices.date, prices.home, prices.market]).transform("sum")
    return prices[book >= 1]
