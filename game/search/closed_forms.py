"""The learners against which perfect play is a theorem, and needs no search."""

import math
from collections import Counter
from collections.abc import Iterator
from heapq import merge
from itertools import chain, count, islice, repeat, starmap

from game.learners.base import floor_log2
from game.records import Move
from game.search.plans import Plan, RestOfGame, Work, jamming, misleading
from game.vocabulary import UP


def against_halving(rest: RestOfGame, work: Work) -> Plan:
    pool = pool_in(rest)
    if rest.budget > 0:
        # Once the pool is empty every vote is a tie, and the market can rise for ever.
        return Plan(rest.left, misleading(pool, len(rest.totals)))
    return by_halves(pool, 0, rest)


def on_a_number_line(rest: RestOfGame, work: Work) -> Plan:
    """Perfect play against Halving over thresholds: the middle point splits the pool evenly."""
    pool = pool_in(rest)
    mistakes = by_halves(pool, 0, rest).value
    return Plan(mistakes, Move(point=pool[len(pool) // 2], label=UP) if mistakes else None)


def against_iterated_majority(rest: RestOfGame, work: Work) -> Plan:
    """Choose the expert who will stay within the budget, and halve the pool around them.

    Each mistake that they can afford buys one whole run from a full pool to an empty one. If they
    are already out of the pool, the next run comes free.
    """
    runs = {
        expert: int(rest.budget - total) + (rest.memory[expert] > 0)
        for expert, total in enumerate(rest.totals)
        if total <= rest.budget
    }
    hero = max(runs, key=runs.__getitem__)
    pool = sorted(pool_in(rest), key=lambda expert: expert != hero)
    return by_halves(pool, runs[hero] * (floor_log2(len(rest.totals)) + 1), rest)


def pool_in(rest: RestOfGame) -> list[int]:
    return [expert for expert, mistakes in enumerate(rest.memory) if mistakes == 0]


def by_halves(pool: list[int], later: int, rest: RestOfGame) -> Plan:
    """Halve the pool down to its first expert, after which `later` more mistakes can be forced."""
    mistakes = min(rest.left, floor_log2(len(pool)) + later)
    return Plan(
        mistakes, misleading(pool[len(pool) // 2 :], len(rest.totals)) if mistakes else None
    )


def climb(total: float, roads: int) -> Iterator[float]:
    """The totals through which these level roads pass, in order."""
    return chain.from_iterable(repeat(each, roads) for each in count(total))


def against_the_leader(rest: RestOfGame, work: Work) -> Plan:
    """Jam the leader and nothing else, every round.

    Regret against a road grows only in a round when another road leads and is jammed, and jamming
    any road out of turn only loses such rounds. The learner then pays every round, while the lowest
    total climbs through the numbers total + 0, total + 1, … of all the roads, in order.

    From the start that makes T − ⌊T/n⌋.
    """
    totals, lowest, roads = rest.totals, min(rest.totals), len(rest.totals)
    # Once the roads are level, each lap of them adds 1.
    laps = max(0, rest.left // roads - math.ceil(max(totals) - lowest))
    climbs = starmap(climb, Counter(totals).items())
    best = laps + next(islice(merge(*climbs), rest.left - laps * roads, None))
    return Plan(rest.left - (best - lowest), jamming([totals.index(lowest)], roads))
