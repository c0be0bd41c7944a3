"""Cuts a grid into columns, and tells those of numbers or calls from labels and empty ones."""

import re
from dataclasses import replace
from itertools import pairwise, repeat, zip_longest
from operator import itemgetter

import numpy as np

from game import Refusal
from webapp.lab.reader import names
from webapp.lab.reader.reading import Column, Reading, doubt, named
from webapp.lab.reader.values import holds_times, minutes
from webapp.spreadsheets.cells import any_number, is_call, is_missing, is_value, plain, quoted
from webapp.spreadsheets.grid import FIRST_ROWS, Grid, column_key
from webapp.spreadsheets.row_choices import marks_of

COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
# Such as "12 min" or "#DIV/0!". A column of them must be refused, and not skipped as text.
MEANT_AS_NUMBER = re.compile(
    rf"[~<>]?[+-]?[\d.,]+ ?(?!{names.MONTH}|(st|nd|rd|th|[ap]m)$)"
    r"([^\W\d]+|\*)|\d+/\d\d?|#.*!|[+-]?inf",
    re.IGNORECASE,
)


def columns_of(header: list[str], body: Grid) -> list[Column]:
    sample = body.sample()
    if all(len(row) == len(header) + 1 for row in sample) and not names.is_label(header[0]):
        first = [row[0] for row in sample[:3]]  # R writes a name for each row, but none above them
        if first == ["1", "2", "3"] or (not is_value(first[0]) and names.is_truth(header[0])):
            header = ["", *header]
    return [
        Column(" ".join(name.split()), column_key(index), cells)
        for index, (name, *cells) in enumerate(zip_longest(header, *sample, fillvalue=""))
    ]


def evened(body: Grid, reading: Reading) -> Grid:
    """Pad short rows, and refuse one with a cell too many, which may have slipped sideways."""
    columns, is_kept = reading.columns, marks_of(reading.choices.rows, body.numbers) >= 0
    joins = np.fromiter(map(str.count, body.lines, repeat(body.joiner)), int, len(body.lines))
    usual, lines = np.bincount(joins).argmax() + 1, body.lines.copy()
    width = max((index + 1 for index, column in enumerate(columns) if column.name), default=0)
    ends_in_remarks = width and names.REMARK.fullmatch(names.words(columns[width - 1].name))
    last = width - 1 if ends_in_remarks else width
    for row in np.flatnonzero((joins >= max(usual, width)) & is_kept).tolist():
        if len(cells := body.cells(row)) > last:
            reading.rows[int(body.numbers[row])] = ""
            raise Refusal(
                f"Row {body.numbers[row]}, {column_key(len(cells) - 1)} holds {quoted(cells[-1])}, "
                "but the row has more cells than the others. Look for a stray separator in it."
            )
    for row in np.flatnonzero(joins < len(columns) - 1).tolist():
        lines[row] += body.joiner * (len(columns) - 1 - joins[row])
    return replace(body, lines=lines)


def propose_labels(reading: Reading, body: Grid) -> None:
    """Mark the labels and the columns to leave out. The rest stay experts, for now."""
    blank = [i for i, column in enumerate(reading.columns) if all(map(is_missing, column.cells))]
    rows = map(str.split, body.lines, repeat(body.joiner))
    rest = set(map(itemgetter(*blank, blank[0]), rows)) if blank else set()
    unsampled = dict(zip(blank, map(set, zip(*rest, strict=True)), strict=False))
    truths = reading.having("outcome") or [c for c in reading.columns if names.is_truth(c.name)]
    calls = any(is_call(column.cells[0]) for column in truths)
    reading.own_calls, calling = own_calls(truths, reading.columns)
    leading = True
    for index, column in enumerate(reading.columns):
        cells = [cell for cell in unsampled.get(index, column.cells) if not is_missing(cell)]
        if column.chosen:
            pass
        elif index in body.hidden:
            column.leave_out("hidden")
        elif column in calling:
            pass
        elif not cells:
            column.leave_out("empty")
        elif is_named_label(column):
            column.role = "label"
        elif is_text(column, cells, calls, leading):
            column.leave_out("text")
            if leading and not names.REMARK.fullmatch(names.words(column.name)):
                column.role = "label"
        elif numbers_rows(column, reading.columns[index + 1 :] if leading else None):
            column.role = "label"
        elif calling:  # such as the odds of one word, though nothing says of which
            column.leave_out("no calls")
        leading &= column.role != "expert"
    propose_durations(reading)


def propose_durations(reading: Reading) -> None:
    """Play columns of times such as 1:05. Beside enough numbers, those are times of day."""
    times = [each for each in reading.columns if each.reason == "text" and holds_times(each)]
    numbers = [each for each in reading.having("expert") if not holds_times(each)]
    if len(times) <= len(numbers):
        return
    if unclear := [each for each in numbers if not each.chosen]:
        cause = f"{named(times)} hold times, but {named(unclear)} plain numbers. Which are experts?"
        raise doubt(times + unclear, cause, "--expert NAME, for each")
    first = list(map(minutes, times[0].cells[:FIRST_ROWS]))
    if times[0] is reading.columns[0] and sum(np.diff(first) > 0) > 0.7 * (len(first) - 1):
        cause = f"The times in {times[0]} keep rising. Do they label the rounds?"
        raise doubt(times[:1], cause, "--role NAME label or --role NAME expert")
    for column in () if numbers else times:
        column.role, column.reason = "expert", ""


def own_calls(truths: list[Column], columns: list[Column]) -> tuple[tuple[str, ...], set[Column]]:
    """The outcome's two words and the columns that hold them, if some expert uses them too."""

    def words(column: Column) -> set[str]:
        return {plain(cell) for cell in set(column.cells) if not is_missing(cell)}

    for pair in (words(truth) for truth in truths if not is_value(truth.cells[0])):
        is_pair = len(pair) == 2 and not any(map(is_value, pair))
        if is_pair and len(calling := {each for each in columns if words(each) & pair}) > 1:
            return tuple(sorted(pair)), calling
    return (), set()


def is_text(column: Column, cells: list[str], calls: bool, leading: bool) -> bool:
    if names.EXPERT.search(names.words(column.name)) and names.is_label(column.name):
        return True  # such as model_id
    is_first = column.key == column_key(0)
    enough = len(cells) / (2 if is_first else 5)
    if all(map(is_value, cells[:3])) or sum(map(is_value, cells)) >= enough:
        return False
    if not column.name or names.EXPERT.fullmatch(names.words(column.name)):
        return True
    meant = [cell for cell in cells if MEANT_AS_NUMBER.fullmatch(cell)]
    is_date = is_first and all("/" in cell for cell in meant)  # such as 3/4
    is_calls = calls and not leading and len(set(cells)) == 2  # in words that we do not know
    return (is_date or 2 * len(meant) <= len(cells)) and not is_calls


def is_named_label(column: Column) -> bool:
    """Whether it is named as a label and looks like one. A "time" may be what a trip costs."""
    said = names.words(column.name)
    if not names.is_label(column.name) or names.EXPERT.search(said):
        return False
    values = first_numbers(column)
    steps = np.diff(values)
    is_erratic = 4 * min(sum(steps > 0), sum(steps < 0)) > len(steps)
    is_measured = len(set(values)) == len(values) and not all(map(float.is_integer, values))
    return not (is_erratic and (is_measured or said == "time"))


def first_numbers(column: Column) -> list[float]:
    return [value for value in map(any_number, column.cells[:FIRST_ROWS]) if value is not None]


def numbers_rows(column: Column, after: list[Column] | None) -> bool:
    """Whether its numbers count or date the rows. `after` is None once an expert has come."""
    if all(map(COMPACT_DATE.fullmatch, column.cells[:3])):
        return True
    is_named = bool(names.ROW_NUMBER.fullmatch(names.words(column.name)))
    values = first_numbers(column) if is_named or after else []
    counts = len(values) > 2 and all(b - a == 1 for a, b in pairwise(values))
    if is_named and after is not None:
        orderly = values == sorted(values) or all(value.is_integer() for value in values)
        return orderly and (len(values) < 3 or not set(values) <= {0, 1})
    if not counts or not after:
        return counts and is_named
    rest = (any_number(cell) or 0 for other in after for cell in other.cells)
    if len(values) == FIRST_ROWS or all(0 <= value <= 1 for value in rest):
        return True
    if len(values) > 3 and values[0] in (0, 1):
        cause = (
            f"The numbers in {column} go up by 1 each row. Are they row numbers, or an expert’s?"
        )
        raise doubt([column], cause, "--role NAME label or --role NAME expert")
    return False
