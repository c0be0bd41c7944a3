from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import game
from game.experiments import scripted_table
from game.referee import extended
from game.simulation import table as tables
from tests.game import exact


@given(st.lists(st.tuples(*[st.integers(-2, 5)] * 3), min_size=1, max_size=6), st.integers(0, 7))
def test_the_best_sequence_is_found_and_named(table, switches):
    best = game.best_switching(table, switches)
    assert best.cost == exact.best_switching(table, switches)
    assert best.curve[-1] == pytest.approx(best.cost, abs=1e-9)
    assert len(best.stints) <= switches + 1
    played = [number for _, first, last in best.stints for number in range(first, last + 1)]
    assert played == list(range(1, len(table) + 1))


def test_one_round_at_a_time_agrees_with_the_whole_table(monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_CELLS", 30)
    costs = np.random.default_rng(0).random((100, 4)).round(2)
    cheapest = reduce(extended, costs.tolist(), [[0] * 4] * 4)
    assert np.min(cheapest) == game.best_switching(costs, 3).cost


def test_no_switch_is_made_for_nothing():
    assert game.best_switching([[0.1, 0.3], [0.2, 0.2]] * 5, 4).stints == ((0, 1, 10),)


@given(st.integers(0, 4), st.sampled_from([0.05, 0.5, 0.99]), st.sampled_from([1e-6, 0.01, 0.5]))
def test_fixed_share_keeps_its_guarantee(switches, epsilon, alpha):
    costs = 10 + 5 * np.repeat(1 - np.eye(4), 30, axis=0)
    learner = game.FixedShare(epsilon, alpha)
    bound = game.best_switching(costs, switches, learner).bound
    assert game.simulate(learner, costs).learner_cost <= bound


def test_fixed_share_beats_every_expert_when_the_best_one_changes():
    costs, _ = scripted_table("shifting", 1000, experts=4)
    assert game.simulate(game.FixedShare(), costs).regret < -30


@pytest.mark.parametrize("switches", [-1, 1.5, 9999])
def test_impossible_numbers_of_switches_are_refused(switches):
    with pytest.raises(game.Refusal, match="switches"):
        game.best_switching(np.zeros((10_000, 2)), switches)
