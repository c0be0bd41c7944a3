"""The two learners that play perfectly, by consulting the solver."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from game.learners import Chooser, Learner, Voter, make_learner, with_settings
from game.learners.adaboost import AdaBoost
from game.learners.changed_majority import ChangedMajority
from game.records import Numbers, Setup
from game.search.plans import LIMIT, QUICK, Plan, TooHard, Work
from game.search.roads import minimax_play
from game.search.splitting import binomial_bound, forced, lives_after
from game.vocabulary import DOWN, UP, Feedback, Vector, added


@dataclass(frozen=True)
class OptimalDeterministic(Voter):
    """Make the call that, if it proves wrong, leaves the adversary least. A tie predicts 0.

    Each mistake then lowers the number that can still be forced, so nobody gets more than that.
    Source: the Standard Optimal Algorithm of Littlestone, "Learning Quickly When Irrelevant
    Attributes Abound" (1988).

    >>> mistakes = np.array([0.0, 0.0, 2.0, 2.0, 2.0])  # two with lives to spare outvote three
    >>> OptimalDeterministic(budget=2).predict(mistakes, np.array([1.0, 1.0, 0.0, 0.0, 0.0]))
    1
    """

    name = "optimal-deterministic"
    title = "The Best Deterministic Learner"
    idea = "It looks ahead to the end, and makes the call that leaves you least if it is wrong."
    guarantee = "M ≤ par, and so 2^M ≤ n·(C(M, 0) + … + C(M, K)), if OPT ≤ K"
    limit = (
        "It always makes the call that leaves you least if it is wrong. "
        "Nobody gets more than {bound} from it, and no deterministic learner gives up fewer."
    )
    weight_title = "Life left"
    is_perfect = True

    budget: int = 0

    def predict(self, memory: Vector, advice: Vector) -> int:
        lives = (self.budget - memory).astype(int).tolist()
        if_up = forced(lives_after(lives, np.flatnonzero(advice == DOWN)))
        if_down = forced(lives_after(lives, np.flatnonzero(advice == UP)))
        return int(if_up > if_down)

    def weights(self, memory: Vector) -> Vector:
        """The share of their lives that the experts have left. The call is not a weighted vote."""
        return np.maximum(self.budget + 1 - memory, 0) / (self.budget + 1)

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        if best > self.budget:
            return None
        try:
            return forced((self.budget,) * experts, QUICK)
        except TooHard:
            return binomial_bound(experts, self.budget)


@lru_cache(maxsize=1024)
def remembered(totals: Numbers, left: int, limit: int = LIMIT) -> Plan:
    return minimax_play(totals, left, Work(limit))


@dataclass(frozen=True)
class Minimax(Chooser):
    """Play the odds that make the worst regret at the end of the game least.

    With two experts those odds make both ways to jam one road equally good, so every such
    sequence scores the same. The memory is each expert's total, and then the rounds played.

    >>> Minimax(rounds=3).odds(np.array([0.0, 1.0, 1.0]))
    array([0.75, 0.25])
    """

    name = "minimax"
    title = "The Minimax Learner"
    idea = "It counts the rounds left, and sets the odds that your best plan would hurt least."
    guarantee = "expected cost ≤ OPT + par ≤ OPT + √(T·(ln n)/2)"
    weight_title = "Odds"
    is_perfect = randomized = True

    rounds: int = 1

    def start(self, experts: int) -> Vector:
        return np.zeros(experts + 1)

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        return added(memory, np.append(feedback.costs, 1))

    def weights(self, memory: Vector) -> Vector:
        def odds(row: Vector) -> Vector:
            *totals, played = row.tolist()
            left = max(1, self.rounds - int(played))  # past the end, each round may be the last
            return np.array(remembered(tuple(totals), left).odds)

        return np.apply_along_axis(odds, -1, memory)

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        if rounds > self.rounds:
            return None
        try:
            return best + remembered((0.0,) * experts, self.rounds, QUICK).value
        except TooHard:
            # Exponential weights, tuned to the horizon, promise this much.
            return best + math.sqrt(self.rounds * math.log(experts) / 2)


# These cannot play a table, so they are not among game.learners.LEARNERS.
ONLY_ON_BOARDS = {kind.name: kind for kind in (OptimalDeterministic, Minimax, AdaBoost)}


def learner_for(setup: Setup, name: str) -> Learner:
    """Any learner, with the settings of this game."""
    is_changed = name == ChangedMajority.name and setup.changes_a_rule
    if kind := ChangedMajority if is_changed else ONLY_ON_BOARDS.get(name):
        return with_settings(kind, **vars(setup))
    return make_learner(name, setup.epsilon, setup.rounds, setup.budget or 0, setup.alpha)
