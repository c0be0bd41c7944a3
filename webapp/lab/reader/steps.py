"""Turns the bytes of a file into a table, step by step."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from game import Refusal
from webapp.lab.reader import names
from webapp.lab.reader.columns import columns_of, evened, propose_labels
from webapp.lab.reader.costs import cells_of, priced
from webapp.lab.reader.headings import split_header
from webapp.lab.reader.long_tables import pivot, propose_long
from webapp.lab.reader.moments import put_in_order
from webapp.lab.reader.reading import EMPTY, Reading, listed, named
from webapp.lab.reader.roles import apply_choices, check_names, propose_roles
from webapp.lab.reader.rows import NumberRows, leave_out_gaps
from webapp.lab.reader.totals import leave_out_totals
from webapp.lab.reader.values import Values
from webapp.spreadsheets import read_grid
from webapp.spreadsheets.cells import PAIRS, quoted
from webapp.spreadsheets.grid import Grid
from webapp.spreadsheets.limits import MAX_LABELS, MAX_MAGNITUDE, check_size
from webapp.spreadsheets.row_choices import marks_of
from webapp.spreadsheets.table_rounds import Table
from webapp.spreadsheets.text import SEPARATORS


def read_table(data: bytes, reading: Reading | None = None) -> Table:
    """The table in a CSV, TSV or xlsx file. Anything else raises a Refusal that names the cause.

    >>> table = read_table(b"day;Bus;Bike\\nMon;31,5;25\\nTue;28;26,5\\n")
    >>> table.experts, table.labels, table.costs.tolist()
    (('Bus', 'Bike'), ('Mon', 'Tue'), [[31.5, 25.0], [28.0, 26.5]])
    """
    reading = reading or Reading()
    return table_in(read_body(data, reading), reading)


def read_body(data: bytes, reading: Reading) -> Grid:
    """The rows below the header."""
    grid = read_grid(data, reading.choices.sheet, reading.choices.encoding)
    reading.notes += about_file(grid, reading)
    header, body = split_header(grid, reading)
    is_kept = marks_of(reading.choices.rows, body.numbers) >= 0
    sampled = body.only(is_kept) if reading.choices.rows and is_kept.any() else body
    reading.columns, reading.count = columns_of(header, sampled), len(body.lines)
    return body


def table_in(body: Grid, reading: Reading) -> Table:
    body = evened(body, reading)
    apply_choices(reading, is_complete=False)
    propose_labels(reading, body)
    propose_roles(reading)
    if not (is_long := propose_long(reading, body)):
        apply_choices(reading, is_complete=True)
        check_size(len(body.lines) - 10, len(reading.experts))  # the ten may be totals
    rows = read_rows(body, reading)
    if is_long:
        pivot(rows)
        apply_choices(reading, is_complete=True)
        propose_roles(reading)
        check_names(reading)
        rows.keep_played()
        leave_out_totals(rows)
    leave_out_gaps(rows)
    check_size(len(rows.values), len(reading.experts))
    noun = put_in_order(rows)
    cells = reading.settled["cells"] = cells_of(rows)
    return replace(
        priced(rows, cells, noun), notes=(*reading.notes, *about_columns(reading, rows.words))
    )


def read_rows(body: Grid, reading: Reading) -> NumberRows:
    """The rows that hold values."""
    check_names(reading)
    if len(labelled := reading.having("label") + reading.having("names")) > MAX_LABELS:
        raise Refusal(f"With {labelled[MAX_LABELS]}, over {MAX_LABELS} columns hold labels.")
    labels = {column: body.column(column.index) for column in labelled}
    values = Values(body, reading, played := reading.experts + reading.outcomes)
    rows = NumberRows(reading, played, values.read(), labels, body.numbers, values.words)
    if (empty := np.isnan(rows.values)).any():
        rows.leave_out(empty.sum(axis=1) == len(played), "for holding no value")
    leave_out_totals(rows)  # first, since a total still counts the rows that are struck out
    rows.leave_out(marks_of(reading.choices.rows, rows.numbers) < 0, "as you chose")
    if (wrong := abs(rows.values) > MAX_MAGNITUDE).any():
        row, position = divmod(int(wrong.argmax()), len(played))
        raise values.refusal(rows.shown(row), played[position])
    return rows


def about_file(grid: Grid, reading: Reading) -> Iterator[str]:
    if not grid.encoding.startswith("utf"):
        advice = "" if reading.choices.encoding else " If a name looks wrong, choose its encoding."
        reading.settled["encoding"] = grid.encoding
        yield f"The file is not UTF-8, and was read as {grid.encoding}.{advice}"
    if grid.separator and any(grid.joiner in line for line in grid.lines[:100]):
        yield f"Cells are separated by {SEPARATORS[grid.separator]}."
    if grid.sheet:
        others = [quoted(other) for other in grid.sheets if other != grid.sheet]
        skipped = f", and not {listed(others)}" if others else ""
        reading.settled["sheet"], reading.sheets = grid.sheet, [*grid.sheets]
        yield f"The table is on the sheet {quoted(grid.sheet)}{skipped}."


def about_columns(reading: Reading, words: set[str]) -> Iterator[str]:
    if reading.settled["decimal"] == "comma":
        yield "The decimal mark is a comma."
    if labels := reading.having("label"):
        yield f"The rounds are labelled by {named(labels)}."
    yield (
        f"The outcome is {reading.outcomes[0]}."
        if reading.outcomes
        else "No column is the outcome."
    )
    if truths := [each for each in reading.experts if names.is_truth(each.name)]:
        yield f"Played as experts, though named as outcomes often are: {named(truths)}."
    known = [*PAIRS, "/".join(reading.own_calls)]
    if pairs := [pair for pair in known if words.intersection(pair.split("/"))]:
        yield f"Calls are written {' and '.join(pairs)}, for up and down."
    ignored = [each for each in reading.having("ignored") if each.name or each.reason != EMPTY]
    for why in dict.fromkeys(each.reason for each in ignored):
        yield f"Left out {why}: {named([each for each in ignored if each.reason == why])}."
