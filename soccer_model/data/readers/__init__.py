"""From a sheet's cells to typed but unchecked rows: a reader for each shape of row."""

from collections.abc import Callable

import pandas as pd

from soccer_model.data.cells import Cells
from soccer_model.data.layout import Shape
from soccer_model.data.readers import core, fpl, kaggle, players, teams

READERS: dict[Shape, Callable[[Cells], pd.DataFrame]] = {
    Shape.MATCH: teams.matches,
    Shape.FIXTURE: teams.matches,
    Shape.TEAM_IN_MATCH: teams.sides,
    Shape.SHOT: teams.shots,
    Shape.APPEARANCE: players.appearances,
    Shape.LISTED_APPEARANCE: players.listed_appearances,
    Shape.OWN_APPEARANCE: players.own_appearances,
    Shape.KAGGLE_EVENT: kaggle.attempts,
    Shape.KAGGLE_MATCH: kaggle.matches,
    Shape.FPL_APPEARANCE: fpl.gameweek,
    Shape.FPL_PLAYER: fpl.roster,
    Shape.FPL_TEAM: fpl.clubs,
    Shape.FPL_FIXTURE: lambda cells: cells.table({}),
    Shape.CORE_MATCH: core.matches,
    Shape.CORE_APPEARANCE: core.appearances,
    Shape.CORE_PLAYER: core.roster,
    Shape.CORE_TEAM: core.clubs,
    Shape.CORE_STATUS: core.statuses,
    Shape.CORE_SHOT: core.shots,
    Shape.CORE_LINE_UP: core.line_ups,
}
