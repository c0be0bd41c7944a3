import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.boards import board_of
from game.levels import LEVELS
from game.notation import parse
from game.proof import has_proof
from game.records import Move, Setup
from game.referee import Referee
from game.trials import trial_games
from tests.support import words
from webapp.drawing.notation import in_words
from webapp.exercises.illustration import illustration_of, log_of_limit, proof_moments
from webapp.web.pages import macro

WM, RWM = "weighted-majority", "randomized-weighted-majority"
SLACK = 1e-9

epsilons = st.sampled_from([0.001, 0.1, 0.5, 0.75, 0.999])


def tables(cells):
    def rows(experts):
        return st.lists(st.tuples(*[cells] * experts), min_size=1, max_size=12)

    return st.integers(2, 6).flatmap(rows)


def played(setup, moves):
    referee, chance = Referee(setup), np.random.default_rng(0)
    position, rounds = referee.begin(chance), []
    for move in moves:
        latest, position = referee.play(position, move, chance)
        rounds.append(latest)
    return rounds, position


def checked_proof(setup, moves):
    rounds, position = played(setup, moves)
    return checked_moments(setup, rounds), position


def checked_moments(setup, rounds):
    """Every line that is shown is true, and the chart's total lies between its two limits."""
    moments = proof_moments(setup, rounds)
    for number, now in enumerate(moments):
        shown = illustration_of(setup, moments, number)
        for line in (*shown.of_round, shown.ceiling, shown.floor, *shown.derivation):
            assert parse(line.claim).holds(now), line.claim
        assert log_of_limit(shown.floor, now) + math.log(now["W_over_best"]) == pytest.approx(
            math.log(now["W"]), abs=1e-7
        )
        assert math.log(now["W"]) <= log_of_limit(shown.ceiling, now) + SLACK
    return moments


@given(tables(st.integers(0, 1)), epsilons, st.sampled_from(["halving", WM]), st.integers(0, 1))
def test_a_voter_is_squeezed(table, epsilon, learner, label):
    setup = Setup("advice", learner, len(table[0]), 99, epsilon, budget=99)
    steps, position = checked_proof(setup, [Move(advice=row, label=label) for row in table])
    if learner == WM or position.best == 0:
        assert (steps[-1]["M"], steps[-1]["OPT"]) == (position.cost, position.best)
    else:
        assert len(steps) <= len(table)


@given(tables(st.floats(0, 1)), epsilons)
def test_the_randomized_learner_is_squeezed(table, epsilon):
    setup = Setup("traffic", RWM, len(table[0]), 99, epsilon)
    steps, position = checked_proof(setup, [Move(costs=row) for row in table])
    assert steps[-1]["C"] == pytest.approx(position.cost, abs=1e-7)
    weight = sum((1 - epsilon) ** total for total in position.totals)
    assert steps[-1]["W"] == pytest.approx(weight)


@pytest.mark.parametrize("learner", [WM, RWM])
def test_a_thousand_rounds_do_not_underflow(app, learner):
    setup = Setup("labels", learner, 2, 1000, 0.999, script="optimist-and-pessimist")
    rounds, _ = played(setup, [Move(label=label) for label in (1, 0) * 500])
    shown = illustration_of(setup, proof_moments(setup, rounds), 1000)
    assert "total weight is 2e−1500, between a floor of 1e−1500" in shown.chart.replace(".0e", "e")
    with app.test_request_context():
        page = words(macro("exercises/illustration.html", "proof")(shown))
    assert "0 ≤ 0" not in page and in_words(shown.derivation[-1].claim, shown.values) in page


@pytest.mark.parametrize("level", ["penalties", "jam-dice", "peek", "market-maker", "halving"])
def test_the_lines_hold_on_other_boards(level):
    for rounds in trial_games(setup := LEVELS[level].setup, 2):
        checked_moments(setup, rounds)


@pytest.mark.parametrize(("learner", "bounds"), [(WM, ["26.51"]), (RWM, ["15.25", "21.39"])])
def test_the_lines_reach_the_numbers_of_the_lecture(learner, bounds):
    setup = replace(LEVELS["optimist-pessimist"].setup, learner=learner)
    rounds, _ = played(setup, [Move(label=label) for label in (1, 0) * 10])
    shown = illustration_of(setup, proof_moments(setup, rounds), 20)
    numbers = [in_words(line.claim, shown.values).split()[-1] for line in shown.derivation]
    assert numbers[-len(bounds) :] == bounds
    assert f"{board_of(setup).bound(10, 20):.2f}" == bounds[0]  # as at the game's end


def test_other_learners_have_no_such_proof():
    assert not has_proof(Setup("traffic", "follow-the-leader", 2, 10))
