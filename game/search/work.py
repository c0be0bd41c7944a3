"""How a search is kept within bounds, without a clock and without Python's call stack."""

from collections.abc import Generator
from typing import Any, TypeVar

from game.vocabulary import Refusal

# A step is at most about a microsecond of work. Whatever a search stores has cost it steps,
# so these limits bound its memory too.
LIMIT = 3_000_000
QUICK = 150_000  # for answers that are wanted in the middle of a move

Answer = TypeVar("Answer")
Recursion = Generator[Any, Any, Answer]


class TooHard(Refusal):
    """The exact answer would take more work than is allowed."""


class Work:
    """Counts the steps of one search, and stops it at the limit."""

    def __init__(self, limit: int = LIMIT) -> None:
        self.limit, self.steps = limit, 0.0

    def affords(self, steps: float) -> bool:
        return steps <= self.limit - self.steps

    def spend(self, steps: float) -> None:
        if steps > self.limit - self.steps:
            raise TooHard("This game is too large to solve exactly.")
        self.steps += steps


def run(call: Recursion[Answer]) -> Answer:
    """Runs a recursion of any depth, in which `(yield f(x))` stands for the call `f(x)`.

    >>> def triangle(n):
    ...     return n and n + (yield triangle(n - 1))
    >>> run(triangle(5000))
    12502500
    """
    stack: list[Recursion[Any]] = [call]
    answer: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(answer))
            answer = None
        except StopIteration as finished:
            stack.pop()
            answer = finished.value
    result: Answer = answer
    return result
