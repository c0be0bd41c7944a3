"""Holds a table's numbers while rows of totals and gaps are taken out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from game import Refusal
from game.vocabulary import Vector
from webapp.lab.reader import names
from webapp.lab.reader.reading import Ambiguity, Column, Reading, listed
from webapp.spreadsheets.cells import has_digit

QUARTER = re.compile(r"[QH][1-4]([ -]\d+)?")  # among months or days, that is a subtotal


@dataclass
class NumberRows:
    played: list[Column]  # the experts, and the outcome if there is one
    values: Vector  # rows × played
    labels: dict[Column, list[str]]
    numbers: NDArray[np.intp]  # as in the file

    def take(self, rows: NDArray[np.intp]) -> None:
        self.values, self.numbers = self.values[rows], self.numbers[rows]
        chosen = rows.tolist()
        self.labels = {key: [cells[row] for row in chosen] for key, cells in self.labels.items()}

    def leave_out(self, rows: NDArray[np.bool_], reading: Reading, why: str) -> None:
        if rows.all():
            raise Refusal(f"Every row would be left out {why}.")
        if rows.any():
            which = listed(list(map(str, self.numbers[rows].tolist())))
            reading.notes.append(f"Left out {why}: {'rows' if rows.sum() > 1 else 'row'} {which}.")
            self.take(np.flatnonzero(~rows))

    def keep_played(self) -> None:
        kept = [column.role in ("expert", "outcome") for column in self.played]
        if not all(kept):
            self.played, self.values = list(compress(self.played, kept)), self.values[:, kept]

    def place(self, cells: NDArray[np.bool_]) -> str:
        row, position = divmod(int(cells.argmax()), len(self.played))
        column = self.played[position]
        start = "In the round of row" if column.pivoted else "Row"
        return f"{start} {self.numbers[row]}, {column}"


def leave_out_units(rows: NumberRows, reading: Reading) -> None:
    """Leave out a header's second row: it has words for values, and no number in its label."""
    if not rows.labels or len(rows.values) <= 2:
        return
    cells, first = next(iter(rows.labels.values())), rows.values[0]
    is_unlabelled = not cells[0] or (has_digit(cells[1]) and not has_digit(cells[0]))
    if is_unlabelled and np.isinf(first).any() and not np.isfinite(first).any():
        rows.leave_out(np.arange(len(cells)) == 0, reading, "as part of the header")


def leave_out_totals(rows: NumberRows, reading: Reading) -> None:
    """Leave out rows of totals or averages, which would pass for rounds."""
    totals = np.zeros(len(rows.values), bool)
    labels = {key: cells for key, cells in rows.labels.items() if key.role == "label"}
    for position, (column, cells) in enumerate(labels.items()):
        for found in filter(None, labels_of_totals(column, cells, is_first=not position)):
            marked = np.isin(cells, found)
            if 3 * marked.sum() <= 2 * len(cells):
                totals |= marked
    for end in (-1, 0):
        while len(kept := np.flatnonzero(~totals)) > 2:
            label = " ".join(cells[kept[end]] for cells in labels.values()) if labels else None
            if not sums_up(rows.values, kept[end], np.delete(kept, end), label):
                break
            totals[kept[end]] = True
    if totals.any():
        reading.settled["totals"] = reading.choices.totals or "skip"
        if reading.choices.totals != "play":
            rows.leave_out(totals, reading, "as totals or averages")


def labels_of_totals(column: Column, cells: list[str], is_first: bool) -> Iterator[list[str]]:
    """The column's labels that mark totals, in one list for each kind."""
    dated = 2 * sum(cell[:1].isdigit() for cell in column.cells) > len(column.cells)
    if dated or is_first or names.is_label(column.name):
        # Letters sort after "@", so this quickly keeps the cells that begin or end with one.
        worded = {cell for cell in cells if cell > "@" or cell[-1:] > "@"}
        # Among dates any mention will do. Among other words, "average" may be the weather.
        is_total = names.TOTAL.search if dated else names.ONLY_TOTAL.fullmatch
        yield [cell for cell in filter(names.TOTAL.search, worded) if is_total(names.words(cell))]
        if dated or re.match(names.MONTH, cells[0].lower()):
            yield list(filter(QUARTER.fullmatch, worded))


def sums_up(values: Vector, row: int, rest: NDArray[np.intp], label: str | None) -> bool:
    """Whether the row holds the sums of the rest, or their means if its label hints at that."""
    hinted = label is not None and (not label.strip() or names.TOTAL.search(names.words(label)))
    if not hinted:
        # In a tiny table a row can be the sum of the others by chance.
        enough = len(rest) * values.shape[1] >= (6 if label is None and row else 10)
        if not enough or has_digit(label or ""):
            return False
        if not (abs(values[row]) > np.fmax.reduce(abs(values[rest]))).any():
            return False
    sums, shown = np.nansum(values[rest], axis=0), np.isfinite(values[row])
    summaries = [sums, sums / len(rest)] if hinted else [sums]
    return shown.any() and any(
        np.allclose(values[row, shown], x[shown], 5e-3, 0) for x in summaries
    )


def leave_out_gaps(rows: NumberRows, reading: Reading) -> None:
    if not (empty := np.isnan(rows.values)).any():
        return
    choice = reading.settled["missing"] = reading.choices.missing or ""
    is_expert = np.array([column.role == "expert" for column in rows.played])
    unknown = empty[:, ~is_expert].sum(axis=1) > 0
    gapped = empty[~unknown].sum(axis=0) > 0
    if not choice:
        worst = np.arange(len(gapped)) == empty.sum(axis=0).argmax()  # such as a misspelt name
        cause = f"{rows.place(empty & worst)} has no value."
        losses = {
            "rounds": (empty.any(axis=1).sum(), len(empty)),
            "experts": (gapped.sum(), is_expert.sum()),
        }
        ways = {way: loss for way, loss in losses.items() if 0 < loss[0] < loss[1]}
        if not ways:
            cause += " Every round and every expert has a gap. Which columns are to be played?"
            raise Ambiguity(cause, "--expert NAME or --ignore NAME")
        either = ", or ".join(f"{lost:,} of the {of:,} {way}" for way, (lost, of) in ways.items())
        if unknown.any() and "experts" in ways:
            either += " and each round that has no outcome"
        option = " or ".join(f"--missing {way}" for way in ways)
        raise Ambiguity(f"{cause} To play only whole rounds, leave out {either}.", option)
    rows.leave_out(empty.sum(axis=1) > 0 if choice == "rounds" else unknown, reading, "for gaps")
    if choice == "experts":
        if gapped[is_expert].all():
            raise Ambiguity("Every expert has an empty cell, so none is left.", "--missing rounds")
        for column in compress(rows.played, gapped):
            column.role, column.reason = "ignored", "gaps"
        rows.keep_played()
