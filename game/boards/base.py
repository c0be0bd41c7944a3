"""What is asked of every kind of game. What only some kinds can do is in game.boards.abilities."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from game.adversaries import Scene, Script
from game.boards.level import Level
from game.learners import Learner
from game.records import Deal, Move, Numbers, Position, Round, Seat, Setup, Totals
from game.vocabulary import DECIMALS, Refusal, Vector

# The rounds so far, oldest first. It may be lazy, since most moves are judged without it, but
# it must not be an iterator: one move may go through it twice.
History = Iterable[Round]


@dataclass(frozen=True)
class Board:
    """A game in which the learner follows one expert, and pays that expert's cost.

    A set-up names its board by the file's name.
    """

    seat: ClassVar[Seat]  # the player's
    levels: ClassVar[tuple[Level, ...]] = ()
    State: ClassVar[Any] = None  # the type of a position's `state`
    Detail: ClassVar[Any] = None  # the type of a deal's and a round's `detail`
    sealed: ClassVar[bool] = False  # the learner draws first, and shows neither odds nor draw
    has_regret: ClassVar[bool] = True  # or else the best expert in hindsight means nothing here

    setup: Setup
    learner: Learner

    @property
    def choices(self) -> int:
        """How many choices the learner has."""
        return self.setup.experts

    @property
    def move_fields(self) -> tuple[str, ...]:
        """The fields of a `Move` that the player fills in."""
        return ("choice",) if self.seat == "learner" else ("costs",)

    def check(self, algorithms: Iterable[Learner]) -> None:
        """Refuse to begin a game that these rules would score wrongly."""

    def memory(self, position: Position) -> Vector:
        return np.array(position.algorithms[self.setup.learner].memory)

    def deal(self, script: Script, scene: Scene) -> Deal:
        """What the script fixes before the player moves."""
        return script.traffic(scene)

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        """The round that the adversary's move completes. An illegal move raises Refusal."""
        costs = move.costs or ()
        if len(costs) != self.setup.experts:
            raise Refusal(f"Set each of the {self.setup.experts} costs.")
        check_costs(costs)
        if self.setup.whole_costs and not set(costs) <= {0, 1}:
            raise Refusal("In this level a cost is either 0 or 1.")
        return replace(position.deal, costs=tuple(abs(round(float(c), DECIMALS)) for c in costs))

    def choice_costs(self, deal: Deal) -> Numbers:
        """What each of the learner's choices costs in this round, from 0 to 1."""
        return deal.costs or ()

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        """The position after `latest`, with this board's own `state` brought up to date."""
        return position

    def exhausted(self, position: Position) -> bool:
        """Whether the game is over, however many rounds remain."""
        return False

    def score(self, totals: Totals) -> float:
        return round(totals.cost - totals.best, DECIMALS)

    def bound(self, best: float, played: int) -> float | None:
        """The most that the guarantee lets the learner have paid."""
        return self.learner.stated_bound(self.setup.experts, best, played)

    def move_in(self, played: Round) -> Move:
        """The adversary's move that made this round."""
        return Move(costs=played.costs)

    def bot_moves(self, position: Position, luck: random.Random, skill: float) -> list[Move]:
        """What a bot tries when it is not attacking. It need not be legal: see game.trials."""
        bits = tuple(luck.randrange(2) for _ in range(self.setup.experts))
        choice, label = luck.randrange(self.choices), luck.randrange(2)
        return [Move(choice, label, bits, bits, point=luck.randrange(self.setup.experts))]


def check_costs(*rows: Numbers) -> None:
    if not all(0 <= cost <= 1 for row in rows for cost in row):
        raise Refusal("A cost runs from 0 to 1.")
