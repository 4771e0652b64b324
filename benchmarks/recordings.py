"""Every recording of 2026/27 in order, with the players and the bets checked after each update."""

from benchmarks.common import DATA, scratch, table
from tests import recordings


def run() -> None:
    table(recordings.replay_days(DATA, scratch("site"), recordings.list_days(DATA)))
