"""The solver against unpruned search through the referee, and its moves against its values."""

import random
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from game.levels import LEVELS
from game.records import Move, Setup
from game.referee import Referee
from game.solver import has_par, par, score, solve
from game.solver.onward import can_carry_on
from game.vocabulary import Refusal

WM, RWM, FTL = "weighted-majority", "randomized-weighted-majority", "follow-the-leader"
BOSS, IM = "optimal-deterministic", "iterated-majority"
CHANCE = np.random.default_rng(0)


def named(setup):
    return f"{setup.learner}-n{setup.experts}-T{setup.rounds}-K{setup.budget}-{setup.epsilon}"


def continuations(referee, position, history):
    if (experts := referee.setup.experts) > 16:  # too many to list
        flags = (CHANCE.random((8, experts)) < CHANCE.random((8, 1))).astype(int).tolist()
    else:
        flags = product((0, 1), repeat=experts)
    flags = list(map(tuple, flags))
    if referee.setup.board == "traffic":
        moves = [Move(costs=each) for each in flags]
    elif referee.setup.board == "thresholds":
        moves = [Move(point=each, label=label) for each in referee.board.points for label in (0, 1)]
    else:
        moves = [Move(advice=each, label=label) for each in flags for label in (0, 1)]
    for move in moves:
        try:
            latest, after = referee.play(position, move, CHANCE, history)
        except Refusal:
            continue
        yield after, (*history, latest)


def fitting_wirings(setup, history):
    wirings = combinations(range(setup.experts), setup.relevant)
    return frozenset(
        w for w in wirings if all(any(r.advice[s] for s in w) == r.label for r in history)
    )


def searched(referee, position, history, seen):
    """The most that the score can still grow. It checks the solver at every position on the way."""
    setup, now = referee.setup, score(referee.setup, position)
    memory = position.algorithms[setup.learner].memory
    if setup.board == "switches":
        key = memory, position.played, frozenset(each.advice for each in history if each.label)
    elif setup.board == "wall":
        key = memory, position.played, fitting_wirings(setup, history)
    else:
        key = memory, position.played, position.totals
    if key not in seen:
        options = [] if position.over else continuations(referee, position, history)
        ends = [score(setup, each) + searched(referee, each, past, seen) for each, past in options]
        seen[key] = max(ends, default=now) - now
        solution = solve(setup, position, history)
        assert solution.value == pytest.approx(now + seen[key], abs=1e-8)
        if solution.move is None:
            assert seen[key] == 0
        else:
            latest, after = referee.play(position, solution.move, CHANCE, history)
            assert setup.board == "traffic" or latest.paid == 1
            assert solve(setup, after, (*history, latest)).value == pytest.approx(solution.value)
    return seen[key]


@pytest.mark.parametrize(
    "setup",
    [
        Setup("switches", "elimination", 3, 3),
        Setup("wall", "winnow", 3, 4, relevant=1),
        Setup("wall", "winnow", 4, 3, relevant=2),
        Setup("advice", "halving", 4, 2, budget=0),
        Setup("advice", "halving", 2, 4, budget=1),
        Setup("advice", IM, 2, 6, budget=2),
        Setup("advice", IM, 3, 4, budget=1),
        Setup("advice", WM, 3, 5, budget=1),
        Setup("advice", WM, 3, 4, epsilon=0.1, budget=0),
        Setup("advice", WM, 2, 6, epsilon=0.9, budget=2),
        Setup("advice", BOSS, 3, 4, budget=1),
        Setup("advice", BOSS, 2, 6, budget=2),
        Setup("traffic", RWM, 3, 4, epsilon=0.3),
        Setup("traffic", FTL, 3, 4),
        Setup("traffic", "minimax", 2, 5),
        Setup("traffic", "minimax", 3, 3),
    ],
    ids=named,
)
def test_every_position_agrees_with_unpruned_search(setup):
    referee = Referee(setup)
    assert searched(referee, referee.begin(CHANCE), (), {}) == pytest.approx(par(setup))


@pytest.mark.parametrize("learner", [RWM, FTL, "minimax"])
@pytest.mark.parametrize(
    "opening", [[(0.1, 0.3, 0.9), (0.2, 0, 0.4)], [(1, 0.25), (0.5, 0)], [(1, 0, 0.5), (1, 0, 0.5)]]
)
def test_fractional_totals_agree_with_unpruned_search(learner, opening):
    referee = Referee(Setup("traffic", learner, len(opening[0]), 5))
    position = referee.begin(CHANCE)
    for costs in opening:
        _, position = referee.play(position, Move(costs=costs), CHANCE)
    searched(referee, position, (), {})


def played_out(referee, position, history):
    while move := solve(referee.setup, position, history).move:
        latest, position = referee.play(position, move, CHANCE, history)
        history = (*history, latest)
    assert position.over
    return score(referee.setup, position)


@pytest.mark.parametrize(
    "setup",
    [
        *(level.setup for level in LEVELS.values() if has_par(level.setup)),
        Setup("advice", WM, 8, 200, budget=3),
        Setup("advice", WM, 8, 5, budget=3),
        Setup("advice", IM, 5, 200, budget=3),
        Setup("advice", BOSS, 8, 200, budget=2),
        Setup("traffic", RWM, 4, 20),
        Setup("traffic", RWM, 8, 3),
        Setup("traffic", "minimax", 4, 5),
    ],
    ids=named,
)
def test_best_moves_attain_the_value_from_the_start_and_after_a_random_opening(setup):
    referee, dice = Referee(setup), random.Random(1)
    position, history = referee.begin(CHANCE), ()
    assert played_out(referee, position, history) == pytest.approx(par(setup))
    for _ in range(2):
        if not position.over:
            position, history = dice.choice(list(continuations(referee, position, history)))
    value = solve(setup, position, history).value
    assert played_out(referee, position, history) == pytest.approx(value)


def test_against_the_minimax_learner_nothing_you_try_matters():
    setup = Setup("traffic", "minimax", 2, 6)
    referee = Referee(setup)
    for roads in product([(1, 0), (0, 1)], repeat=6):
        position = referee.begin(CHANCE)
        for costs in roads:
            _, position = referee.play(position, Move(costs=costs), CHANCE)
        assert position.regret == pytest.approx(par(setup))
        assert position.cost == pytest.approx(referee.bound(position))


def test_partial_costs_do_not_beat_the_minimax_learner():
    referee, chance = Referee(Setup("traffic", "minimax", 3, 4)), np.random.default_rng(1)
    for _ in range(5):
        position = referee.begin(CHANCE)
        while not position.over:
            costs = tuple(chance.choice([0, 0.4, 1], 3))
            _, position = referee.play(position, Move(costs=costs), CHANCE)
            assert position.cost <= referee.bound(position) + 1e-9


def attacked(setup):
    referee = Referee(setup)
    position = referee.begin(CHANCE)
    while not position.over:
        _, position = referee.play(position, referee.board.attack(position), CHANCE)
    return position, referee.bound(position)


@pytest.mark.parametrize("learner", [WM, IM])
def test_the_attack_fools_a_voter_every_round_until_its_bound_bites(learner):
    position, bound = attacked(Setup("advice", learner, 8, 1000, budget=1000))
    assert position.cost == 1000 <= bound < 1300


@pytest.mark.parametrize("learner", ["halving", WM, IM, BOSS])
def test_the_attack_keeps_within_a_budget(learner):
    position, _ = attacked(Setup("advice", learner, 5, 40, budget=1))
    assert position.best <= 1 < position.cost


def test_the_attack_on_labels_and_on_traffic():
    pair = Setup("labels", WM, 2, 20, script="optimist-and-pessimist")
    assert attacked(pair)[0].cost == 20
    assert attacked(replace(pair, learner=RWM))[0].cost == pytest.approx(35 / 3)
    assert attacked(replace(pair, learner=RWM, peek=True))[0].cost == 20
    assert attacked(Setup("traffic", FTL, 2, 100))[0].regret == 50
    assert attacked(Setup("traffic", RWM, 4, 20, peek=True))[0].cost == 20
    position, bound = attacked(Setup("traffic", RWM, 4, 200))
    assert position.best + 15 < position.cost <= bound
    assert not can_carry_on(Setup("switches", "elimination", 3, 9), played=1)
