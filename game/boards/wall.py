import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from game.boards.abilities import Attackable, WithQuantities
from game.boards.base import History
from game.boards.level import PLENTY, Level, Limit
from game.boards.prediction import DisjunctionBoard
from game.learners.elimination import Elimination
from game.learners.winnow import Winnow, mistake_bound
from game.quantities import Moment
from game.records import Bits, Deal, Move, Position, Round, Setup
from game.search.plans import Examples, Work
from game.search.winnow import Wiring, against_winnow, suspects_in, wirings, with_wiring
from game.vocabulary import DOWN, UP, Refusal

SETTINGS = "experts", "relevant", "rounds"
SIZES = {"experts": Limit("The number of switches", 4, 64)}


class Suspects(NamedTuple):
    """The switches that may still be wired."""

    wiring: Wiring  # one that fits. It lets Winnow be fooled again, if any does
    others: tuple[int, ...]


def wall(relevant: int) -> Setup:
    return Setup("wall", Winnow.name, 64, PLENTY, rivals=(Elimination.name,), relevant=relevant)


class WallBoard(DisjunctionBoard, Attackable, WithQuantities):
    """The adversary sets an example and its label. An OR of just r switches must fit them all."""

    State = Suspects
    has_regret = False
    searches: ClassVar = {Winnow.name: against_winnow}
    levels = (
        Level(
            "winnow",
            "bulb-on",
            "A wall of switches",
            "Only one of 64 switches is wired. Attack Winnow and Elimination side by side.",
            wall(1),
            SETTINGS,
            SIZES,
            opponent="One wire",
        ),
        Level(
            "winnow-two",
            "bulb-off",
            "Two wires",
            "Now two of the 64 switches are wired. Does that double Winnow’s mistakes?",
            wall(2),
            SETTINGS,
            SIZES,
            opponent="Two wires",
        ),
    )

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        deal = super().judge(position, move, history)
        if self.fitting(position, self.examples([*history, deal])):
            return deal
        if deal.label == UP:
            raise Refusal(
                "The lamp cannot be on: your earlier answers show that none of these is wired."
            )
        raise Refusal(
            "The lamp cannot be off: by your earlier answers, one of these must be wired."
        )

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        examples = self.examples([*history, latest])
        fitting = self.fitting(position, examples)
        wiring = next((each for each in fitting if self.can_fool(position, each)), fitting[0])
        groups = suspects_in(self.weights(position), examples)
        used = {switch for each in fitting for switch in each}
        others = (s for group in groups if group[0] in used for s in group if s not in wiring)
        # The benchmark is the best disjunction, and the rules keep one perfect.
        return replace(position, state=Suspects(wiring, tuple(sorted(others))), best=0.0)

    def exhausted(self, position: Position) -> bool:
        return not self.can_fool(position, self.suspects(position).wiring)

    def bound(self, best: float, played: int) -> float:
        return mistake_bound(self.setup.experts, self.setup.relevant)

    def drafted(self, draft: Move | None, latest: Round | None) -> Bits:
        """The switches on the board. There are so many that they stay as they were last set."""
        return super().drafted(draft or (self.move_in(latest) if latest else None), latest)

    def quantities(self, rounds: Sequence[Round]) -> Iterator[Moment]:
        so_far: Moment = {"wired": self.setup.relevant, "alarms": 0}
        yield so_far
        for each in rounds:
            if each.label == DOWN:
                so_far = so_far | {"alarms": so_far["alarms"] + each.paid}
            yield so_far | {"lamp": each.label or 0}

    def attack(self, position: Position) -> Move:
        plan = with_wiring(self.weights(position), self.suspects(position).wiring, Work())
        return plan.move or Move()

    def bot_moves(self, position: Position, luck: random.Random, skill: float) -> list[Move]:
        share, wiring = luck.random(), self.suspects(position).wiring
        example = tuple(int(luck.random() < share) for _ in range(self.setup.experts))
        return [Move(label=max(example[each] for each in wiring), advice=example)]

    def weights(self, position: Position) -> tuple[float, ...]:
        return position.algorithms[self.setup.learner].memory

    def suspects(self, position: Position) -> Suspects:
        everyone, wired = tuple(range(self.setup.experts)), self.setup.relevant
        return position.state or Suspects(everyone[:wired], everyone[wired:])

    def fitting(self, position: Position, examples: Examples) -> list[Wiring]:
        return wirings(self.weights(position), examples, self.setup.relevant, Work())

    def can_fool(self, position: Position, wiring: Wiring) -> bool:
        weights, d = self.weights(position), self.setup.experts
        wired = [weights[switch] for switch in wiring]
        return min(wired) < d or sum(weights) - sum(wired) >= d
