"""Whole blocks at once, for the built-in learners.

Each must give the same weights as its learner's own rule in game.learners.
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from game.learners import LEARNERS, Learner, adahedge, doubling
from game.learners.base import from_leader, weighted_sum
from game.learners.weighted_majority import CLEAR_MARGIN
from game.simulation.exponential import exp_in_place
from game.simulation.stepping import Plays, Stepper, is_built_in
from game.simulation.table import MANY_EXPERTS, Block, run_down
from game.vocabulary import Feedback, Vector

MOST_TO_SETTLE = 32  # experts; with more, a round is enough work by itself
MOST_PASSES, SETTLED = 40, 1e-13
MOST_FOR_BLAS = 10_000  # experts; with more, its dot product starts threads that only spin
FAINT = 1e-30  # a total weight that is scaled back up, well before it underflows


class Shortcut:
    """Plays a chooser through one game."""

    def __init__(self, learner: Any, experts: int, seed: int) -> None:
        self.learner, self.experts, self.memory = learner, experts, learner.start(experts)
        self.chance = np.random.default_rng(seed)
        self.dot: Any = np.ndarray.dot if experts <= MOST_FOR_BLAS else weighted_sum

    def weights(self, block: Block) -> Vector:
        """A row for each round, in any unit. This serves a rule that only compares totals."""
        weights: Vector = self.learner.weights(block.ticks[:-1])
        return weights

    def play(self, block: Block) -> Plays:
        weights = self.weights(block)
        return Plays(weighted_mean(weights, block.costs), weights)


def weighted_mean(weights: Vector, values: Vector) -> Vector:
    dot: Any = np.vecdot if MANY_EXPERTS <= weights.shape[1] <= MOST_FOR_BLAS else weighted_sum
    mean: Vector = dot(weights, values) / np.einsum("ij->i", weights)
    return mean


class Exponential(Shortcut):
    """For Randomized Weighted Majority."""

    def weights(self, block: Block) -> Vector:
        return exp_in_place(from_leader(block.ticks[:-1]) * (-self.learner.eta / block.unit))


class Majority(Shortcut):
    """For a voter that goes with most of the weight, and whose weights add up exactly."""

    def play(self, block: Block) -> Plays:
        wrong, weights = super().play(block)  # the share of the weight that was wrong
        return Plays(np.where(wrong == 0.5, block.labels, wrong > 0.5), weights)


class CloseVotes(Exponential):
    """For Weighted Majority. An exact vote is slow, so a repeated tie is settled once."""

    def play(self, block: Block) -> Plays:
        wrong, weights = super().play(block)
        if (close := abs(wrong - 0.5) <= CLEAR_MARGIN).any():
            behind, advice = from_leader(block.ticks[:-1][close]), block.advice[close]
            situations = [row.tobytes() for row in 2 * behind + advice]
            rows = {situation: row for row, situation in enumerate(situations)}
            calls = {
                key: self.learner.predict(behind[row], advice[row]) for key, row in rows.items()
            }
            wrong[close] = [calls[situation] for situation in situations] != block.labels[close]
        return Plays(wrong.round(), weights)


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
    """For Iterated Majority, whose pool is a whole number with a bit for each expert."""

    pool = -1  # every bit is set

    def weights(self, block: Block) -> Vector:
        packed = np.packbits(np.ascontiguousarray(block.seen == 0), axis=1)
        pools, width = bytearray(), packed.shape[1]
        for right in packed.view(f"V{width}").ravel().tolist():
            pools += self.pool.to_bytes(width, signed=True)
            self.pool = self.pool & int.from_bytes(right, signed=True) or -1
        return np.unpackbits(np.reshape(pools, packed.shape), 1, self.experts).astype(float)


class Phases(Shortcut):
    """For Doubling, which counts only the costs since its phase began."""

    began = 0

    def weights(self, block: Block) -> Vector:
        played = np.arange(block.rows.start, block.rows.stop)
        totals = block.ticks[:-1]
        since = totals - self.began
        for row in np.flatnonzero(doubling.phase_of(played) == played + 1):
            self.began = totals[row]
            since[row:] = totals[row:] - self.began
        since -= since.min(axis=1, keepdims=True)
        since *= doubling.rate(self.experts, played[:, None]) / -block.unit
        return exp_in_place(since)


class Sharing(Shortcut):
    """For Fixed Share. Each row begins as its round's factors, which leaves little in the loop."""

    def weights(self, block: Block) -> Vector:
        alpha, rows = self.learner.alpha, np.empty(block.ticks.shape)
        rows[0], handed_back = self.memory, alpha / (1 - alpha) / self.experts
        exp_in_place(np.multiply(block.seen, math.log1p(-self.learner.epsilon), out=rows[1:]))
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
        behind, costs, experts = from_leader(block.totals), block.seen, self.experts
        # Guess the sum for every round, work out the gaps from that, and sum them for a better
        # guess. One that gives itself back is the answer, which usually takes under ten passes.
        sums = np.full((len(behind), 1), self.gaps)
        for _ in range(MOST_PASSES * (experts <= MOST_TO_SETTLE)):
            better = self.gaps + adahedge.gap(behind[:-1], sums[:-1], from_leader(costs)).cumsum()
            settled = (abs(better - sums[1:, 0]) <= SETTLED * better).all()
            sums[1:, 0] = better
            if settled:
                self.gaps = better[-1]
                return np.exp(-adahedge.rate(experts, sums) * behind)[:-1]
        behind, costs = np.ascontiguousarray(behind), np.ascontiguousarray(costs)
        weights, ones = np.empty_like(behind), np.ones(experts)
        for row, lead in enumerate(np.diff(block.leads).tolist()):
            eta, pair = adahedge.rate(experts, self.gaps), weights[row : row + 2]
            exp_in_place(np.multiply(behind[row : row + 2], -eta, out=pair))
            before, after = self.dot(pair, ones).tolist()
            mix_loss = lead - math.log(after / before) / eta
            self.gaps += max(float(self.dot(pair[0], costs[row])) / before - mix_loss, 0)
        return weights[:-1]


class Bandit(Shortcut):
    """For Exp3. A round changes one weight, so the weights are kept in a tree of sums."""

    latest = 0
    tree: Any = 0, 0  # so faint that the first round works it out

    def weights(self, block: Block) -> Vector:
        tree, cost_of, eta = self.tree, block.seen.item, self.learner.rate(self.experts)
        weights = np.ones_like(block.ticks)  # each row begins as the factors that lead to it
        weights[0], afresh = self.latest, []
        for row, roll in enumerate(self.chance.random(len(block.seen)).tolist()):
            if tree[1] < FAINT:
                self.memory = from_leader(self.memory)
                weights[row] = self.learner.weights(self.memory)
                tree = self.tree = sum_tree(weights[row])
                afresh.append(row)
            node, spot, leaves = 1, roll * tree[1], len(tree) // 2
            while node < leaves:
                node *= 2
                if spot >= tree[node] and tree[node + 1]:
                    spot -= tree[node]
                    node += 1
            followed = node - leaves
            charge = cost_of(row, followed) * tree[1] / tree[node]
            self.memory[followed] += charge
            weights[row + 1, followed] = factor = math.exp(-eta * charge)
            tree[node] *= factor
            while node := node // 2:
                tree[node] = tree[2 * node] + tree[2 * node + 1]
        for stretch in np.split(weights, afresh):
            run_down(np.multiply, stretch)
        self.latest = weights[-1]
        return weights[:-1]


def sum_tree(weights: Vector) -> list[float]:
    """The weights as the second half of a list whose node i is the sum of nodes 2i and 2i + 1.

    >>> sum_tree(np.array([1.0, 2.0, 4.0]))
    [0.0, 7.0, 3.0, 4.0, 1.0, 2.0, 4.0, 0.0]
    """
    size = 1 << (len(weights) - 1).bit_length()
    tree: list[float] = np.pad(weights, (size, size - len(weights))).tolist()
    for node in reversed(range(1, size)):
        tree[node] = tree[2 * node] + tree[2 * node + 1]
    return tree


# A learner that is not listed is stepped, which is slower and always right.
SHORTCUTS = {
    "halving": Majority,
    "weighted-majority": CloseVotes,
    "randomized-weighted-majority": Exponential,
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
