"""Frozen forecasts beside what happened."""

from calendar import FRIDAY
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from soccer_model import statistics
from soccer_model.answers.board import column_of
from soccer_model.answers.words import percent
from soccer_model.data import aliases
from soccer_model.data.bets import RESULTS, SIDES
from soccer_model.distributions.counts import Counts
from soccer_model.evaluation.record import by_tenths
from soccer_model.statistics import GOALS, Subject
from soccer_model.store.ledger import Json

_OUTCOMES = ["date", "home", "away", "kind", "subject", "what", "chance", "happened"]
KINDS = {"result": "Results", "count": "Team counts", "scored": "Scorers", "started": "Starts"}


def one_each(forecasts: list[Json]) -> list[Json]:
    """A match that was put off and forecast again counts once, by its last forecast."""
    ordered = sorted(forecasts, key=lambda entry: entry["at"])
    get_key = aliases.make_key_function()
    latest = {(e["origin"], get_key(e["home"]), get_key(e["away"]), day_of(e)): e for e in ordered}
    return list(latest.values())


def day_of(entry: Json) -> str:
    return str(entry["facts"].get("date") or entry["date"])


def week_of(day: str) -> str:
    """The Friday that begins its week, so that a midweek match joins the weekend before it."""
    moment = pd.Timestamp(day)
    return f"{moment - pd.Timedelta(days=(moment.weekday() - FRIDAY) % 7):%Y-%m-%d}"


def result_of(entry: Json) -> int | None:
    """Its place in `RESULTS`, if it was both forecast and is known."""
    score = entry["facts"].get("counts", {}).get(GOALS.key)
    return int(1 - np.sign(score[0] - score[1])) if score and "result" in entry["said"] else None


@dataclass(frozen=True, eq=False)
class Review:
    """Some settled `entries`, each with what was `said` and the `facts`."""

    entries: list[Json]

    @cached_property
    def weeks(self) -> dict[str, Review]:
        """The latest first."""
        found: dict[str, list[Json]] = {}
        for entry in sorted(self.entries, key=lambda e: (e["facts"]["began_by"], e["home"])):
            found.setdefault(week_of(day_of(entry)), []).append(entry)
        return {week: Review(own) for week, own in reversed(found.items())}

    @property
    def period(self) -> str:
        days = [pd.Timestamp(day_of(entry)) for entry in self.entries]
        ends = dict.fromkeys(f"{day.day} {day:%b}" for day in (min(days), max(days)))
        return f"{' to '.join(ends)} {max(days):%Y}"

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """A row for each thing that was given a chance, and whether it happened."""
        rows = [
            (day_of(entry), entry["home"], entry["away"], *outcome)
            for entry in self.entries
            for outcome in (*_of_teams(entry), *_of_players(entry))
        ]
        return pd.DataFrame(rows, columns=_OUTCOMES).astype({"chance": float, "happened": bool})

    @property
    def headline(self) -> str:
        judged = [(e["said"]["result"], i) for e in self.entries if (i := result_of(e)) is not None]
        told = []
        if judged:
            right = sum(np.argmax(chances) == i for chances, i in judged)
            expected = sum(max(chances) for chances, _ in judged)
            told.append(
                f"The likeliest result came up in {right} of {len(judged)} matches, where "
                f"{expected:.1f} were expected."
            )
        if held := [
            low <= seen <= high
            for *_, count, seen in self._counts()
            for low, high, _ in [count.hdi(0.8)]
        ]:
            stated = np.mean([count.hdi(0.8)[2] for *_, count, _ in self._counts()])
            told.append(
                f"Teams' counts fell in their likeliest range {np.mean(held):.0%} of the time, "
                f"where {stated:.0%} was expected."
            )
        return " ".join(told) or f"{len(self.entries)} matches have been played."

    def calibration(self, kind: str) -> pd.DataFrame:
        own = self.outcomes[self.outcomes.kind == kind]
        rows = pd.DataFrame({"mean": own.chance, "observed": own.happened.astype(float)})
        return by_tenths(rows, yes_or_no=True)

    def _counts(self) -> Iterator[tuple[Json, str, statistics.Statistic, Counts, int]]:
        return ((entry, *side) for entry in self.entries for side in sides(entry))

    def surprises(self, most: int = 6) -> pd.DataFrame:
        """What happened with the least chance: the two most surprising of each kind."""
        rows = []
        for entry, team, stat, count, seen in self._counts():
            above = seen > count.mean
            chance = count.over(seen - 1) if above else count.under(seen + 1)
            what = f"{team}: {seen} {stat.unit}, with {count.mean:.1f} expected"
            odds = f"{percent(chance)} for {'so many' if above else 'so few'}"
            rows.append((entry["home"], entry["away"], "count", what, chance, odds))
        happened = self.outcomes.query("happened and kind in ('result', 'scored')")
        rows += [
            (
                row.home,
                row.away,
                row.kind,
                f"{row.subject} {row.what}".strip(),
                row.chance,
                percent(row.chance),
            )
            for row in happened.itertuples()
        ]
        table = pd.DataFrame(rows, columns=["home", "away", "kind", "what", "chance", "told"])
        return table.sort_values("chance", kind="stable").groupby("kind").head(2).head(most)


def sides(entry: Json) -> Iterator[tuple[str, statistics.Statistic, Counts, int]]:
    """Each team and statistic, with its forecast and what was seen."""
    for key, pmfs in entry["said"]["counts"].items():
        seen = entry["facts"].get("counts", {}).get(key, ())
        for side, pmf, count in zip(SIDES, pmfs, seen, strict=False):
            yield entry[side], statistics.get(key), Counts(np.array(pmf)), count


def _of_teams(entry: Json) -> Iterator[tuple[Any, ...]]:
    if (result := result_of(entry)) is not None:
        for i, (side, chance) in enumerate(zip(RESULTS, entry["said"]["result"], strict=False)):
            what = "won" if side in SIDES else "A draw"
            yield "result", entry.get(side, ""), what, chance, i == result
    for team, stat, count, seen in sides(entry):
        # One line for each count, since its lines are not independent of each other.
        line = stat.lines[len(stat.lines) // 2]
        yield "count", team, f"over {line} {stat.unit}", count.over(line), seen > line


def _players(entry: Json) -> Iterator[tuple[Json, statistics.Statistic, float, int | None]]:
    """Each player and statistic, with its forecast and what was seen."""
    facts, stats = entry["facts"], statistics.of(Subject.PLAYER)
    for player in entry["said"]["players"]:
        absent = (
            dict.fromkeys(map(str, stats), 0) if player["team"] in facts.get("whole", ()) else {}
        )
        did = facts.get("players", {}).get(player["id"], absent)
        for stat in (stat for stat in stats if column_of(stat) in player):
            yield player, stat, player[column_of(stat)], did.get(stat.key)


def _of_players(entry: Json) -> Iterator[tuple[Any, ...]]:
    for player, stat, chance, seen in _players(entry):
        if stat.yes_or_no and seen is not None:
            yield stat.key, player["name"], stat.key, chance, seen > 0


def figures(entry: Json) -> Iterator[Json]:
    """Each chance or mean in a forecast, settled or not."""
    result, seen = result_of(entry), entry["facts"].get("counts", {})
    rows = [
        ("", f"p_{side}", chance, None if result is None else int(i == result))
        for i, (side, chance) in enumerate(
            zip(RESULTS, entry["said"].get("result", ()), strict=False)
        )
    ]
    rows += [
        (entry[side], key, Counts(np.array(pmfs[i])).mean, seen[key][i] if key in seen else None)
        for key, pmfs in entry["said"]["counts"].items()
        for i, side in enumerate(SIDES)
    ]
    rows += [
        (player["name"], column_of(stat), said, did and (min(did, 1) if stat.yes_or_no else did))
        for player, stat, said, did in _players(entry)
    ]
    return (
        dict(zip(("subject", "figure", "forecast", "observed"), row, strict=True)) for row in rows
    )
