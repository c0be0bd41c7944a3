"""Downloads, and CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

from flask import Response

from webapp.drawing.csv_cells import as_text

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    content = text.getvalue()
    # Excel reads accents correctly only after a byte-order mark; scripts are happier without.
    return content if content.isascii() else "\ufeff" + content


def csv_download(filename: str, rows: Iterable[Sequence[object]]) -> Response:
    # The whole file is written before any is sent, so a failure cannot pass for a short file.
    return attachment(filename, csv_text(rows), "text/csv")


def xlsx_download(filename: str, rows: Iterable[Sequence[object]]) -> Response:
    """A workbook in which text stays text: an ID keeps its zeros, and nothing is a formula."""
    from xlsxwriter import Workbook  # slow to import, and seldom needed

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        text, heading = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell, text if number else heading)
                else:
                    sheet.write_number(number, column, cell)
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 200, 22)
    return attachment(filename, [file.getvalue()], XLSX)


def attachment(filename: str, content: str | Iterable[bytes], mimetype: str) -> Response:
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
