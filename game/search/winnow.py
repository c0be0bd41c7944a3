"""Perfect play against Winnow.

The learner has no dice, so the adversary may as well fix the wiring first. Every wired switch is
then worth one miss for each doubling that it has left. False alarms can all wait until the end,
when each takes a set of unwired switches that weighs d. So the search is only over which unwired
switches to double at each miss, and doubling one early is never worse than doubling it late.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from game.records import Move, Numbers
from game.search.plans import Plan, RestOfGame
from game.search.work import Recursion, Work, run
from game.vocabulary import DOWN, UP

Counts = tuple[int, ...]  # of switches that weigh 1, 2, 4, …
Wiring = tuple[int, ...]  # switches


class Miss(NamedTuple):
    wired: int  # the weight of the wired switch that is on
    others: Counts


def against_winnow(rest: RestOfGame, work: Work) -> Plan:
    """The best plan from here.

    The examples have a mask for each lamp that was on, and its complement for each that was off.
    """
    weights = rest.memory
    work.spend(len(weights))
    alike = {
        tuple(sorted(weights[switch] for switch in wiring)): wiring
        for wiring in reversed(wirings(weights, rest.examples, rest.relevant, work))
    }
    plans = (with_wiring(weights, alike[each], work) for each in sorted(alike))
    best = max(plans, key=lambda plan: plan.value)
    return best._replace(value=min(best.value, rest.left))


def kinds_of(weights: Numbers, examples: Iterable[int]) -> tuple[list[list[int]], list[int]]:
    """The switches that may be wired, in groups that nothing tells apart; and the lit examples."""
    lit = sorted(each for each in examples if each >= 0)
    dark = 0
    for each in examples:
        if each < 0:
            dark |= ~each
    groups = defaultdict(list)
    for switch, weight in enumerate(weights):
        if not dark >> switch & 1:
            groups[weight, tuple(each >> switch & 1 for each in lit)].append(switch)
    return list(groups.values()), lit


def wirings(weights: Numbers, examples: Iterable[int], relevant: int, work: Work) -> list[Wiring]:
    """The wirings that fit every example. Of switches that are alike, they use the first."""
    groups, lit = kinds_of(weights, examples)
    found: list[Wiring] = [()]
    for group in groups:
        last = group is groups[-1]
        found = [
            (*some, *group[:count])
            for some in found
            for count in range(relevant - len(some) if last else 0, relevant - len(some) + 1)
        ]
        work.spend(len(found))
    masks = {each: sum(1 << switch for switch in each) for each in found if len(each) == relevant}
    return [each for each, mask in masks.items() if all(mask & example for example in lit)]


def with_wiring(weights: Numbers, wiring: Wiring, work: Work) -> Plan:
    d, wired = len(weights), set(wiring)
    others: list[list[int]] = [[] for _ in range(d.bit_length() + 1)]
    for switch, weight in enumerate(weights):
        if weight and switch not in wired:
            others[int(weight).bit_length() - 1].append(switch)
    counts = tuple(map(len, others))
    light = tuple(sorted(int(weights[each]) for each in wiring if weights[each] < d))
    rooms = rooms_at_misses(d, light)
    work.spend(len(rooms))
    search = WinnowSearch(d, work)
    alarms = (weight_of(counts) + sum(rooms)) // d
    while not (found := run(search.first_miss(light, counts, alarms))):
        alarms -= 1
    if light:
        on = [next(each for each in wiring if weights[each] == found.wired)]
        chosen, label = found.others, UP
    elif alarms:
        on, chosen, label = [], next(false_alarms(d, counts)), DOWN
    else:
        return Plan(0)
    lit = {*on, *chain(*(some[:count] for some, count in zip(others, chosen, strict=True)))}
    move = Move(advice=tuple(int(switch in lit) for switch in range(d)), label=label)
    return Plan(len(rooms) + alarms, move)


class WinnowSearch:
    def __init__(self, variables: int, work: Work) -> None:
        self.d, self.work = variables, work
        self.failed: set[tuple[Wiring, Counts, int]] = set()

    def first_miss(self, light: Wiring, counts: Counts, alarms: int) -> Recursion[Miss | None]:
        """How to begin, if so many false alarms can follow the misses of these wired weights."""
        d = self.d
        rooms = rooms_at_misses(d, light)
        self.work.spend(20 + len(rooms) + (0 if light else 4 * alarms))
        if not light:
            return Miss(0, ()) if len(list(false_alarms(d, counts))) >= alarms else None
        spare = weight_of(counts) + sum(rooms) - alarms * d
        if (light, counts, alarms) in self.failed or most_weight(d, counts, rooms) < alarms * d:
            return None
        for at, weight in enumerate(light):
            if weight in light[:at]:
                continue
            still_light = [2 * weight] if 2 * weight < d else []
            after = sorted((*light[:at], *light[at + 1 :], *still_light))
            room = d - 1 - weight
            for chosen in fillings(counts, room, room - spare, self.work):
                doubled = (
                    n - out + new for n, out, new in zip(counts, chosen, (0, *chosen), strict=False)
                )
                if (yield self.first_miss(tuple(after), tuple(doubled), alarms)):
                    return Miss(weight, chosen)
        self.failed.add((light, counts, alarms))
        return None


def weight_of(counts: Counts) -> int:
    return sum(count << level for level, count in enumerate(counts))


def rooms_at_misses(d: int, light: Sequence[int]) -> list[int]:
    """For each miss to come, the most that its unwired switches may weigh.

    >>> rooms_at_misses(8, [1, 4])
    [6, 5, 3, 3]
    """
    return [d - 1 - (w << k) for w in light for k in range(d.bit_length()) if w << k < d]


def most_weight(d: int, counts: Counts, rooms: list[int]) -> int:
    """A ceiling on what the unwired switches can come to, counting none as more than d."""
    lightest = next((1 << level for level, count in enumerate(counts) if count), d)
    useful = [room - room % lightest for room in rooms if room >= lightest]
    now = sum(count * min(d, 1 << level) for level, count in enumerate(counts))
    ever = sum(count * min(d, 1 << (level + len(useful))) for level, count in enumerate(counts))
    return min(now + sum(useful), ever)


def fillings(counts: Counts, room: int, least: int, work: Work) -> Iterator[Counts]:
    """The sets that weigh from `least` to `room` and have space for no other, heaviest first."""

    def below(level: int, room: int, waste: int) -> Iterator[Counts]:
        work.spend(5)
        if room - weight_of(counts[:level]) > waste:
            return
        if not level:
            yield ()
            return
        weight, count = 1 << (level - 1), counts[level - 1]
        for taken in range(min(count, room // weight), -1, -1):
            allowed = waste if taken == count else min(waste, weight - 1)
            if room - taken * weight - weight_of(counts[: level - 1]) > allowed:
                return
            for lighter in below(level - 1, room - taken * weight, allowed):
                yield (*lighter, taken)

    return below(len(counts), room, room - least)


def false_alarms(d: int, counts: Counts) -> Iterator[Counts]:
    """As many sets as possible that each weigh d or more. Powers of two let greed find them.

    >>> list(false_alarms(6, (1, 1, 3)))
    [(0, 1, 1), (0, 0, 2)]
    """
    while weight_of(counts) >= d:
        taken, short = [0] * len(counts), d
        for level in reversed(range(len(counts))):
            taken[level] = min(counts[level], short >> level)
            short -= taken[level] << level
        if short:  # the lightest one left over does it, in place of all that are lighter
            level = next(at for at, count in enumerate(counts) if count > taken[at])
            taken[: level + 1] = *[0] * level, taken[level] + 1
        yield tuple(taken)
        counts = tuple(count - gone for count, gone in zip(counts, taken, strict=True))
