"""Who the players are: names, teams, positions and records."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from soccer_model.models.base import UnsuitedError
from soccer_model.tables import Group, Lookup

FEWEST_APPEARANCES = 30


@dataclass(frozen=True, eq=False)
class Roster(Group):
    players: pd.DataFrame  # `records`, and whatever else the model keeps of each player

    @cached_property
    def player(self) -> Lookup:
        return Lookup(self.players)


@dataclass(frozen=True, eq=False)
class Ranking(Group):
    ranking: pd.DataFrame  # each player's chance and its 95% HDI, in the default situation


def with_usual_positions(appearances: pd.DataFrame) -> pd.DataFrame:
    """Adds `usual`: the player's most frequent position, with ties in the order D, F, G, M."""
    if len(appearances) < FEWEST_APPEARANCES:
        raise UnsuitedError(
            f"Too few appearances to fit: {len(appearances)}, and it takes {FEWEST_APPEARANCES}."
        )
    played = appearances.groupby(["player_id", "position"]).size().unstack(fill_value=0)
    return appearances.assign(usual=appearances.player_id.map(played.idxmax(axis=1)))


def records(rows: pd.DataFrame, column: str = "goals") -> pd.DataFrame:
    """A row for each player id, with their latest team. `scored` and `goals` count the `column`."""
    return (
        rows.assign(scored=rows[column] > 0, goals=rows[column])
        .groupby("player_id")
        .agg(
            team=("team", "last"),
            position=("usual", "first"),
            appearances=("goals", "count"),
            scored=("scored", "sum"),
            goals=("goals", "sum"),
        )
        .astype({"goals": int})
    )


def newcomer(position: str) -> str:
    """The id, and the name, of a player in this position who has no record."""
    return f"New {position.lower()}"
