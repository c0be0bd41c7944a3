"""Whole blocks at once, for the built-in learners.

The rules stay in game.learners, written over the last axis. A shortcut only lines up the memory
before each round of a block and after the last, so that one call decides all of its rounds.
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from game.learners import LEARNERS, Learner, Voter, doubling
from game.learners.adahedge import gap, rate
from game.learners.base import from_leader, weighted_sum
from game.learners.doubling import phase_of
from game.learners.weighted_majority import CLEAR_MARGIN
from game.simulation.stepping import Plays, Stepper, is_built_in
from game.simulation.table import Block, run_down
from game.vocabulary import Feedback, Vector

MOST_TO_SETTLE = 32  # experts; with more, a round is enough work by itself
MOST_PASSES, SETTLED = 40, 1e-13
MOST_FOR_BLAS = 10_000  # experts; with more, its dot product starts threads that only spin
FAINT = 1e-30  # a total weight at which all are worked out afresh, well before they underflow


class Shortcut:
    """Plays a chooser through one game. Its memory is the totals, unless a subclass says so."""

    def __init__(self, learner: Any, experts: int, seed: int) -> None:
        self.learner, self.experts, self.memory = learner, experts, learner.start(experts)
        self.chance = np.random.default_rng(seed)
        self.dot: Any = np.ndarray.dot if experts <= MOST_FOR_BLAS else weighted_sum

    def weights(self, block: Block) -> Vector:
        """A row for each round, in whichever unit is least work."""
        weights: Vector = self.learner.weights(block.totals[:-1])
        return weights

    def play(self, block: Block) -> Plays:
        weights = self.weights(block)
        return Plays(weighted_mean(weights, block.costs), weights)


def weighted_mean(weights: Vector, values: Vector) -> Vector:
    mean: Vector = weighted_sum(weights, values) / weights.sum(axis=1)
    return mean


class Majority(Shortcut):
    """For a voter that goes with most of the weight, and whose weights add up exactly."""

    def play(self, block: Block) -> Plays:
        weights = self.weights(block)
        return Plays(1.0 * ((margins_of(weights, block) > 0) != block.labels), weights)


def margins_of(weights: Vector, block: Block) -> Vector:
    """Each round's `Voter.margin`, from the weight that was wrong."""
    for_the_label = weights.sum(axis=1) - 2 * weighted_sum(weights, block.seen)
    margins: Vector = for_the_label * (2 * block.labels - 1)
    return margins


class CloseVotes(Shortcut):
    """For Weighted Majority, whose weights are a few powers, and do not add up exactly."""

    def play(self, block: Block) -> Plays:
        behind = block.behind[:-1]
        if (most := behind.max()) < behind.size / 4:  # work out each power once
            weights = self.learner.weights(np.arange(most + 1)).take(behind.astype(np.intp))
        else:
            weights = self.learner.weights(behind)
        margins = margins_of(weights, block)
        calls, close = 1 * (margins > 0), abs(margins) <= CLEAR_MARGIN
        if close.any():
            calls[close] = exact_votes(self.learner, behind[close], block.advice[close])
        return Plays(1.0 * (calls != block.labels), weights)


def exact_votes(learner: Voter, behind: Vector, advice: Vector) -> list[int]:
    """Each round's vote in exact arithmetic, which is slow, so a repeated tie is settled once."""
    situations = [row.tobytes() for row in 2 * behind + advice]
    examples = {situation: row for row, situation in enumerate(situations)}
    calls = {key: learner.predict(behind[row], advice[row]) for key, row in examples.items()}
    return [calls[situation] for situation in situations]


class BetweenMistakes(Shortcut):
    """For a voter that learns only when it is wrong, and is seldom wrong."""

    def play(self, block: Block) -> Plays:
        learner, advice, row = self.learner, block.advice, 0
        mistakes, weights = np.zeros(len(advice)), np.empty_like(advice)
        while True:
            weights[row:] = learner.weights(self.memory)
            wrong = (learner.margin(self.memory, advice[row:]) > 0) != block.labels[row:]
            if not wrong.any():
                return Plays(mistakes, weights)
            row += wrong.argmax()
            mistakes[row] = 1
            self.memory = learner.learn(self.memory, Feedback(block.seen[row], block.labels[row]))
            row += 1


class FreshStarts(Majority):
    """For Iterated Majority, whose pool of perfect experts is a whole number with a bit for each."""

    pool = -1  # every bit is set

    def weights(self, block: Block) -> Vector:
        packed = np.packbits(np.ascontiguousarray(block.seen == 0), axis=1)
        pools, width = bytearray(), packed.shape[1]
        for right in packed.view(f"V{width}").ravel().tolist():
            pools += self.pool.to_bytes(width, signed=True)
            self.pool = self.pool & int.from_bytes(right, signed=True) or -1
        return np.unpackbits(np.reshape(pools, packed.shape), axis=1, count=self.experts) * 1.0


class Phases(Shortcut):
    """For Doubling. The memory is the totals with which the phase began."""

    def weights(self, block: Block) -> Vector:
        played = np.arange(block.rows.start, block.rows.stop)
        totals = block.totals[:-1]
        since = totals - self.memory[: self.experts]
        for row in np.flatnonzero(phase_of(played) == played + 1):
            self.memory = totals[row]
            since[row:] = totals[row:] - self.memory
        return np.exp(-doubling.rate(self.experts, played)[:, None] * from_leader(since))


class Sharing(Shortcut):
    """For Fixed Share. Each row begins as its round's factors, which leaves little in the loop."""

    def weights(self, block: Block) -> Vector:
        alpha, before = self.learner.alpha, self.memory
        handed_back = alpha / (1 - alpha) / self.experts
        rows = np.exp(math.log1p(-self.learner.epsilon) * np.vstack([before, block.seen]))
        rows[0] = before
        for before, row in pairwise(rows):
            left = float(self.dot(before, row))
            row *= before
            row += handed_back * left
            if not FAINT < left < 1 / FAINT:
                row /= left
        self.memory = rows[-1]
        return rows[:-1]


class Gaps(Shortcut):
    """For AdaHedge, of whose memory only the sum of gaps depends on the round before."""

    gaps = 0.0

    def weights(self, block: Block) -> Vector:
        behind, costs, experts = block.behind, block.seen, block.seen.shape[1]
        # Guess the sum for every round, work out the gaps from that, and sum them for a better
        # guess. One that gives itself back is the answer, which usually takes under ten passes.
        sums = np.full((len(behind), 1), self.gaps)
        for _ in range(MOST_PASSES * (experts <= MOST_TO_SETTLE)):
            better = self.gaps + gap(behind[:-1], sums[:-1], from_leader(costs)).cumsum()
            settled = (abs(better - sums[1:, 0]) <= SETTLED * better).all()
            sums[1:, 0] = better
            if settled:
                self.gaps = better[-1]
                odds: Vector = self.learner.odds(np.hstack([behind, sums])[:-1])
                return odds
        behind, costs = np.ascontiguousarray(behind), np.ascontiguousarray(costs)
        odds, ones = np.empty_like(behind), np.ones(experts)
        for row, lead in enumerate(np.diff(block.leads).tolist()):
            eta, pair = rate(experts, self.gaps), odds[row : row + 2]
            np.exp(np.multiply(behind[row : row + 2], -eta, out=pair), out=pair)
            before, after = self.dot(pair, ones).tolist()
            pair[0] *= 1 / before
            mix_loss = lead - math.log(after / before) / eta
            self.gaps += max(float(self.dot(pair[0], costs[row])) - mix_loss, 0)
        return odds[:-1]


class Bandit(Shortcut):
    """For Exp3. A round changes one weight, so the weights are kept in a tree of sums."""

    def __init__(self, learner: Any, experts: int, seed: int) -> None:
        super().__init__(learner, experts, seed)
        self.tree = sum_tree(learner.weights(self.memory))

    def weights(self, block: Block) -> Vector:
        rounds, experts = block.seen.shape
        tree, cost_of, eta = self.tree, block.seen.item, self.learner.rate(experts)
        leaves = len(tree) // 2
        followed, charges = list[int](), list[float]()
        afresh = {0: self.learner.weights(self.memory)}  # by row
        for row, roll in enumerate(self.chance.random(len(block.seen)).tolist()):
            if tree[1] < FAINT:
                afresh[row] = self.learner.weights(self.charged(followed, charges))
                tree = self.tree = sum_tree(afresh[row])
            node, spot = 1, roll * tree[1]
            while node < leaves:
                node *= 2
                if spot >= tree[node] and tree[node + 1]:
                    spot -= tree[node]
                    node += 1
            charge = cost_of(row, node - leaves) * tree[1] / tree[node]
            followed.append(node - leaves)
            charges.append(charge)
            tree[node] *= math.exp(-eta * charge)
            while node := node // 2:
                tree[node] = tree[2 * node] + tree[2 * node + 1]
        self.memory = self.charged(followed, charges)
        weights = np.ones_like(block.totals)  # each row begins as the factors that lead to it
        weights[np.arange(1, rounds + 1), followed] = np.exp(np.multiply(-eta, charges))
        for first, end in pairwise([*afresh, rounds]):
            weights[first] = afresh[first]
            run_down(np.multiply, weights[first:end])
        return weights[:-1]

    def charged(self, followed: list[int], charges: list[float]) -> Vector:
        return from_leader(self.memory + np.bincount(followed, charges, len(self.memory)))


def sum_tree(weights: Vector) -> list[float]:
    """The weights as the second half of a list whose node i is the sum of nodes 2i and 2i + 1.

    >>> sum_tree(np.array([1.0, 2.0, 4.0]))
    [0.0, 7.0, 3.0, 4.0, 1.0, 2.0, 4.0, 0.0]
    """
    size = 1 << (len(weights) - 1).bit_length()
    tree = np.zeros(2 * size)
    tree[size : size + len(weights)] = weights
    while size := size // 2:
        tree[size : 2 * size] = tree[2 * size : 4 * size : 2] + tree[2 * size + 1 : 4 * size : 2]
    nodes: list[float] = tree.tolist()
    return nodes


# A learner that is not listed is stepped, which is slower and always right.
SHORTCUTS = {
    "halving": Majority,
    "weighted-majority": CloseVotes,
    "randomized-weighted-majority": Shortcut,
    "follow-the-leader": Shortcut,
    "elimination": BetweenMistakes,
    "winnow": BetweenMistakes,
    "iterated-majority": FreshStarts,
    "doubling": Phases,
    "fixed-share": Sharing,
    "adahedge": Gaps,
    "exp3": Bandit,
}


def player_for(learner: Learner, experts: int, seed: int) -> Shortcut | Stepper:
    # Weighted Majority keeps its name when its rules are changed, but not its shortcut.
    is_usual = is_built_in(learner) and type(learner) in LEARNERS.values()
    return (SHORTCUTS.get(learner.name, Stepper) if is_usual else Stepper)(learner, experts, seed)
