"""The blend, the lead and the scale, against slow and exact second versions."""

import random
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest

import game
from game.experiments.hindsight import final_lead, squash_of


@pytest.mark.parametrize("seed", range(20))
def test_the_blend_and_the_lead(seed):
    chance = random.Random(seed)
    rounds, experts = chance.randint(1, 40), chance.randint(1, 5)
    errors = [[chance.choice((-1, 0, 1)) for _ in range(experts)] for _ in range(rounds)]
    costs, weights, blend = np.abs(errors), [Fraction(1)] * experts, 0
    for row in errors:
        blend += abs(sum(w * e for w, e in zip(weights, row, strict=True)) / sum(weights))
        weights = [w * Fraction(3, 4) ** abs(e) for w, e in zip(weights, row, strict=True)]
    result = game.simulate(game.RandomizedWeightedMajority(0.25), costs, errors=errors)
    assert result.blend_cost == pytest.approx(float(blend))
    assert result.blend_cost <= result.learner_cost + 1e-9
    totals, best = list(accumulate(costs)), result.best_expert
    behind = [t for t, each in enumerate(totals, 1) if each[best] > min(each)]
    expected = (behind[-1] + 1, totals[behind[-1] - 1].argmin()) if behind else (0, None)
    assert final_lead(costs, best) == expected


def test_errors_must_fit_their_costs():
    with pytest.raises(game.Refusal, match="minus sign"):
        game.simulate(game.AdaHedge(), [[1, 2]], errors=[[1, 3]])


def test_a_squashed_scale_is_found_only_where_it_stops_the_learning():
    costs = np.random.default_rng(0).random((60, 3)) * [10, 14, 20]
    assert squash_of(costs, 0.5) is None
    assert squash_of(costs / 1e6, 0.5).wildest is None
    costs[17, 2] = 9999
    assert squash_of(costs, 0.5).wildest == (17, 2)
    weights = game.simulate(game.RandomizedWeightedMajority(0.5), costs).weights[-1]
    assert weights[0] / weights[1] < 1.02
    assert squash_of(np.tile(costs, (200, 1))[:, :2] + np.eye(12_000, 2) * 9999, 0.5) is None


def test_noise_is_no_regret_and_a_tiny_regret_is_no_noise():
    learner = game.RandomizedWeightedMajority(0.3)
    assert game.simulate(learner, [[0.1] * 3, [0.7] * 3] * 500).regret == 0
    assert game.simulate(learner, [[0.1] * 2, [0.2] * 2, [-0.3] * 2]).best_cost == 0
    assert game.simulate(learner, [[1e-15, 3e-15]]).regret == pytest.approx(1e-15, abs=0)
