"""`--out`: a CSV file that replaces only what the same command wrote before, unless told to."""

import csv
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from soccer_model.cli.output import tell
from soccer_model.errors import SoccerModelError

if TYPE_CHECKING:
    import pandas as pd

# The header lines of each command's files. One with a column added is no longer ours.
FORECAST = (
    r"date,team,opponent,at_home,stat,mean,hdi_low,hdi_high(,(over|under)_[\d.]+)+"
    r",league,used_odds,note(,fixture_id,kickoff,dataset,last_date(,replay_of)?)?"
    r"(,model,hdi_mass(,total_[\w.]+)+)?"
)
BACKTEST = (
    r"date(,team|,player)+,model,stat,observed,mean,log_score(,(league|opponent|at_home|crps"
    r"|player_id|position|started|status|conceded|(p|market)_(win|draw|lose)"
    r"|hdi_80_(held|stated)|(total_)?pit_(low|high)|(independent_)?total_log_score))+"
)
PLAYERS = (
    r"id,name,team,position,opponents,status,news(,(if_starts_)?(p_(start|play)|minutes"
    r"|(p_score|goals|shots|shots_on_target|assists)(_low|_high)?|odds_\w+_over_[\d.]+))+"
    r",dataset,last_date(,replay_of)?"
)
VALUE = (
    r"date,home,away,market,subject,pick,line,odds,stake,bookmaker,.*,note(,if_starts)?,dataset,"
    r"last_date"
    r"(,replay_of)?"
)
BETS = r"id,recorded_at,dataset,date,home,away,[a-z_,]+,closing_odds,beat_close,replay(,if_starts)?"
FROZEN = r"recorded_at,dataset,fitted_at,date,home,away,subject,figure,forecast,observed,replay"
FILLED_IN = r"(?!)"  # a sheet is there to be typed in, so none counts as ours
_OTHER_FORMATS = (".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".tsv", ".gz", ".zip")


@dataclass(frozen=True)
class OutFile:
    path: Path
    header: str
    inputs: Iterable[Path]
    replace: bool

    def check(self) -> None:
        """Done before the work, which may take minutes, and again after it."""
        out, inputs = self.path, [*filter(Path.exists, self.inputs)]
        if out.suffix.lower() in _OTHER_FORMATS:
            raise SoccerModelError(
                f"--out writes CSV, which spreadsheets open. Name it {out.with_suffix('.csv')}."
            )
        if not out.exists() and not os.access(out.parent, os.W_OK):
            raise SoccerModelError(f"Cannot write in the folder {out.parent}.")
        if not out.is_file() or (self._is_ours() and not any(map(out.samefile, inputs))):
            return
        for path in inputs:
            if any(map(path.samefile, [out, *out.resolve().parents, *out.absolute().parents])):
                raise SoccerModelError(f"{out} is also an input, and would be overwritten.")
        if not self.replace:
            raise SoccerModelError(
                f"{out} exists, and this command did not write it. Choose another name, or use "
                "--replace."
            )

    def write(self, table: pd.DataFrame) -> None:
        from soccer_model.data.export import csv_bytes

        self.check()
        self.path.write_bytes(csv_bytes(table))
        tell(f"Wrote {len(table):,} rows to {self.path}.")

    def _is_ours(self) -> bool:
        """An empty file counts, since it holds nothing to lose."""
        with self.path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            first = file.readline(10_000)
            # A spreadsheet that saves the file again, perhaps changed, ends its lines otherwise.
            if not re.fullmatch(f"{self.header}\n", first):
                return not first
            return all(len(row) == first.count(",") + 1 for row in csv.reader(file))
