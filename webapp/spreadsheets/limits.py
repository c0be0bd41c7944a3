"""How large a file may be, and a table of rounds in it."""

from game import Refusal

MAX_BYTES = 100_000_000  # of a file, and of a workbook once unpacked
MAX_AREA = {"rows": 2_001_000, "columns": 10_000, "cells": 20_000_000}
MAX_ROUNDS, MAX_EXPERTS, MAX_CELLS = 1_000_000, 5_000, 10_000_000
MAX_LABELS = 20  # columns
MAX_MAGNITUDE = 1e100  # leaves room to add up and square without overflow
LIMITS = (
    f"The limits are {MAX_ROUNDS:,} rounds, {MAX_EXPERTS:,} experts, "
    f"{MAX_CELLS:,} cells and {MAX_BYTES // 10**6} MB."
)


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"{what} {size / 10**6:,.0f} MB, which is too large. {LIMITS}")


def check_area(what: str = "The file", **sizes: int) -> None:
    """Refuse too many `rows`, `columns` or `cells`."""
    for noun, size in sizes.items():
        if size > MAX_AREA[noun]:
            raise Refusal(f"{what} has over {MAX_AREA[noun]:,} {noun}, which is too large.")


def check_size(rounds: int, experts: int) -> None:
    if rounds > MAX_ROUNDS or experts > MAX_EXPERTS or rounds * experts > MAX_CELLS:
        size = f"{rounds:,} rounds by {experts:,} experts"
        raise Refusal(f"The table is {size}, which is too large. {LIMITS}")
