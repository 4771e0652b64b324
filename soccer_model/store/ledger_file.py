"""The ledger's SQLite file: its schema, its transactions, and the checks that it is intact."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from soccer_model import paths
from soccer_model.errors import SoccerModelError

FORMAT_VERSION = 1

_ENTRY = "id INTEGER PRIMARY KEY, match INTEGER NOT NULL REFERENCES matches, at TEXT NOT NULL"
_FORECAST = "date TEXT, kickoff TEXT, dataset TEXT, fitted_at TEXT, said TEXT NOT NULL"
_TABLES = {
    "matches": "id INTEGER PRIMARY KEY, replay INTEGER, origin TEXT, league TEXT, date TEXT, "
    "home TEXT, away TEXT, at TEXT NOT NULL",
    "forecasts": f"{_ENTRY}, {_FORECAST}",
    "bets": f"{_ENTRY}, {_FORECAST}, terms TEXT NOT NULL, copy INTEGER, "
    "UNIQUE (match, terms, copy)",
    "facts": f"{_ENTRY}, facts TEXT NOT NULL",
    "strikes": "id INTEGER PRIMARY KEY, bet INTEGER REFERENCES bets, at TEXT, struck INTEGER",
}


def path() -> Path:
    return paths.home() / "ledger.sqlite"


@contextmanager
def open_transaction(*, writing: bool) -> Iterator[sqlite3.Connection]:
    """Yield a connection in one transaction. Reading an absent ledger creates no file."""
    try:
        if writing and not path().exists():
            _create_file()
        is_on_disk = path().exists()
        with (
            closing(_open_connection(path() if is_on_disk else ":memory:")) as connection,
            connection,
        ):
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if is_on_disk:
                _verify_file(connection, thoroughly=writing)
            else:
                _create_tables(connection)
            yield connection
    except json.JSONDecodeError as error:
        raise _make_damage_error("an entry is not valid JSON") from error
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            raise _make_damage_error(str(error)) from error
        verb = "written" if writing else "read"
        raise SoccerModelError(
            f"The ledger, {path()}, cannot be {verb}: {error}. It is unchanged."
        ) from error


def _open_connection(target: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(target, timeout=60, isolation_level=None)
    connection.row_factory = sqlite3.Row
    return connection


def _make_damage_error(cause: str) -> SoccerModelError:
    return SoccerModelError(
        f"The ledger, {path()}, is damaged: {cause}. It is unchanged. Restore it from a backup, or "
        "move it away to start a new one."
    )


def _verify_file(connection: sqlite3.Connection, *, thoroughly: bool) -> None:
    """SQLite takes an empty file for a new database, and pads a truncated last page with zeros."""
    version, page_count, page_size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("user_version", "page_count", "page_size")
    )
    if version > FORMAT_VERSION:
        raise SoccerModelError(
            f"The ledger is in a newer format ({version}) than this release reads. "
            "Upgrade soccer-model."
        )
    if not version:
        raise _make_damage_error("it is empty")
    if (size := path().stat().st_size) < page_count * page_size:
        raise _make_damage_error(f"it is truncated to {size:,} of {page_count * page_size:,} bytes")
    if thoroughly and connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise _make_damage_error("it fails SQLite's integrity check")


def _create_file() -> None:
    """Create the file atomically, so that an empty one is always a damaged one."""
    from filelock import FileLock

    path().parent.mkdir(parents=True, exist_ok=True)
    temporary = path().with_name(".ledger.new")
    with FileLock(path().with_name(".ledger.lock")):
        if not path().exists():
            with (
                closing(_open_connection(":memory:")) as empty,
                closing(_open_connection(temporary)) as copy,
            ):
                _create_tables(empty)
                empty.backup(copy)
            temporary.replace(path())


def _create_tables(connection: sqlite3.Connection) -> None:
    for table, columns in _TABLES.items():
        connection.execute(f"CREATE TABLE {table} ({columns})")
        for change in ("UPDATE", "DELETE"):
            connection.execute(
                f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'what is recorded stays as it is'); END"
            )
    for table, key in {"forecasts": "match", "facts": "match", "strikes": "bet"}.items():
        connection.execute(f"CREATE INDEX {table}_by_{key} ON {table} ({key})")
    connection.execute("CREATE INDEX matches_by_teams ON matches (home, away)")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
