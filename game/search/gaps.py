"""Traffic positions with the roads' names forgotten: how far each is behind the leader, sorted."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

from game.records import Bits, Numbers
from game.search.work import Work
from game.vocabulary import DECIMALS

JAM = 10**DECIMALS  # gaps are whole numbers, in which a jam counts this much

Gaps = tuple[int, ...]


def gaps_of(totals: Numbers) -> Gaps:
    lowest = min(totals)
    return tuple(sorted(round((total - lowest) * JAM) for total in totals))


def jams(gaps: Gaps, work: Work) -> Iterator[tuple[Bits, float, Gaps]]:
    """Each different way to jam some roads, how far the lowest total rises, and the new gaps.

    Jamming none is left out: it changes regret just as jamming all does.
    """
    sizes = Counter(gaps).values()
    each = 3 + len(gaps) / 4
    work.spend(min(math.prod(size + 1 for size in sizes), work.limit) * each)
    ways = [[(1,) * k + (0,) * (size - k) for k in range(size, -1, -1)] for size in sizes]
    for parts in product(*ways):
        jam: Bits = sum(parts, ())
        if any(jam):
            after = sorted([gap + JAM * cost for gap, cost in zip(gaps, jam, strict=True)])
            rise = after[0]
            yield jam, rise / JAM, tuple([gap - rise for gap in after] if rise else after)


def by_road(ranked: tuple[float, ...], totals: Numbers) -> Numbers:
    """Numbers that go with the sorted gaps, put back in the order of the roads."""
    best_first = sorted(range(len(totals)), key=totals.__getitem__)
    return tuple(number for _, number in sorted(zip(best_first, ranked, strict=True)))


def jam_by_road(jam: Bits, totals: Numbers) -> Bits:
    return tuple(map(int, by_road(jam, totals)))
