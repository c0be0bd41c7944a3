"""Gives each expert a column, in a long table that has a row for each round and expert.

Such a table repeats each round's labels, once for each name in one of its columns.
"""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import count
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from webapp.lab.reader import names
from webapp.lab.reader.limits import check_size
from webapp.lab.reader.moments import NO_YEAR, WEEKDAY, is_date, time_columns
from webapp.lab.reader.reading import Column, Reading, doubt, named
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.cells import quoted
from webapp.spreadsheets.grid import SAMPLE_ROWS, Grid

OPTION = "--long ROUND EXPERT VALUE, or --role NAME label if each row is a round"


def firsts_of(keys: Iterable[Hashable]) -> NDArray[np.intp]:
    """For each key, the position at which it first appears."""
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, keys, count()), np.intp)


class Repeats:
    """How the cells of a file's columns repeat."""

    def __init__(self, reading: Reading, body: Grid) -> None:
        self.reading, self.rows = reading, len(body.lines)
        self.cells = cache(lambda column: body.column(reading.columns.index(column)))
        self.firsts = cache(lambda column: firsts_of(self.cells(column)))
        self.kinds = cache(self.count_kinds)
        self.labels = [
            each for each in reading.columns if each.role == "label" or holds_names(each)
        ]

    def count_kinds(self, *columns: Column) -> int:
        """How many different rows these columns have between them."""
        joint = np.zeros(self.rows, np.intp)
        for column in dict.fromkeys(columns):
            if joint.max() > 2**40:  # or one more column would not fit in 64 bits
                joint = np.unique(joint, return_inverse=True)[1]
            joint = joint * self.rows + self.firsts(column)
        return 1 + int(np.count_nonzero(np.diff(np.sort(joint))))

    def key(self, by: Column) -> list[Column]:
        """The labels that best tell an expert's rows apart, while making the fewest rounds."""
        chosen = [each for each in self.labels if each.chosen]
        # A label that is new in every row, or that follows from the expert, is not the round's.
        free = [
            each
            for each in self.labels
            if self.kinds(each) < self.rows and self.kinds(each, by) > self.kinds(by)
        ]
        keys = [time_columns(free)[0], *([each] for each in free), free]
        best = max(keys, key=lambda key: (self.kinds(by, *key, *chosen), -self.kinds(*key)))
        return chosen + best

    def could_name_experts(self, by: Column) -> bool:
        """Whether rounds repeat, with each name about once in each, and with one outcome."""
        moment = time_columns([each for each in self.reading.having("label") if each is not by])[0]
        if any(len(set(self.cells(each))) >= self.rows - 1 for each in moment):
            return False
        key = self.key(by)
        rounds = self.kinds(*key)
        return 1 < rounds < self.rows - 1 and (
            is_named_so(by)
            or (
                not all(is_date(c) or WEEKDAY.match(c) or NO_YEAR.fullmatch(c) for c in by.cells)
                and rounds * self.kinds(by) <= 3 * self.rows
                and self.kinds(by, *key) >= 0.9 * self.rows
                and self.kinds(*key, *self.reading.having("outcome")) <= 1.2 * rounds
            )
        )


def holds_names(column: Column) -> bool:
    return column.reason == "text" and 3 * column.cells.count("") < len(column.cells)


def is_named_so(column: Column) -> bool:
    return column.chosen or bool(names.EXPERT.search(names.words(column.name)))


def propose_long(reading: Reading, body: Grid) -> None:
    """If the table is long, find its columns of names and of values, and its rounds' labels."""
    repeats, values = Repeats(reading, body), reading.having("expert")
    found = reading.having("names")
    valued = [each for each in values if names.VALUE.search(names.words(each.name))]
    if not found and sum(each.chosen for each in values) < 2:
        numbered = [each for each in values if names.EXPERT.fullmatch(names.words(each.name))]
        found = [
            each
            for each in [*filter(holds_names, reading.columns), *(numbered if valued else [])]
            if 1 < len(set(each.cells)) < len(each.cells) and not each.chosen
        ]
        found = [*filter(repeats.could_name_experts, [*filter(is_named_so, found)][:1] or found)]
    if len(found) > 1:
        cause = f"Rounds repeat, as in a long table. Which of {named(found)} names its experts?"
        raise doubt(found, cause, OPTION)
    if not (found and values):
        return
    (by,), key = found, repeats.key(found[0])
    by.role, rounds = "names", repeats.kinds(*key)
    values = [each for each in values if each is not by]
    for column in repeats.labels:
        if repeats.kinds(*key, column) == rounds:
            column.role = "label"
        elif column is not by:
            column.leave_out("spare")
    value = [each for each in values if each.chosen]
    if is_named_so(by) and len(values) > 1:
        # What is the same for all the experts of a round is a label or the outcome.
        same = [each for each in values if repeats.kinds(*key, each) == rounds]
        truths = [each for each in same if repeats.kinds(each) > 1 and not each.chosen]
        if truths and not (reading.having("outcome") or reading.choices.has_no_outcome):
            cause = f"Each round has one value of {named(truths)}. Is that the outcome?"
            raise doubt(truths, cause, "--outcome NAME or --no-outcome")
        value = value or valued or [each for each in values if each not in same]
    if len(value := value or values) > 1:
        cause = f"Rounds repeat, as in a long table whose experts are named in {by}."
        cause += f" If it is one, which of {named(value)} holds their values?"
        raise doubt([by, *value], cause, OPTION)
    for column in {*values} - {*value}:
        column.leave_out("spare")


def pivot(rows: NumberRows) -> None:
    reading = rows.reading
    (by,), (value,) = reading.having("names"), reading.having("expert")
    tidied = {name: " ".join(normalize("NFC", name).split()) for name in set(rows.labels[by])}
    experts = list(map(tidied.__getitem__, rows.labels.pop(by)))
    firsts, column = np.unique(firsts_of(experts), return_inverse=True)
    keys = zip(*rows.labels.values(), [""] * len(experts), strict=True)
    starts, row = np.unique(firsts_of(keys), return_inverse=True)
    check_size(len(starts), len(firsts))
    seen = firsts_of((row * len(firsts) + column).tolist())
    if twice := int((seen != np.arange(len(seen))).argmax()):
        both = f"Rows {rows.shown(seen[twice])} and {rows.shown(twice)}"
        cause = f"{both} both give {quoted(experts[twice])} a value for one round."
        option = "--role NAME label or --strike ROW"
        raise doubt([], f"{cause} Is there a label that tells them apart?", option)
    outcomes = reading.having("outcome")
    wide = np.full((len(starts), len(firsts) + len(outcomes)), np.nan)
    wide[row, column] = rows.values[:, rows.played.index(value)]
    for outcome in outcomes:
        truths = rows.values[:, rows.played.index(outcome)]
        np.fmax.at(wide[:, -1], row, truths)
        if (differs := truths < wide[row, -1]).any():
            cause = f"Row {rows.shown(differs.argmax())} has another outcome than the rest of its"
            raise doubt([by], f"{cause} round. Does {by} really name the experts?", OPTION)
    rows.take(starts)
    added = [Column(experts[first], experts[first], [], pivoted=True) for first in firsts]
    for each, sample in zip(added + outcomes, wide[:SAMPLE_ROWS].T.tolist(), strict=True):
        each.cells = [f"{x:.12g}".replace("nan", "") for x in sample]
    rows.played, rows.values = added + outcomes, wide
    reading.columns += added
    reading.notes.append(
        f"The table is long: {by} names the experts, and {value} has their values."
    )
