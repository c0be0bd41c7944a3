"""Cuts a grid into columns, and tells those of numbers or calls from labels and empty ones."""

import re
from dataclasses import replace
from itertools import repeat, zip_longest
from operator import itemgetter

import numpy as np

from game import Refusal
from webapp.lab.reader import names
from webapp.lab.reader.reading import EMPTY, TEXT, Ambiguity, Column, Reading, named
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
        Column(" ".join(name.split()), column_key(index), cells, index)
        for index, (name, *cells) in enumerate(zip_longest(header, *sample, fillvalue=""))
    ]


def evened(body: Grid, reading: Reading) -> Grid:
    """Pad short rows, and refuse one with a cell too many, which may have slipped sideways."""
    columns, lines = reading.columns, body.lines.copy()
    joins = np.fromiter(map(str.count, lines, repeat(body.joiner)), int)
    last = max(columns, key=lambda each: (bool(each.name), each.index))
    is_longer = joins > max(np.bincount(joins).argmax(), last.index)
    for row in np.flatnonzero(is_longer & (marks_of(reading.choices.rows, body.numbers) >= 0)):
        if len(cells := body.cells(row)) > last.index + (not names.REMARK.fullmatch(last.said)):
            reading.rows[number := int(body.numbers[row])] = ""
            raise Refusal(
                f"Row {number}, {column_key(len(cells) - 1)} holds {quoted(cells[-1])}, "
                "but the row has more cells than the others. Look for a stray separator in it."
            )
    for row in np.flatnonzero(joins < len(columns) - 1):
        lines[row] += body.joiner * (len(columns) - 1 - joins[row])
    return replace(body, lines=lines)


def propose_labels(reading: Reading, body: Grid) -> None:
    """Mark the labels and the columns to leave out. The rest stay experts, for now."""
    columns, leading = reading.columns, True
    blank = [each.index for each in columns if all(map(is_missing, each.cells))]
    rows = map(str.split, body.lines, repeat(body.joiner))
    rest = set(map(itemgetter(*blank, blank[0]), rows)) if blank else set()
    unsampled = dict(zip(blank, map(set, zip(*rest, strict=True)), strict=False))
    truths = reading.outcomes or [each for each in columns if names.is_truth(each.name)]
    has_calls = any(is_call(each.cells[0]) for each in truths)
    calling = with_own_calls(reading, truths)
    for column in columns:
        cells = [cell for cell in unsampled.get(column.index, column.cells) if not is_missing(cell)]
        if column.index in body.hidden:
            column.leave_out("as hidden in the workbook")
        elif column.chosen or column in calling:
            pass
        elif not cells:
            column.leave_out(EMPTY)
        elif is_named_label(column):
            column.role = "label"
        elif is_text(column, cells, may_be_calls=has_calls and not leading):
            column.leave_out(TEXT)
            if leading and not names.REMARK.fullmatch(column.said):
                column.role = "label"
        elif numbers_rows(column, columns[column.index + 1 :] if leading else None):
            column.role = "label"
        elif calling:  # such as the odds of one word, though nothing says of which
            column.leave_out("as no calls")
        leading &= column.role != "expert"
    propose_durations(reading)


def propose_durations(reading: Reading) -> None:
    """Play columns of times such as 1:05. Beside enough numbers, those are times of day."""
    times = [each for each in reading.columns if each.reason == TEXT and holds_times(each)]
    numbers = [each for each in reading.experts if not holds_times(each)]
    if len(times) <= len(numbers):
        return
    if not all(each.chosen for each in numbers):
        cause = f"{named(times)} hold times, but {named(numbers)} plain numbers. Which are experts?"
        raise Ambiguity(cause, times + numbers)
    steps = np.diff([*map(minutes, times[0].cells[:FIRST_ROWS])])
    if not times[0].index and sum(steps > 0) > 0.7 * len(steps):
        raise Ambiguity(f"The times in {times[0]} keep rising. Are they labels?", times[:1])
    for column in () if numbers else times:
        column.role, column.reason = "expert", ""


def with_own_calls(reading: Reading, truths: list[Column]) -> set[Column]:
    """The columns that use the outcome's own two words, if some expert is among them."""

    def words(column: Column) -> set[str]:
        return {plain(cell) for cell in set(column.cells) if not is_missing(cell)}

    for pair in map(words, truths):
        is_pair = len(pair) == 2 and not any(map(is_value, pair))
        if is_pair and len(calling := {each for each in reading.columns if words(each) & pair}) > 1:
            reading.own_calls = tuple(sorted(pair))
            return calling
    return set()


def is_text(column: Column, cells: list[str], may_be_calls: bool) -> bool:
    if names.EXPERT.search(column.said) and names.is_label(column.name):
        return True  # such as model_id
    if all(map(is_value, cells[:3])) or sum(map(is_value, cells)) >= len(cells) / (
        5 if column.index else 2
    ):
        return False
    if not column.name or names.EXPERT.fullmatch(column.said):
        return True
    # In the first column, 3/4 is a date.
    meant = [
        each for each in filter(MEANT_AS_NUMBER.fullmatch, cells) if column.index or "/" not in each
    ]
    return 2 * len(meant) <= len(cells) and not (may_be_calls and len(set(cells)) == 2)


def is_named_label(column: Column) -> bool:
    """Whether it is named as a label and looks like one. A "time" may be what a trip costs."""
    if not names.is_label(column.name) or names.EXPERT.search(column.said):
        return False
    steps = np.diff(values := first_numbers(column))
    is_erratic = 4 * min(sum(steps > 0), sum(steps < 0)) > len(steps)
    is_measured = len(set(values)) == len(values) and not all(map(float.is_integer, values))
    return not (is_erratic and (is_measured or column.said == "time"))


def first_numbers(column: Column) -> list[float]:
    return [value for value in map(any_number, column.cells[:FIRST_ROWS]) if value is not None]


def numbers_rows(column: Column, after: list[Column] | None) -> bool:
    """Whether its numbers count or date the rows. `after` is None once an expert has come."""
    if all(map(COMPACT_DATE.fullmatch, column.cells[:3])):
        return True
    is_named = bool(names.ROW_NUMBER.fullmatch(column.said))
    values = first_numbers(column) if is_named or after else []
    if is_named and after is not None:
        orderly = values == sorted(values) or all(map(float.is_integer, values))
        return orderly and (len(values) < 3 or not set(values) <= {0, 1})
    if len(values) < 3 or set(np.diff(values)) != {1}:
        return False
    rest = (any_number(cell) or 0 for other in after or () for cell in other.cells)
    if len(values) == FIRST_ROWS or all(0 <= value <= 1 for value in rest):
        return True
    if len(values) > 3 and values[0] in (0, 1):
        raise Ambiguity(f"The numbers in {column} go up by 1 each row. Are they labels?", [column])
    return False
