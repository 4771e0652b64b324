"""Numbers as people read them, and the checks that every answer's inputs share."""

from collections.abc import Iterable

from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Statistic


def percent(chance: float) -> str:
    """Whole points, with a decimal where rounding would hide a small chance or a small doubt."""
    if not 0.0005 <= chance <= 0.9995:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    return f"{chance:.0%}" if 0.095 <= chance < 0.985 else f"{chance:.1%}"


def figure(value: float, stat: Statistic) -> str:
    """A player's chance, or their expected count."""
    return f"{value:.1%}" if stat.yes_or_no else f"{value:.2f}"


def span(interval: tuple[float, float], stat: Statistic) -> str:
    return " to ".join(figure(end, stat) for end in interval)


def require_probability(value: float, what: str) -> None:
    if not 0 < value < 1:
        hint = f" For {value:g}%, give {value / 100:g}." if 1 < value < 100 else ""
        raise SoccerModelError(f"{what} must be above 0 and below 1, not {value:g}.{hint}")


def listed(items: Iterable[object], joint: str = "and", most: int = 6) -> str:
    *first, last = map(str, items)
    if len(first) > most:
        first, last = first[:most], f"{len(first) + 1 - most} others"
    return f"{', '.join(first)} {joint} {last}" if first else last
