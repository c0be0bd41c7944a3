import math
import random
from dataclasses import replace

import numpy as np
import pytest

import game
from game.moments import moments_of
from game.proof import has_proof
from game.records import Move, Setup
from game.referee import Referee
from game.search.general import against_any_voter
from game.search.plans import RestOfGame, Work
from game.solver import par, solve
from game.solver.review import review
from tests.game.exact import ChangedRule

CHANCE = np.random.default_rng(0)


def changed(experts, budget, rounds=200, **rule):
    return Setup("advice", "weighted-majority", experts, rounds, budget=budget, **rule)


def random_rule(dice, experts):
    return ChangedRule(
        dice.choice(["1/2", "2/3", "1/4", "0.1", "0.9"]),
        dice.choice(["1/2", "1/2", "2/3", "1/4", "0.3"]),
        dice.choice([(), tuple(dice.choices([0.1, 0.2, 0.3, 1, 2], k=experts))]),
        dice.choice(["always", "always", "mistakes", "misses"]),
        dice.choice(["0", "0", "1/4", "2/3", "1"]),
    )


def played(setup, moves):
    referee = Referee(setup)
    rounds, positions = [], [referee.begin(CHANCE)]
    for move in moves:
        latest, position = referee.play(positions[-1], move, CHANCE, rounds)
        rounds.append(latest)
        positions.append(position)
    return rounds, positions


@pytest.mark.parametrize(
    ("rule", "pars"),
    [
        ({"updates": "mistakes"}, [2, 4, 5, 7]),
        ({"floor": 0.25}, [2, 4, 5, 7]),
        ({"epsilon": 2 / 3}, [1, 3, 5, 7]),
        ({"epsilon": 0.25}, [3, 5, 7, 9]),
        ({"threshold": 2 / 3}, [4, 7, 8, 11]),
        ({"threshold": 0.25}, [4, 7, 9, 12]),
        ({"prior": (8, 4, 2, 1)}, [9, 11]),
    ],
    ids=str,
)
def test_known_pars(rule, pars):
    sizes = [(3, 0), (3, 1), (4, 1), (4, 2)][-len(pars) :]
    assert [par(changed(*size, endless=True, **rule)) for size in sizes] == pars


def test_votes_are_exact_and_the_guarantee_holds():
    dice = random.Random(0)
    for _ in range(60):
        rule = random_rule(dice, experts := dice.randint(2, 6))
        moves = [
            Move(advice=tuple(dice.choices((0, 1), k=experts)), label=dice.randrange(2))
            for _ in range(25)
        ]
        setup = changed(experts, 99, **rule.settings)
        rounds, weights = played(setup, moves)[0], rule.start(experts)
        for move, each in zip(moves, rounds, strict=True):
            wrong, weights = rule.step(weights, move.advice, move.label)
            assert each.paid == wrong
        assert moments_of(setup, rounds)[-1]["W"] == pytest.approx(float(sum(weights)))
        costs, labels = [each.costs for each in rounds], [each.label for each in rounds]
        result = game.simulate(game.ChangedMajority(**rule.settings), costs, outcomes=labels)
        assert result.learner_cost == sum(each.paid for each in rounds)
        assert result.bound is None or result.learner_cost <= result.bound


def test_par_equals_trying_every_game():
    dice = random.Random(1)
    for experts, rounds in [(2, 8)] * 20 + [(3, 5)] * 10:
        rule, budget = random_rule(dice, experts), dice.randrange(2)
        expected = rule.most_mistakes(experts, budget, rounds)
        assert par(changed(experts, budget, rounds, **rule.settings)) == expected, rule.settings


def test_the_fast_search_agrees_with_the_general_one_after_any_opening():
    dice = random.Random(2)
    for _ in range(25):
        settings = random_rule(dice, 3).settings | {"floor": 0, "updates": "always"}
        totals = (*(float(dice.randrange(3)) for _ in range(2)), 0.0)
        setup, learner = changed(3, 1, 7, **settings), game.ChangedMajority(**settings)
        start = Referee(setup).begin(CHANCE)
        tally = replace(start.algorithms[setup.learner], memory=totals)
        position = replace(start, totals=totals, algorithms={setup.learner: tally})
        rest = RestOfGame(setup, totals, totals, 7)
        assert solve(setup, position).value == against_any_voter(learner, rest, Work()).value


def test_hints_reach_par_or_a_loop_and_the_game_then_ends():
    dice = random.Random(3)
    for _ in range(25):
        settings = random_rule(dice, 3).settings | {"epsilon": 0.5}
        setup = changed(3, 1, endless=True, **settings)
        referee, rounds = Referee(setup), []
        position = referee.begin(CHANCE)
        while not position.over:
            latest, position = referee.play(position, solve(setup, position).move, CHANCE, rounds)
            rounds.append(latest)
        assert par(setup) == (math.inf if position.state else position.cost), settings


@pytest.mark.parametrize(
    ("experts", "rule"),
    [(3, {"updates": "misses"}), (32, {"updates": "misses"}), (3, {"floor": 1})],
)
def test_a_broken_rule_has_an_attack_that_never_ends(experts, rule):
    setup = changed(experts, 1, endless=True, **rule)
    attack = solve(setup)
    assert attack.value == math.inf
    rounds, positions = played(setup, attack.moves)
    assert positions[-1].over
    assert positions[-1].state == attack.loop + 1
    assert review(setup, rounds, positions) is None
    longer = attack.moves + attack.moves[attack.loop :] * 30
    assert played(replace(setup, endless=False), longer)[1][-1].cost > 30
    assert par(replace(setup, endless=False)) == 200


def test_neither_quiet_rounds_nor_mistakes_by_everyone_are_a_loop():
    moves = [Move(advice=(1, 1, 1), label=1), Move(advice=(1, 1, 1), label=0)]
    assert not played(changed(3, 2, endless=True, updates="misses"), moves)[1][-1].over
    assert par(changed(2, 0, endless=True, updates="misses")) == 1


def test_the_usual_proof_is_not_shown_for_a_changed_rule():
    assert has_proof(changed(4, 1))
    assert not has_proof(changed(4, 1, floor=0.25))


@pytest.mark.parametrize(
    "rule",
    [{"threshold": 1}, {"floor": math.nan}, {"prior": (1, 0)}, {"prior": (1,)}, {"updates": "x"}],
)
def test_bad_rules_are_refused(rule):
    with pytest.raises(game.Refusal):
        par(changed(2, 1, **rule))
