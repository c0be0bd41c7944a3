from dataclasses import replace
from typing import ClassVar

from game.boards.base import History
from game.boards.level import NO_EPSILON, PLENTY, Level
from game.boards.prediction import DisjunctionBoard
from game.records import Deal, Move, Position, Round, Setup
from game.search.elimination import against_elimination
from game.search.plans import ones
from game.vocabulary import DOWN, UP, Refusal

NAMED_ROUNDS = 6  # a refusal names no more rounds than a player would look up


class SwitchesBoard(DisjunctionBoard):
    """The adversary sets an example and its label. Some monotone disjunction must fit them all.

    One fits exactly when every positive example has a 1 outside the 1s of all the negative ones.
    The variables outside those are the ones that Elimination keeps.
    """

    State = frozenset[int]  # the variables that every fitting disjunction contains
    searches: ClassVar = {"elimination": against_elimination}
    levels = (
        Level(
            "elimination",
            "bulb-on",
            "The lamp and the switches",
            "Invent the wiring as you go, and keep Elimination guessing.",
            Setup("switches", "elimination", 6, PLENTY),
            NO_EPSILON,
        ),
    )

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        deal = super().judge(position, move, history)
        on, label, kept = ones(deal.advice), deal.label, self.kept(position)
        if label == UP and not on & kept:
            raise Refusal(
                "The lamp cannot be on: every switch that is on now was also on while the lamp "
                f"stayed off, in {rounds_that_cleared(on, history)}."
            )
        if label == DOWN and on & kept:
            refuse_to_darken(on, kept, list(history))
        return deal

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        kept = self.kept(position)
        # A negative example that drops variables can leave older positives with a single support.
        dropped = latest.label == DOWN and latest.paid > 0
        rounds = history if dropped else [latest]
        supports = (ones(past.advice) & kept for past in rounds if past.label == UP)
        pinned = pinned_in(position).union(*(s for s in supports if len(s) == 1))
        # The benchmark is the best disjunction, and the rules keep one perfect.
        return replace(position, state=pinned, best=0.0)

    def exhausted(self, position: Position) -> bool:
        return self.kept(position) <= pinned_in(position)

    def kept(self, position: Position) -> frozenset[int]:
        return ones(position.algorithms[self.learner.name].memory)


def pinned_in(position: Position) -> frozenset[int]:
    return position.state or frozenset()


def refuse_to_darken(on: frozenset[int], kept: frozenset[int], history: list[Round]) -> None:
    """Refuse a negative example that would leave an earlier positive one unexplained."""
    for past in history:
        if past.label == UP and ones(past.advice) & kept <= on:
            cleared = ones(past.advice) - on
            others = f" or was ruled out in {rounds_that_cleared(cleared, history)}"
            raise Refusal(
                f"The lamp cannot be off: it lit in round {past.number}, and every switch that "
                f"was on then is on now{others if cleared else ''}."
            )


def rounds_that_cleared(switches: frozenset[int], history: History) -> str:
    """Names the negative examples that first ruled out these switches."""
    numbers, left = [], switches
    for past in history:
        if past.label == DOWN and left & ones(past.advice):
            numbers.append(str(past.number))
            left -= ones(past.advice)
    if len(numbers) > NAMED_ROUNDS:
        numbers[NAMED_ROUNDS - 1 :] = [f"{len(numbers) - NAMED_ROUNDS + 1} more"]
    *first, last = numbers or [""]
    return f"rounds {', '.join(first)} and {last}" if first else f"round {last}"
