"""The rows that a person has struck out or restored."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from game import Refusal
from webapp.spreadsheets.grid import Integers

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


def marks_of(spans: Sequence[Span], numbers: Integers) -> NDArray[np.int8]:
    """For each of these rising row numbers: 1 if it was restored, −1 if struck out, or else 0."""
    marks = np.zeros(len(numbers), np.int8)
    for first, last, kept in spans:  # a later choice overrules an earlier one
        marks[numbers.searchsorted(first) : numbers.searchsorted(last, "right")] = 2 * kept - 1
    return marks


def rows_to_show(
    numbers: Integers, reasons: Mapping[int, str], spans: Sequence[Span], every: bool
) -> dict[int, str]:
    """The rows to show, each with the reason if it is left out.

    Of a long file those are the first, the last, and some that were chosen or are in `reasons`.
    A row with an empty reason is one that a complaint names, and is never crowded out.
    """
    marks, shown = marks_of(spans, numbers), numbers.tolist()
    notable = {**reasons, **dict.fromkeys(numbers[marks > 0].tolist(), "")}
    notable |= dict.fromkeys(numbers[marks < 0].tolist(), "as you chose")
    if len(shown) > 15 and not every:
        first = sorted(notable, key=lambda number: (bool(reasons.get(number, True)), number))
        shown = sorted({*shown[:5], *shown[-2:], *first[:15], *first[-5:]})
    return {number: notable.get(number, "") for number in shown}
