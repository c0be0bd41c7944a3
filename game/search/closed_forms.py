"""The learners against which perfect play is a theorem, and needs no search."""

import math
from bisect import bisect_right

from game.learners.base import floor_log2
from game.records import Move, Numbers
from game.search.plans import Plan, misleading
from game.vocabulary import UP


def against_halving(totals: Numbers, budget: int, left: int) -> Plan:
    pool = [expert for expert, total in enumerate(totals) if total == 0]
    if budget > 0:
        # Once the pool is empty every vote is a tie, and the market can rise for ever.
        return Plan(left, misleading(pool, len(totals)))
    mistakes = min(left, floor_log2(len(pool)))
    return Plan(mistakes, misleading(pool[len(pool) // 2 :], len(totals)) if mistakes else None)


def on_a_number_line(totals: Numbers, left: int) -> Plan:
    """Perfect play against Halving over thresholds: the middle point splits the pool evenly."""
    pool = [threshold for threshold, total in enumerate(totals) if total == 0]
    mistakes = min(left, floor_log2(len(pool)))
    return Plan(mistakes, Move(point=pool[len(pool) // 2], label=UP) if mistakes else None)


def against_iterated_majority(totals: Numbers, memory: Numbers, budget: int, left: int) -> Plan:
    """Choose the expert who will stay within the budget, and halve the pool around them.

    Each mistake that they can afford buys one whole run from a full pool to an empty one. If they
    are already out of the pool, the next run comes free.
    """
    pool = [expert for expert, recent in enumerate(memory) if recent == 0]
    whole_run = floor_log2(len(totals)) + 1

    def runs(expert: int) -> float:
        return budget - totals[expert] + (memory[expert] > 0)

    hero = max((expert for expert, total in enumerate(totals) if total <= budget), key=runs)
    mistakes = min(left, floor_log2(len(pool)) + int(runs(hero)) * whole_run)
    pool.sort(key=lambda expert: expert != hero)
    return Plan(mistakes, misleading(pool[len(pool) // 2 :], len(totals)) if mistakes else None)


def against_the_leader(totals: Numbers, left: int) -> Plan:
    """Jam the leader and nothing else, every round.

    Regret against a road grows only in a round when another road leads and is jammed, and jamming
    any road out of turn only loses such rounds. The learner then pays every round, while the lowest
    total climbs through the numbers total + 0, total + 1, … of all the roads, in order.

    >>> against_the_leader((0.0, 0.0, 0.0), left=10).gain  # T − ⌊T/n⌋
    7.0
    """
    wholes, lowest = [math.floor(total) for total in totals], min(totals)

    def jams_to_reach(level: int) -> int:
        return sum(level - whole for whole in wholes if whole < level)

    levels = range(min(wholes), min(wholes) + left // len(totals) + max(wholes) + 2)
    level = levels[bisect_right(levels, left, key=jams_to_reach) - 1]
    fractions = sorted(total % 1 for total in totals if total < level + 1)
    best = level + fractions[left - jams_to_reach(level)]
    leader = totals.index(lowest)
    costs = tuple(float(road == leader) for road in range(len(totals)))
    return Plan(left - (best - lowest), Move(costs=costs))
