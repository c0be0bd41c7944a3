"""Perfect play against Elimination.

Each mistake can drop a single switch, but every example that lit the lamp must keep one of its
own. So the switches to spare are a smallest set that meets all those examples.
"""

from functools import lru_cache

from game.records import Move, Numbers
from game.search.plans import Plan, RestOfGame
from game.search.work import Recursion, Work, run
from game.vocabulary import DOWN


def against_elimination(rest: RestOfGame, work: Work) -> Plan:
    """The best plan from here. The examples are the earlier positive ones, each as a `mask`."""
    kept = mask(rest.memory)
    supports = sorted({example & kept for example in rest.examples})
    spared = run(smallest_cover(supports, kept.bit_count() + 1, work))
    assert spared is not None, "the referee keeps some disjunction that fits"
    free = kept & ~spared
    if not free:
        return Plan(0)
    first = (free & -free).bit_length() - 1
    example = tuple(int(switch == first) for switch in range(len(rest.memory)))
    return Plan(min(rest.left, free.bit_count()), Move(advice=example, label=DOWN))


def smallest_cover(supports: list[int], below: int, work: Work) -> Recursion[int | None]:
    """The fewest switches that meet every support, if fewer than `below` will do."""
    work.spend(4 + len(supports) / 2)
    supports = sorted(supports, key=int.bit_count)
    if disjoint_count(supports) >= below:
        return None
    if not supports:
        return 0
    best = None
    while supports[0]:
        switch = supports[0] & -supports[0]
        others = [each for each in supports if not each & switch]
        rest = yield smallest_cover(others, below - 1, work)
        if rest is not None:
            best, below = rest | switch, rest.bit_count() + 1
        supports = [each & ~switch for each in supports]  # every cover with it has been tried
    return best


def disjoint_count(supports: list[int]) -> int:
    """A count of supports with no switch in common. No cover can be smaller."""
    used = count = 0
    for support in supports:
        if not support & used:
            used, count = used | support, count + 1
    return count


@lru_cache(maxsize=2048)  # a review asks for every earlier example at every round
def mask(flags: Numbers) -> int:
    """A set of switches as the bits of a number, with switch 0 the lowest."""
    return int("".join("1" if flag else "0" for flag in flags)[::-1], 2)
