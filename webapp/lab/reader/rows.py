"""Holds a table's numbers while rows are taken out."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from game import Refusal
from game.vocabulary import Vector
from webapp.lab.reader.reading import Ambiguity, Column, Reading, listed
from webapp.spreadsheets.grid import Flags, Integers


@dataclass
class NumberRows:
    reading: Reading
    played: list[Column]  # the experts, and then the outcome if there is one
    values: Vector  # rows × played
    labels: dict[Column, list[str]]
    numbers: Integers  # as in the file
    words: set[str]  # in which calls were written

    def take(self, rows: Integers) -> None:
        self.values, self.numbers = self.values[rows], self.numbers[rows]
        chosen = rows.tolist()
        self.labels = {key: [cells[row] for row in chosen] for key, cells in self.labels.items()}

    def leave_out(self, rows: Flags, why: str) -> None:
        if rows.all():
            raise Refusal(f"Every row would be left out {why}.")
        if numbers := self.numbers[rows].tolist():
            which = f"{'rows' if numbers[1:] else 'row'} {listed(list(map(str, numbers)))}"
            self.reading.notes.append(f"Left out {why}: {which}.")
            self.reading.rows |= dict.fromkeys(numbers, why)
            self.take(np.flatnonzero(~rows))

    def keep_played(self) -> None:
        """Follow a change of roles."""
        places = {column: place for place, column in enumerate(self.played)}
        self.played = self.reading.experts + self.reading.outcomes
        self.values = self.values[:, [places[each] for each in self.played]]

    def shown(self, row: int | np.intp) -> int:
        """The row's number in the file. The page will show that row, so it can be struck out."""
        self.reading.rows[number := int(self.numbers[row])] = ""
        return number

    def place(self, cells: Flags) -> str:
        row, position = divmod(int(cells.argmax()), len(self.played))
        column = self.played[position]
        return f"{'In the round of row' if column.pivoted else 'Row'} {self.shown(row)}, {column}"


def leave_out_gaps(rows: NumberRows) -> None:
    empty: Any = np.isnan(rows.values)
    if not empty.any():
        return
    reading, experts = rows.reading, rows.reading.experts
    unknown = empty[:, len(experts) :].any(axis=1)
    lost = {"rounds": empty.any(axis=1), "experts": empty[~unknown, : len(experts)].any(axis=0)}
    choice = reading.settled["missing"] = reading.choices.missing or ""
    if choice == "rounds":
        rows.leave_out(lost[choice], "for gaps")
    elif choice and not lost[choice].all():
        rows.leave_out(unknown, "for gaps")
        for column in compress(experts, lost[choice]):
            column.role, column.reason = "ignored", "for gaps"
        rows.keep_played()
    else:
        gaps = empty.sum(axis=0)  # the column with most is named, such as a misspelt expert
        cause = f"{rows.place(empty & (gaps == gaps.max()))} has no value."
        ways = {
            way: f"{each.sum():,} of the {len(each):,} {way}"
            for way, each in lost.items()
            if each.any() and not each.all()
        }
        if not ways:
            raise Ambiguity(f"{cause} Every round and every expert has a gap. Which are experts?")
        cause += f" To play only whole rounds, leave out {', or '.join(ways.values())}"
        also = " and each round that has no outcome" * bool(unknown.any() and "experts" in ways)
        raise reading.question("missing", f"{cause}{also}.", *ways)
