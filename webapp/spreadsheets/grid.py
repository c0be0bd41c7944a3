"""Rows of cells, whichever kind of file they came from."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import compress, repeat
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

# Joins the cells of a row when they may themselves contain the file's separator.
UNIT_SEPARATOR = "\x1f"
FIRST_ROWS, SAMPLE_ROWS, SAMPLE_CELLS = 20, 100, 10_000

Flags = NDArray[np.bool_]
Integers = NDArray[np.intp]


@dataclass(frozen=True)
class Grid:
    """A file's rows. Each stays one string, since numpy reads lines far faster than cells."""

    lines: list[str]  # those that are not blank
    numbers: Integers  # each line's row number, as a spreadsheet shows it
    joiner: str  # what stands between the cells of a line
    separator: str | None = None  # what stood there in the file; None in a workbook
    encoding: str = "utf_8_sig"
    sheet: str = ""
    sheets: Sequence[str] = ()  # all that are visible
    hidden: Container[int] = ()  # columns

    @classmethod
    def of(cls, lines: list[str], joiner: str, **facts: Any) -> "Grid":
        padding = repeat(joiner + " \t\xa0\x1a")  # DOS programs end a file with Ctrl-Z
        filled = bytes(map(bool, map(str.strip, lines, padding)))
        numbers = np.flatnonzero(np.frombuffer(filled, bool)) + 1
        return cls(list(compress(lines, filled)), numbers, joiner, **facts)

    def cells(self, row: SupportsIndex) -> list[str]:
        """The row's cells, up to the last one that is not empty."""
        line = self.lines[row].rstrip(self.joiner + " \t\xa0")
        return list(map(str.strip, line.split(self.joiner)))

    def column(self, index: int) -> list[str]:
        return [line.split(self.joiner, index + 1)[index].strip() for line in self.lines]

    def only(self, rows: Flags) -> "Grid":
        return replace(
            self, lines=[*compress(self.lines, rows.tolist())], numbers=self.numbers[rows]
        )

    def sample(self) -> list[list[str]]:
        """The first rows, the last and some between: enough to tell what each column is for."""
        rows, width = len(self.lines), self.lines[-1].count(self.joiner) + 1
        step = rows // min(SAMPLE_ROWS, SAMPLE_CELLS // width + 1) + 1
        chosen = {*range(min(rows, FIRST_ROWS)), *range(0, rows, step), rows - 1}
        return list(map(self.cells, sorted(chosen)))


def column_key(column: int) -> str:
    """The column's name in a spreadsheet's letters, such as "column C"."""
    before, letter = divmod(column, 26)
    return (column_key(before - 1) if before else "column ") + chr(ord("A") + letter)
