"""How large a file may be."""

from game import Refusal

MAX_BYTES = 100_000_000  # of a file, and of a workbook once unpacked
MAX_AREA = {"rows": 2_001_000, "columns": 10_000, "cells": 20_000_000}


def too_large(cause: str) -> Refusal:
    return Refusal(f"{cause}, which is too large. A file may hold {MAX_BYTES // 10**6} MB.")


def check_area(what: str = "The file", **sizes: int) -> None:
    """Refuse too many `rows`, `columns` or `cells`."""
    for noun, size in sizes.items():
        if size > MAX_AREA[noun]:
            raise Refusal(f"{what} has over {MAX_AREA[noun]:,} {noun}, which is too large.")
