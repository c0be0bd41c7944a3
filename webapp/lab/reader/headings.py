"""Finds the columns' names, which may take several rows."""

from collections import Counter
from functools import reduce
from itertools import zip_longest

from game import Refusal
from webapp.lab.reader import names
from webapp.lab.reader.reading import Ambiguity, Reading
from webapp.spreadsheets.cells import has_digit, is_missing, quoted
from webapp.spreadsheets.grid import Grid
from webapp.spreadsheets.header import data_in, filled, find_header, times_in

MOST_MORE_ROWS = 2  # above the fullest row of the header, and below it


def split_header(grid: Grid, reading: Reading) -> tuple[list[str], Grid]:
    """The columns' names, and the rows below them."""
    reading.settled["header"] = ""
    first = last = header_of(grid, reading.choices.header)
    reading.settled["header"] = str(grid.numbers[first])
    for _ in range(MOST_MORE_ROWS):
        last += goes_on_below(grid, last)
        first -= not reading.choices.header and begins_above(grid, first)
    if last:
        rows = " and row ".join(map(str, grid.numbers[first : last + 1]))
        skipped = "; what stands above it was skipped" if first else ""
        reading.notes.append(f"The header is row {rows}{skipped}.")
    if last + 1 == len(grid.lines):
        raise Refusal(f"There are no rounds below the header in row {grid.numbers[last]}.")
    return reduce(joined, map(grid.cells, range(first, last + 1))), grid.only(
        grid.numbers > grid.numbers[last]
    )


def header_of(grid: Grid, asked: int | None) -> int:
    """The header's index among the grid's rows."""
    if len(grid.lines) < 2:
        only = f"Row {grid.numbers[0]} is the only row" if grid.lines else "The file is empty"
        raise Refusal(f"{only}: a table needs a header and rounds.")
    if asked is not None:
        if asked not in grid.numbers[:-1]:
            raise Refusal(f"Row {asked} cannot be the header: it is empty, or nothing is below it.")
        return int(grid.numbers.searchsorted(asked))
    row, is_header = find_header(grid)
    cells = grid.cells(row)
    is_counting = len(cells) > 2 and cells == list(map(str, range(len(cells))))  # as pandas has it
    is_labelled = not cells[0] or names.is_label(cells[0]) or names.is_truth(cells[0])
    if is_header or is_counting or (is_labelled and all(map(str.isdigit, cells[1:]))):
        return row
    raise Ambiguity(
        f"Row {grid.numbers[row]} holds values, starting with {quoted(next(filter(None, cells)))}, "
        "but there is no header above it. Each expert needs a column with its name on top, "
        "unless those values are the names.",
        option="--header ROW",
    )


def goes_on_below(grid: Grid, row: int) -> bool:
    """Whether the next row holds units or more names, and is not a damaged first round."""
    if row + 3 >= len(grid.lines):
        return False
    upper, lower, after, later = map(grid.cells, range(row, row + 4))
    if data_in(lower) or times_in(lower) or all(map(is_missing, lower[1:])):
        return False
    is_unlabelled = not lower[0] or (has_digit(after[0]) and not has_digit(lower[0]))
    has_data = bool(data_in(later) or times_in(later))
    return has_data and (is_unlabelled or len({*upper} - {""}) < len(lower) - 1)


def begins_above(grid: Grid, row: int) -> bool:
    """Whether the row above names some of the columns, and is no title."""
    upper, lower = grid.cells(row - 1), grid.cells(row)
    fills_gap = any(above and not below for above, below in zip_longest(upper[1:], lower[1:]))
    is_next = row and grid.numbers[row] - grid.numbers[row - 1] == 1
    is_spread = fills_gap or filled(upper) > bool(upper[0])
    return bool(is_next and is_spread and not data_in(upper))


def joined(upper: list[str], lower: list[str]) -> list[str]:
    """A name for each column: the one that tells it from the others, or else both.

    >>> joined(["Actual", "Model", "", "Error"], ["MW", "A", "B", "A"])
    ['Actual', 'Model A', 'B', 'Error']
    """
    pairs, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if below else "")  # a merged cell has its text in its first column
        pairs.append((group, below))
    uses_above, uses_below = Counter(above for above, _ in pairs), Counter(lower)
    found, has_truth = [], any(map(names.is_truth, lower))
    upper_leads = filled(upper) >= filled(lower)
    for above, below in pairs:
        own = [below] * (uses_below[below] == 1) + [above] * (uses_above[above] == 1)
        if not names.is_truth(below) and (upper_leads or (names.is_truth(above) and not has_truth)):
            own.reverse()
        found.append(next(filter(None, own), f"{above} {below}"))
    return found
