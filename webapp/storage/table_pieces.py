"""A table as an outline and compressed pieces, so that a few rounds can be read alone."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from game import Refusal
from game.simulation.result import tidy
from webapp.spreadsheets.table_rounds import Table, TableForm

PIECE_CELLS, PIECE_ROUNDS = 32_768, 2_048
LONGEST_NAME = 200  # characters; labels are cut to it


@dataclass(frozen=True)
class TableOutline:
    """What is known of the whole table."""

    experts: tuple[str, ...]
    form: TableForm
    notes: tuple[str, ...]
    low: float  # the least and the greatest cost, which set the scale that a learner sees
    high: float
    totals: tuple[float, ...]  # per expert
    piece_rounds: int
    summary: str = ""

    @property
    def best_expert(self) -> int:
        return self.totals.index(min(self.totals))


def outline_of(table: Table) -> TableOutline:
    longest = max(table.experts, key=len)
    if len(longest) > LONGEST_NAME:
        raise Refusal(f"The name “{longest[:30]}…” is over {LONGEST_NAME} characters. Shorten it.")
    low = float(table.costs.min())
    return TableOutline(
        table.experts,
        table.form,
        table.notes,
        low=low,
        high=float(table.costs.max()),
        totals=tuple(tidy(column.sum(), low) for column in table.costs.T),
        piece_rounds=min(PIECE_ROUNDS, PIECE_CELLS // len(table.experts)),
        summary=table.summary,
    )


def packed(table: Table, outline: TableOutline) -> Iterator[bytes]:
    for start in range(0, table.rounds, outline.piece_rounds):
        part, piece = table.window(start, outline.piece_rounds), io.BytesIO()
        labels = json.dumps([label[:LONGEST_NAME] for label in part.labels]).encode()
        costs = part.costs.astype(np.int8) if table.form is TableForm.CALLS else part.costs
        outcomes = part.outcomes if part.truths is None else part.truths
        arrays = {
            "costs": costs if part.errors is None else part.errors,  # which keep their signs
            "outcomes": np.empty(0, np.int8) if outcomes is None else outcomes,
            "labels": np.frombuffer(labels, np.uint8),
        }
        # An npz file. numpy's own writer takes four times as long, to save a sixth of the space.
        with ZipFile(piece, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, array)
        yield piece.getvalue()


def unpacked(pieces: Iterable[bytes], outline: TableOutline) -> Table:
    """The rounds of one or more consecutive pieces."""
    parts = [dict(np.load(io.BytesIO(piece))) for piece in pieces]
    outcomes = np.concatenate([part["outcomes"] for part in parts])
    labels = tuple(label for part in parts for label in json.loads(part["labels"].tobytes()))
    costs = np.concatenate([part["costs"] for part in parts], dtype=float)
    if outcomes.size:
        return Table.of(outline.experts, labels, outline.form, costs, outcomes)
    return Table(outline.experts, labels, outline.form, costs)  # or forecasts from before 0.3.0
