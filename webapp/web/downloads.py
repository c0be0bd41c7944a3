"""Downloads, and CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from flask import Response

# Where the list separator is not a comma, a spreadsheet overlooks our quotes. A semicolon, a tab
# or a line break inside the text then starts a new cell.
BEFORE_FORMULA = re.compile(r'^(?= *[\t\r\n])|(?:^|(?<=[;\t\r\n]))(?=[ "]*[-=+@])')


def csv_download(filename: str, rows: Iterable[Sequence[object]]) -> Response:
    """The whole file is written before any is sent, so a failure cannot pass for a short file."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    content = text.getvalue()
    # Excel reads accents correctly only after a byte-order mark; scripts are happier without.
    return attachment(filename, content if content.isascii() else "\ufeff" + content, "text/csv")


def attachment(filename: str, content: str, mimetype: str) -> Response:
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response


def as_text(cell: object) -> object:
    """Keeps a spreadsheet from running someone's text as a formula."""
    return BEFORE_FORMULA.sub("'", cell) if isinstance(cell, str) else cell
