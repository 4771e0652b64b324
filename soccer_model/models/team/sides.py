"""Matches as one row for each side, which is how the team models see them."""

import hashlib

import numpy as np
import pandas as pd

from soccer_model.models.base import UnsuitedError
from soccer_model.statistics import Statistic

FEWEST_MATCHES = 20


def with_counts(matches: pd.DataFrame, stat: Statistic, *, per_90: bool = False) -> pd.DataFrame:
    """The matches that record `stat`, with it as `home_count` and `away_count`."""
    scale = (90 / matches.minutes).fillna(1) if per_90 else 1
    counts = dict(
        zip(("home_count", "away_count"), (matches[c] * scale for c in stat.sides), strict=True)
    )
    counted = matches.assign(**counts).dropna(subset=list(counts))
    return counted.round(dict.fromkeys(counts, 0)).astype(dict.fromkeys(counts, int))


def require_enough(matches: int, which: str = "matches") -> None:
    if matches < FEWEST_MATCHES:
        raise UnsuitedError(f"Too few {which} to fit: {matches}, and it takes {FEWEST_MATCHES}.")


def interleaved(home: pd.Series, away: pd.Series) -> np.ndarray:
    return np.column_stack([home, away]).ravel()


def both_sides(counted: pd.DataFrame) -> pd.DataFrame:
    """Two rows a match, the home side's first. `p` is 1 / the side's odds, margin left in."""
    return pd.DataFrame(
        {
            "date": counted.date.repeat(2).array,
            "league": counted.league.repeat(2).array,
            "team": interleaved(counted.home, counted.away),
            "opponent": interleaved(counted.away, counted.home),
            "at_home": np.tile([True, False], len(counted)),
            "p": 1 / interleaved(counted.home_odds, counted.away_odds),
            "observed": interleaved(counted.home_count, counted.away_count),
        }
    )


def one_side(counted: pd.DataFrame, seed: int) -> pd.DataFrame:
    """One side of each match. The pick depends on the seed and that match, and on nothing else."""
    days = np.datetime_as_string(counted.date.to_numpy(), "D").tolist()
    picks = [
        hashlib.sha256(f"{seed}|{day}|{home}|{away}".encode()).digest()[0] % 2
        for day, home, away in zip(days, counted.home.tolist(), counted.away.tolist(), strict=True)
    ]
    return both_sides(counted).iloc[2 * np.arange(len(picks)) + picks].reset_index(drop=True)
