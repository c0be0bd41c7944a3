"""The mind reader's experts. Each bets on one habit, and sees only the taps already made."""

from collections.abc import Callable
from typing import NamedTuple

from game.records import Bits

LEFT, RIGHT = 0, 1


class Pattern(NamedTuple):
    name: str
    habit: str  # completes "You tend to …"
    guess: Callable[[Bits], int]


def echo(ago: int) -> Callable[[Bits], int]:
    return lambda taps: taps[-ago] if len(taps) >= ago else LEFT


def mirror(ago: int) -> Callable[[Bits], int]:
    return lambda taps: 1 - echo(ago)(taps)


def sequel(taps: Bits) -> int:
    """Whatever came next the last time that the latest three taps were made."""
    for end in range(len(taps) - 1, 2, -1):
        if taps[end - 3 : end] == taps[-3:]:
            return taps[end]
    return mirror(1)(taps)


# They come in opposite pairs, so that the learner starts with no leaning.
PATTERNS = (
    Pattern("Lefty", "favour the left", lambda taps: LEFT),
    Pattern("Righty", "favour the right", lambda taps: RIGHT),
    Pattern("Repeater", "stay on the same side", echo(1)),
    Pattern("Switcher", "switch sides", mirror(1)),
    Pattern("Echo of two", "copy the tap before last", echo(2)),
    Pattern("Pairs", "tap in pairs, as in left left right right", mirror(2)),
    Pattern("Echo of three", "copy the tap three back", echo(3)),
    Pattern("Triples", "reverse the tap three back", mirror(3)),
    Pattern("Historian", "repeat what followed these three taps", sequel),
    Pattern("Contrarian", "avoid what followed these three taps", lambda taps: 1 - sequel(taps)),
)
