from dataclasses import replace
from typing import ClassVar

import numpy as np

from game.boards.abilities import Attackable
from game.boards.base import History
from game.boards.level import NO_EPSILON, PLENTY, WM, Level
from game.boards.prediction import MistakeBoard
from game.learners import Voter
from game.records import Claim, Deal, Move, Position, Round, Setup
from game.search.closed_forms import against_halving, against_iterated_majority
from game.search.general import essence, greedy_attack
from game.search.optimal import OptimalDeterministic
from game.search.splitting import against_the_best_voter
from game.search.weighted import against_weighted_majority
from game.vocabulary import DOWN, UP, Feedback, Refusal

NO_BUDGET = 1000  # no game has more rounds than this

OFF_BY_ONE = Claim(
    "M ≤ log₂ n·(OPT + 1)",
    scored=True,
    says="Somebody claims this limit on the mistakes of Iterated Majority.",
    flaw="It forgets the mistake that removes the last trusted advisor.",
)
TOO_GOOD = Claim(
    "M ≤ 2.4·OPT + log₂ n",
    scored=True,
    says="Somebody claims this limit on the mistakes of Weighted Majority.",
    flaw="The factor belongs on both terms, and it must be rounded up.",
)


class AdviceBoard(MistakeBoard, Attackable):
    """The adversary sets advice and label, and must keep some expert within a budget."""

    State = int  # in an endless game, the first round of the stretch that could repeat for ever
    searches: ClassVar = {
        "halving": against_halving,
        "iterated-majority": against_iterated_majority,
        WM: against_weighted_majority,
        OptimalDeterministic.name: against_the_best_voter,
    }
    levels = (
        Level(
            "halving",
            "psychic",
            "One is never wrong",
            "You write the advice and move the market. How often can you fool Halving?",
            Setup("advice", "halving", 8, PLENTY, budget=0),
            NO_EPSILON,
        ),
        Level(
            "iterated-majority",
            "barber",
            "Nobody is perfect",
            "Iterated Majority forgives everyone and starts again. Make it pay for forgetting.",
            Setup("advice", "iterated-majority", 4, PLENTY, budget=2),
            settings=("experts", "budget", "rounds"),
        ),
        Level(
            "weighted-majority",
            "professor",
            "A long memory",
            "Weighted Majority remembers every mistake. Tip its vote the wrong way.",
            Setup("advice", WM, 4, PLENTY, budget=2),
            settings=("experts", "budget", "rounds", "epsilon"),
        ),
        Level(
            "break-iterated",
            "barber",
            "Off by one",
            "Somebody claims a tidy bound for Iterated Majority. Play a game that breaks it.",
            Setup("advice", "iterated-majority", 2, 12, budget=NO_BUDGET, claim=OFF_BY_ONE),
            opponent="Iterated",
        ),
        Level(
            "break-weighted",
            "pundit",
            "Too good to be true",
            "Here is a tempting bound for Weighted Majority. Three rounds can break it.",
            Setup("advice", WM, 4, 12, budget=NO_BUDGET, claim=TOO_GOOD),
            opponent="Weighted",
        ),
        Level(
            "boss",
            "robot-boss",
            "The boss",
            "No learner without randomness is better. It has worked out every ending.",
            Setup("advice", "optimal-deterministic", 8, PLENTY, budget=2),
            settings=(),  # it searches as it plays, and a move must need no waiting
        ),
    )

    @property
    def budget(self) -> int:
        return self.setup.budget or 0

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        deal = super().judge(position, move, history)
        experts = zip(position.totals, deal.advice or (), strict=True)
        if any(total + (call != deal.label) <= self.budget for total, call in experts):
            return deal
        if self.budget == 0:
            raise Refusal("That would leave no perfect advisor. One of them must never be wrong.")
        raise Refusal(
            f"That would put every advisor over the budget of {self.budget}. "
            f"One of those with exactly {self.budget} must be right."
        )

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        """Look for a stretch of mistakes that spares an expert and leaves the learner as it was."""
        if not self.setup.endless:
            return position
        learner, rounds = self.learner, [*history, latest]
        memory, now = learner.start(self.setup.experts), essence(learner, self.memory(position))
        for at, each in enumerate(rounds):
            if essence(learner, memory) == now and any(later.paid for later in rounds[at:]):
                spared = ~np.any([later.costs for later in rounds[at:]], axis=0)
                if (spared & (np.array(position.totals) <= self.budget)).any():
                    position = replace(position, state=each.number)
            memory = learner.learn(memory, Feedback(np.array(each.costs), each.label))
        return position

    def exhausted(self, position: Position) -> bool:
        if position.state or position.best < self.budget:  # everyone can be wrong together
            return bool(position.state)
        # Some expert at the budget must stay right for good. Rounds that fool nobody only weaken
        # the others, so the best chance is now: that expert against all the rest.
        assert isinstance(self.learner, Voter)
        memory, experts = self.memory(position), np.arange(self.setup.experts)
        return all(
            self.learner.predict(memory, np.where(experts == expert, label, 1.0 - label)) == label
            for expert, total in enumerate(position.totals)
            if total == self.budget
            for label in (UP, DOWN)
        )

    def attack(self, position: Position) -> Move:
        return greedy_attack(self.learner, self.memory(position), position.totals, self.budget)
