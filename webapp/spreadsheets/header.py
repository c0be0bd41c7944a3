"""Finds the row of names, below whatever titles stand above it."""

from statistics import median_low

from game import Refusal
from webapp.spreadsheets import names
from webapp.spreadsheets.cells import is_value
from webapp.spreadsheets.grid import Grid
from webapp.spreadsheets.reading import Ambiguity, quoted

MAX_TITLE_ROWS = 100


def find_header(grid: Grid, asked: int | None) -> int:
    """The header's index among the grid's rows."""
    if len(grid.lines) < 2:
        only = f"Row {grid.numbers[0]} is the only row" if grid.lines else "The file is empty"
        raise Refusal(f"{only}: a table needs a header and rounds.")
    if asked is not None:
        if asked not in grid.numbers[:-1]:
            raise Refusal(f"Row {asked} cannot be the header: it is empty, or nothing is below it.")
        return int(grid.numbers.searchsorted(asked))
    last = map(grid.cells, range(len(grid.lines) // 2, len(grid.lines))[-5:])
    usual = max(1, median_low(sum(map(is_value, row)) for row in last))
    ranks: list[tuple[bool, int, int]] = []
    for row in range(min(len(grid.lines), MAX_TITLE_ROWS)):
        cells = grid.cells(row)
        values = [cell for cell in cells if is_value(cell)]
        # "y" is a name beside other names, and a call beside other calls.
        names_truth = any(names.is_truth(cell) for cell in cells if not is_value(cell))
        if len(values) >= usual and not names_truth and (ranks or values not in (["y"], ["Y"])):
            break
        # Among equals it is the first of the last unbroken run, and not a damaged first round.
        is_comment = cells[0].startswith("# ")
        ranks.append((not is_comment, filled(cells), 0 if values else grid.numbers[row] - row))
    if ranks and 2 * max(ranks)[1] >= filled(cells):
        return ranks.index(max(ranks))
    is_counting = cells == list(map(str, range(len(cells))))  # as pandas names columns
    is_labelled = not cells[0] or names.is_label(cells[0])
    if (is_labelled and all(map(str.isdigit, cells[1:]))) or (is_counting and len(cells) > 2):
        return row
    raise Ambiguity(
        f"Row {grid.numbers[row]} holds values, starting with {quoted(next(filter(None, cells)))}, "
        "but there is no header above it. Each expert needs a column with its name on top, "
        "unless those values are the names.",
        "--header ROW",
    )


def filled(cells: list[str]) -> int:
    """How many cells after the first hold something. A title fills only the first."""
    return sum(map(bool, cells[1:]))
