"""Gives each expert a column, in a long table that has a row for each round and expert.

Such a table repeats each round's labels, once for each name in one of its columns.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import count
from unicodedata import normalize

import numpy as np

from webapp.lab.reader import names
from webapp.lab.reader.moments import WEEKDAY, is_date, time_columns
from webapp.lab.reader.reading import (
    BY_OUTCOME,
    TEXT,
    Ambiguity,
    Column,
    Reading,
    named,
)
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.cells import quoted
from webapp.spreadsheets.grid import SAMPLE_ROWS, Grid, Integers
from webapp.spreadsheets.limits import check_size

BY_LONG = "--long ROUND EXPERT VALUE, or --role NAME label if each row is a round"


def firsts_of(keys: Iterable[Hashable]) -> Integers:
    """For each key, the position at which it first appears."""
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, keys, count()), np.intp)


def kinds_in(body: Grid) -> Callable[..., int]:
    """A function that counts how many different rows some columns have between them."""

    @cache
    def hashes(column: Column) -> Integers:
        return np.fromiter(map(hash, body.column(column.index)), np.int64) * (2 * column.index + 1)

    @cache
    def kinds(*columns: Column) -> int:
        joint = sum(map(hashes, set(columns)), np.zeros(1, np.int64))
        return 1 + int(np.count_nonzero(np.diff(np.sort(joint))))

    return kinds


def holds_names(column: Column) -> bool:
    return column.reason == TEXT and 3 * column.cells.count("") < len(column.cells)


def is_named_so(column: Column) -> bool:
    return column.chosen or bool(names.EXPERT.search(column.said))


def propose_long(reading: Reading, body: Grid) -> bool:
    """Whether the table is long. If so, find its columns of names and of values, and its labels."""
    kinds, rows, values = kinds_in(body), len(body.lines), reading.experts
    labels = [each for each in reading.columns if each.role == "label" or holds_names(each)]

    def key_of(by: Column) -> list[Column]:
        """The labels that best tell an expert's rows apart, while making the fewest rounds."""
        chosen = [each for each in labels if each.chosen]
        # A label that is new in every row, or that follows from the expert, is not the round's.
        free = [each for each in labels if kinds(each) < rows and kinds(each, by) > kinds(by)]
        keys = [time_columns(free)[0], *([each] for each in free), free]
        return chosen + max(keys, key=lambda key: (kinds(by, *key, *chosen), -kinds(*key)))

    def could_name_experts(by: Column) -> bool:
        """Whether rounds repeat, with each name about once in each, and with one outcome."""
        moment, _ = time_columns([each for each in reading.having("label") if each is not by])
        if kinds(*moment) >= rows - 1:
            return False
        rounds = kinds(*(key := key_of(by)))
        return 1 < rounds < rows - 1 and (
            is_named_so(by)
            or (
                not all(is_date(cell) or WEEKDAY.match(cell) for cell in by.cells)
                and rounds * kinds(by) <= 3 * rows
                and kinds(by, *key) >= 0.9 * rows
                and kinds(*key, *reading.outcomes) <= 1.2 * rounds
            )
        )

    def numbers_experts(by: Column) -> bool:
        """Whether nearly every round has each of its numbers once, which costs would not."""
        rounds = kinds(*labels)
        return 2 < rounds < rows and rounds * kinds(by) <= 1.2 * rows <= 1.2 * kinds(by, *labels)

    found, value = reading.having("names"), [each for each in values if each.chosen]
    valued = [each for each in values if names.VALUE.search(each.said)]
    if not found and len(value) < 2:
        numbered = [each for each in values if valued and names.EXPERT.fullmatch(each.said)]
        found = [*filter(holds_names, labels), *(numbered or filter(numbers_experts, values[:3]))]
        found = [
            each for each in found if 1 < len({*each.cells}) < len(each.cells) and not each.chosen
        ]
        found = [*filter(could_name_experts, [*filter(is_named_so, found)][:1] or found)]
    if found[1:] or (found and found[0] in values and not is_named_so(found[0])):
        which = f"Which of {named(found)} names" if found[1:] else f"Does {found[0]} name"
        cause = f"Rounds repeat, as in a long table. {which} its experts?"
        raise Ambiguity(cause, found, BY_LONG)
    if not (found and values):
        return False
    key = key_of(by := found[0])
    # What is the same for all the experts of a round is a label or the outcome.
    same = [each for each in labels + values if kinds(*key, each) == kinds(*key)]
    for column in labels:
        column.leave_out("as no part of the long table")
        if column in same:
            column.role = "label"
    by.role = "names"
    if len(values := reading.experts) > 1 and is_named_so(by):
        truths = [each for each in values if each in same and kinds(each) > 1 and not each.chosen]
        if truths and not (reading.outcomes or reading.choices.has_no_outcome):
            cause = f"Each round has one value of {named(truths)}. Is that the outcome?"
            raise Ambiguity(cause, truths, BY_OUTCOME)
        value = value or valued or [each for each in values if each not in same]
    if len(value := value or values) > 1:
        cause = f"Rounds repeat, as in a long table whose experts are named in {by}."
        cause += f" If it is one, which of {named(value)} holds their values?"
        raise Ambiguity(cause, [by, *value], BY_LONG)
    for column in {*values} - {*value}:
        column.leave_out("as no part of the long table")
    return True


def pivot(rows: NumberRows) -> None:
    reading, (value, *outcomes) = rows.reading, rows.played
    (by,) = reading.having("names")
    tidied = cache(lambda name: " ".join(normalize("NFC", name).split()))
    experts = list(map(tidied, rows.labels.pop(by)))
    firsts, column = np.unique(firsts_of(experts), return_inverse=True)
    keys = zip(*rows.labels.values(), [""] * len(experts), strict=True)
    starts, row = np.unique(firsts_of(keys), return_inverse=True)
    check_size(len(starts), len(firsts))
    seen = firsts_of((row * len(firsts) + column).tolist())
    if twice := int((seen != np.arange(len(seen))).argmax()):
        both = f"Rows {rows.shown(seen[twice])} and {rows.shown(twice)}"
        cause = f"{both} both give {quoted(experts[twice])} a value. Which label tells them apart?"
        raise Ambiguity(cause, option="--role NAME label or --strike ROW")
    wide = np.full((len(starts), len(firsts) + len(outcomes)), np.nan)
    wide[row, column], truths = rows.values[:, 0], rows.values[:, -1]
    if outcomes:
        np.fmax.at(wide[:, -1], row, truths)
        if (differs := truths < wide[row, -1]).any():
            cause = f"Row {rows.shown(differs.argmax())} has another outcome than the rest of its"
            raise Ambiguity(f"{cause} round. Does {by} really name the experts?", [by], BY_LONG)
    rows.take(starts)
    added = [Column(experts[first], experts[first], [], pivoted=True) for first in firsts]
    rows.played, rows.values = added + outcomes, wide
    for each, sample in zip(rows.played, wide[:SAMPLE_ROWS].T.tolist(), strict=True):
        each.cells = [f"{x:.12g}" for x in sample]
    reading.columns += added
    reading.notes.append(
        f"The table is long: {by} names the experts, and {value} has their values."
    )
