"""Finds the rows that sum up other rows, which would otherwise pass for rounds.

Each row gets a rough chance that it is an ordinary round. That is small if its numbers are the
sums or the means of a run of rows, and smaller still if its label is unlike the others.
"""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from game.vocabulary import Vector
from webapp.lab.reader import names
from webapp.lab.reader.reading import listed
from webapp.lab.reader.rows import NumberRows
from webapp.spreadsheets.grid import Flags
from webapp.spreadsheets.row_choices import marks_of

SURE, DOUBTFUL = 0.001, 0.01  # a row with a chance up to the first is left out; to the next, asked
COLUMNS, ENDS = 6, 8  # that are compared; rows at each end, which are always looked at
LARGE = 1.8  # times the size of a usual row
SHORT = 1000  # rows
PATIENCE = 60  # rows in turn that prove to be rounds, after which only the end is looked at


def leave_out_totals(rows: NumberRows) -> None:
    reading, values = rows.reading, rows.values[:, :COLUMNS]
    labels = [cells for column, cells in rows.labels.items() if column.role == "label"]
    chances = np.where(named_as_totals(rows), 0.0, 1.0)
    suspects = suspects_in(values, labels) | (chances == 0)
    is_odd, last = odd_label_test(labels), len(values) - 1
    weigh(values, chances, suspects, is_odd)
    # Subtotals may stand above their rows. In a long file, only a first row that stands out tells.
    if last < SHORT or is_odd(0) or not abs(values[0]).sum() < LARGE * abs(values[1:9]).sum() / 8:
        weigh(values[::-1], chances[::-1], suspects[::-1], lambda row: is_odd(last - row))
        if chances[0] <= DOUBTFUL:  # only without them does a grand total at the end add up
            weigh(values, chances, suspects, is_odd)
    totals = (chances <= DOUBTFUL) & (marks_of(reading.choices.rows, rows.numbers) == 0)
    if not totals.any():
        return
    doubts = rows.numbers[totals & (chances > SURE)].tolist()
    reading.settled["totals"] = reading.choices.totals or "skip"
    if doubts and not reading.choices.totals:
        reading.rows |= dict.fromkeys(doubts, "")
        cause = f"Row {listed(list(map(str, doubts)), 'or')} may be a sum or a mean of other rows."
        raise reading.question("totals", f"{cause} Is it played?", "skip", "play")
    if reading.choices.totals != "play":
        rows.leave_out(totals, "as totals or means")


def named_as_totals(rows: NumberRows) -> Flags:
    """Which rows have a label such as "Highest", whose numbers prove nothing."""
    totals = np.zeros(len(rows.values), bool)
    for position, (column, cells) in enumerate(rows.labels.items()):
        is_label = column.role == "label" and (not position or names.is_label(column.name))
        if is_label and "".join(cells).lower().islower():  # some cell has a letter
            found = {cell for cell in cells if names.TOTAL.fullmatch(cell[:40])}
            if found and (marked := np.isin(cells, [*found])).mean() <= 2 / 3:
                totals |= marked
    return totals


def suspects_in(values: Vector, labels: list[list[str]]) -> Flags:
    """Which rows are worth a look: those at the ends, with large numbers or a new label length."""
    sizes = abs(values) @ np.ones(values.shape[1])
    suspects = ~(sizes <= LARGE * np.median(np.nan_to_num(sizes[:999], posinf=0)))
    suspects[:ENDS] = suspects[-ENDS:] = True
    for cells in labels[:2]:
        if len(set(map(len, cells))) > 1:
            changes = np.diff(np.fromiter(map(len, cells), int)) != 0
            suspects[1:] |= changes
            suspects[:-1] |= changes
    return suspects


def odd_label_test(labels: list[list[str]]) -> Callable[[int], bool]:
    """A test of whether a row's label breaks the pattern of most, as "2024" does among dates."""

    def pattern(row: int) -> str:
        label = " ".join(cells[row][:40] for cells in labels)
        return re.sub(r"\d+", "0", re.sub(r"[^\W\d]\D*", "a", label.strip()))

    sample = range(min(len(labels[0]), 30) if labels else 1)
    ((usual, count),) = Counter(map(pattern, sample)).most_common(1)
    return lambda row: pattern(row) != usual and (2 * count > len(sample) or not pattern(row))


@np.errstate(all="ignore")
def weigh(values: Vector, chances: Vector, suspects: Flags, is_odd: Callable[[int], bool]) -> None:
    """Lower the chance of each suspect that sums up a run of the rows above it.

    A run starts at the top, or after a total or an odd label, and skips the totals in it.
    """
    counted = np.isfinite(values)
    counted[chances <= DOUBTFUL] = False
    cells = np.where(counted, values, 0)
    millionths = (1e6 * cells[:200]).clip(-1e18, 1e18).round().astype(np.int64)
    unit = np.gcd.reduce(millionths) / 1e6  # in which each column is written
    unit = np.where(unit, unit, abs(cells).max(axis=0) + 1e-6)  # zeros say nothing of it
    runs, done, misses = np.zeros((2, 1, len(unit))), 0, 0  # the sums and the counts of each run
    odd_prior = 0.02  # it grows as odd labels prove to be usual
    for row in np.flatnonzero(suspects).tolist():
        if misses > PATIENCE and row < len(values) - ENDS:
            continue
        runs += np.array([np.ones((1, row - done)) @ each[done:row] for each in (cells, counted)])
        start, odd = max(0, row - 6), is_odd(row)
        near = cells[start:row][counted[start:row].any(axis=1)]
        if len(near) > 1 and chances[row] > SURE:
            chance = chance_of(values[row], runs, near, unit)
            is_large = (abs(cells[row]) > LARGE * abs(near).max(axis=0)).all()
            if odd and (is_large or row >= len(values) - 2):
                chance = min(chance, 0.4)  # it may be a total that is out of date, or a median
            prior = 1 if row == len(values) - 1 else 100
            chances[row] = min(chances[row], chance * (min(prior, odd_prior) if odd else prior))
            odd_prior *= 3 if odd and chances[row] > DOUBTFUL else 1
        is_total = chances[row] <= DOUBTFUL
        if is_total:
            cells[row] = counted[row] = 0
        done, misses = row, 0 if is_total else misses + 1
        if is_total or odd:  # the new run leaves out this row, which is yet to be added
            fresh = -np.array([cells[row], counted[row]])[:, None]
            runs = np.hstack([runs[:, :1], runs[:, 1:][:, -400:], fresh])


def chance_of(row: Vector, runs: Vector, near: Vector, unit: Vector) -> float:
    """How likely a round is to come as close to some run's sums or means. Infinite if none fits.

    `near` are the rows just above, which show how much a round differs from its neighbours.
    """
    sums, counts = runs
    shown, spread = np.isfinite(row), abs(near - row).mean(axis=0)
    gaps = abs(np.array([sums, sums / counts]) - row)
    fits = (gaps <= 0.51 * unit + np.minimum(abs(row) / 200, spread / 20)) & (counts > 1)
    chances = np.minimum(1, (2 * gaps + unit) / spread)
    chances[0] **= np.where(counts > 2, 2, 1)  # a round is seldom even as large as such a sum
    chances = np.where(fits, chances, np.inf).min(axis=0)[:, shown]
    # Columns often move together, so only the three most telling ones count.
    fitting = np.sort(chances[np.isfinite(chances).all(axis=1)])[:, :3]
    return float(fitting.prod(axis=1).min(initial=np.inf)) if shown.any() else np.inf
