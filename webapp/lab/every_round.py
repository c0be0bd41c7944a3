"""Every round's numbers as CSV, of which a chart keeps only a few hundred."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from game import Chooser, Learner, Refusal, Result
from game.vocabulary import Vector
from webapp.drawing.csv_cells import as_text
from webapp.spreadsheets.table_rounds import Table

MOST_NUMBERS = 25_000_000
BLOCK = 2_000  # rounds


def require_size(rounds: int, experts: int, learners: int) -> None:
    if rounds * learners * (experts + 5) > MOST_NUMBERS:
        raise Refusal(f"That file would hold over {MOST_NUMBERS:,} numbers. Tick fewer learners.")


def learner_columns(
    learner: Learner, result: Result, experts: Sequence[str], table: Table | None
) -> dict[str, Vector]:
    """One learner's columns, from a result with a point for every round. Costs are totals."""
    columns = {"cost": result.learner_curve, "regret": result.regret_curve}
    if (allowed := result.allowed_regret) is not None:
        kind = "average guarantee" if learner.bandit else "guarantee"
        columns[f"{kind} on regret"] = allowed
    if table and table.truths is not None and result.blend_errors is not None:
        columns |= {"blend": table.truths + result.blend_errors, "blend error": result.blend_errors}
    if result.weights is not None:
        noun = "odds on" if isinstance(learner, Chooser) else "share of"
        shares = zip(experts, result.weights.T, strict=True)
        columns |= {f"{noun} {expert}": share for expert, share in shares}
    return {f"{learner.name}: {name}": column for name, column in columns.items()}


def write_rounds(path: Path, table: Table | None, columns: dict[str, Vector]) -> None:
    """Write a new file, and never over one that exists, which might be the table itself."""
    rounds, labels = len(next(iter(columns.values()))), table.labels if table else ()
    if table and (outcomes := table.outcomes if table.truths is None else table.truths) is not None:
        columns = {"outcome": outcomes.astype(float)} | columns
    # Excel reads accents correctly only after a byte-order mark; scripts are happier without.
    encoding = "utf-8" if all(map(str.isascii, [*columns, *labels])) else "utf-8-sig"
    with path.open("x", encoding=encoding, newline="") as file:
        csv.writer(file).writerow(["round", *["label"] * bool(table), *map(as_text, columns)])
        writer, numbers = csv.writer(file, lineterminator=","), ",".join(["%.12g"] * len(columns))
        for start in range(0, rounds, BLOCK):
            block = np.column_stack([column[start : start + BLOCK] for column in columns.values()])
            for row, values in enumerate(block.tolist(), start):
                writer.writerow(
                    [row + 1, as_text(" ".join(labels[row].split()))] if table else [row + 1]
                )
                file.write(numbers % tuple(values) + "\r\n")
