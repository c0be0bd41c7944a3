"""Perfect play against Elimination.

Each mistake can drop a single switch, but every example that lit the lamp must keep one of its
own. So the switches to spare are a smallest set that meets all those examples.
"""

from game.records import Move
from game.search.plans import Plan, RestOfGame, Work, flags, ones
from game.vocabulary import DOWN

Switches = frozenset[int]


def against_elimination(rest: RestOfGame, work: Work) -> Plan:
    kept = ones(rest.memory)
    free = kept - smallest_cover([on & kept for on, is_lit in rest.examples if is_lit], kept, work)
    if not free:
        return Plan(0)
    example = flags([min(free)], len(rest.memory))
    return Plan(min(rest.left, len(free)), Move(advice=example, label=DOWN))


def smallest_cover(
    supports: list[Switches], best: Switches, work: Work, taken: Switches = frozenset()
) -> Switches:
    """The fewest switches that include those taken and meet every support, or else `best`."""
    work.spend(4 + len(supports))
    supports = sorted(supports, key=len)
    used, needed = set[int](), len(taken)
    for support in supports:  # those with no switch in common need one each
        if used.isdisjoint(support):
            used, needed = used | support, needed + 1
    if needed >= len(best):
        return best
    if not supports:
        return taken
    for switch in sorted(supports[0]):
        others = [each for each in supports if switch not in each]
        best = smallest_cover(others, best, work, taken | {switch})
        supports = [each - {switch} for each in supports]  # every cover with it has been tried
    return best
