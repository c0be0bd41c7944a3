import math

import numpy as np
from numpy.typing import ArrayLike

from game.learners.base import Chooser, from_leader
from game.vocabulary import Feedback, Vector, added


class Doubling(Chooser):
    """Start Randomized Weighted Majority afresh in phases of 1, 2, 4, … rounds, each tuned for it.

    A phase of L rounds takes s = √(ln n / L) and ε = s/(1 + s), so its regret is at most
    2√(L·ln n) + ln n. The regrets add up, and the roots make a geometric sum below 3.5 times its
    last term. So not knowing the length of the game costs only a constant factor.
    Source: the doubling trick, in section 2.3 of Cesa-Bianchi and Lugosi, "Prediction, Learning,
    and Games" (2006).

    The memory is each expert's total in this phase, and then the number of rounds played.

    >>> learner, memory = Doubling(), np.array([1.0, 0.0, 2.0])
    >>> learner.learn(memory, Feedback(costs=np.array([1.0, 0.0])))  # round 3 ends a phase
    array([0., 0., 3.])
    """

    name = "doubling"
    title = "Doubling"
    idea = "It starts afresh after 1, 2, 4, 8, … rounds, each time with the ε for that length."
    guarantee = "expected cost ≤ OPT + the sum of 2√(L·ln n) + ln n over the phases’ lengths L"
    randomized = True
    experts_in_proofs = "experts"

    def start(self, experts: int) -> Vector:
        return np.zeros(experts + 1)

    def weights(self, memory: Vector) -> Vector:
        totals, played = memory[..., :-1], memory[..., -1:]
        weights: Vector = np.exp(-rate(totals.shape[-1], played) * from_leader(totals))
        return weights

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        totals, played = added(memory[..., :-1], feedback.costs), memory[..., -1:] + 1
        goes_on = phase_of(played) != played + 1
        return np.concatenate((totals * goes_on, played), axis=-1)

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        log, phases = math.log(experts), int(rounds).bit_length()
        roots = (2 ** (phases / 2) - 1) / (math.sqrt(2) - 1)  # √1 + √2 + √4 + …
        return best + 2 * roots * math.sqrt(log) + phases * log


def rate(experts: int, played: ArrayLike) -> Vector:
    """The next round's learning rate η, given that 1 − ε = 1/(1 + s)."""
    s = np.sqrt(math.log(experts) / phase_of(played))
    return np.log1p(s)


def phase_of(played: ArrayLike) -> Vector:
    """The length of the phase that holds the next round. It is also that phase's first round.

    >>> phase_of(range(8)).tolist()
    [1.0, 2.0, 2.0, 4.0, 4.0, 4.0, 4.0, 8.0]
    """
    length: Vector = np.ldexp(0.5, np.frexp(np.add(played, 1.0))[1])
    return length


def lengths_in(rounds: int) -> list[int]:
    """The lengths of the phases that begin within so many rounds."""
    return [1 << phase for phase in range(int(rounds).bit_length())]
