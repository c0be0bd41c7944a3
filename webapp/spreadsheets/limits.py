"""How large a table may be."""

from game import Refusal

MAX_ROUNDS, MAX_EXPERTS, MAX_CELLS = 1_000_000, 5_000, 10_000_000
MAX_BYTES = 100_000_000  # of a file, and of a workbook once unpacked
MAX_LABELS = 20  # columns
MAX_MAGNITUDE = 1e100  # leaves room to add up and square without overflow
LIMITS = (
    f"The limits are {MAX_ROUNDS:,} rounds, {MAX_EXPERTS:,} experts, "
    f"{MAX_CELLS:,} cells and {MAX_BYTES // 10**6} MB."
)


def too_large(cause: str) -> Refusal:
    return Refusal(f"{cause}, which is too large. {LIMITS}")


def check_area(rows: int = 0, columns: int = 0, cells: int = 0, what: str = "The file") -> None:
    """Refuse a file that is far too large, leaving room for titles, labels and blank space."""
    sizes = {"rows": (rows - 1000, MAX_ROUNDS), "columns": (columns, MAX_EXPERTS)}
    for noun, (size, limit) in (sizes | {"cells": (cells, MAX_CELLS)}).items():
        if size > 2 * limit:
            raise too_large(f"{what} has over {2 * limit:,} {noun}")


def check_size(rounds: int, experts: int) -> None:
    if rounds > MAX_ROUNDS or experts > MAX_EXPERTS or rounds * experts > MAX_CELLS:
        raise too_large(f"The table is {rounds:,} rounds by {experts:,} experts")
