"""Learners whose every round depends on the last, with as little as possible in the loop.

Each does what its class in game.learners does, and the tests hold it to that.
"""

import math
from itertools import pairwise

import numpy as np

from game.learners.adahedge import rate
from game.learners.base import from_leader, weighted_sum
from game.learners.exp3 import Exp3
from game.learners.fixed_share import FixedShare
from game.simulation.stepping import Plays
from game.simulation.table import Block, sum_down
from game.vocabulary import Vector

FAINT = 1e-30  # a total weight at which all are worked out afresh, well before they underflow


class Exp3Run:
    """Plays Exp3. A round changes one weight, so the weights are kept in a tree of sums."""

    def __init__(self, learner: Exp3, experts: int, seed: int) -> None:
        self.learner, self.memory = learner, learner.start(experts)
        self.chance = np.random.default_rng(seed)

    def play(self, block: Block) -> Plays:
        rounds, cost_of = len(block.seen), block.seen.item
        eta = self.learner.rate(len(self.memory))
        memories = np.zeros_like(block.totals)
        memories[0] = self.memory
        followed, charges = list[int](), list[float]()
        tree = sum_tree(self.learner.weights(self.memory))
        leaves = len(tree) // 2
        for row, roll in enumerate(self.chance.random(rounds).tolist()):
            if tree[1] < FAINT:
                charged = self.memory + np.bincount(followed, charges, len(self.memory))
                tree = sum_tree(self.learner.weights(from_leader(charged)))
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
        memories[np.arange(1, rounds + 1), followed] = charges
        memories = from_leader(sum_down(memories))
        odds, self.memory = self.learner.odds(memories[:-1]), memories[-1]
        return Plays(weighted_sum(odds, block.costs), odds)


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


class AdaHedgeRun:
    """Plays AdaHedge for many experts. The totals are known ahead, so a round weighs two rows."""

    def __init__(self, experts: int) -> None:
        self.behind, self.gaps, self.ones = np.zeros(experts), 0.0, np.ones(experts)

    def play(self, block: Block) -> Plays:
        costs = np.ascontiguousarray(block.seen)
        behind = sum_down(np.vstack([self.behind, costs]))
        leads = behind.min(axis=1)
        behind -= leads[:, None]
        weights, totals = np.empty_like(behind), []
        for row, lead in enumerate(np.diff(leads).tolist()):
            eta, pair = rate(len(self.ones), self.gaps), weights[row : row + 2]
            np.exp(np.multiply(behind[row : row + 2], -eta, out=pair), out=pair)
            before, after = pair.dot(self.ones).tolist()
            mix_loss = lead - math.log(after / before) / eta
            self.gaps += max(float(pair[0].dot(costs[row])) / before - mix_loss, 0)
            totals.append(before)
        odds, self.behind = weights[:-1], behind[-1]
        odds /= np.array(totals)[:, None]
        return Plays(weighted_sum(odds, block.costs), odds)


def fixed_share_memories(learner: FixedShare, memory: Vector, block: Block) -> Vector:
    """Fixed Share's memories for many experts. Each row begins as its round's factors."""
    memories = np.empty((len(block.seen) + 1, len(memory)))
    memories[0] = memory
    kept, handed_back = 1 - learner.alpha, learner.alpha / len(memory)
    np.exp(math.log1p(-learner.epsilon) * block.seen, out=memories[1:])
    for before, row in pairwise(memories):
        left = float(before.dot(row))
        row *= before
        row *= kept / left
        row += handed_back
    return memories
