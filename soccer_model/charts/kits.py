"""Clubs in their own colours, kept legible in both themes and apart for colour-blind readers."""

import csv
import zlib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from soccer_model.data.names import without_league
from soccer_model.distributions.arrays import Array

# Each has a contrast of 3 to 1 or more with both white and the dark theme's background.
SHADES = {
    "blue": "#2A6BDB",
    "gold": "#B88A00",
    "teal": "#009C9C",
    "red": "#E5252C",
    "purple": "#8B52CC",
    "sky": "#4599D6",
    "pink": "#DB6499",
    "green": "#14914A",
    "black": "#60646B",
    "orange": "#E86412",
    "crimson": "#C8102E",
    "claret": "#B23763",
    "navy": "#4962AD",
    "brown": "#8F5A35",
}
APART = 0.09  # in Oklab, where 0.02 can just be seen
_PLAIN = list(SHADES)[:5]  # for a club whose colours are not known

# Normal sight, then Machado, Oliveira and Fernandes's protanopia, deuteranopia and tritanopia.
_SIGHTS = np.array(
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ]
)
_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


@cache
def _kits() -> dict[str, list[str]]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        return {row["club"]: [row["first"], row["second"]] for row in csv.DictReader(file)}


@cache
def _as_seen(shade: str) -> Array:
    parts = np.array([*bytes.fromhex(shade[1:])]) / 255
    light = np.where(parts > 0.04045, ((parts + 0.055) / 1.055) ** 2.4, parts / 12.92)
    return np.cbrt((_SIGHTS @ light).clip(0, 1) @ _CONES.T) @ _OKLAB.T


@cache
def distance(first: str, second: str) -> float:
    """How different two colours look to whoever can least tell them apart."""
    return float(np.linalg.norm(_as_seen(first) - _as_seen(second), axis=1).min())


def colours(clubs: Iterable[str] | Mapping[str, str | None]) -> dict[str, str]:
    """By club or, given each one's club, by player. The later of two that clash changes kit."""
    chosen: dict[str, str] = {}
    for name in clubs:
        club = (clubs[name] if isinstance(clubs, Mapping) else None) or name
        plain = _PLAIN[zlib.crc32(club.encode()) % len(_PLAIN)]
        own = [SHADES[word] for word in _kits().get(without_league(club), [plain])]
        gaps = {
            shade: min((distance(shade, other) for other in chosen.values()), default=1)
            for shade in [*own, *SHADES.values()]
        }
        chosen[name] = next((x for x in own if gaps[x] >= APART), max(gaps, key=gaps.__getitem__))
    return chosen
