"""Whole blocks at once, for the built-in learners.

The rules stay in game.learners, written over the last axis. A shortcut only lines up the memory
before each round of a block and after the last, so that one call decides all of its rounds.
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from game.learners import LEARNERS, Chooser, Learner, Voter
from game.learners.adahedge import gap, rate
from game.learners.base import from_leader, weighted_sum
from game.learners.doubling import phase_of
from game.learners.weighted_majority import CLEAR_MARGIN, WeightedMajority
from game.simulation.stepping import Plays, Stepper, is_built_in
from game.simulation.table import Block, sum_down
from game.vocabulary import Feedback, Vector

MOST_TO_SETTLE = 32  # experts; with more, a round is enough work by itself
MOST_PASSES, SETTLED = 40, 1e-13
FAINT = 1e-30  # a total weight at which all are worked out afresh, well before they underflow


class Shortcut:
    """Plays a learner through one game. Its memory is the totals, unless a subclass says so."""

    def __init__(self, learner: Any, experts: int, seed: int) -> None:
        self.learner, self.memory = learner, learner.start(experts)
        self.chance = np.random.default_rng(seed)

    def memories(self, block: Block) -> Vector:
        return block.totals

    def odds(self, block: Block) -> Vector:
        odds: Vector = self.learner.odds(self.before_each_round(block))
        return odds

    def before_each_round(self, block: Block) -> Vector:
        memories = self.memories(block)
        self.memory = memories[-1]
        return memories[:-1]

    def play(self, block: Block) -> Plays:
        learner = self.learner
        if isinstance(learner, Chooser):
            odds = self.odds(block)
            return Plays(weighted_sum(odds, block.costs), odds)
        memories, advice = self.before_each_round(block), block.advice
        weights = learner.weights(memories)
        if not isinstance(learner, WeightedMajority):  # the others' margins are exact
            return Plays(1.0 * ((learner.margin(memories, advice) > 0) != block.labels), weights)
        margins = weighted_sum(weights, advice - 0.5)
        calls, close = 1 * (margins > 0), abs(margins) <= CLEAR_MARGIN
        calls[close] = exact_votes(learner, memories[close], advice[close])
        return Plays(1.0 * (calls != block.labels), weights)


def exact_votes(learner: Voter, totals: Vector, advice: Vector) -> list[int]:
    """Each round's vote in exact arithmetic, which is slow, so a repeated tie is settled once."""
    behind = from_leader(totals)
    situations = [row.tobytes() for row in 2 * behind + advice]
    examples = {situation: row for row, situation in enumerate(situations)}
    calls = {key: learner.predict(behind[row], advice[row]) for key, row in examples.items()}
    return [calls[situation] for situation in situations]


class BetweenMistakes(Shortcut):
    """For a voter that learns only when it is wrong, and is seldom wrong."""

    def memories(self, block: Block) -> Vector:
        memories, memory, advice, row = np.empty_like(block.totals), self.memory, block.advice, 0
        while True:
            memories[row:] = memory
            wrong = (self.learner.margin(memory, advice[row:]) > 0) != block.labels[row:]
            if not wrong.any():
                return memories
            row += wrong.argmax()
            memory = self.learner.learn(memory, Feedback(block.seen[row], block.labels[row]))
            row += 1


def totals_since(starts: Any, carried: Vector, block: Block) -> Vector:
    """Each row's totals since its fresh start. Those that start at row 0 go on from `carried`."""
    totals: Vector = block.totals - block.totals.take(starts, axis=0)
    totals[: np.searchsorted(starts, 1)] += carried
    return totals


class FreshStarts(Shortcut):
    """For Iterated Majority, which starts afresh after a round that leaves nobody perfect."""

    def memories(self, block: Block) -> Vector:
        packed = np.packbits(np.ascontiguousarray(block.seen == 0), axis=1)
        rights = packed.view(f"V{packed.shape[1]}").ravel().tolist()
        perfect = int.from_bytes(np.packbits(self.memory == 0).tobytes())
        starts = [0]
        for row, right in enumerate(map(int.from_bytes, rights), 1):  # each expert is a bit
            perfect &= right
            starts.append(starts[-1] if perfect else row)
            perfect = perfect or -1  # a fresh start sets every bit
        return totals_since(np.array(starts), self.memory, block)


class Phases(Shortcut):
    """For Doubling, which remembers the totals of its phase and then the rounds played."""

    def memories(self, block: Block) -> Vector:
        played = self.memory[-1] + np.arange(len(block.totals))
        starts = (phase_of(played) - 1 - played[0]).clip(0).astype(int)
        return np.column_stack([totals_since(starts, self.memory[:-1], block), played])


class Sharing(Shortcut):
    """For Fixed Share. Each row begins as its round's factors, which leaves little in the loop."""

    def memories(self, block: Block) -> Vector:
        alpha, memories = self.learner.alpha, np.empty(block.totals.shape)
        memories[0], handed_back = self.memory, alpha / len(self.memory)
        np.exp(math.log1p(-self.learner.epsilon) * block.seen, out=memories[1:])
        for before, row in pairwise(memories):
            left = float(before.dot(row))
            row *= before
            row *= (1 - alpha) / left
            row += handed_back
        return memories


class Gaps(Shortcut):
    """For AdaHedge, of whose memory only the sum of gaps depends on the round before."""

    gaps = 0.0

    def odds(self, block: Block) -> Vector:
        behind = block.totals - block.leads[:, None]
        costs, experts = block.seen, behind.shape[1]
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
            before, after = pair.dot(ones).tolist()
            pair[0] *= 1 / before
            mix_loss = lead - math.log(after / before) / eta
            self.gaps += max(float(pair[0].dot(costs[row])) - mix_loss, 0)
        return odds[:-1]


class Bandit(Shortcut):
    """For Exp3. A round changes one weight, so the weights are kept in a tree of sums."""

    def memories(self, block: Block) -> Vector:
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
        return from_leader(sum_down(memories))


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
    "halving": Shortcut,
    "weighted-majority": Shortcut,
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
