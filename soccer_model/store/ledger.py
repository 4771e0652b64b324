"""The ledger of forecasts and bets, to which rows are only ever added.

Each row belongs to a match. How a bet stands is worked out from the match's latest `facts`.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from enum import IntEnum
from functools import cache
from typing import Any

import pandas as pd

from soccer_model import clock
from soccer_model.data import aliases
from soccer_model.errors import SoccerModelError
from soccer_model.store.dataset import Dataset
from soccer_model.store.ledger_file import open_transaction, path

SAME_MATCH = timedelta(days=3)  # a bet follows a match that moves this far, and no further
LONGEST_POSTPONEMENT = timedelta(days=120)

Json = dict[str, Any]

_LAST_FACTS = "(SELECT {} FROM facts WHERE match = m.id ORDER BY id DESC LIMIT 1)"
_FACTS = _LAST_FACTS.format("facts") + " AS facts"
_MARK = (
    "coalesce((SELECT struck FROM strikes WHERE bet = e.id ORDER BY id DESC LIMIT 1), 0) AS mark"
)
_BEGAN_BY = "json_extract(f.facts, '$.began_by')"
_PLAYED_ON = "json_extract(f.facts, '$.date')"
_FORECASTS = (
    f"matches m LEFT JOIN facts f ON f.id = {_LAST_FACTS.format('id')} JOIN forecasts e ON e.id = "
    f"(SELECT id FROM forecasts WHERE match = m.id AND at < coalesce({_BEGAN_BY}, '9999') "
    "ORDER BY at DESC, id DESC)"
)
_FORECAST_COLUMNS = "e.*, replay, origin, league, home, away, f.facts"
_CORRECTABLE_TERMS = ("stake", "if_starts")


class Mark(IntEnum):
    """What the user has done to a bet, as `strikes.struck` stores it."""

    NONE = 0
    STRUCK = 1
    VOID = 2


@dataclass
class Receipt:
    """What became of a batch of bets. `marked` has those that were held, but do not count."""

    added_count: int = 0
    duplicate_count: int = 0
    marked: dict[int, Mark] = field(default_factory=dict)
    corrections: list[tuple[Json, Json]] = field(default_factory=list)  # the old bet and the new


@dataclass(frozen=True)
class Match:
    """A fixture as it was known when something was recorded."""

    origin: str
    league: str
    date: str
    kickoff: str | None
    home: str
    away: str

    @classmethod
    def of(cls, dataset: Dataset, fixture: pd.Series) -> Match:
        league = fixture.league if isinstance(fixture.league, str) else ""
        kickoff = None if pd.isna(fixture.kickoff) else fixture.kickoff.isoformat()
        day = f"{fixture.date:%Y-%m-%d}"
        return cls(origin(dataset), league, day, kickoff, fixture.home, fixture.away)


def origin(dataset: Dataset) -> str:
    """Downloads share their names and ids. A user's own files have theirs, and settle their own."""
    own = "" if dataset.shipped or "updated_leagues" in dataset.manifest else dataset.name
    return str(dataset.manifest.get("origin", own))  # a refit has its original's


def _insert_row(connection: sqlite3.Connection, table: str, **row: object) -> sqlite3.Cursor:
    row["at"] = clock.now().isoformat(timespec="seconds")
    columns, marks = ", ".join(row), ", ".join("?" * len(row))
    statement = f"INSERT INTO {table} ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING"
    return connection.execute(statement, [*row.values()])


def _find_or_add_match(connection: sqlite3.Connection, match: Match) -> int:
    """Return the id of `match`, which may have been recorded under another alias of a team."""
    key = {"replay": clock.is_replay(), "origin": match.origin, "date": match.date}
    nearby = connection.execute(
        "SELECT id, home, away FROM matches WHERE replay = :replay AND origin = :origin "
        "AND abs(julianday(date) - julianday(:date)) <= :days ORDER BY id",
        key | {"days": SAME_MATCH.days},
    )
    get_key = aliases.make_key_function()
    for match_id, *teams in nearby.fetchall():
        if [*map(get_key, teams)] == [get_key(match.home), get_key(match.away)]:
            return int(match_id)
    row = key | {"league": match.league, "home": match.home, "away": match.away}
    return _insert_row(connection, "matches", **row).lastrowid or 0


def _build_entry(dataset: Dataset, match: Match, match_id: int, said: Json) -> Json:
    """Return the columns that forecasts and bets share."""
    return {
        "match": match_id,
        "date": match.date,
        "kickoff": match.kickoff,
        "dataset": dataset.name,
        "fitted_at": dataset.manifest["fitted_at"],
        "said": json.dumps(said),
    }


def add_forecasts(dataset: Dataset, forecasts: Iterable[tuple[Match, Json]]) -> int:
    """Returns how many differed from their match's last."""
    added = 0
    with open_transaction(writing=True) as connection:
        for match, said in forecasts:
            entry = _build_entry(dataset, match, _find_or_add_match(connection, match), said)
            last = connection.execute(
                f"SELECT {', '.join(entry)} FROM forecasts WHERE match = :match ORDER BY id DESC",
                entry,
            ).fetchone()
            if not last or dict(last) != entry:
                added += _insert_row(connection, "forecasts", **entry).rowcount
    return added


def add_bets(dataset: Dataset, bets: list[tuple[Match, Json, Json]]) -> Receipt:
    """Add each bet, given as its match, terms and forecast, unless the ledger holds it.

    A new bet replaces a held one that `bets` lacks, if they differ only in `_CORRECTABLE_TERMS`.
    """
    receipt = Receipt()
    if not bets:
        return receipt
    with open_transaction(writing=True) as connection:
        matches = dict.fromkeys(match for match, _, _ in bets)
        match_ids = {match: _find_or_add_match(connection, match) for match in matches}
        held = _load_held_bets(connection, set(match_ids.values()))
        twins = [
            same.pop() if (same := held[_make_bet_key(match_ids[match], terms)]) else None
            for match, terms, _ in bets
        ]
        correctable = defaultdict(list)
        for bet in (bet for same in held.values() for bet in same if not bet["mark"]):
            correctable[_make_bet_key(bet["match"], bet["terms"], _CORRECTABLE_TERMS)].append(bet)
        for (match, terms, forecast), twin in zip(bets, twins, strict=True):
            earlier = correctable[_make_bet_key(match_ids[match], terms, _CORRECTABLE_TERMS)]
            if twin and not twin["mark"]:
                receipt.duplicate_count += 1
            elif twin and not earlier:
                receipt.marked[twin["id"]] = Mark(twin["mark"])
            else:
                entry = _build_entry(dataset, match, match_ids[match], forecast)
                added = {"id": _insert_bet(connection, entry, terms), "terms": terms}
                receipt.added_count += 1
                if earlier:
                    _insert_row(connection, "strikes", bet=earlier[-1]["id"], struck=Mark.STRUCK)
                    receipt.corrections.append((earlier.pop(), added))
    return receipt


def _make_bet_key(match_id: int, terms: Json, ignored: tuple[str, ...] = ()) -> str:
    """Numbers are rounded, because a spreadsheet drops digits of odds such as 10/11."""
    kept = {name: value for name, value in terms.items() if name not in ignored}
    kept |= {name: round(kept[name], 5) + 0.0 for name in kept if isinstance(kept[name], float)}
    return json.dumps([match_id, kept], sort_keys=True)


def _load_held_bets(connection: sqlite3.Connection, match_ids: set[int]) -> dict[str, list[Json]]:
    """Return the bets on these matches by key, with those that count last."""
    held = defaultdict(list)
    query = f"SELECT id, match, terms, {_MARK} FROM bets e WHERE match = ? ORDER BY mark DESC, id"
    for match_id in sorted(match_ids):
        for bet in _fetch_rows(connection, query, match_id):
            held[_make_bet_key(match_id, bet["terms"])].append(bet)
    return held


def _insert_bet(connection: sqlite3.Connection, entry: Json, terms: Json) -> int:
    entry = entry | {"terms": json.dumps(terms, sort_keys=True)}
    query = "SELECT coalesce(max(copy), 0) FROM bets WHERE match = :match AND terms = :terms"
    (copy_count,) = connection.execute(query, entry).fetchone()
    return _insert_row(connection, "bets", copy=copy_count + 1, **entry).lastrowid or 0


def mark_bets(marks: dict[int, Mark]) -> None:
    """Apply each mark to the bet with that id, in one transaction."""
    with open_transaction(writing=True) as connection:
        held = {row[0] for row in connection.execute("SELECT id FROM bets")}
        for bet, mark in marks.items():
            if bet not in held:
                raise SoccerModelError(f"There is no bet {bet} in the ledger, which is unchanged.")
            _insert_row(connection, "strikes", bet=bet, struck=mark)


def learn(dataset: Dataset, facts_of: Callable[[Json], Json]) -> int:
    """Add what `facts_of` knows of each match, if it is new. Returns how many had such news."""
    if not path().exists():
        return 0
    added, now = 0, clock.now().isoformat(timespec="seconds")
    with open_transaction(writing=True) as connection:
        matches = connection.execute(
            f"SELECT m.*, {_FACTS} FROM matches m WHERE replay = ? AND origin = ? "
            f"AND coalesce({_LAST_FACTS.format('at')}, '') <= ?",
            [clock.is_replay(), origin(dataset), now],
        ).fetchall()
        for match in map(dict, matches):
            before = json.loads(match["facts"] or "{}")
            if (facts := facts_of(match | {"facts": before})) != before:
                added += _insert_row(
                    connection, "facts", match=match["id"], facts=json.dumps(facts)
                ).rowcount
    return added


def forecasts() -> list[Json]:
    """For each match, the last that was made before its real kick-off, with its `facts`."""
    with open_transaction(writing=False) as connection:
        return _fetch_rows(connection, f"SELECT {_FORECAST_COLUMNS} FROM {_FORECASTS}")


def load_latest_settled(source: str, replay: bool) -> list[Json]:
    """Return the `forecasts` of this origin that were played in the week up to the last of them.

    The time that this takes does not grow with the ledger.
    """
    played = f"{_FORECASTS} WHERE m.id = ? AND {_BEGAN_BY} IS NOT NULL"
    with open_transaction(writing=False) as connection:
        query = "SELECT id, date FROM matches WHERE origin = ? AND replay = ? ORDER BY date DESC"
        days: dict[int, pd.Timestamp] = {}
        oldest = ""
        for match_id, date in connection.execute(query, [source, replay]):
            if date < oldest:
                break
            if row := connection.execute(
                f"SELECT {_PLAYED_ON} FROM {played}", [match_id]
            ).fetchone():
                days[match_id] = pd.Timestamp(row[0])
                oldest = oldest or f"{days[match_id] - LONGEST_POSTPONEMENT:%Y-%m-%d}"
        first_day = max(days.values(), default=pd.NaT) - timedelta(days=6)
        query = f"SELECT {_FORECAST_COLUMNS} FROM {played}"
        recent = (match_id for match_id, day in days.items() if day >= first_day)
        return [entry for match_id in recent for entry in _fetch_rows(connection, query, match_id)]


def list_replay_flags() -> set[bool]:
    """Return False if there are live entries, and True if there are replays."""
    with open_transaction(writing=False) as connection:
        return {bool(row[0]) for row in connection.execute("SELECT DISTINCT replay FROM matches")}


def bets() -> list[Json]:
    with open_transaction(writing=False) as connection:
        return _fetch_rows(
            connection,
            f"SELECT e.*, replay, league, home, away, {_FACTS}, {_MARK} "
            "FROM bets e JOIN matches m ON m.id = e.match ORDER BY e.id",
        )


def _fetch_rows(connection: sqlite3.Connection, query: str, *parameters: object) -> list[Json]:
    """Return the rows with their JSON columns parsed. Equal text shares one parsed value."""
    parse, columns = cache(json.loads), ("said", "terms", "facts")
    rows = map(dict, connection.execute(query, parameters))
    return [
        row | {name: parse(row[name] or "{}") for name in columns if name in row} for row in rows
    ]
