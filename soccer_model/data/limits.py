"""How much input is accepted. Each limit is far above real use."""

from soccer_model.errors import SoccerModelError

FILE_BYTES = 300_000_000
FILE_ROWS = 2_000_000
FILE_COLUMNS = 1_000
FILE_CELLS = 50_000_000
WORKBOOK_CELLS = 10_000_000
FILES = 2_000
MATCHES = 500_000
FIXTURES = 20_000
PRICES = 20_000
APPEARANCES = 1_000_000
TEAMS = 5_000
PLAYERS = 100_000
NAME_LENGTH = 100
GOALS = 40
MINUTES = 150


def enforce(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise SoccerModelError(f"Too many {what}: the limit is {limit:,}.")


def enforce_shape(row_count: int, column_count: int, label: str) -> None:
    enforce(row_count, FILE_ROWS, f"rows in {label}")
    enforce(column_count, FILE_COLUMNS, f"columns in {label}")
    enforce(row_count * column_count, FILE_CELLS, f"cells in {label}")
