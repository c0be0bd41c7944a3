"""Whole blocks at once, for the built-in learners whose draws do not affect what they learn.

The rules stay in game.learners, written over the last axis. A shortcut only lines up the memory
before each round of a block, so that one call decides all of its rounds.
"""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from game.learners import Chooser, Learner, Voter
from game.learners.adahedge import AdaHedge, gap
from game.learners.base import from_leader, shares, weighted_sum
from game.learners.doubling import Doubling, phase_of
from game.learners.elimination import Elimination
from game.learners.exp3 import Exp3
from game.learners.fixed_share import FixedShare
from game.learners.follow_the_leader import FollowTheLeader
from game.learners.halving import Halving
from game.learners.iterated_majority import IteratedMajority
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.learners.weighted_majority import CLEAR_MARGIN, WeightedMajority
from game.learners.winnow import Winnow
from game.simulation.round_by_round import AdaHedgeRun, Exp3Run, fixed_share_memories
from game.simulation.stepping import Plays, Stepper, is_built_in
from game.simulation.table import Block
from game.vocabulary import Feedback, Vector

# With more experts than these, a round is enough work by itself. Found by timing.
MOST_IN_SEGMENTS, MOST_TO_SETTLE = 32, 48
LEAST_ALPHA = 1e-100  # the shared part is what keeps a matrix's rows from underflowing
MOST_PASSES, SETTLED = 40, 1e-13


def from_totals(learner: Learner, memory: Vector, block: Block) -> Vector:
    return block.totals


def by_learning(learner: Learner, memory: Vector, block: Block) -> Vector:
    memories = [memory]
    for costs in np.ascontiguousarray(block.seen):
        memories.append(learner.learn(memories[-1], Feedback(costs)))
    return np.array(memories)


def in_segments(learner: Learner, memory: Vector, block: Block) -> Vector:
    """Fixed Share's memories. Its update is linear, so a whole segment of rounds is one matrix.

    The matrices give the weights at the start of each segment, and then the segments are played
    side by side: about 3√T steps in place of T.
    """
    assert isinstance(learner, FixedShare)
    rounds, experts = block.seen.shape
    if experts > MOST_IN_SEGMENTS or learner.alpha < LEAST_ALPHA:
        return fixed_share_memories(learner, memory, block)
    side = math.isqrt(rounds) + 1
    costs = np.resize(block.seen, (side, side, experts))  # what the spare rounds give is dropped
    matrices = np.eye(experts)
    for step in range(side):
        matrices = learner.updated(matrices, costs[:, step, None])
        matrices /= matrices.sum(axis=(1, 2), keepdims=True)  # only ratios matter
    memories = np.empty_like(costs)
    for segment, matrix in enumerate(matrices):
        memories[segment, 0] = memory
        memory = shares(memory @ matrix)
    for step in range(side - 1):
        memories[:, step + 1] = learner.learn(memories[:, step], Feedback(costs[:, step]))
    return memories.reshape(-1, experts)[: rounds + 1]


def by_settling(learner: Learner, memory: Vector, block: Block) -> Vector:
    """AdaHedge's memories. Only its sum of gaps depends on the round before.

    So guess that sum for every round, work out the gaps from the guess, and sum them for a better
    one. A guess that gives itself back is the answer, which usually takes under ten passes.
    """
    costs = from_leader(block.seen)  # a shift changes no gap, and small sums are more exact
    memories = np.zeros((len(costs) + 1, len(memory)), order="F") + memory
    behind, gaps = memories[:, :-1], memories[:, -1:]
    behind[1:] = from_leader(behind[0] + costs.cumsum(axis=0))
    for _ in range(MOST_PASSES):
        better = memory[-1] + gap(behind[:-1], gaps[:-1], costs).cumsum()
        settled = (abs(better - gaps[1:, 0]) <= SETTLED * better).all()
        gaps[1:, 0] = better
        if settled:
            return memories
    return by_learning(learner, memory, block)


def between_fresh_starts(learner: Learner, memory: Vector, block: Block) -> Vector:
    """Iterated Majority's memories: the totals since the last round that left nobody perfect."""
    packed = np.packbits(np.ascontiguousarray(block.seen == 0), axis=1)
    rights = packed.view(f"V{packed.shape[1]}").ravel().tolist()
    perfect = int.from_bytes(np.packbits(memory == 0).tobytes())
    starts = [0]
    for row, right in enumerate(map(int.from_bytes, rights), 1):  # each expert is a bit
        perfect &= right
        starts.append(starts[-1] if perfect else row)
        perfect = perfect or -1  # a fresh start sets every bit
    memories: Vector = block.totals - block.totals[starts]
    memories[: starts.count(0)] += memory
    return memories


def by_phases(learner: Learner, memory: Vector, block: Block) -> Vector:
    """Doubling's memories: the totals since its phase began, and then the rounds played."""
    played = memory[-1] + np.arange(len(block.totals))
    starts = (phase_of(played) - 1 - memory[-1]).astype(int)  # as rows of this block
    memories = np.empty_like(block.totals, shape=(len(played), len(memory)))
    memories[:, -1] = played
    phases = np.unique(starts, return_index=True, return_counts=True)
    for start, first, count in zip(*phases, strict=True):
        before = block.totals[start] if start >= 0 else block.totals[0] - memory[:-1]
        memories[first : first + count, :-1] = block.totals[first : first + count] - before
    return memories


def between_mistakes(learner: Learner, memory: Vector, block: Block) -> Vector:
    """The memories of a voter that learns only when it is wrong, and is seldom wrong."""
    assert isinstance(learner, Voter)
    assert block.labels is not None
    memories, advice, row = np.empty_like(block.totals), block.advice, 0
    while True:
        memories[row:] = memory
        wrong = (learner.margin(memory, advice[row:]) > 0) != block.labels[row:]
        if not wrong.any():
            return memories
        row += int(wrong.argmax())
        memory = learner.learn(memory, Feedback(block.seen[row], int(block.labels[row])))
        row += 1


# Each gives the memory before every round of the block, and then after the last.
# A learner that is not listed is stepped, which is slower and always right.
MEMORIES: dict[type[Learner], Callable[[Learner, Vector, Block], Vector]] = {
    Elimination: between_mistakes,
    Halving: from_totals,
    IteratedMajority: between_fresh_starts,
    WeightedMajority: from_totals,
    RandomizedWeightedMajority: from_totals,
    FollowTheLeader: from_totals,
    AdaHedge: by_settling,
    FixedShare: in_segments,
    Doubling: by_phases,
    Winnow: between_mistakes,
}


class Shortcut:
    """Plays a built-in learner through one game, a block at a time."""

    def __init__(self, learner: Learner, experts: int) -> None:
        self.learner, self.memory = learner, learner.start(experts)

    def play(self, block: Block) -> Plays:
        learner = self.learner
        memories = MEMORIES[type(learner)](learner, self.memory, block)
        memories, self.memory = memories[:-1], memories[-1]
        if isinstance(learner, Chooser):
            odds = learner.odds(memories)
            return Plays(weighted_sum(odds, block.costs), odds)
        assert isinstance(learner, Voter)
        weights, advice = learner.weights(memories), block.advice
        if not isinstance(learner, WeightedMajority):  # the others' margins are exact
            return Plays(1.0 * ((learner.margin(memories, advice) > 0) != block.labels), weights)
        margins = weighted_sum(weights, advice - 0.5)
        calls, close = 1 * (margins > 0), np.flatnonzero(abs(margins) <= CLEAR_MARGIN)
        calls[close] = exact_votes(learner, memories[close], advice[close])
        return Plays(1.0 * (calls != block.labels), weights)


def exact_votes(learner: Voter, totals: Vector, advice: Vector) -> list[int]:
    """Each round's vote in exact arithmetic, which is slow, so a repeated tie is settled once."""
    behind = from_leader(totals)
    situations = [row.tobytes() for row in 2 * behind + advice]
    examples = {situation: row for row, situation in enumerate(situations)}
    calls = {key: learner.predict(behind[row], advice[row]) for key, row in examples.items()}
    return [calls[situation] for situation in situations]


class BlockPlayer(Protocol):
    def play(self, block: Block) -> Plays: ...


def player_for(learner: Learner, experts: int, seed: int) -> BlockPlayer:
    if not is_built_in(learner):
        return Stepper(learner, experts, seed)
    if isinstance(learner, Exp3):
        return Exp3Run(learner, experts, seed)
    if isinstance(learner, AdaHedge) and experts > MOST_TO_SETTLE:
        return AdaHedgeRun(experts)
    listed = type(learner) in MEMORIES
    return Shortcut(learner, experts) if listed else Stepper(learner, experts, seed)
