"""Holds a table's numbers while rows are taken out."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from game import Refusal
from game.vocabulary import Vector
from webapp.lab.reader.reading import Ambiguity, Column, Reading, listed
from webapp.spreadsheets.row_choices import marks_of


@dataclass
class NumberRows:
    reading: Reading
    played: list[Column]  # the experts, and the outcome if there is one
    values: Vector  # rows × played
    labels: dict[Column, list[str]]
    numbers: NDArray[np.intp]  # as in the file

    @property
    def is_expert(self) -> NDArray[np.bool_]:
        return np.array([column.role == "expert" for column in self.played])

    def marks(self) -> NDArray[np.int8]:
        return marks_of(self.reading.choices.rows, self.numbers)

    def take(self, rows: NDArray[np.intp]) -> None:
        self.values, self.numbers = self.values[rows], self.numbers[rows]
        chosen = rows.tolist()
        self.labels = {key: [cells[row] for row in chosen] for key, cells in self.labels.items()}

    def leave_out(self, rows: NDArray[np.bool_], why: str) -> None:
        if rows.all():
            raise Refusal(f"Every row would be left out {why}.")
        if numbers := self.numbers[rows].tolist():
            which = f"{'rows' if numbers[1:] else 'row'} {listed(list(map(str, numbers)))}"
            self.reading.notes.append(f"Left out {why}: {which}.")
            self.reading.rows |= dict.fromkeys(numbers, why)
            self.take(np.flatnonzero(~rows))

    def keep_played(self) -> None:
        kept = [column.role in ("expert", "outcome") for column in self.played]
        if not all(kept):
            self.played, self.values = list(compress(self.played, kept)), self.values[:, kept]

    def shown(self, row: int | np.intp) -> int:
        """The row's number in the file. The page will show that row, so it can be struck out."""
        self.reading.rows[number := int(self.numbers[row])] = ""
        return number

    def place(self, cells: NDArray[np.bool_]) -> str:
        row, position = divmod(int(cells.argmax()), len(self.played))
        column = self.played[position]
        return f"{'In the round of row' if column.pivoted else 'Row'} {self.shown(row)}, {column}"


def leave_out_gaps(rows: NumberRows) -> None:
    if not (empty := np.isnan(rows.values)).any():
        return
    reading, is_expert = rows.reading, rows.is_expert
    choice = reading.settled["missing"] = reading.choices.missing or ""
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
        cause += f" To play only whole rounds, leave out {either}."
        raise reading.question("missing", cause, *ways)
    rows.leave_out(empty.sum(axis=1) > 0 if choice == "rounds" else unknown, "for gaps")
    if choice == "experts":
        if gapped[is_expert].all():
            raise Ambiguity("Every expert has an empty cell, so none is left.", "--missing rounds")
        for column in compress(rows.played, gapped):
            column.role, column.reason = "ignored", "gaps"
        rows.keep_played()
