import math
import pickle
import random
import subprocess
import sys
from functools import cache
from itertools import product

import numpy as np
import pytest

from game import Refusal
from game.levels import LEVELS
from game.records import Move, Setup
from game.search.elimination import smallest_cover
from game.search.plans import RestOfGame, Work, ones
from game.search.roads import by_induction, on_a_grid
from game.search.sets import weighing
from game.search.splitting import binomial_bound, forced, lives_after
from game.search.weighted import against_weighted_majority
from game.solver import Minimax, OptimalDeterministic, TooHard, par, solve
from tests.game import exact

WM, RWM, BOSS = "weighted-majority", "randomized-weighted-majority", "optimal-deterministic"


@pytest.mark.parametrize(
    ("experts", "budget", "weighted", "optimal"),
    [
        (2, 2, 5, 5),
        (3, 1, 4, 3),
        (4, 0, 3, 2),
        (4, 1, 5, 4),
        (4, 2, 7, 6),
        (8, 0, 5, 3),
        (8, 1, 8, 5),
        (8, 2, 10, 8),
    ],
)
def test_known_pars_within_a_budget(experts, budget, weighted, optimal):
    def mistakes(learner):
        return par(Setup("advice", learner, experts, 200, budget=budget))

    halvings = int(math.log2(experts))
    assert (mistakes(WM), mistakes(BOSS)) == (weighted, optimal)
    assert mistakes("iterated-majority") == (halvings + 1) * budget + halvings
    assert OptimalDeterministic(budget).bound(experts, budget, 200) == optimal
    assert optimal <= binomial_bound(experts, budget)


@pytest.mark.parametrize(
    ("experts", "rounds", "randomized", "minimax"),
    [
        (2, 10, 1.644444, 1.230469),
        (2, 20, 2.477778, 1.761971),
        (3, 10, 2.221098, 1.722656),
        (4, 10, 2.655282, 2.029907),
    ],
)
def test_known_pars_over_a_horizon(experts, rounds, randomized, minimax):
    assert par(Setup("traffic", RWM, experts, rounds)) == pytest.approx(randomized, abs=1e-6)
    assert par(Setup("traffic", "minimax", experts, rounds)) == pytest.approx(minimax, abs=1e-6)


def test_more_known_pars():
    assert par(Setup("traffic", RWM, 2, 20, epsilon=0.75)) == pytest.approx(3.4, abs=5e-4)
    assert par(Setup("advice", "halving", 31, 200, budget=0)) == 4
    assert par(Setup("switches", "elimination", 32, 200)) == 32
    assert par(Setup("traffic", "follow-the-leader", 3, 1000)) == 667
    assert (par(Setup("advice", BOSS, 3, 200, budget=2)), binomial_bound(3, 2)) == (5, 6)
    walk = sum(math.comb(1000, k) * abs(2 * k - 1000) for k in range(1001)) / 2**1000
    assert par(Setup("traffic", "minimax", 2, 1000)) == pytest.approx(walk / 2, abs=1e-10)


@pytest.mark.parametrize("epsilon", ["0.5", "0.3", "0.8"])
def test_the_pruned_search_equals_trying_every_set_that_fools_weighted_majority(epsilon):
    keep, setup = 10 - int(epsilon[-1]), Setup("advice", WM, 4, 200, float(epsilon), budget=1)

    @cache
    def longest(totals):
        weights = [keep**total * 10 ** (max(totals) - total) for total in totals]
        afters = (
            tuple(sorted(total + 1 - call for total, call in zip(totals, advice, strict=True)))
            for advice in product((0, 1), repeat=4)
            if exact.vote(weights, advice) == 0
        )
        return max((1 + longest(after) for after in afters if after[0] <= 1), default=0)

    for totals in product((0, 1), (0, 1, 2), (0, 1, 3), (0, 4)):
        plan = against_weighted_majority(RestOfGame(setup, totals, totals, 200), Work())
        assert plan.value == longest(totals)


def test_the_pruned_search_equals_trying_every_split():
    @cache
    def most(totals):
        if min(totals) > 2:
            return -1

        def after(wrong):
            return tuple(sorted(min(3, t + w) for t, w in zip(totals, wrong, strict=True)))

        sides = [(after(w), after([1 - x for x in w])) for w in product((0, 1), repeat=5)]
        return 1 + max(min(most(each) for each in pair if each != totals) for pair in sides)

    for totals in product(range(4), repeat=5):
        assert forced(lives_after(2 - total for total in totals)) == most(tuple(sorted(totals)))


def test_the_smallest_cover_equals_trying_every_set():
    dice = random.Random(0)
    for _ in range(100):
        supports = [ones(tuple(dice.choices((0, 0, 1), k=7))) or frozenset([6]) for _ in range(8)]
        covers = [s for s in map(ones, product((0, 1), repeat=7)) if all(s & e for e in supports)]
        found = smallest_cover(supports, frozenset(range(7)), Work())
        assert found in covers
        assert len(found) == min(map(len, covers))


@pytest.mark.parametrize("full", [False, True])
def test_the_sets_within_two_weights_equal_trying_every_one(full):
    dice = random.Random(0)
    for _ in range(100):
        weights, (least, most) = dice.sample(range(1, 12), 3), sorted(dice.sample(range(30), 2))
        groups = [(weight, [at, at + 3]) for at, weight in enumerate(weights)]
        expected = {
            counts
            for counts in product(range(3), repeat=3)
            if least <= (held := np.dot(counts, weights)) <= most
            if not full
            or all(c == 2 or held + w > most for c, w in zip(counts, weights, strict=True))
        }
        found = weighing(groups, least, most, Work(), full)
        assert sorted(
            tuple(sum(e % 3 == at for e in s) for at in range(3)) for s in found
        ) == sorted(expected)


@pytest.mark.parametrize("totals", [(0.0, 0.0, 0.0, 0.0), (2.5, 0.1, 1.1, 0.75), (3.0, 0.5)])
def test_the_two_methods_for_the_randomized_learner_agree(totals):
    def policy(gaps, _):
        weights = 0.7 ** (np.array(gaps) / 1e9)
        return tuple(weights / weights.sum())

    grid, plan = on_a_grid(totals, 0.7, 5), by_induction(totals, 5, Work(), policy, forgets=False)
    assert (plan.value, plan.move) == (pytest.approx(grid.value), grid.move)


def test_hints_spend_the_fewest_experts():
    assert solve(Setup("advice", "halving", 5, 9, budget=0)).move.advice.count(0) == 3
    assert solve(Setup("advice", WM, 4, 99, budget=1)).move == Move(advice=(0, 0, 1, 1), label=1)
    assert solve(Setup("advice", BOSS, 4, 99, budget=2)).move.advice.count(0) == 2
    assert solve(Setup("traffic", "minimax", 2, 10)).move == Move(costs=(1, 0))


def test_some_games_have_no_par():
    assert par(LEVELS["market-maker"].setup) is None
    assert solve(LEVELS["commute"].setup) is None
    assert solve(Setup("traffic", RWM, 4, 20, peek=True)) is None


def test_a_long_line_of_play_needs_no_deep_recursion():
    assert par(Setup("advice", WM, 2, 5000, budget=1000)) == 2001


@pytest.mark.parametrize(
    ("setup", "guarantee"),
    [
        (Setup("advice", WM, 32, 1000, budget=20), r"2\.41.*at most 60 mistakes"),
        (Setup("traffic", RWM, 32, 10**9), r"expected cost ≤ \(OPT"),
        (Setup("traffic", "minimax", 32, 1000), "regret of at most 41.63"),
        (Setup("advice", BOSS, 10**400, 9, budget=1), r"2\^M"),
    ],
)
def test_past_the_limit_it_gives_the_guarantee(setup, guarantee):
    with pytest.raises(TooHard, match=guarantee) as refusal:
        par(setup)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_an_empty_game_is_refused():
    with pytest.raises(Refusal, match="needs an expert"):
        par(Setup("traffic", RWM, 0, 5))


def test_the_optimal_learners_promise_nothing_outside_their_terms():
    assert OptimalDeterministic(budget=2).bound(8, best=3, rounds=9) is None
    assert OptimalDeterministic(budget=20).bound(32, best=3, rounds=9) == binomial_bound(32, 20)
    assert Minimax(rounds=10).bound(2, best=0, rounds=11) is None
    assert Minimax(rounds=10).weights(np.zeros((7, 3))).shape == (7, 2)


def test_solutions_pickle_and_two_roads_need_no_highspy():
    solution = solve(LEVELS["traffic-randomized"].setup)
    assert pickle.loads(pickle.dumps(solution)) == solution
    script = (
        "import sys, game.solver as solver; learner = solver.Minimax(20);"
        "learner.odds(learner.start(2)); assert 'highspy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
