"""Finds the row of names, below whatever titles stand above it."""

from statistics import median_low

from webapp.spreadsheets.cells import TIME, is_value
from webapp.spreadsheets.grid import Grid

MAX_TITLE_ROWS = 100


def find_header(grid: Grid) -> tuple[int, bool]:
    """The index of the fullest row above the data and True, or of the data's first and False.

    The data starts at the first row that has as many numbers, calls and addresses as the last do.
    """
    last = [*map(grid.cells, range(len(grid.lines) // 2, len(grid.lines))[-5:])]
    # Times are the data only where there is no other, since they may also name columns.
    find_data = data_in if median_low(len(data_in(row)) for row in last) else times_in
    usual = median_low(len(find_data(row)) for row in last)
    ranks: list[tuple[bool, int, int]] = []
    for row in range(min(len(grid.lines), MAX_TITLE_ROWS)):
        cells = grid.cells(row)
        data = find_data(cells)
        # "y" is a name beside other names, and a call beside other calls.
        if len(data) >= max(1, usual) and (ranks or data not in (["y"], ["Y"])):
            break
        # Among equals it is the first of the last unbroken run, and not a damaged first round.
        is_comment = cells[0].startswith("# ")
        run = grid.numbers[row] - row if usual and not data else 0
        ranks.append((not is_comment, filled(cells), run))
    if ranks and 2 * max(ranks)[1] >= filled(cells):
        return ranks.index(max(ranks)), True
    return row, False


def data_in(cells: list[str]) -> list[str]:
    return [cell for cell in cells if is_value(cell) or "@" in cell[1:].partition(" ")[0]]


def times_in(cells: list[str]) -> list[str]:
    return [*filter(TIME.fullmatch, cells)]


def filled(cells: list[str]) -> int:
    """How many cells after the first hold something. A title fills only the first."""
    return sum(map(bool, cells[1:]))
