"""Perfect play against Weighted Majority: the longest run of mistakes within the budget.

Lower totals are never worse for the adversary, who can copy any line from higher ones by making
the experts who are ahead wrong as well. So a round that fools nobody is wasted, and only minimal
sets with half the weight need trying.
"""

import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction

from game.records import Numbers
from game.search.plans import Plan, misleading, ranking
from game.search.work import Recursion, TooHard, Work, run

Totals = tuple[int, ...]  # sorted


class WeightedSearch:
    def __init__(self, epsilon: float, budget: int, work: Work) -> None:
        self.epsilon, self.budget, self.work = epsilon, budget, work
        self.keep = 1 - Fraction(str(epsilon))  # as the learner reads it
        self.ceilings: dict[Totals, int] = {}
        self.proven: dict[Totals, tuple[int, Totals]] = {}  # mistakes, and the way to them

    def probe(self, totals: Totals, wanted: int) -> Recursion[int]:
        """`wanted` if so many mistakes can be forced; otherwise a lower number that caps them."""
        self.work.spend(3 + len(totals) / 4)
        if totals[0] > self.budget:
            return -1
        if wanted == 0 or self.proven.get(totals, (0,))[0] >= wanted:
            return wanted
        ceiling = self.ceilings[totals] if totals in self.ceilings else self.ceiling(totals, wanted)
        if ceiling < wanted:
            return ceiling
        self.work.spend(20)  # for a place on the stack, which costs memory more than time
        ceiling = 0
        for after in self.successors(totals):
            ceiling = max(ceiling, 1 + (yield self.probe(after, wanted - 1)))
            if ceiling == wanted:
                self.proven[totals] = wanted, after
                return wanted
        self.ceilings[totals] = ceiling
        return ceiling

    def ceiling(self, totals: Totals, most: int) -> int:
        """A cap on the mistakes, by the learner's theorem: each takes ε/2 of the weight or more.

        Before the last one the total is still twice the weight of an expert at the budget, or
        else that of an expert just short of it.
        """
        keep, shrink = 1 - self.epsilon, -math.log1p(-self.epsilon / 2)
        fade = -math.log1p(-self.epsilon)
        weight = math.log(sum([keep ** (total - totals[0]) for total in totals]))
        room = weight + (self.budget - totals[0]) * fade - min(math.log(2), fade) + 1e-9
        if room >= most * shrink:
            return most
        return 0 if room < 0 else 1 + int(room / shrink)

    def successors(self, totals: Totals) -> list[Totals]:
        """The totals after each minimal set with half the weight is wrong, lightest set first."""
        groups, low, high = Counter(totals), totals[0], totals[-1]
        top, bottom = self.keep.as_integer_ratio()
        words = (high - low) * bottom.bit_length() / 64  # exact weights can grow long
        self.work.spend(8 + len(groups) * (2 + words**1.6 / 50))
        weights = [top ** (total - low) * bottom ** (high - total) for total in groups]
        sizes = list(groups.values())
        whole = sum(weight * size for weight, size in zip(weights, sizes, strict=True))
        half = (whole + 1) // 2

        found: list[tuple[int, Totals]] = []
        partial: list[tuple[int, Totals]] = [(0, ())]  # the sets still short of half
        unseen = whole
        for total, weight, size in zip(groups, weights, sizes, strict=True):
            self.work.spend(len(partial) * (size + 1) * (1 + len(totals) / 30 + words / 10))
            unseen -= weight * size
            longer = []
            for held, start in partial:
                for wrong in range(size + 1):
                    now = held + wrong * weight
                    after = start + (total,) * (size - wrong) + (total + 1,) * wrong
                    if now >= half:
                        found.append((now, after + totals[len(after) :]))
                        break
                    if now + unseen >= half:
                        longer.append((now, after))
            partial = longer
        return [after for _, after in sorted(found)]


def against_weighted_majority(
    totals: Numbers, epsilon: float, budget: int, left: int, work: Work
) -> Plan:
    search, order = WeightedSearch(epsilon, budget, work), ranking(totals[::-1])
    start = tuple(sorted(map(int, totals)))
    mistakes, ceiling = 0, run(search.probe(start, left))
    while mistakes < ceiling:
        wanted = (mistakes + ceiling + 1) // 2
        found = run(search.probe(start, wanted))
        mistakes, ceiling = (wanted, ceiling) if found == wanted else (mistakes, found)
    if mistakes == 0:
        return Plan(0)

    best = search.proven[start][1]
    with suppress(TooHard):  # par is known by now, and a plainer move is only a nicety
        for after in sorted(search.successors(start), key=sum):
            if run(search.probe(after, mistakes - 1)) == mistakes - 1:
                best = after
                break
    # Ranked from the back, so that among equals it is the first experts who are wrong.
    wrong = [len(totals) - 1 - each for rank, each in enumerate(order) if best[rank] > start[rank]]
    return Plan(mistakes, misleading(wrong, len(totals)))
