"""Turns the played columns into numbers: NaN for an empty cell, and infinity for a wrong one."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from operator import itemgetter

import numpy as np

from game.vocabulary import Vector
from webapp.lab.reader.limits import MAX_MAGNITUDE
from webapp.lab.reader.reading import Ambiguity, Column, Reading
from webapp.spreadsheets.cells import CALLS, MARKS, TIME, is_call, is_missing, number, plain, quoted
from webapp.spreadsheets.grid import Grid

BLOCK_CELLS = 100_000  # an unusual cell slows down only the block that it is in
# Where commas separate cells, a comma in a number groups thousands. Semicolons are chosen to free
# the comma for decimals, but many programs write points with them too. Tabs tell nothing.
CUSTOMARY = {",": {".": "point", ",": "point"}, ";": {",": "comma"}}


def minutes(cell: str) -> float:
    """A time written as h:mm or h:mm:ss, in minutes, or else NaN."""
    parts = TIME.fullmatch(cell.strip())
    return 60 * int(parts[1]) + int(parts[2]) + int(parts[3] or 0) / 60 if parts else math.nan


def holds_times(column: Column) -> bool:
    first = column.cells[:5]
    return 2 * sum(map(bool, map(TIME.fullmatch, first))) > len(first)


class Values:
    def __init__(self, body: Grid, reading: Reading, played: list[Column]) -> None:
        places = {column: index for index, column in enumerate(reading.columns)}
        self.body, self.played, self.places = body, played, [places[each] for each in played]
        self.pick = itemgetter(*self.places, self.places[0])  # of one it would return no tuple
        self.words: set[str] = set()  # the calls that were met
        self.reading = reading
        # One form for the whole table, because beside 1:02:10, 59:30 would not be hours.
        times = [cell for each in filter(holds_times, played) for cell in each.cells]
        self.time = max(filter(TIME.fullmatch, times), key=lambda t: t.count(":"), default="")
        if self.time:
            reading.notes.append(f"Times are in minutes: {self.time} is {minutes(self.time):g}.")
        reading.settled["decimal"] = self.decimal = reading.choices.decimal or self.decimal_mark()
        outcomes = [cell for each in reading.having("outcome") for cell in each.cells]
        self.calls = dict(zip(reading.own_calls, (1.0, 0.0), strict=False))
        if 2 * sum(map(is_call, outcomes)) > len(outcomes):
            self.calls = dict(CALLS)
        if not any("+" in column.cells for column in played):
            self.calls.pop("-", None)  # without a plus, a dash is how people write "missing"

    def marked_cells(self) -> Iterator[tuple[int, str]]:
        """The cells with a point or a comma, each with the number of its row."""
        for row, line in enumerate(self.body.lines):
            if "." in line or "," in line:
                for cell in self.pick(line.split(self.body.joiner)):
                    if "." in cell or "," in cell:
                        yield self.body.numbers[row], cell.strip()

    def decimal_mark(self) -> str:
        """The table's decimal mark. The first number that can be read only one way decides it."""
        if self.body.joiner == ",":
            return "point"
        doubt = None
        for row, cell in self.marked_cells():
            fitting = [name for name in MARKS if number(cell, MARKS[name]) is not None]
            if len(fitting) == 1:
                return fitting[0]
            if fitting and not doubt:
                doubt = row, cell
        return self.likely_mark(*doubt, self.body.separator) if doubt else "point"

    def likely_mark(self, row: int, cell: str, separator: str | None) -> str:
        """The decimal mark of a table in which every number reads both ways, as this cell does."""
        if not separator:
            return "point"
        mark = "." if "." in cell else ","
        for column in self.played:  # as decimals, 426 and 1.230 would be 426.000 or 1.23
            whole = [int(each) for each in column.cells if each.isdecimal() and len(each) < 99]
            padded = any(mark in each and each.endswith("0") for each in column.cells)
            if padded and 0 < max(whole, default=0) < 1000:
                return "comma" if mark == "." else "point"
        if customary := CUSTOMARY.get(separator, {}).get(mark):
            return customary
        small, large = sorted(number(cell, each) or 0 for each in MARKS.values())
        cause = f"Row {row} holds {quoted(cell)}, which could be {large:.0f} or {small:g}."
        raise self.reading.question("decimal", f"{cause} Which is the decimal mark?", *MARKS)

    def read(self) -> Vector:
        lines = self.body.lines
        step = max(1, BLOCK_CELLS // (self.places[-1] + len(self.places)))
        return np.concatenate([self.block(lines[i : i + step]) for i in range(0, len(lines), step)])

    def block(self, lines: list[str]) -> Vector:
        joiner, pointed = self.body.joiner, lines
        if self.decimal == "comma":  # points become something that numpy will not take for decimals
            pointed = [line.replace(".", "?").replace(",", ".") for line in lines]
        with suppress(ValueError):
            return np.loadtxt(
                pointed, delimiter=joiner, usecols=self.places, comments=None, ndmin=2
            )
        cells = chain.from_iterable(self.pick(line.split(joiner)) for line in lines)
        return np.fromiter(map(cache(self.value), cells), float).reshape(len(lines), -1)[:, :-1]

    def value(self, cell: str) -> float:
        if (word := plain(cell)) in self.calls:
            self.words.add(word)
            return self.calls[word]
        if (value := number(cell, MARKS[self.decimal])) is not None:
            return value
        if self.time and TIME.fullmatch(word) and word.count(":") == self.time.count(":"):
            return minutes(word)
        return math.nan if is_missing(cell) else math.inf

    def complaint(self, row_number: int, position: int) -> str:
        line = self.body.lines[self.body.numbers.searchsorted(row_number)]
        cell = line.split(self.body.joiner)[self.places[position]].strip()
        why = "which is not a number"
        if number(cell, MARKS[self.decimal]) is not None:
            why = f"which is too large: the limit is {MAX_MAGNITUDE:g}"
        elif any(number(cell, mark) is not None for mark in MARKS.values()):
            why = f"but the table’s decimal mark is a {self.decimal}"
        elif self.time:
            why = f"which is not written as the other times are, such as {self.time}"
        elif self.calls or self.played[position].role == "outcome":
            why = "which is neither a number nor a call (1/0, up/down, yes/no, +/-)"
        elif plain(cell) in CALLS:
            raise Ambiguity(
                f"Row {row_number}, {self.played[position]} holds the call {quoted(cell)}, but the "
                "table has no outcome of calls. Which column holds what happened?",
                "--outcome NAME",
            )
        return f"Row {row_number}, {self.played[position]} holds {quoted(cell)}, {why}."
