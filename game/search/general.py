"""The search that fits any learner, since it only asks it to decide and to learn.

The adversary may as well choose in advance the expert who will stay within the budget. A position
is then the learner's memory, that favourite, and the favourite's total. Every move is tried from
every position, a round at a time, and a position is tried again only if it is reached at a higher
cost. So the search ends when no game of any length can do better.
"""

import math
from bisect import bisect_left
from collections.abc import Hashable, Iterator
from functools import cache, partial
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from game.learners import Chooser, Learner, Multiplicative, Voter
from game.learners.base import from_leader
from game.records import Move, Numbers
from game.search.plans import TOLERANCE, Plan, RestOfGame, Work, flags, jamming, misleading
from game.search.sets import subsets
from game.vocabulary import DOWN, UP, Feedback, Vector


class Reached(NamedTuple):
    """A position, and the game that led to it."""

    memory: Numbers = ()
    favourite: int = 0
    spent: float = 0  # the favourite's total
    cost: float = 0
    moves: tuple[Move, ...] = ()
    earlier: tuple["Reached", ...] = ()

    @property
    def loop(self) -> int | None:
        """The index from which its moves cost the learner something and can repeat for ever."""
        same = (each for each in self.earlier if each[:3] == self[:3])
        return next((len(each.moves) for each in same if each.cost < self.cost), None)


def essence(learner: Learner, memory: Vector) -> Numbers:
    """As much of a memory as the learner's future depends on. Only ratios of weights matter."""
    return tuple((from_leader(memory) if isinstance(learner, Multiplicative) else memory).tolist())


class GeneralSearch:
    """Tries every game against one learner, with costs of 0 or 1."""

    def __init__(self, learner: Learner, experts: int, work: Work) -> None:
        self.learner, self.experts, self.work = learner, experts, work
        self.outcome = cache(self._outcome)

    def layers(
        self, budget: int, left: int, rest: RestOfGame | None = None
    ) -> Iterator[list[Reached]]:
        """For each round, the positions that it reaches at a higher cost than ever before."""
        self.work.spend(self.experts**2)
        memory = np.array(rest.memory) if rest else self.learner.start(self.experts)
        start, costs = essence(self.learner, memory), dict[Hashable, float]()
        found = (
            Reached(start, *each) for each in enumerate(rest.totals if rest else [0] * self.experts)
        )
        for _ in range(left + 1):
            layer = {}
            for each in found:
                traits = self.traits(each.memory)
                key = *sorted(traits), traits[each.favourite], each.spent
                if each.spent <= budget and each.cost > costs.get(key, -1) + TOLERANCE:
                    costs[key], layer[key] = each.cost, each
            if not layer:
                return
            yield list(layer.values())
            found = (after for each in layer.values() for after in self.successors(each))

    def traits(self, memory: Numbers) -> list[tuple[float, object]]:
        """What tells each expert from the others. For most learners that is its place."""
        if not isinstance(self.learner, Multiplicative):
            return list(enumerate(repeat(memory, self.experts)))
        return list(zip(getattr(self.learner, "prior", ()) or repeat(1), memory, strict=False))

    def successors(self, now: Reached) -> Iterator[Reached]:
        """The position after each move."""
        traits, earlier = enumerate(self.traits(now.memory)), (*now.earlier, now)
        for wrong in subsets((trait, expert == now.favourite) for expert, trait in traits):
            spent = now.spent + (now.favourite in wrong)
            for label in (UP, DOWN) if isinstance(self.learner, Voter) else (None,):
                self.work.spend(6 + self.experts / 4 + len(earlier) / 10)
                move, cost, memory = self.outcome(now.memory, frozenset(wrong), label)
                yield Reached(
                    memory, now.favourite, spent, now.cost + cost, (*now.moves, move), earlier
                )

    def _outcome(
        self, before: Numbers, wrong: frozenset[int], label: int | None
    ) -> tuple[Move, float, Numbers]:
        """The move in which these experts are wrong, what the learner pays, and its new memory."""
        self.work.spend(50 + self.experts)
        learner, memory = self.learner, np.array(before)
        costs = np.array(flags(wrong, self.experts), dtype=float)
        if isinstance(learner, Voter):
            move = misleading(wrong, self.experts, label or DOWN)
            cost = float(learner.predict(memory, np.array(move.advice, dtype=float)) != label)
        else:
            assert isinstance(learner, Chooser)
            move, cost = jamming(wrong, self.experts), float(learner.odds(memory) @ costs)
        return move, cost, essence(learner, learner.learn(memory, Feedback(costs, label)))


def against_any_voter(learner: Voter, rest: RestOfGame, work: Work) -> Plan:
    """Perfect play, with the rounds in which the learner is right tried too."""
    search, best, endless = (
        GeneralSearch(learner, len(rest.totals), work),
        Reached(),
        rest.setup.endless,
    )
    for each in chain.from_iterable(search.layers(rest.budget, rest.left, rest)):
        if each.loop is not None and (endless or each.cost == len(each.moves)):
            return Plan(math.inf if endless else rest.left, each.moves[0], each.moves, each.loop)
        if each.cost > best.cost:
            best = each
    return Plan(int(best.cost), next(iter(best.moves), None))


def greedy_attack(learner: Learner, memory: Vector, totals: Numbers, budget: int) -> Move:
    """Make the heaviest experts wrong: just enough to fool a voter, or one for a chooser.

    The least trusted of the best experts is spared once it has reached the budget.
    """
    experts = len(totals)
    order = np.lexsort((np.array(totals), -learner.weights(memory)))
    if min(totals) >= budget:
        order = order[order != min(order[::-1], key=totals.__getitem__)]
    if not isinstance(learner, Voter):
        return jamming(order[:1], experts)

    def fools(label: int, count: int) -> bool:
        advice = np.full(experts, float(label))
        advice[order[:count]] = 1 - label
        return learner.predict(memory, advice) != label

    move, fewest = misleading((), experts), len(order) + 1  # a quiet round, if nothing fools it
    for label in (UP, DOWN):
        if fewest and fools(label, fewest - 1):
            fewest = bisect_left(range(fewest - 1), True, key=partial(fools, label))
            move = misleading(order[:fewest].tolist(), experts, label)
    return move
