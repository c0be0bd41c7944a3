"""Perfect play against Winnow.

The learner has no dice, so the adversary may as well fix the wiring first. Every wired switch is
then worth one miss for each doubling that it has left. False alarms can all wait until the end,
when each takes a set of unwired switches that weighs d. So the search is only over which unwired
switches to double at each miss, and doubling one early is never worse than doubling it late.
"""

import math
from collections.abc import Iterable
from functools import partial
from itertools import combinations

from game.records import Move, Numbers
from game.search.forcing import Forcing, Options, State
from game.search.plans import Examples, Plan, RestOfGame, Work, flags
from game.search.sets import Experts, alike, weighing

Wiring = tuple[int, ...]  # switches


def against_winnow(rest: RestOfGame, work: Work) -> Plan:
    weights = rest.memory
    fitting = wirings(weights, rest.examples, rest.setup.relevant, work)
    different = alike(tuple(sorted(weights[switch] for switch in each)) for each in fitting)
    plans = (with_wiring(weights, fitting[same[0]], work) for same in different.values())
    best = max(plans, key=lambda plan: plan.value)
    return best._replace(value=min(best.value, rest.left))


def suspects_in(weights: Numbers, examples: Examples) -> list[Experts]:
    """The switches that no dark lamp has cleared, in groups that nothing tells apart."""
    cleared = {switch for on, is_lit in examples if not is_lit for switch in on}
    lit = [cleared, *(on for on, is_lit in examples if is_lit)]
    groups = alike((weight, *(at in on for on in lit)) for at, weight in enumerate(weights))
    return [group for group in groups.values() if group[0] not in cleared]


def wirings(weights: Numbers, examples: Examples, relevant: int, work: Work) -> list[Wiring]:
    """The wirings that fit every example. Of switches that are alike, they use the first few."""
    suspects = [each for group in suspects_in(weights, examples) for each in group[:relevant]]
    work.spend(len(weights) + math.comb(len(suspects), relevant))
    found = list(combinations(suspects, relevant))
    for on, is_lit in examples:
        found = [each for each in found if not on.isdisjoint(each)] if is_lit else found
    return found


def with_wiring(weights: Numbers, wiring: Wiring, work: Work) -> Plan:
    """Perfect play with these switches wired. A state has the weights, with theirs first."""
    d, wired = len(weights), len(wiring)
    order = [*wiring, *(switch for switch in range(d) if switch not in wiring)]
    start = tuple(int(weights[switch]) for switch in order)
    rooms = rooms_at_misses(d, start[:wired])
    search = Forcing(partial(mistakes_from, wired, work), work)
    mistakes = search.most(start, len(rooms) + most_weight(d, start[wired:], rooms) // d)
    if not mistakes:
        return Plan(0)
    example = flags((order[at] for at in search.moves[start]), d)
    return Plan(mistakes, Move(advice=example, label=int(bool(rooms))))


def mistakes_from(wired: int, work: Work, state: State, wanted: int) -> Options:
    """The switches to put on for each miss that is worth trying, or else for a false alarm."""

    def multiplied(on: Experts, factor: int) -> tuple[Experts, list[State]]:
        after = list(state)
        for switch in on:
            after[switch] *= factor
        return on, [(*sorted(after[:wired]), *sorted(after[wired:]))]

    d, others = len(state), state[wired:]
    rooms = rooms_at_misses(d, state[:wired])
    needed = (wanted - len(rooms)) * d  # for the false alarms
    if most_weight(d, others, rooms) < needed:
        return
    groups = sorted(alike((0,) * wired + others).items(), reverse=True)[:-1]
    if not rooms:
        yield multiplied(false_alarm(d, groups), 0)
    spare = sum(others) + sum(rooms) - needed
    for weight, (switch, *_) in sorted(alike(state[:wired]).items()):
        room = d - 1 - weight
        for on in weighing(groups, max(0, room - spare), room, work, full=True):
            yield multiplied([switch, *on], 2)


def rooms_at_misses(d: int, wired: State) -> list[int]:
    """For each miss to come, the most that its unwired switches may weigh.

    >>> rooms_at_misses(8, (1, 4))
    [6, 5, 3, 3]
    """
    return [d - 1 - (w << k) for w in wired for k in range(d.bit_length()) if w << k < d]


def most_weight(d: int, others: State, rooms: list[int]) -> int:
    """A ceiling on what the unwired switches can come to, counting none as more than d."""
    lightest = min(filter(None, others), default=d)
    useful = [room - room % lightest for room in rooms if room >= lightest]
    now, ever = (
        sum(others.count(w) * min(d, w << doublings) for w in set(others))
        for doublings in (0, len(useful))
    )
    return int(min(now + sum(useful), ever))


def false_alarm(d: int, groups: Iterable[tuple[int, Experts]]) -> Experts:
    """The switches that weigh d or more and waste least. Powers of two let greed find them.

    >>> false_alarm(6, [(4, [0, 1]), (1, [2])]), false_alarm(6, [(4, [0, 1]), (1, [2, 3])])
    ([0, 1], [0, 2, 3])
    """
    on, over, short = list[int](), list[int](), d
    for weight, group in groups:
        count = min(len(group), short // weight)
        if count < len(group):
            over = on + group[: count + 1]
        on, short = on + group[:count], short - count * weight
    return over if short else on
