"""Winnow, its board and its par, against plain second implementations."""

import random
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

import game
from game.records import Move, Setup
from game.referee import Referee
from game.search.sets import alike
from game.search.winnow import false_alarm
from game.solver import par, solve
from game.trials import trial_games

CHANCE = np.random.default_rng(0)


def step(weights, example, label):
    """Whether Winnow is wrong, and its weights afterwards."""
    is_wrong = (sum(w * x for w, x in zip(weights, example, strict=True)) >= len(weights)) != label
    after = (2 * label * w if is_wrong and x else w for w, x in zip(weights, example, strict=True))
    return is_wrong, tuple(after)


def most_mistakes(d, r):
    """Over every example, with the first r switches wired."""

    @cache
    def from_here(weights):
        steps = (step(weights, each, any(each[:r])) for each in product((0, 1), repeat=d))
        ends = {(*sorted(after[:r]), *sorted(after[r:])) for is_wrong, after in steps if is_wrong}
        return max((1 + from_here(each) for each in ends), default=0)

    return from_here((1,) * d)


@pytest.mark.parametrize(("d", "r"), [*product(range(2, 8), (1, 2)), (8, 1), (5, 3), (6, 3)])
def test_par_is_that_of_an_exhaustive_search(d, r):
    assert par(Setup("wall", "winnow", d, 200, relevant=r)) == most_mistakes(d, r)


def test_the_pars_that_the_manual_quotes():
    sizes = [(4, 1), (4, 2), (8, 1), (64, 1), (64, 2)]
    assert [par(Setup("wall", "winnow", d, 200, relevant=r)) for d, r in sizes] == [3, 5, 5, 11, 22]


def test_greed_finds_the_most_false_alarms():
    @cache
    def most(weights, d):
        sets = (
            each
            for size in range(len(weights))
            for each in combinations(range(len(weights)), size + 1)
        )
        enough = (each for each in sets if sum(weights[at] for at in each) >= d)
        rests = {tuple(w for at, w in enumerate(weights) if at not in each) for each in enough}
        return max((1 + most(rest, d) for rest in rests), default=0)

    luck = random.Random(0)
    for _ in range(300):
        d, weights = luck.randint(2, 15), tuple(sorted(luck.choices((1, 2, 4, 8, 16), k=7)))
        left, alarms = weights, 0
        while on := false_alarm(d, sorted(alike(left).items(), reverse=True)):
            assert sum(left[each] for each in on) >= d
            left, alarms = [w for at, w in enumerate(left) if at not in on], alarms + 1
        assert alarms == most(weights, d), (d, weights)


@pytest.mark.parametrize("seed", range(5))
def test_a_simulation_is_the_plain_rule_and_keeps_the_bound(seed):
    chance = np.random.default_rng(seed)
    d, r = int(chance.integers(3, 70)), int(chance.integers(1, 4))
    examples = (chance.random((400, d)) < chance.random((400, 1)) ** 2).astype(int)
    labels, weights, mistakes = examples[:, :r].max(axis=1), (1,) * d, []
    for example, label in zip(examples.tolist(), labels.tolist(), strict=True):
        is_wrong, weights = step(weights, example, label)
        mistakes.append(is_wrong)
    result = game.simulate(game.Winnow(), examples != labels[:, None], outcomes=labels)
    assert result.learner_curve.tolist() == np.cumsum(mistakes).tolist()
    assert 0 < sum(mistakes) <= 2 * r * np.ceil(np.log2(d))
    assert result.bound == (2 * np.ceil(np.log2(d)) if r == 1 else None)


@pytest.mark.parametrize("r", [1, 2])
def test_a_move_is_legal_exactly_when_some_wiring_fits_it(r):
    setup, luck = Setup("wall", "winnow", 6, 30, relevant=r), random.Random(r)
    for _ in range(30):
        referee, history, wirings = Referee(setup), [], list(combinations(range(6), r))
        position = referee.begin(CHANCE)
        while not position.over:
            example, label = tuple(int(luck.random() < 0.4) for _ in range(6)), luck.randrange(2)
            fitting = [each for each in wirings if any(example[s] for s in each) == label]
            if not fitting:
                with pytest.raises(game.Refusal):
                    referee.play(position, Move(label=label, advice=example), CHANCE, history)
                continue
            latest, position = referee.play(
                position, Move(label=label, advice=example), CHANCE, history
            )
            history, wirings = [*history, latest], fitting
            assert set().union(*referee.board.suspects(position)) == {
                s for each in wirings for s in each
            }
            if position.played < setup.rounds:
                assert position.over == (solve(setup, position, history).value == position.cost)


def test_no_bot_passes_par_on_the_whole_wall():
    setup = Setup("wall", "winnow", 64, 60, relevant=1)
    scores = [sum(each.paid for each in rounds) for rounds in trial_games(setup, 8)]
    assert max(scores) == 11 > min(scores)
