"""What every learner has in common.

A learner holds only its settings. What it remembers is a vector that is handed in and out, so
one learner serves any number of games, and a game can be stored, undone and resumed.

Experts lie along the last axis, so the same lines serve one round, or many rounds or games at once.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from game.vocabulary import Feedback, Refusal, Vector, added

NO_GUARANTEE = "None"


class Learner(ABC):
    """An algorithm with two verbs: it decides (see the subclasses), then it learns."""

    name: ClassVar[str]
    title: ClassVar[str]
    idea: ClassVar[str]  # the rule, in a sentence for players
    limit: ClassVar[str] = ""  # why its mistakes must stop, with {n}, {bound} or {times}
    fresh_start: ClassVar[str] = ""  # said when a round has wiped its memory
    weight_title: ClassVar[str] = "Weight"  # what `weights` gives
    experts_in_proofs: ClassVar[str] = ""  # what a puzzle calls them, if it may be about this
    is_perfect: ClassVar[bool] = False  # it plays by searching to the end of the game
    fast_forwards: ClassVar[bool] = False  # a finished game against it can be carried on
    needs_a_perfect_rule: ClassVar[bool] = False  # or else it has no guarantee
    randomized: ClassVar[bool] = False
    # It sees only the cost of the expert that it followed, so it has only an `average_bound`.
    bandit: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        """Name a learner after its class, unless it has a name and a title of its own."""
        for label, default in {"name": cls.__name__, "title": cls.__name__, "idea": ""}.items():
            if label not in vars(cls):
                setattr(cls, label, default)

    def for_horizon(self, rounds: int) -> Self:
        """This learner, told how long the game will be. Most do not need to know."""
        return self

    def start(self, experts: int) -> Vector:
        """The memory before round 1. By default the memory is each expert's total cost."""
        return np.zeros(experts)

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        """The memory after one more round."""
        return added(memory, feedback.costs)

    def weights(self, memory: Vector) -> Vector:
        """How much each expert is trusted."""
        raise Refusal(f"{self.title} needs a method weights(self, memory).")

    def log_unit(self, memory: Vector) -> float:
        """The natural log of the factor taken out of `weights` to keep them from underflowing."""
        return 0.0

    def log_total(self, memory: Vector) -> float:
        """The natural log of the total weight."""
        return self.log_unit(memory) + math.log(self.weights(memory).sum())

    @property
    def guarantee(self) -> str:
        """The theorem, with M the mistakes, n the experts and OPT the best expert's total."""
        return NO_GUARANTEE

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        """The most that the guarantee lets the learner's expected total be, if there is one."""
        return None

    def stated_bound(self, experts: int, best: float, rounds: int) -> float | None:
        """The bound as a student would work it out from the guarantee, which may round it up."""
        return self.bound(experts, best, rounds)

    def average_bound(self, experts: int, best: float, rounds: int) -> float | None:
        """A bound on the mean of many runs against costs fixed in advance. One run may pass it."""
        return None


class Voter(Learner):
    """A deterministic learner that hears the experts' advice and then calls up or down."""

    @abstractmethod
    def predict(self, memory: Vector, advice: Vector) -> int:
        """The call: 1 for up, 0 for down."""

    def margin(self, memory: Vector, advice: Vector) -> Vector:
        """The weight of the experts who say up, less the weight of those who say down."""
        return weighted_sum(self.weights(memory), 2 * advice - 1)


class Chooser(Learner):
    """A learner that follows one expert a round, so that it can play any costs in [0, 1]."""

    def odds(self, memory: Vector) -> Vector:
        """The chance of following each expert."""
        return shares(self.weights(memory))


@dataclass(frozen=True)
class Multiplicative(Learner):
    """A learner that gives each expert the weight (1 − ε) ** (its total cost)."""

    epsilon: float = 0.5

    def __post_init__(self) -> None:
        require_fraction("ε", self.epsilon)

    @property
    def eta(self) -> float:
        """The same learning rate as Hedge writes it: 1 − ε = e^(−η)."""
        return -math.log1p(-self.epsilon)

    def weights(self, memory: Vector) -> Vector:
        # Only ratios matter, and (1/2) ** 1075 is 0 in floats: measure from the leader.
        weights: Vector = np.exp(-self.eta * from_leader(memory))
        return weights

    def log_unit(self, memory: Vector) -> float:
        return -self.eta * float(memory.min())


def require_fraction(symbol: str, value: float) -> None:
    if not 0 < value < 1:
        raise Refusal(f"{symbol} must be greater than 0 and less than 1.")


def from_leader(totals: Vector) -> Vector:
    """How far each total is above the lowest."""
    behind: Vector = totals - totals.min(axis=-1, keepdims=True)
    return behind


def shares(weights: Vector) -> Vector:
    """The weights, scaled to sum to 1."""
    scaled: Vector = weights / weights.sum(axis=-1, keepdims=True)
    return scaled


def weighted_sum(weights: Vector, values: Vector) -> Vector:
    """The sum over experts of weight × value, for one round or for each of many."""
    total: Vector = np.einsum("...i,...i", weights, values)
    return total


def floor_log2(n: int) -> int:
    return n.bit_length() - 1
