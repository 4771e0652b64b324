"""The columns of the checked tables."""

from enum import StrEnum

import pandas as pd

from soccer_model import statistics
from soccer_model.statistics import Kind, Subject

Tables = dict[Kind, pd.DataFrame]

SHOTS = statistics.SHOTS.sides
GOALS = statistics.GOALS.sides
RESULT_ODDS = ("home_odds", "draw_odds", "away_odds")
GOALS_ODDS = ("over_odds", "under_odds")
ODDS = (*RESULT_ODDS, *GOALS_ODDS)

# The figures that a match has for each side, with the most that one side can have.
SIDE_COUNTS = {stat.column: stat.most for stat in statistics.of(Subject.TEAM)} | {
    "fouls": 100,
    "xg": 40,
}
RESULTS = [stat.sides for stat in statistics.of(Subject.TEAM)]
BY_SIDE = [(f"home_{count}", f"away_{count}") for count in SIDE_COUNTS]

# `assists` are strict, as bookmakers count them. `fantasy_assists` are Fantasy Premier League's.
PLAYER_COUNTS = {stat.column: stat.most for stat in statistics.OF_APPEARANCES} | {
    "fantasy_assists": statistics.ASSISTS.most,
    "red_cards": 2,
}
EXPECTED = ("xg", "xa")
# Beside the full name: the one that people use, and the one on a fantasy game's shirt.
OTHER_NAMES = ("known_as", "short_name")

FIXTURE_COLUMNS = ("date", "kickoff", "league", "season", "round", "home", "away", "referee", *ODDS)
MATCH_COLUMNS = (*FIXTURE_COLUMNS, *(column for pair in BY_SIDE for column in pair), "minutes")
APPEARANCE_COLUMNS = (
    *("date", "season", "match_id", "player_id", "player", "position", "team", "opponent"),
    *("at_home", "started", "minutes", *PLAYER_COUNTS, *EXPECTED, *OTHER_NAMES),
)
# Who was at a club, as known by the end of `date`. A row is `listed` if it comes from a list of
# the whole squad. `chance` is that of being fit for the next round, and `back` the day of return.
SQUAD_COLUMNS = (
    *("date", "player_id", "player", *OTHER_NAMES, "position", "team", "listed", "price"),
    *("status", "chance", "back", "news"),
)
# Where a shot was taken, in metres from the goal line and from the middle, to the shooter's right.
ATTEMPT_COLUMNS = ("date", "player_id", "out", "across", "goals")
PITCH = (105, 68)
_COLUMNS = {
    Kind.ATTEMPTS: ATTEMPT_COLUMNS,
    Kind.MATCHES: MATCH_COLUMNS,
    Kind.FIXTURES: FIXTURE_COLUMNS,
    Kind.APPEARANCES: APPEARANCE_COLUMNS,
    Kind.SQUADS: SQUAD_COLUMNS,
}
# The type of each column that can be absent and does not hold numbers.
_TYPES = {"kickoff": "datetime64[s, UTC]", "back": "datetime64[s]"} | dict.fromkeys(
    (*OTHER_NAMES, "referee", "status", "news"), "str"
)


class Status(StrEnum):
    AVAILABLE = "available"
    DOUBTFUL = "doubtful"
    INJURED = "injured"
    SUSPENDED = "suspended"
    AWAY = "away"
    LEFT = "left"


POSITIONS = ("Goalkeeper", "Defender", "Midfielder", "Forward")
GOALKEEPER = POSITIONS[0]
ELEVEN = 11
MATCH_MINUTES = 90
NO_LEAGUE = "All matches"
# football-data.co.uk's codes, which Kaggle's events share.
LEAGUES = {
    "E0": "Premier League",
    "SP1": "La Liga",
    "I1": "Serie A",
    "D1": "Bundesliga",
    "F1": "Ligue 1",
    "E1": "Championship",
    "E2": "League One",
    "E3": "League Two",
    "EC": "National League",
    "SC0": "Scottish Premiership",
    "SC1": "Scottish Championship",
    "SC2": "Scottish League One",
    "SC3": "Scottish League Two",
    "SP2": "Segunda División",
    "I2": "Serie B",
    "D2": "2. Bundesliga",
    "F2": "Ligue 2",
    "N1": "Eredivisie",
    "B1": "Belgian Pro League",
    "P1": "Primeira Liga",
    "T1": "Süper Lig",
    "G1": "Greek Super League",
}
TOP_FIVE = list(LEAGUES)[:5]
OTHER_LEAGUE_NAMES = {
    "E0": ("EPL", "English Premier League", "England Premier League", "ENG-Premier League"),
    "SP1": ("Spanish La Liga", "Primera División", "ESP-La Liga"),
    "I1": ("Italian Serie A", "ITA-Serie A"),
    "D1": ("German Bundesliga", "1. Bundesliga", "GER-Bundesliga"),
    "F1": ("French Ligue 1", "FRA-Ligue 1"),
    "E1": ("EFL Championship",),
}


def completed(kind: Kind, table: pd.DataFrame, *extra: str) -> pd.DataFrame:
    """A table with every column of its kind, even those that were added after it was saved."""
    whole = table.reindex(columns=[*_COLUMNS[kind], *extra])
    return whole.astype({column: own for column, own in _TYPES.items() if column in whole})
