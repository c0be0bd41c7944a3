"""Noticing that an adversary keeps doing the same thing, so that it can be done for them."""

from collections.abc import Sequence

LONGEST, FEWEST_MOVES = 3, 4
REMEMBERED = 2 * LONGEST


def routine_in(moves: Sequence[int]) -> tuple[int, ...]:
    """The shortest run that the latest moves repeat, in the order in which it would go on.

    >>> routine_in([1, 1, 0, 1, 0]), routine_in([4, 1, 2, 4, 1, 2]), routine_in([1, 0, 1])
    ((1, 0), (4, 1, 2), ())
    """
    for length in range(1, LONGEST + 1):
        needed = max(FEWEST_MOVES, 2 * length)
        latest = moves[-needed:]
        if len(latest) == needed and latest[length:] == latest[:-length]:
            return tuple(latest[-length:])
    return ()
