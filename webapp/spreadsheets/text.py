"""A CSV or TSV file, or pasted text, as a grid."""

import csv
import re
from itertools import islice

from game import Refusal
from webapp.spreadsheets.cells import is_value
from webapp.spreadsheets.grid import UNIT_SEPARATOR, Grid
from webapp.spreadsheets.limits import check_area
from webapp.spreadsheets.reading import Reading

# In order of preference: commas come last because they also turn up inside numbers.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# Excel hides its `sep=;` line, so that has no row number. A chat puts fences round a table.
NO_ROWS = re.compile(r'^\ufeff*(?:"?sep=[\t;|,]"?[\t;|, ]*\n|\s*```\w*)?', re.IGNORECASE)


def read_text(data: bytes, reading: Reading) -> Grid:
    from charset_normalizer import from_bytes  # the server has its workers read most tables

    if reading.choices.sheet:
        raise Refusal("Only an xlsx workbook has sheets, and this file is not one.")
    # A table is no prose, and judged by its look even sound UTF-8 is taken for something else. With
    # a sample of one byte, the first encoding that fits the whole file wins.
    allowed = [reading.choices.encoding] if reading.choices.encoding else ENCODINGS
    found = from_bytes(data, 1, 1, 99, cp_isolation=allowed, preemptive_behaviour=False).best()
    if found is None or "\0" in (text := str(found)):
        kind = " ".join(filter(None, (reading.choices.encoding, "text")))
        raise Refusal(f"The file is neither {kind} nor an xlsx workbook. Save it as CSV or xlsx.")
    if not found.encoding.startswith("utf"):
        advice = "" if reading.choices.encoding else " If a name looks wrong, choose its encoding."
        reading.settled["encoding"] = found.encoding
        reading.notes.append(f"The file is not UTF-8, and was read as {found.encoding}." + advice)
    text = text.replace(UNIT_SEPARATOR, " ").replace("\r\n", "\n").replace("\r", "\n")
    text = NO_ROWS.sub("", text, count=1).rstrip("`\n")
    check_area(rows=text.count("\n"))
    lines = text.split("\n")
    ends = [*islice(filter(None, lines), 20), *islice(filter(None, reversed(lines)), 5)]
    separator = max(SEPARATORS, key=lambda each: values_cut_out(ends, each))
    check_area(columns=max(line.count(separator) for line in ends or [""]))
    check_area(cells=text.count(separator))
    if separator in text:
        reading.notes.append(f"Cells are separated by {SEPARATORS[separator]}.")
    if '"' not in text:
        return Grid.of(lines, separator, separator)
    # Strict, or a quote left open would swallow the rows below it.
    ended = (line + "\n" for line in lines)
    rows: list[str] = []
    try:
        cut = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
        rows.extend(map(UNIT_SEPARATOR.join, cut))
    except csv.Error:
        cause = "has a quotation mark that is not closed at the end of its cell"
        raise Refusal(f"Row {len(rows) + 1} {cause}.") from None
    return Grid.of(rows, UNIT_SEPARATOR, separator)


def values_cut_out(lines: list[str], separator: str) -> tuple[int, bool]:
    rows = csv.reader((line[:300] for line in lines), delimiter=separator, skipinitialspace=True)
    values = sum(is_value(cell) for row in rows for cell in row)
    return values, any(separator in line for line in lines)
