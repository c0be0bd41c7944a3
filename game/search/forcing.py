"""The search for the longest run of mistakes, where a round that fools nobody is no help.

A learner's own file says which moves are worth trying. This one tries them, depth first.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from typing import Any

from game.search.plans import TooHard, Work
from game.search.sets import Experts

State = tuple[Any, ...]  # one entry for each expert
# Each move, with the states to which the learner's answer can lead.
Options = Iterator[tuple[Experts, Iterable[State]]]


class Forcing:
    """Searches with `options(state, wanted)`, the moves that could force so many more mistakes."""

    def __init__(self, options: Callable[[State, int], Options], work: Work) -> None:
        self.options, self.work = options, work
        self.proven: dict[State, int] = {}
        self.refuted: dict[State, int] = {}
        self.moves: dict[State, Experts] = {}  # with which the proven mistakes begin

    def most(self, state: State, ceiling: int) -> int:
        """The most mistakes that can be forced, up to a ceiling."""
        return next(each for each in range(ceiling, -1, -1) if self.forces(state, each))

    def plainest(self, state: State, wanted: int) -> Experts:
        """The move with the fewest experts that forces mistakes which are proven already."""
        with suppress(TooHard):  # a plainer move is only a nicety
            for move, afters in sorted(self.options(state, wanted), key=lambda each: len(each[0])):
                if all(self.forces(after, wanted - 1) for after in afters):
                    return move
        return self.moves[state]

    def forces(self, state: State, wanted: int) -> bool:
        # A game can be longer than Python's stack is deep, so `_tried` yields its own calls.
        stack, answer = [self._tried(state, wanted)], None
        while stack:
            try:
                stack.append(self._tried(*stack[-1].send(answer)))
                answer = None
            except StopIteration as finished:
                stack.pop()
                answer = finished.value
        return bool(answer)

    def _tried(self, state: State, wanted: int) -> Generator[tuple[State, int], Any, bool]:
        self.work.spend(3 + len(state) / 3)
        if self.proven.get(state, 0) < wanted < self.refuted.get(state, math.inf):
            self.work.spend(10)  # for a place on the stack, which costs memory more than time
            for move, afters in self.options(state, wanted):
                for after in afters:
                    if not (yield after, wanted - 1):
                        break
                else:
                    self.proven[state], self.moves[state] = wanted, move
                    return True
            self.refuted[state] = wanted
        return wanted <= self.proven.get(state, 0)
