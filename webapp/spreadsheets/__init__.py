"""The cells of a CSV, TSV or xlsx file, or of pasted text, whatever they mean."""

from game import Refusal
from webapp.spreadsheets.grid import Grid
from webapp.spreadsheets.limits import check_bytes
from webapp.spreadsheets.text import read_text


def read_grid(data: bytes, sheet: str | None = None, encoding: str | None = None) -> Grid:
    """The rows of a file. A server calls this in a worker, as a small workbook can be huge."""
    check_bytes(len(data), "The file is over")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("The file is an old xls, or has a password. Save it as plain xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        from webapp.spreadsheets.workbook import read_workbook  # slow to import, and seldom needed

        return read_workbook(data, sheet)
    if sheet:
        raise Refusal("Only an xlsx workbook has sheets, and this file is not one.")
    return read_text(data, encoding)
