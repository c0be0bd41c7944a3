"""Perfect play against Randomized Weighted Majority, over clear and jammed roads.

The learner's odds depend on the totals alone, so backward induction over them is exact. A few
roads fit in an array, however long the game; many roads need the symmetry of sorted gaps.
"""

import math
from functools import reduce
from itertools import compress, product

import numpy as np

from game.records import Bits, Numbers
from game.search.gaps import JAM, Gaps, gaps_of, jam_by_road, jams
from game.search.plans import Plan, RestOfGame, best_jam
from game.search.work import Recursion, Work, run

MOST_CELLS = 8_000_000  # floats in the array of odds
MOST_AXES = 6

Gains = list[tuple[Bits, float]]  # per first move, the most that regret can still grow


def against_randomized(rest: RestOfGame, work: Work) -> Plan:
    totals, fade, left = rest.totals, -rest.learner.eta, rest.left
    steps = grid_steps(len(totals), left)
    if work.affords(steps):
        work.spend(steps)
        return best_jam(gains_on_a_grid(totals, fade, left))
    return best_jam(gains_by_symmetry(totals, fade, left, work))


def grid_steps(roads: int, left: int) -> float:
    side = 2 * left + 1
    if not 0 < roads - 1 <= MOST_AXES or roads * side ** (roads - 1) > MOST_CELLS:
        return math.inf
    cells = side**roads / (2 * roads)  # summed over the rounds
    return float(2**roads * (roads / 2 + 2) * (2 * left + cells / 600))


def gains_on_a_grid(totals: Numbers, fade: float, left: int) -> Gains:
    """Each first move's gain, by backward induction over arrays.

    Axis i is how many more times road i + 1 has been jammed than road 0.
    """
    roads, span = len(totals), np.arange(-left, left + 1.0)
    extras = np.meshgrid(*[span] * (roads - 1), indexing="ij", sparse=True)
    ahead = [total + extra for total, extra in zip(totals, [np.zeros(1), *extras], strict=True)]
    lowest = reduce(np.minimum, ahead)
    odds = [np.exp(fade * (total - lowest)) for total in ahead]
    whole = sum(odds)
    for weights in odds:
        weights /= whole

    every_jam = [jam for jam in product((0, 1), repeat=roads) if any(jam)]
    later = min(totals) - lowest
    gains: Gains = []
    for played in reversed(range(left)):
        width = 2 * played + 1
        reachable = (slice(left - played, left + played + 1),) * (roads - 1)
        best = np.full((width,) * (roads - 1), -np.inf)
        for jam in every_jam:
            shifts = [1 + cost - jam[0] for cost in jam[1:]]
            gain = later[tuple(slice(shift, shift + width) for shift in shifts)] - jam[0]
            for share in compress(odds, jam):
                gain += share[reachable]
            np.maximum(best, gain, out=best)
            if played == 0:
                gains.append((jam, gain.item()))
        later = best
    return gains


def gains_by_symmetry(totals: Numbers, fade: float, left: int, work: Work) -> Gains:
    work.spend(100 * left)  # for the depth of the stack, which costs memory more than time
    known: dict[tuple[Gaps, int], float] = {}

    def gains(gaps: Gaps, left: int) -> Recursion[Gains]:
        work.spend(10)
        weights = [math.exp(fade * gap / JAM) for gap in gaps]
        whole, found = sum(weights), []
        for jam, rise, after in jams(gaps, work):
            later = known.get((after, left - 1)) if left > 1 else 0.0
            if later is None:
                later = max(gain for _, gain in (yield gains(after, left - 1)))
                known[after, left - 1] = later
            found.append((jam, sum(compress(weights, jam)) / whole - rise + later))
        return found

    return [(jam_by_road(jam, totals), gain) for jam, gain in run(gains(gaps_of(totals), left))]
