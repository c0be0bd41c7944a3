"""A roster or a gradebook: a file so small that its cells can travel in a form."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from game import Refusal
from webapp.spreadsheets import read_grid
from webapp.spreadsheets.cells import has_digit
from webapp.spreadsheets.header import data_in, find_header

MOST_ROWS, MOST_COLUMNS = 5100, 1000
HEADER_WITHIN = 20  # rows


class Spreadsheet(BaseModel):
    """A file's cells, with what is needed to write it again as it came."""

    rows: dict[int, list[str]]  # all but the blank ones, by the numbers that a spreadsheet shows
    header: int = 0  # a row's number, or 0 for none
    separator: Literal[",", ";", "\t", "|"] = ","
    encoding: Literal["utf_8", "utf_8_sig", "utf_16", "utf_32", "cp1252", "latin_1"] = "utf_8"

    def model_post_init(self, context: object) -> None:
        check_size(len(self.rows), self.width)

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows.values()), default=0)

    def cells(self, number: int) -> list[str]:
        """A row's cells without the spaces round them, one for each column."""
        row = self.rows.get(number, [])
        return [*map(str.strip, row), *[""] * (self.width - len(row))]

    @property
    def headings(self) -> list[str]:
        return self.cells(self.header)

    @property
    def body(self) -> dict[int, list[str]]:
        return {number: self.cells(number) for number in self.rows if number > self.header}

    def written(self, rows: Iterable[Sequence[object]]) -> bytes:
        """These rows as a file like the one that was read. A workbook becomes CSV."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(rows)
        return text.getvalue().encode(self.encoding, "replace")


def read_spreadsheet(data: bytes, is_heading: Callable[[str], bool]) -> Spreadsheet:
    """A list's cells. Its header is the row with most headings that the caller knows.

    Failing that, it is a full row of words above rows that hold numbers or addresses.
    """
    grid = read_grid(data)
    if not grid.lines:
        raise Refusal("That list is empty. Choose a file, or paste a list.")
    check_size(len(grid.lines), max(line.count(grid.joiner) + 1 for line in grid.lines))
    top = [grid.cells(row) for row in range(min(len(grid.lines), HEADER_WITHIN))]
    known = [sum(map(is_heading, cells)) for cells in top]
    row, is_header = known.index(max(known)), max(known) > 1
    if not is_header:
        row, is_header = (row, True) if max(known) else find_header(grid)
        cells, is_full = grid.cells(row), len(grid.cells(row)) >= max(2, *map(len, top))
        is_header &= not (data_in(cells) or any(map(has_digit, cells)))
        is_header &= bool(max(known) or (is_full and data_in(grid.cells(-1))))
    numbers = grid.numbers.tolist()
    return Spreadsheet.model_validate(
        {
            "rows": {
                n: line.split(grid.joiner) for n, line in zip(numbers, grid.lines, strict=True)
            },
            "header": numbers[row] if is_header else 0,
            "separator": grid.separator or ",",
            "encoding": grid.encoding,
        }
    )


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise Refusal(f"A list may have up to {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns.")
