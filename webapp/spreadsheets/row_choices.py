"""The rows that a person has struck out or restored."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from game import Refusal

Span = tuple[int, int, bool]  # the first and the last row, and whether they are kept
MOST_SPANS = 5000


def spans_in(text: str, kept: bool) -> list[Span]:
    """The rows that a person typed.

    >>> spans_in("5, 9-12", kept=False)
    [(5, 5, False), (9, 12, False)]
    """
    spans = []
    for part in "-".join(map(str.strip, re.split("[-–]", text))).replace(",", " ").split():
        ends = re.fullmatch(r"(\d{1,7})(?:-(\d{1,7}))?", part)
        if not ends or int(ends[1]) > int(ends[2] or ends[1]):
            raise Refusal("Give rows by their numbers in the file, such as 5, 9-12.")
        spans.append((int(ends[1]), int(ends[2] or ends[1]), kept))
    return spans


def marks_of(spans: Sequence[Span], numbers: NDArray[np.intp]) -> NDArray[np.int8]:
    """For each of these rising row numbers: 1 if it was restored, −1 if struck out, or else 0."""
    marks = np.zeros(len(numbers), np.int8)
    for first, last, kept in spans:  # a later choice overrules an earlier one
        marks[numbers.searchsorted(first) : numbers.searchsorted(last, "right")] = 2 * kept - 1
    return marks


def rows_to_show(numbers: Sequence[int], notable: Sequence[int]) -> list[int]:
    """All the rows of a short file, or else its first, its last and some that are notable."""
    if len(numbers) <= 15:
        return [*numbers]
    return sorted({*numbers[:5], *numbers[-2:], *notable[:15], *notable[-5:]})
