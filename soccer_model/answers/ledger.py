"""How the frozen forecasts and the recorded bets stand."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from soccer_model import clock
from soccer_model.answers.display import Displayed
from soccer_model.answers.review import Review, day_of, figures, one_each
from soccer_model.charts import bets as charts
from soccer_model.charts.style import Figure
from soccer_model.data.bets import Bet, profit
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import STARTED
from soccer_model.store import ledger as stored
from soccer_model.store.dataset import Dataset
from soccer_model.store.ledger import SAME_MATCH, Json, Mark

COLUMNS = (
    *("id", "recorded_at", "dataset", "date", "home", "away", "market", "subject", "pick", "line"),
    *("odds", "stake", "bookmaker", "bet", "probability", "edge", "status", "profit", "detail"),
    *("closing_odds", "beat_close", "replay", "if_starts"),
)
FORECAST_COLUMNS = (
    *("recorded_at", "dataset", "fitted_at", "date", "home", "away", "subject", "figure"),
    *("forecast", "observed", "replay"),
)


class Status(StrEnum):
    OPEN = "open"
    WON = "won"
    HALF_WON = "half won"
    PUSH = "push"
    HALF_LOST = "half lost"
    LOST = "lost"
    VOID = "void"
    STRUCK = "struck out"


_BY_NET = {
    1: Status.WON,
    0.5: Status.HALF_WON,
    0: Status.PUSH,
    -0.5: Status.HALF_LOST,
    -1: Status.LOST,
}


@dataclass(frozen=True, eq=False)
class Ledger(Displayed):
    """The live entries or the replays, never both. `others` counts those of the other kind."""

    forecasts: list[Json]
    recorded: list[Json]
    replay: bool
    others: int

    @cached_property
    def review(self) -> Review:
        return Review([entry for entry in self.forecasts if "began_by" in entry["facts"]])

    @property
    def coming(self) -> list[Json]:
        return sorted((e for e in self.forecasts if "began_by" not in e["facts"]), key=day_of)

    @cached_property
    def bets(self) -> pd.DataFrame:
        table = pd.DataFrame([*map(_row, self.recorded)], columns=COLUMNS)
        return table.astype(dict.fromkeys(("line", "profit", "closing_odds"), float))

    @property
    def settled(self) -> pd.DataFrame:
        """The bets that stood, and have a result."""
        return self.bets[self.bets.status.isin(list(_BY_NET.values()))]

    def running_profit(self) -> pd.DataFrame:
        """By day, with the mean and the central 90% that the bets' own forecasts gave it."""
        bets = self.settled
        nets = np.array([self.recorded[i]["said"]["simulated"] for i in bets.index])
        paths = bets[["stake"]].to_numpy() * profit(nets, bets[["odds"]].to_numpy())
        running = pd.DataFrame(paths, bets.date).groupby("date").sum().cumsum()
        totals = bets.assign(expected=bets.stake * bets.edge).groupby("date")[
            ["profit", "expected"]
        ]
        low, high = np.quantile(running, [0.05, 0.95], axis=1)
        return totals.sum().cumsum().assign(low=low, high=high)

    @property
    def of_bets(self) -> str:
        bets, waiting = self.settled, (self.bets.status == Status.OPEN).sum()
        if bets.empty:
            return f"No bet is settled yet. Open bets: {waiting}."
        gain, staked = bets.profit.sum(), bets.stake.sum()
        return (
            f"In all, {len(bets):,} settled {'bet' if len(bets) == 1 else 'bets'} "
            f"{'made' if gain >= 0 else 'lost'} {abs(gain):,.2f} on stakes of {staked:,.2f}, "
            f"where the forecasts expected {(bets.stake * bets.edge).sum():+,.2f}."
        )

    @property
    def counts(self) -> dict[str, int]:
        """Of matches."""
        return {"open": len(self.coming), "settled": len(self.review.entries)}

    def forecast_table(self) -> pd.DataFrame:
        """A row for each match, team or player and figure, with what was seen if that is known."""
        rows = [_about(entry) | figure for entry in self.forecasts for figure in figures(entry)]
        return pd.DataFrame(rows, columns=FORECAST_COLUMNS)

    @property
    def headline(self) -> str:
        return self.of_bets

    def to_frame(self) -> pd.DataFrame:
        return self.bets

    def _chart(self) -> Figure:
        if self.settled.empty:
            raise SoccerModelError("No bet is settled yet, so there is no profit to plot.")
        return charts.profit(self.running_profit())

    def as_dict(self) -> dict[str, Any]:
        return {
            "replay": self.replay,
            "forecasts": self.counts,
            "bets": json.loads(self.bets.to_json(orient="records")),
            "profit": float(self.settled.profit.sum()),
            "other_entries": self.others,
        }

    def __repr__(self) -> str:
        told = ["Forecasts of matches: {open} open, {settled} settled.".format(**self.counts)]
        for week in list(self.review.weeks.values())[:1]:
            told.append(f"{week.period}: {week.headline}")
        if len(bets := self.bets.tail(40)):
            shown = bets.assign(match=bets.home + " v " + bets.away)
            shown = shown[["id", "date", "match", "bet", "odds", "stake", "status", "profit"]]
            told += [
                self.of_bets,
                shown.to_string(index=False, na_rep="-", float_format="{:.2f}".format),
            ]
        if self.replay:
            told.append("These entries are replays.")
        if self.others:
            told.append(
                f"{'Live entries' if self.replay else 'Replays'} kept apart: {self.others}."
            )
        return "\n".join(told)


def ledger(
    *,
    replays: bool | None = None,
    strike: Iterable[int] = (),
    void: Iterable[int] = (),
    restore: Iterable[int] = (),
) -> Ledger:
    """Open the ledger of frozen forecasts and recorded bets.

    Parameters
    ----------
    replays
        Whether to show the entries made under ``SOCCER_MODEL_NOW`` or the live ones. By default,
        replays if that is set now, or if there is nothing else.
    strike
        The ids of bets that were entered by mistake. They stay listed, and count in no total.
    void
        The ids of bets that the bookmaker voided. Their stakes are returned, whatever the result.
    restore
        The ids of bets that should not have been struck out or voided.

    Examples
    --------
    >>> ledger().counts
    {'open': 0, 'settled': 0}
    """
    requested = {Mark.STRUCK: strike, Mark.VOID: void, Mark.NONE: restore}
    if marks := {bet: mark for mark, bets in requested.items() for bet in bets}:
        stored.mark_bets(marks)
    forecasts, recorded = stored.forecasts(), stored.bets()
    kinds = [bool(entry["replay"]) for entry in (*forecasts, *recorded)]
    replays = _defaults_to_replays() if replays is None else replays
    forecasts, recorded = (
        [e for e in own if e["replay"] == replays] for own in (forecasts, recorded)
    )
    return Ledger(one_each(forecasts), recorded, replays, kinds.count(not replays))


def _defaults_to_replays() -> bool:
    flags = stored.list_replay_flags()
    return flags.pop() if len(flags) == 1 else clock.is_replay()


def load_latest_week(origin: str) -> list[Json]:
    """Return the settled forecasts of this `origin` from at least their latest week."""
    return one_each(stored.load_latest_settled(origin, _defaults_to_replays()))


def of_replay(dataset: Dataset) -> Ledger:
    """The settled round that a shipped replay brings. Nothing of it is in the user's ledger."""
    return Ledger(dataset.settled, [], replay=True, others=0)


def _about(entry: Json) -> Json:
    about = {column: entry[column] for column in ("dataset", "fitted_at", "home", "away")}
    return about | {
        "recorded_at": entry["at"],
        "date": day_of(entry),
        "replay": bool(entry["replay"]),
    }


def _row(entry: Json) -> Json:
    terms = entry["terms"]
    bet = Bet.from_terms(terms)
    status, net, detail = _settlement(bet, entry)
    offered = {} if bet.side or status is Status.VOID else entry["facts"].get("closing", ())
    closing = next((odds for *own, odds in offered if Bet(*own).is_like(bet)), None)
    unsettled = status in (Status.OPEN, Status.STRUCK)
    return (
        _about(entry)
        | terms
        | entry["said"]
        | {
            "id": entry["id"],
            "bet": bet.in_words(entry["home"], entry["away"], entry["said"]["subject"]),
            "if_starts": bet.if_starts,
            "status": str(status),
            "profit": None
            if unsettled
            else terms["stake"] * float(profit(np.array(net), terms["odds"])),
            "detail": detail,
            "closing_odds": closing,
            "beat_close": closing and terms["odds"] > closing,
        }
    )


def _settlement(bet: Bet, entry: Json) -> tuple[Status, float, str]:
    """How a bet stands, the share of its stake that won, and why."""
    facts = entry["facts"]
    if entry["mark"] == Mark.STRUCK:
        return Status.STRUCK, 0, ""
    if entry["mark"] == Mark.VOID:
        return Status.VOID, 0, "Voided by hand"
    if "date" in facts and not facts["date"]:
        return Status.VOID, 0, "Postponed"
    if abs(pd.Timestamp(day_of(entry)) - pd.Timestamp(entry["date"])) > SAME_MATCH:
        return Status.VOID, 0, f"Moved from {entry['date']}"
    if "began_by" not in facts:
        return Status.OPEN, 0, ""
    if entry["at"] >= facts["began_by"]:
        return Status.VOID, 0, "Recorded after kick-off"
    if "irregular" in facts:
        return Status.OPEN, 0, facts["irregular"]
    seen = facts.get("counts", {}).get(bet.stat.key)
    if bet.player:
        did = facts.get("players", {}).get(bet.player)
        absent = did is None and entry[bet.side] in facts.get("whole", ())
        if absent and bet.needs_to_play:
            return Status.VOID, 0, "Did not play"
        if did is None and not absent:
            return Status.OPEN, 0, "Played, but the source does not list the whole side"
        if bet.if_starts and (started := did.get(STARTED.key)) != 1:
            if started is None:
                return Status.OPEN, 0, "Played, but the source does not say who started"
            return Status.VOID, 0, "Did not start"
        seen = [0] if absent else [did[bet.stat.key]] if did and bet.stat.key in did else None
    if seen is None:
        return Status.OPEN, 0, "Played, but the source lacks this count"
    net = float(bet.net(*seen))
    return _BY_NET[net], net, f"{bet.stat.unit.capitalize()}: {'-'.join(map(str, seen))}"
