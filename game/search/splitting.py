"""The mistakes that can be forced from every deterministic learner, within a budget.

The adversary splits the experts so that, whichever side is declared wrong, one mistake fewer can
still be forced. The number is the Littlestone dimension of experts who may each err K times.
Source: Cesa-Bianchi, Freund, Helmbold and Warmuth, "On-line Prediction and Conversion Strategies"
(1996), for the binomial weights that prune the search.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from game.search.plans import Plan, RestOfGame, misleading
from game.search.work import LIMIT, Recursion, TooHard, Work, run

# How many more mistakes each expert may make, the most first. Those over the budget are left out.
Lives = tuple[int, ...]
Counts = tuple[int, ...]  # so many from each group of experts with equal lives


def lives_of(totals: Iterable[float], budget: int) -> Lives:
    return tuple(sorted((budget - int(total) for total in totals if total <= budget), reverse=True))


def binomial_bound(experts: int, budget: int) -> int:
    """The largest m with 2^m ≤ n·(C(m, 0) + … + C(m, K)). It is not always reached.

    >>> binomial_bound(experts=3, budget=2), forced((2, 2, 2))
    (6, 5)
    """
    mistakes, ways, last_term = budget, 2**budget, 1
    while experts * (ways := 2 * ways - last_term) >= 2 << mistakes:
        mistakes += 1
        last_term = last_term * mistakes // (mistakes - budget)
    return mistakes


class SplittingSearch:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.known: dict[tuple[Lives, int], Counts | None] = {}  # the split that does it
        self.volumes: dict[tuple[int, int], int] = {}

    def most(self, lives: Lives) -> int:
        if not lives:
            return -1  # worse than any position that the rules allow
        mistakes = lives[0]
        while run(self.forces(lives, mistakes + 1)):
            mistakes += 1
        return mistakes

    def forces(self, lives: Lives, wanted: int) -> Recursion[bool]:
        self.work.spend(3 + len(lives) / 10)
        if not lives or wanted <= lives[0]:
            return bool(lives)  # everyone can be wrong together
        if (lives, wanted) not in self.known:
            self.known[lives, wanted] = None
            groups = Counter(lives)
            for downs in self.fair_splits(groups, wanted - 1):
                if (yield self.splits_well(groups, downs, wanted - 1)):
                    self.known[lives, wanted] = downs
                    break
        return self.known[lives, wanted] is not None

    def splits_well(self, groups: Counter[int], downs: Counts, wanted: int) -> Recursion[bool]:
        """Whether `wanted` more can be forced whichever side turns out wrong."""
        for wrong in (downs, others(groups, downs)):
            if not (yield self.forces(self.after(groups, wrong), wanted)):
                return False
        return True

    def fair_splits(self, groups: Counter[int], wanted: int) -> Iterator[Counts]:
        """The splits that leave both sides enough volume for `wanted`, the evenest first."""
        self.work.spend(6 + len(groups) * (3 + wanted / 100))
        stakes = [self.volume(k, wanted) - self.volume(k - 1, wanted) for k in groups]
        sizes = list(groups.values())
        room = sum(size * self.volume(k, wanted) for k, size in groups.items()) - 2**wanted
        # Each entry: the counts so far, and the volume lost if the downs or the ups are wrong.
        stack: list[tuple[Counts, int, int]] = [((), 0, 0)]
        if 2 * room < sum(stake * size for stake, size in zip(stakes, sizes, strict=True)):
            return
        while stack:
            downs, lost_down, lost_up = stack.pop()
            if len(downs) == len(sizes):
                yield downs
                continue
            stake, size = stakes[len(downs)], sizes[len(downs)]
            self.work.spend(2 + (size + 1) * (1 + (wanted + size) / 500))
            options = [
                ((*downs, down), lost_down + down * stake, lost_up + (size - down) * stake)
                for down in range(size + 1 if downs else size // 2 + 1)  # mirror images once
            ]
            options.sort(key=lambda option: -abs(option[1] - option[2]))
            stack += [option for option in options if max(option[1:]) <= room]

    def volume(self, lives: int, rounds: int) -> int:
        """How many of the 2^rounds sequences of labels an expert with these lives survives."""
        if (lives, rounds) not in self.volumes:
            self.work.spend((lives + 1) * (1 + rounds**2 / 5000))
            self.volumes[lives, rounds] = sum(math.comb(rounds, k) for k in range(lives + 1))
        return self.volumes[lives, rounds]

    def after(self, groups: Counter[int], wrong: Iterable[int]) -> Lives:
        self.work.spend(1 + len(groups) / 2)
        lives: Lives = ()
        for (k, size), count in zip(groups.items(), wrong, strict=True):
            lives += (k,) * (size - count) + (k - 1,) * (count if k else 0)
        return lives


def others(groups: Counter[int], counts: Counts) -> Counts:
    return tuple(size - count for size, count in zip(groups.values(), counts, strict=True))


@lru_cache(maxsize=4096)
def forced(lives: Lives, limit: int = LIMIT) -> int:
    return SplittingSearch(Work(limit)).most(lives)


def against_the_best_voter(game: RestOfGame, work: Work) -> Plan:
    totals, budget = game.totals, game.budget
    search, lives = SplittingSearch(work), lives_of(totals, budget)
    mistakes = search.most(lives)
    if mistakes == 0:
        return Plan(0)
    groups, rest = Counter(lives), mistakes - 1

    def fooling(downs: Counts) -> Counts:
        """The side to make wrong. The learner opposes one whose error would concede nothing."""
        harmless = run(search.forces(search.after(groups, downs), mistakes))
        return others(groups, downs) if harmless else downs

    nobody = (0,) * len(groups)  # a split that needs no search, when everyone can be wrong
    best = fooling(search.known.get((lives, mistakes)) or nobody)
    with suppress(TooHard):  # par is known by now, and a plainer move is only a nicety
        for downs in search.fair_splits(groups, rest):
            for side in (downs, others(groups, downs)):
                if sum(side) < sum(best) and run(search.splits_well(groups, side, rest)):
                    best = min(best, fooling(side), key=sum)

    wanted, wrong = Counter(dict(zip(groups, best, strict=True))), []
    for expert, total in enumerate(totals):
        if wanted[budget - int(total)]:
            wanted[budget - int(total)] -= 1
            wrong.append(expert)
    return Plan(min(game.left, mistakes), misleading(wrong, len(totals)))
