"""Perfect play against Weighted Majority: the longest run of mistakes within the budget.

Lower totals are never worse for the adversary, who can copy any line from higher ones by making
the experts who are ahead wrong as well. So a round that fools nobody is wasted, and only minimal
sets that mislead the vote need trying. That holds with any threshold and prior, and if it updates
only on mistakes. With a floor, or updates on misses, it is left to the general search.
"""

import math
from collections import Counter
from contextlib import suppress

from game.learners.changed_majority import ChangedMajority
from game.learners.weighted_majority import exact
from game.search.general import against_any_voter
from game.search.plans import Plan, RestOfGame, misleading
from game.search.work import Recursion, TooHard, Work, run
from game.vocabulary import DOWN, UP

Totals = tuple[int, ...]  # the heaviest priors first, and sorted among equal priors


class WeightedSearch:
    """Searches from positions whose experts have these priors, as whole numbers."""

    def __init__(self, rule: ChangedMajority, prior: list[int], budget: int, work: Work) -> None:
        self.prior, self.budget, self.work = prior, budget, work
        self.keep, self.eta, self.side = 1 - exact(rule.epsilon), rule.eta, rule.smaller_side
        self.shrink = -math.log1p(rule.factor - 1)
        self.last = min(-math.log1p(-self.side), self.eta)  # see `ceiling`
        self.label = UP if rule.threshold >= 0.5 else DOWN  # whichever needs less to be wrong
        self.ceilings: dict[Totals, int] = {}
        self.proven: dict[Totals, tuple[int, Totals]] = {}  # mistakes, and the way to them

    def probe(self, totals: Totals, wanted: int) -> Recursion[int]:
        """`wanted` if so many mistakes can be forced; otherwise a lower number that caps them."""
        self.work.spend(3 + len(totals) / 4)
        if min(totals) > self.budget:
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
        """A cap on the mistakes, by the learner's theorem: each takes a share of the weight.

        Before the last one the right side still holds an expert at the budget, or else the total
        holds an expert just short of it.
        """
        low, shrink, eta = min(totals), self.shrink, self.eta
        experts = zip(self.prior, totals, strict=True)
        weight = sum([prior * math.exp(eta * (low - total)) for prior, total in experts])
        room = math.log(weight / self.prior[-1]) + (self.budget - low) * eta - self.last + 1e-9
        if room >= most * shrink:
            return most
        return 0 if room < 0 else 1 + int(room / shrink)

    def successors(self, totals: Totals) -> list[Totals]:
        """The totals after each minimal set that misleads the vote is wrong, the lightest first."""
        groups = Counter(zip(self.prior, totals, strict=True))
        low, high = min(totals), max(totals)
        top, bottom = self.keep.as_integer_ratio()
        words = (high - low) * bottom.bit_length() / 64  # exact weights can grow long
        self.work.spend(8 + len(groups) * (2 + words**1.6 / 50))
        weights = [p * top ** (total - low) * bottom ** (high - total) for p, total in groups]
        sizes = list(groups.values())
        whole = sum(weight * size for weight, size in zip(weights, sizes, strict=True))
        enough, rest = divmod(whole * self.side.numerator, self.side.denominator)
        enough += bool(rest) or self.label == DOWN  # a tie predicts down

        found: list[tuple[int, Totals]] = []
        partial: list[tuple[int, Totals]] = [(0, ())]  # the sets still too light
        unseen = whole
        for (_, total), weight, size in zip(groups, weights, sizes, strict=True):
            self.work.spend(len(partial) * (size + 1) * (1 + len(totals) / 30 + words / 10))
            unseen -= weight * size
            longer = []
            for held, start in partial:
                for wrong in range(size + 1):
                    now = held + wrong * weight
                    after = start + (total,) * (size - wrong) + (total + 1,) * wrong
                    if now >= enough:
                        found.append((now, after + totals[len(after) :]))
                        break
                    if now + unseen >= enough:
                        longer.append((now, after))
            partial = longer
        return [after for _, after in sorted(found)]


def needs_general_search(learner: object) -> bool:
    return isinstance(learner, ChangedMajority) and (
        learner.floor > 0 or learner.updates == "misses"
    )


def against_weighted_majority(rest: RestOfGame, work: Work) -> Plan:
    rule, totals = ChangedMajority(**vars(rest.learner)), rest.totals
    # A round without an update leaves an expert's weight above what its total would give.
    if needs_general_search(rule) or rest.memory != totals:
        work.spend(1 / max(rule.epsilon**2, 1e-9))  # exact weights grow long
        return against_any_voter(rest, work)
    work.spend(3 * len(totals))
    prior = rule.whole_prior or [1] * len(totals)
    # Ranked from the back, so that among equals it is the first experts who are wrong.
    order = sorted(range(len(totals)), key=lambda each: (-prior[each], totals[each], -each))
    search = WeightedSearch(rule, sorted(prior, reverse=True), rest.budget, work)
    start = tuple(int(totals[each]) for each in order)
    mistakes, ceiling = 0, run(search.probe(start, rest.left))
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
    wrong = [each for rank, each in enumerate(order) if best[rank] > start[rank]]
    return Plan(mistakes, misleading(wrong, len(totals), search.label))
