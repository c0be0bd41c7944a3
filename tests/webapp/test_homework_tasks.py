"""Every student's version of every task can be done, by skill and not by luck."""

import random
from contextlib import suppress

import numpy as np
import pytest

from game import Refusal
from game.boards import board_of
from game.experiments import scripted_table, sweep
from game.records import Move
from tests.homework import PARTS, blind_attack, played_out
from webapp.courses import tasks
from webapp.exercises.tuning import target_for
from webapp.play.solving import par_of
from webapp.storage.games import Game, progress_at

CHALLENGES = [part for task in tasks.READY for part in task.parts if part.kind == "game"]
VARIANTS = [(each, variant) for each in CHALLENGES for variant in each.variants]
WITH_PAR = "elimination", "halving", "weighted-majority", "leader", "dice", "winnow"


def reaches(challenge, variant, position):
    return challenge.mark(Game("", *variant, **progress_at(position))).reached


@pytest.mark.parametrize(("challenge", "variant"), VARIANTS)
def test_every_variant_is_solvable_and_knows_its_par_at_once(app, challenge, variant):
    par = par_of(variant.setup)
    assert (par is not None) == (challenge.slug in WITH_PAR)
    assert par is None or par.value is not None
    assert all(reaches(challenge, variant, played_out(variant.setup, seed)) for seed in range(3))


def test_the_targets_are_those_that_the_tasks_name():
    for _, setup in PARTS["elimination"].variants:
        assert PARTS["elimination"].target(setup) == setup.experts
    for _, setup in PARTS["halving"].variants:
        assert PARTS["halving"].target(setup) == setup.experts.bit_length() - 1


def test_no_level_serves_two_challenges():
    levels = tasks.by_level(list(tasks.TASKS.values()))
    assert all(levels[variant.level][1] is each for each, variant in VARIANTS)


def test_every_variant_is_dealt_to_somebody():
    for part in CHALLENGES:
        assert {part.variant_for(str(lot)) for lot in range(80)} == set(part.variants)


def test_stored_sheets_are_dealt_the_same_settings_for_good():
    lot = "0123456789abcdef"
    setups = [each.variant_for(lot).setup for each in CHALLENGES]
    assert [(each.experts, each.rounds, each.budget) for each in setups] == [
        (5, 200, None),
        (24, 200, 0),
        (4, 200, 2),
        (2, 20, None),
        (3, 11, None),
        (4, 16, None),
        (4, 12, 1000),
        (8, 16, None),
        (2, 15, None),
        (16, 200, None),
        (2, 16, None),
        (14, 20, None),
    ]


def test_the_peek_target_breaks_the_guarantee_and_luck_does_not_reach_it():
    variant = min(PARTS["peek"].variants, key=lambda each: each.setup.rounds)
    target = PARTS["peek"].target(variant.setup)
    best = variant.setup.rounds - target  # the most that OPT can be in a game that reaches it
    assert best + target > 2 * best + 2 * np.log(4)

    def all_but_one(*_):
        return Move(costs=(0.0, 1.0, 1.0, 1.0))

    for plan in (blind_attack, all_but_one):
        games = (played_out(variant.setup, seed, plan) for seed in range(30))
        assert not any(reaches(PARTS["peek"], variant, each) for each in games)


@pytest.mark.parametrize(("rounds", "least", "best"), [(20, 2.08, 0.55), (2000, 18.86, 0.072)])
def test_the_target_for_epsilon_is_a_tenth_above_the_least_regret(rounds, least, best):
    costs = scripted_table("two-phase", rounds)[0]
    floor = sweep(costs, np.linspace(0.95 * best, 1.05 * best, 21)).regrets.min()
    assert (round(floor, 2), round(1.1 * floor, 2)) == (least, target_for(rounds))


@pytest.mark.parametrize("challenge", [PARTS["doubling"], PARTS["penalties"], PARTS["boosting"]])
def test_moves_at_random_seldom_reach_a_target_of_the_second_lecture(challenge):
    luck = random.Random(0)

    def at_random(setup, position, history):
        board = board_of(setup)
        while True:
            with suppress(Refusal):
                (move,) = board.bot_moves(position, luck, skill=0)
                board.judge(position, move, history)
                return move

    variant = challenge.variants[0]
    games = [played_out(variant.setup, seed, at_random) for seed in range(30)]
    assert sum(reaches(challenge, variant, each) for each in games) <= 3
