"""Perfect play over clear and jammed roads, against odds that depend on the totals alone.

Backward induction over the totals is then exact. The minimax learner's value is convex in them,
so costs between 0 and 1 never beat clear and jammed roads there.
"""

import math
from collections.abc import Callable
from functools import cache, reduce

import numpy as np

from game.records import Numbers
from game.search.plans import TOLERANCE, Plan, RestOfGame, Work, jamming
from game.search.sets import Experts, alike, subsets
from game.vocabulary import DECIMALS, Vector
from game.zero_sum import solved

JAM = 10**DECIMALS  # gaps are whole numbers, in which a jam counts this much
MOST_CELLS = 8_000_000  # floats in an array of odds
MOST_AXES = 6

Gaps = tuple[int, ...]  # how far each road is behind the leader
Replies = list[tuple[Experts, float]]  # per jam, the regret to come apart from this round's cost
Policy = Callable[[Gaps, Replies], Numbers]  # gives the learner's odds


def best_reply(odds: Numbers, replies: Replies) -> Plan:
    """The best jam against these odds. Among equals, the fewest roads and the first."""
    gains = [sum(odds[road] for road in jam) + later for jam, later in replies]
    most = max(gains)
    pairs = zip(replies, gains, strict=True)
    best = (sorted(jam) for (jam, _), gain in pairs if gain >= most - TOLERANCE / 1000)
    _, roads = min((len(jam), jam) for jam in best)
    return Plan(most, jamming(roads, len(odds)), odds=odds)


def by_induction(totals: Numbers, left: int, work: Work, policy: Policy, forgets: bool) -> Plan:
    """Perfect play against the policy's odds, for any number of roads.

    If it `forgets`, a road too far behind to catch up is as good as any other such road.
    """
    left = left if len(totals) > 1 else 1
    work.spend(left**3 + len(totals) ** 2 / 100)  # at least, so a vast game is refused at once

    def replies_at(gaps: Gaps, left: int) -> Replies:
        replies, farthest = [], (left - 1) * JAM if forgets or left == 1 else math.inf
        for jam in filter(None, subsets(gaps)):  # jamming none is just like jamming all
            work.spend(3 + len(gaps) / 4)
            after = list(gaps)
            for road in jam:
                after[road] += JAM
            rise = min(after)
            behind = tuple(sorted([min(gap - rise, farthest) for gap in after]))
            replies.append((jam, value(behind, left - 1) - rise / JAM))
        return replies

    @cache
    def value(gaps: Gaps, left: int) -> float:
        if not left:
            return 0
        odds = policy(gaps, replies := replies_at(gaps, left))
        return max([sum(map(odds.__getitem__, jam)) + later for jam, later in replies])

    lowest = min(totals)
    start = tuple(round((total - lowest) * JAM) for total in totals)
    replies = replies_at(start, left)
    return best_reply(policy(start, replies), replies)


def against_randomized(rest: RestOfGame, work: Work) -> Plan:
    """A few roads fit in an array, however long the game. Many need the symmetry of sorted gaps."""
    keep, roads, side = 1 - rest.setup.epsilon, len(rest.totals), 2 * rest.left + 1
    if 0 < roads - 1 <= MOST_AXES and roads * side ** (roads - 1) <= MOST_CELLS:
        steps = 2**roads * (roads / 2 + 2) * (side + side**roads / (1200 * roads))
        if steps <= work.left:
            work.spend(steps)
            return on_a_grid(rest.totals, keep, rest.left)

    def policy(gaps: Gaps, replies: Replies) -> Numbers:
        weights = [keep ** (gap / JAM) for gap in gaps]
        whole = sum(weights)
        return tuple(weight / whole for weight in weights)

    return by_induction(rest.totals, rest.left, work, policy, forgets=False)


def on_a_grid(totals: Numbers, keep: float, left: int) -> Plan:
    """Induction over arrays, in which axis i is how many more jams road i + 1 has than road 0."""
    roads, span = len(totals), np.arange(-left, left + 1.0)
    extras = np.meshgrid(*[span] * (roads - 1), indexing="ij", sparse=True)
    ahead = [total + extra for total, extra in zip(totals, [np.zeros(1), *extras], strict=True)]
    lowest: Vector = reduce(np.minimum, ahead)
    odds = np.array([np.exp(math.log(keep) * (total - lowest)) for total in ahead])
    odds /= odds.sum(axis=0)

    jams, values = list(filter(None, subsets(range(roads)))), min(totals) - lowest
    for played in reversed(range(left)):
        width = 2 * played + 1
        now = odds[:, *[slice(left - played, left + played + 1)] * (roads - 1)]
        best, replies = np.full_like(now[0], -np.inf), []
        for jam in jams:
            shifts = [1 + (road in jam) - (0 in jam) for road in range(1, roads)]
            gain = values[*(slice(shift, shift + width) for shift in shifts)] - (0 in jam)
            replies.append((jam, gain.item(0)))
            for road in jam:
                gain += now[road]
            np.maximum(best, gain, out=best)
        values = best
    return best_reply(tuple(now.ravel().tolist()), replies)


def minimax_play(totals: Numbers, left: int, work: Work) -> Plan:
    """The least regret that any learner can promise, with its odds and a best jam against them."""
    if len(totals) == 2:
        return on_two_roads(totals[1] - totals[0], left, work)

    def safest_odds(gaps: Gaps, replies: Replies) -> Numbers:
        """Solve one round as a zero-sum game, in which level roads share their odds."""
        work.spend(200 + 10 * len(replies))
        groups = alike(gaps)
        costs = [
            [len({*group} & {*jam}) / len(group) + later for jam, later in replies]
            for group in groups.values()
        ]
        shares = dict(zip(groups, solved(costs).row.tolist(), strict=True))
        return tuple(shares[gap] / len(groups[gap]) for gap in gaps)

    return by_induction(totals, left, work, safest_odds, forgets=True)


def on_two_roads(gap: float, left: int, work: Work) -> Plan:
    """A coin is a perfect adversary here, so the second road's gap is a random walk.

    Regret grows by half of what the walk adds to the gap. The odds make both jams equally good.
    """
    work.spend(50 + 2 * left)  # for its memory more than its time
    heads = np.arange(left)
    log_ways = np.append(0, np.log((left - heads[1:]) / heads[1:]).cumsum())
    walk, chances = gap + 2 * heads - (left - 1), np.exp(log_ways - log_ways.max())
    first, second = (
        float(np.average(abs(walk + step), weights=chances) - abs(gap) - 1) / 2 for step in (-1, 1)
    )
    share = min(1.0, max(0.0, (1 + second - first) / 2))
    return best_reply((share, 1 - share), [([0], first), ([1], second)])
