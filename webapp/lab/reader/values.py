"""Turns the played columns into numbers: NaN for an empty cell, and infinity for a wrong one."""

import math
from contextlib import suppress
from functools import cache
from itertools import chain
from operator import itemgetter

import numpy as np

from game import Refusal
from game.vocabulary import Vector
from webapp.lab.reader.reading import BY_OUTCOME, Ambiguity, Column, Reading
from webapp.spreadsheets.cells import CALLS, MARKS, TIME, is_call, is_missing, number, plain, quoted
from webapp.spreadsheets.grid import Grid
from webapp.spreadsheets.limits import MAX_MAGNITUDE

BLOCK_CELLS = 100_000  # an unusual cell slows down only the block that it is in


def minutes(cell: str) -> float:
    """A time written as h:mm or h:mm:ss, in minutes, or else NaN."""
    parts = TIME.fullmatch(cell.strip())
    return 60 * int(parts[1]) + int(parts[2]) + int(parts[3] or 0) / 60 if parts else math.nan


def holds_times(column: Column) -> bool:
    first = column.cells[:5]
    return 2 * sum(map(bool, map(TIME.fullmatch, first))) > len(first)


def marks_that_fit(cell: str) -> list[str]:
    return [name for name, mark in MARKS.items() if number(cell, mark) is not None]


class Values:
    def __init__(self, body: Grid, reading: Reading, played: list[Column]) -> None:
        self.body, self.reading, self.places = body, reading, [each.index for each in played]
        self.pick = itemgetter(*self.places, self.places[0])  # of one it would return no tuple
        self.words: set[str] = set()  # the calls that were met
        # One form for the whole table, because beside 1:02:10, 59:30 would not be hours.
        times = [cell for each in filter(holds_times, played) for cell in each.cells]
        self.time = max(filter(TIME.fullmatch, times), key=lambda t: t.count(":"), default="")
        if self.time:
            reading.notes.append(f"Times are in minutes: {self.time} is {minutes(self.time):g}.")
        reading.settled["decimal"] = self.decimal = reading.choices.decimal or self.decimal_mark()
        outcomes = [cell for each in reading.outcomes for cell in each.cells]
        self.calls = dict(zip(reading.own_calls, (1.0, 0.0), strict=False))
        if 2 * sum(map(is_call, outcomes)) > len(outcomes):
            self.calls = dict(CALLS)
        if not any("+" in column.cells for column in played):
            self.calls.pop("-", None)  # without a plus, a dash is how people write "missing"

    def decimal_mark(self) -> str:
        """The table's decimal mark. The first number that can be read only one way decides it."""
        body, doubt = self.body, ""
        for row, line in enumerate(body.lines if body.joiner != "," else ()):
            for cell in self.pick(line.split(body.joiner)) if "." in line or "," in line else ():
                if ("." in cell or "," in cell) and (fitting := marks_that_fit(cell)):
                    if len(fitting) == 1:
                        return fitting[0]
                    if not doubt:
                        small, large = sorted(number(cell, mark) or 0 for mark in ".,")
                        doubt = f"Row {body.numbers[row]} holds {quoted(cell)}, which could be "
                        doubt += f"{large:.0f} or {small:g}. Which is the decimal mark?"
        if doubt and body.separator not in (",", None):  # or else a comma groups thousands
            raise self.reading.question("decimal", doubt, *MARKS)
        return "point"

    def read(self) -> Vector:
        lines = self.body.lines
        step = max(1, BLOCK_CELLS // (max(self.places) + len(self.places)))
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

    def refusal(self, row: int, column: Column) -> Refusal:
        """Why the column's cell in the row of this number could not be read."""
        cell = self.body.cells(self.body.numbers.searchsorted(row))[column.index]
        holds, fitting = f"Row {row}, {column} holds {quoted(cell)}", marks_that_fit(cell)
        why = "which is not a number"
        if self.decimal in fitting:
            why = f"which is too large: the limit is {MAX_MAGNITUDE:g}"
        elif fitting:
            why = f"but the table’s decimal mark is a {self.decimal}"
        elif self.time:
            why = f"which is not written as the other times are, such as {self.time}"
        elif self.calls or column.role == "outcome":
            why = "which is neither a number nor a call (1/0, up/down, yes/no, +/-)"
        elif plain(cell) in CALLS:
            cause = f"{holds}, but the table has no outcome of calls. Which column is it?"
            return Ambiguity(cause, option=BY_OUTCOME)
        return Refusal(f"{holds}, {why}.")
