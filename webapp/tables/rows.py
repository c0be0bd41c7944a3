"""The numbers of a table on their way to being rounds: totals and gaps are taken out."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from game import Refusal
from game.vocabulary import Vector
from webapp.tables import names
from webapp.tables.reading import Column, Question, Reading, listed


@dataclass
class Rows:
    played: list[Column]  # the experts, and the outcome if there is one
    values: Vector  # rows × played
    labels: dict[Column, list[str]]
    numbers: NDArray[np.intp]  # as in the file

    def take(self, rows: NDArray[np.intp]) -> None:
        self.values, self.numbers, chosen = self.values[rows], self.numbers[rows], rows.tolist()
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


def leave_out_totals(rows: Rows, reading: Reading) -> None:
    """A total or an average would pass for one more round."""
    totals = np.zeros(len(rows.values), bool)
    labels = {key: cells for key, cells in rows.labels.items() if key.role == "label"}
    for position, (column, cells) in enumerate(labels.items()):
        # Among dates any mention will do. Among other words, "average" may be the weather.
        dated = 2 * sum(cell[:1].isdigit() for cell in column.cells) > len(column.cells)
        is_total = names.TOTAL.search if dated else names.ONLY_TOTAL.fullmatch
        if dated or not position or names.is_label(column.name):
            worded = {cell for cell in cells if cell > "@" or cell[-1:] > "@"}
            found = {
                cell for cell in filter(names.TOTAL.search, worded) if is_total(names.words(cell))
            }
            if found and 3 * (marked := np.isin(cells, list(found))).sum() <= 2 * len(cells):
                totals |= marked
    while (last := ends_in_total(rows.values, list(labels.values()), totals)) is not None:
        totals[last] = True
    if totals.any():
        reading.settled["totals"] = reading.choices.totals or "skip"
        if reading.choices.totals != "play":
            rows.leave_out(totals, reading, "as totals or averages")


def ends_in_total(values: Vector, labels: list[list[str]], known: NDArray[np.bool_]) -> int | None:
    """A row at either end that equals the sums or the means of the rows before it."""
    kept = np.flatnonzero(~known)
    for row, rest in [(kept[-end], kept[1 - end : len(kept) - end]) for end in (1, 0) if kept.size]:
        label = " ".join(cells[row] for cells in labels)
        hinted = bool(labels) and (
            not label.strip() or bool(names.TOTAL.search(names.words(label)))
        )
        # In a tiny table a row can be the sum of the others by chance.
        enough = len(rest) * values.shape[1] >= (2 if hinted else 10 if labels or not row else 6)
        if len(rest) < 2 or not enough or not (hinted or not any(map(str.isdigit, label))):
            continue
        others = values[rest]
        sums, shown = np.nansum(others, axis=0), np.isfinite(values[row])
        if (abs(values[row]) > np.fmax.reduce(abs(others))).any() or hinted:
            for summary in [sums, sums / len(rest)][: 1 + hinted]:
                if shown.any() and np.allclose(values[row, shown], summary[shown], 5e-3, 0):
                    return int(row)
    return None


def leave_out_gaps(rows: Rows, reading: Reading) -> None:
    if not (empty := np.isnan(rows.values)).any():
        return
    choice = reading.settled["missing"] = reading.choices.missing or ""
    is_expert = np.array([column.role == "expert" for column in rows.played])
    unknown = empty[:, ~is_expert].sum(axis=1) > 0
    gapped = empty[~unknown].sum(axis=0) > 0
    if not choice:
        rounds, experts = empty.any(axis=1).sum(), gapped.sum()
        either = f", or {experts:,} of the {is_expert.sum():,} experts" if experts else ""
        worst = np.arange(len(gapped)) == empty.sum(axis=0).argmax()  # such as a misspelt name
        cause = f"{rows.place(empty & worst)} has no value. To play only whole rounds, leave out"
        option = "--missing rounds or --missing experts" if experts else "--missing rounds"
        raise Question(f"{cause} {rounds:,} of the {len(empty):,} rounds{either}.", option)
    rows.leave_out(empty.sum(axis=1) > 0 if choice == "rounds" else unknown, reading, "for gaps")
    if choice == "experts":
        if gapped[is_expert].all():
            raise Question("Every expert has an empty cell, so none is left.", "--missing rounds")
        for column in compress(rows.played, gapped):
            column.role, column.reason = "ignored", "gaps"
        rows.keep_played()
