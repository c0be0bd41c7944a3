"""A user's own table of costs or advice, read from CSV, TSV or xlsx."""

from webapp.spreadsheets.limits import MAX_BYTES, MAX_CELLS, MAX_EXPERTS, MAX_ROUNDS
from webapp.spreadsheets.reader import read_table
from webapp.spreadsheets.table import Table, TableForm

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_EXPERTS",
    "MAX_ROUNDS",
    "Table",
    "TableForm",
    "read_table",
]
