"""Any learner, taken through its rounds one at a time. Nothing that it returns is trusted."""

import textwrap
from typing import Any, NamedTuple

import numpy as np

from game.learners import LEARNERS, Chooser, Learner, Voter
from game.learners.base import weighted_sum
from game.learners.changed_majority import ChangedMajority
from game.seats import draw
from game.simulation.eligibility import RULE, inherits
from game.simulation.table import Block
from game.vocabulary import DOWN, UP, Feedback, Refusal, Vector

ODDS_TOLERANCE = 1e-6


class Plays(NamedTuple):
    """What a learner did in each round of a block."""

    expected: Vector  # its cost, in the table's own units
    weights: Vector | None  # in any unit; a voter need not have them


class Stepper:
    """Plays any learner through one game, a round at a time."""

    def __init__(self, learner: Learner, experts: int, seed: int) -> None:
        self.learner: Any = learner
        self.experts, self.votes = experts, isinstance(learner, Voter)
        self.chance = np.random.default_rng(seed)
        self.checked = not is_built_in(learner)
        self.keeps_totals = inherits(learner, Learner, "start", "learn")
        self.gives_odds = not inherits(learner, Chooser, "odds")
        self.gives_weights = not inherits(learner, Learner, "weights")
        self.round = 1
        self.memory = self._remembered(learner.start(experts), "start")

    def play(self, block: Block) -> Plays:
        labels = (
            [None] * len(block.costs) if block.labels is None else block.labels.astype(int).tolist()
        )
        # Copies, since a learner may write on what it is handed.
        seen, totals = block.seen.copy(), block.totals
        advice = block.advice if self.votes else seen
        calls, weights = [], []
        for row, label in enumerate(labels):
            if self.keeps_totals:
                self.memory = totals[row]  # exact, which sums of rescaled costs would not be
            if self.votes:
                weights.append(self.trust())
                calls.append(self.vote(advice[row]))
            else:
                weights.append(odds := self.odds())
            self.learn(seen[row], label, None if self.votes else self.draw(odds))
        stacked: Any = None if weights[0] is None else np.array(weights)
        costs = 1.0 * (calls != block.labels) if self.votes else weighted_sum(stacked, block.costs)
        return Plays(costs, stacked)

    def odds(self) -> Vector:
        if not self.checked:
            return np.asarray(self.learner.odds(self.memory))
        method = "odds" if self.gives_odds else "weights"
        shares = self._per_expert(getattr(self.learner, method)(self.memory), method)
        total = shares.sum()
        if shares.min() < 0:
            raise self._refusal(method, shares, "none may be negative")
        if self.gives_odds and abs(total - 1) > ODDS_TOLERANCE:
            raise self._refusal(method, shares, "they must sum to 1")
        if not 0 < total < np.inf:
            raise self._refusal(method, shares, "their sum must be finite and above 0")
        odds: Vector = shares / total
        return odds

    def draw(self, odds: Vector) -> int:
        return draw(odds, self.chance)

    def vote(self, advice: Vector) -> int:
        call = self.learner.predict(self.memory, advice)
        if np.ndim(call) or call not in (DOWN, UP):
            raise self._refusal("predict", call, "a call is 1 for up or 0 for down")
        return int(call)

    def trust(self) -> Vector | None:
        """A voter's weights, which it need not have."""
        if not self.gives_weights:
            return None
        return self._per_expert(self.learner.weights(self.memory), "weights")

    def learn(self, costs: Vector, label: int | None, followed: int | None) -> None:
        feedback = Feedback(costs, label, followed)
        self.memory = self._remembered(self.learner.learn(self.memory, feedback), "learn")
        self.round += 1

    def _remembered(self, memory: Vector | None, method: str) -> Vector:
        if memory is None:
            raise self._refusal(method, memory, "it must return the memory")
        return memory

    def _per_expert(self, answer: object, method: str) -> Vector:
        try:
            numbers = np.array(answer, dtype=float)
        except (TypeError, ValueError):
            numbers = np.empty(0)
        if numbers.shape != (self.experts,) or not np.isfinite(numbers).all():
            rule = f"it must give {self.experts} finite numbers, one for each expert"
            raise self._refusal(method, answer, rule)
        return numbers

    def _refusal(self, method: str, answer: object, rule: str) -> Refusal:
        shown = textwrap.shorten(str(answer), 80)
        return Refusal(
            f"In round {self.round}, {self.learner.title}.{method} returned {shown}, but {rule}."
        )


def is_built_in(learner: Learner) -> bool:
    """Whether it is exactly one of ours. A subclass may have changed anything."""
    is_ours = type(learner) in (*LEARNERS.values(), ChangedMajority)
    return is_ours and inherits(learner, type(learner), *RULE)
