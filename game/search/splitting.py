"""The mistakes that can be forced from every deterministic learner, within a budget.

The adversary splits the experts so that, whichever side is declared wrong, one mistake fewer can
still be forced. The number is the Littlestone dimension of experts who may each err K times.
Source: Cesa-Bianchi, Freund, Helmbold and Warmuth, "On-line Prediction and Conversion Strategies"
(1996), for the binomial weights that prune the search.
"""

import math
from collections.abc import Iterable
from functools import lru_cache, partial

from game.search.forcing import Forcing, Options, State
from game.search.plans import LIMIT, Plan, RestOfGame, Work, misleading
from game.search.sets import alike, weighing


def lives_after(lives: Iterable[int], wrong: Iterable[int] = ()) -> State:
    """How many more mistakes each expert may make, sorted. Those over the budget are left out."""
    after = list(lives)
    for expert in wrong:
        after[expert] -= 1
    return tuple(sorted([each for each in after if each >= 0]))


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


@lru_cache(maxsize=4096)
def volume(lives: int, rounds: int) -> int:
    """How many of the 2^rounds sequences of labels an expert with these lives survives."""
    return sum(math.comb(rounds, k) for k in range(lives + 1))


def splits(work: Work, lives: State, wanted: int) -> Options:
    """The splits that leave both sides enough volume, the evenest first."""
    everyone, later = [each for each, left in enumerate(lives) if left >= 0], wanted - 1
    if wanted <= max(lives):
        yield everyone, ()  # they can all be wrong together, each time
    work.spend(len(lives) / 3 + max(lives) * wanted**2 / 5000)
    groups = sorted(alike(lives).items(), reverse=True)
    stakes = [(math.comb(later, left), group) for left, group in groups if left >= 0]
    room = sum(volume(left, later) * len(group) for left, group in groups) - 2**later
    whole = sum(stake * len(group) for stake, group in stakes)
    for side in weighing(stakes, whole - room, room, work, full=False):
        yield side, map(partial(lives_after, lives), (side, {*everyone} - {*side}))


def most_from(lives: State, search: Forcing) -> int:
    return search.most(lives, binomial_bound(len(lives), max(lives)))


@lru_cache(maxsize=4096)
def forced(lives: State, limit: int = LIMIT) -> int:
    """The mistakes that can be forced, or −1 if no expert is within the budget."""
    work = Work(limit)
    return most_from(lives, Forcing(partial(splits, work), work)) if lives else -1


def against_the_best_voter(rest: RestOfGame, work: Work) -> Plan:
    lives = tuple(rest.budget - int(total) for total in rest.totals)
    search = Forcing(partial(splits, work), work)
    mistakes = most_from(lives, search)
    if not mistakes:
        return Plan(0)
    wrong = search.plainest(lives, mistakes)
    # The learner opposes a side whose error would concede nothing, so then the other must err.
    if search.forces(lives_after(lives, wrong), mistakes):
        wrong = [each for each, left in enumerate(lives) if left >= 0 and each not in wrong]
    return Plan(min(rest.left, mistakes), misleading(wrong, len(lives)))
