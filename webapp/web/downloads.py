"""Downloads, and CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

from flask import Response

from webapp.drawing.csv_cells import as_text


def csv_download(filename: str, rows: Iterable[Sequence[object]]) -> Response:
    """The whole file is written before any is sent, so a failure cannot pass for a short file."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    content = text.getvalue()
    # Excel reads accents correctly only after a byte-order mark; scripts are happier without.
    return attachment(filename, content if content.isascii() else "\ufeff" + content, "text/csv")


def attachment(filename: str, content: str | Iterable[bytes], mimetype: str) -> Response:
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
