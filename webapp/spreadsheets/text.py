"""A CSV or TSV file, or pasted text, as a grid."""

import csv
import re
from itertools import islice

from game import Refusal
from webapp.spreadsheets.cells import is_value
from webapp.spreadsheets.grid import UNIT_SEPARATOR, Grid
from webapp.spreadsheets.limits import check_area

# In order of preference: commas come last because they also turn up inside numbers.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# Excel hides its `sep=;` line, so that has no row number. A chat puts fences round a table.
NO_ROWS = re.compile(r'^\ufeff*(?:"?sep=[\t;|,]"?[\t;|, ]*\n|\s*```\w*)?', re.IGNORECASE)


def read_text(data: bytes, encoding: str | None) -> Grid:
    from charset_normalizer import from_bytes  # the server has its workers read files

    # A table is no prose, and judged by its look even sound UTF-8 is taken for something else. With
    # a sample of one byte, the first encoding that fits the whole file wins.
    allowed = [encoding] if encoding else ENCODINGS
    found = from_bytes(data, 1, 1, 99, cp_isolation=allowed, preemptive_behaviour=False).best()
    if found is None or "\0" in (text := str(found)):
        kind = f"{encoding} text" if encoding else "text"
        raise Refusal(f"The file is neither {kind} nor an xlsx workbook. Save it as CSV or xlsx.")
    text = text.replace(UNIT_SEPARATOR, " ").replace("\r\n", "\n").replace("\r", "\n")
    text = NO_ROWS.sub("", text, count=1).rstrip("`\n")
    check_area(rows=text.count("\n"))
    lines = text.split("\n")
    ends = [*islice(filter(None, lines), 20), *islice(filter(None, reversed(lines)), 5)]
    separator = max(SEPARATORS, key=lambda each: evidence_for(each, ends))
    check_area(columns=max(line.count(separator) for line in ends or [""]))
    check_area(cells=text.count(separator))
    is_quoted = '"' in text
    return Grid.of(
        unquoted(lines, separator) if is_quoted else lines,
        UNIT_SEPARATOR if is_quoted else separator,
        separator=separator,
        encoding="utf_8_sig" if found.bom and found.encoding == "utf_8" else found.encoding,
    )


def evidence_for(separator: str, lines: list[str]) -> int:
    """How many of the lines it cuts, plus how many numbers and calls it cuts out of them."""
    rows = (next(csv.reader([line[:300]], delimiter=separator)) for line in lines)
    return sum((len(row) > 1) + sum(map(is_value, row)) for row in rows)


def unquoted(lines: list[str], separator: str) -> list[str]:
    """The rows without their quotation marks, each with its cells joined by UNIT_SEPARATOR."""
    ended, rows = (line + "\n" for line in lines), list[str]()
    try:
        # Strict, or a quote left open would swallow the rows below it.
        cut = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
        rows.extend(map(UNIT_SEPARATOR.join, cut))
    except csv.Error:
        cause = "has a quotation mark that is not closed at the end of its cell"
        raise Refusal(f"Row {len(rows) + 1} {cause}.") from None
    return rows
