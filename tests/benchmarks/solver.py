"""How long the solver takes from cold, and how soon it gives up.

Run it from the repository's root: python -m tests.benchmarks.solver
"""

import time
from functools import partial
from itertools import product

import numpy as np

from game import make_learner, refute
from game.records import Setup
from game.search import optimal, splitting
from game.solver import Minimax, OptimalDeterministic, TooHard, par, solutions
from game.solver.frontier import frontier_of

WM, RWM, BOSS = "weighted-majority", "randomized-weighted-majority", "optimal-deterministic"
UNCAPPED = solutions.MOST_ROUNDS

GAMES = [
    *(
        Setup("advice", WM, experts, rounds, epsilon, budget=budget)
        for experts, budget, epsilon, rounds in [
            (8, 3, 0.5, 200),
            (16, 5, 0.5, 200),
            (32, 20, 0.5, 1000),
            (8, 3, 0.1, 200),
            (32, 20, 0.001, 1000),
            (4, 20, 0.999, 1000),
            (3, 2, 1e-300, UNCAPPED),
            (2**20, 3, 0.5, UNCAPPED),
        ]
    ),
    *(
        Setup("advice", BOSS, experts, UNCAPPED, budget=budget)
        for experts, budget in [(8, 2), (32, 5), (8, 20), (32, 20), (2**20, 10_000)]
    ),
    *(
        Setup("traffic", RWM, experts, rounds)
        for experts, rounds in [
            *[(3, 10), (4, 20), (2, 1000), (3, 300), (4, 50), (5, 16), (8, 8)],
            *[(3, 1000), (32, 1000), (2, UNCAPPED), (2**20, 2)],
        ]
    ),
    *(
        Setup("traffic", "minimax", experts, rounds)
        for experts, rounds in [(2, 20), (2, 1000), (3, 10), (4, 10), (4, 20), (3, 55), (32, 1000)]
    ),
    Setup("traffic", "follow-the-leader", 2**20, UNCAPPED),
]


def report(title, task):
    for memo in (solutions.answer, splitting.forced, optimal.remembered):
        memo.cache_clear()
    start = time.process_time()
    try:
        outcome = task()
    except TooHard:
        outcome = "too hard"
    print(f"{title:<72} {1000 * (time.process_time() - start):8.1f} ms  {outcome}")


def refute_a_class():
    claims = (f"M <= {2 + at % 40 / 40}*OPT + {2 + at // 40 / 10}*log2(n)" for at in range(1000))
    return f"{sum(refute(claim, make_learner(WM)).refuted for claim in claims)} refuted"


def main():
    for setup in GAMES:
        size = f"n={setup.experts} K={setup.budget} T={setup.rounds} ε={setup.epsilon}"
        report(f"{setup.learner} {size}", partial(par, setup))
    for rule in ({"floor": 0.25}, {"prior": (8, 4, 2, 1)}, {"updates": "misses"}):
        setup = Setup("advice", WM, 4, UNCAPPED, budget=2, endless=True, **rule)
        report(f"{WM} n=4 K=2 {rule}", partial(par, setup))
    for name, thorough in product((WM, "iterated-majority", RWM), (False, True)):
        search = partial(frontier_of, make_learner(name), thorough)
        report(f"the worst games of {name}, {thorough=}", lambda s=search: len(s().games))
    report("1,000 different claims, once those are known", refute_a_class)
    boss, split = OptimalDeterministic(budget=2), np.arange(8.0) % 2
    report("the boss's first call, n=8 K=2", partial(boss.predict, boss.start(8), split))
    learner = Minimax(rounds=20)
    report("the minimax learner's first odds, n=2 T=20", partial(learner.odds, learner.start(2)))


if __name__ == "__main__":
    main()
