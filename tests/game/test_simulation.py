import json
import math
import pickle
import tracemalloc
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import game
from game.learners import LEARNERS
from game.records import Move, Setup
from game.referee import Referee
from game.simulation import table as tables
from game.simulation.exponential import FEWEST_TO_LOOK_UP as WIDE
from game.simulation.exponential import exp_in_place
from tests.game import exact
from tests.game.test_learners import sequences

CHOOSERS = [name for name, kind in LEARNERS.items() if issubclass(kind, game.Chooser)]
RWM = game.RandomizedWeightedMajority()


@pytest.fixture
def small_blocks(monkeypatch):
    """So that a short table crosses many block boundaries."""
    monkeypatch.setattr(tables, "BLOCK_CELLS", 30)


def as_table(rounds):
    advice, labels = map(np.array, zip(*rounds, strict=True))
    return advice != labels[:, None], labels


def assert_as_refereed(result, setup, moves):
    referee, chance = Referee(setup), np.random.default_rng(5)
    position = referee.begin(chance)
    for row, move in enumerate(moves):
        weights = referee.learner.weights(referee.board.memory(position))
        assert result.weights[row] == pytest.approx(weights / weights.sum(), abs=1e-9)
        _, position = referee.play(position, move, chance)
        assert result.learner_curve[row] == pytest.approx(position.cost, abs=1e-9)
        assert result.best_curve[row] == position.best
        if result.bound is not None:
            exact = referee.learner.bound(setup.experts, position.best, row + 1)
            assert result.bound_curve[row] == pytest.approx(exact)
            assert referee.bound(position) == pytest.approx(exact, rel=1e-3)  # as it is stated
    assert result.drawn_cost == pytest.approx(position.paid)
    json.dumps(position.algorithms[setup.learner].memory, allow_nan=False)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("experts", [3, tables.MANY_EXPERTS])
@pytest.mark.parametrize("name", CHOOSERS)
def test_simulation_equals_live_play_on_costs(name, experts):
    costs = np.random.default_rng(1).random((25, experts)).round(1)
    result = game.simulate(game.make_learner(name, 0.3), costs, seed=5, draw=True)
    moves = [Move(costs=tuple(row)) for row in costs.tolist()]
    assert_as_refereed(result, Setup("traffic", name, experts, 25, 0.3), moves)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("name", LEARNERS)
def test_simulation_equals_live_play_on_advice(name):
    script = "insider" if name in ("halving", "elimination", "winnow") else "coin-flips"
    costs, labels = game.experiments.scripted_table(script, 40, 6, "market")
    result = game.simulate(game.make_learner(name), costs, outcomes=labels, seed=5, draw=True)
    moves = [Move(label=int(label)) for label in labels]
    assert_as_refereed(result, Setup("labels", name, 6, 40, script=script), moves)


@pytest.mark.parametrize("script", ["two-phase", "coin-flips", "insider", "shifting"])
@pytest.mark.parametrize(
    "learner", [game.AdaHedge(), game.FixedShare(0.1), game.FixedShare(1 - 1e-12, 1e-12)]
)
def test_a_long_block_at_once_equals_its_rounds_one_by_one(learner, script):
    costs, _ = game.experiments.scripted_table(script, 900, 3)
    memory, odds = learner.start(3), []
    for row in costs:
        odds.append(learner.odds(memory))
        memory = learner.learn(memory, game.Feedback(row))
    assert np.allclose(game.simulate(learner, costs).weights, odds, rtol=0, atol=1e-10)


@pytest.mark.parametrize("experts", [1, 2, 5, 8, 64, 65, 300, WIDE])
@pytest.mark.parametrize(
    "learner",
    [
        game.AdaHedge(),
        game.Doubling(),
        game.RandomizedWeightedMajority(0.999),
        game.FixedShare(0.9),
        game.Exp3(),
        game.IteratedMajority(),
        game.WeightedMajority(),
    ],
)
def test_each_shortcut_equals_its_class_stepped(learner, experts, monkeypatch):
    monkeypatch.setattr("game.simulation.table.BLOCK_CELLS", 37 * experts)
    costs, given = np.random.default_rng(experts).random((300, experts)).round(9), {}
    if isinstance(learner, game.Voter):
        costs, given = costs.round(), {"outcomes": costs[:, 0] < 0.3}
    stepped = type("Stepped", (type(learner),), {})(**vars(learner))
    fast, slow = (game.simulate(each, costs, seed=3, **given) for each in (learner, stepped))
    assert np.allclose(fast.weights, slow.weights, rtol=0, atol=1e-9)
    assert np.allclose(fast.learner_curve, slow.learner_curve, rtol=1e-10)


def test_looked_up_exponentials_have_twelve_digits_until_they_are_too_small_to_matter():
    x = -47.99 * np.random.default_rng(0).random((20, WIDE))
    assert np.allclose(exp_in_place(x.copy()), np.exp(x), rtol=4e-13, atol=0)
    assert not exp_in_place(-np.geomspace(48, 1e300, WIDE)).any()
    assert (exp_in_place(np.zeros(WIDE)) == 1).all()


def exact_doubling(table):
    phases = (table[length - 1 : 2 * length - 1] for length in (1, 2, 4, 8, 16))
    for number, phase in enumerate(phases):
        s = math.sqrt(math.log(len(table[0])) / 2**number)
        yield from exact.randomized_weighted_majority(phase, s / (1 + s))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("learner", "slow"),
    [
        (RWM, partial(exact.randomized_weighted_majority, epsilon=0.5)),
        (game.Hedge(30), partial(exact.randomized_weighted_majority, epsilon=-math.expm1(-30))),
        (game.Doubling(), exact_doubling),
        (game.AdaHedge(), exact.adahedge),
    ],
)
def test_a_wide_table_costs_what_exact_arithmetic_says(learner, slow, order, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_CELLS", WIDE)
    costs = np.random.default_rng(2).integers(2, size=(31, WIDE))
    result = game.simulate(learner, np.asarray(costs, order=order))
    assert result.learner_curve == pytest.approx(np.cumsum([*slow(costs.tolist())]), rel=1e-11)


@pytest.mark.parametrize(
    ("epsilon", "alpha"), [(0.5, 0.25), (1 - 2**-40, 2**-40), (0.5, 1 - 2**-40)]
)
def test_fixed_share_is_exact_when_its_total_weight_soars_or_sinks(epsilon, alpha, monkeypatch):
    monkeypatch.setattr("game.simulation.exponential.FEWEST_TO_LOOK_UP", 1)
    costs = np.random.default_rng(4).integers(2, size=(40, 4))
    costs[::2] = 1
    slow = np.cumsum([*exact.fixed_share(costs.tolist(), epsilon, alpha)])
    result = game.simulate(game.FixedShare(epsilon, alpha), costs)
    assert result.learner_curve == pytest.approx(slow, rel=1e-11)


@pytest.mark.parametrize(
    ("learner", "slow"),
    [
        (game.WeightedMajority(0.1), partial(exact.weighted_majority, epsilon="0.1")),
        (game.IteratedMajority(), partial(exact.halving, restart=True)),
    ],
)
def test_a_wide_vote_is_exact_when_every_other_round_is_a_tie(learner, slow):
    chance, rounds = np.random.default_rng(6), []
    for half in chance.integers(2, size=(20, WIDE // 2)).tolist():
        calls, label = half + [1 - call for call in half], int(chance.integers(2))
        rounds += [(calls, label), (calls, 1 - label)]  # which leaves everyone level again
    costs, labels = as_table(rounds)
    wrong = np.array(list(slow(rounds))) != labels
    result = game.simulate(learner, costs, outcomes=labels)
    assert result.learner_curve.tolist() == wrong.cumsum().tolist()


def test_on_a_wide_table_an_expert_comes_back_from_a_weight_too_small_for_a_float():
    costs = np.ones((400, WIDE))
    costs[:200, 0] = costs[200:, 1] = 0
    weights = game.simulate(game.Hedge(5), np.vstack([costs, costs[:1]])).weights
    assert (weights[200, 1], *weights[400, :3]) == (0, 0.5, 0.5, 0)


def test_exp3_plays_on_when_every_weight_would_have_underflowed():
    result = game.simulate(game.Exp3(rounds=1), np.ones((5000, 2)))
    assert result.regret == 0 and np.allclose(result.weights.sum(axis=1), 1)


def test_exp3_is_the_same_however_often_its_weights_are_worked_out_afresh(monkeypatch):
    costs = np.random.default_rng(0).random((100, 3))
    usual = game.simulate(game.Exp3(), costs)
    monkeypatch.setattr("game.simulation.shortcuts.FAINT", 1.5)
    assert game.simulate(game.Exp3(), costs).weights == pytest.approx(usual.weights)


def test_adahedge_is_stepped_if_its_gaps_do_not_settle(monkeypatch):
    costs = np.random.default_rng(0).random((50, 3))
    settled = game.simulate(game.AdaHedge(), costs)
    monkeypatch.setattr("game.simulation.shortcuts.MOST_PASSES", 1)
    assert game.simulate(game.AdaHedge(), costs).regret == pytest.approx(settled.regret)


@given(sequences(), st.sampled_from(["0.5", "0.1"]))
def test_weighted_majority_votes_exactly(rounds, epsilon):
    costs, labels = as_table(rounds)
    result = game.simulate(game.WeightedMajority(float(epsilon)), costs, outcomes=labels)
    wrong = np.array(list(exact.weighted_majority(rounds, epsilon))) != labels
    assert result.learner_curve.tolist() == wrong.cumsum().tolist()


def test_a_weight_too_small_for_a_float_still_decides_a_vote():
    costs, labels = as_table([([1, 1, 0], 1)] * 5000 + [([1, 0, 1], 1)])
    assert game.simulate(game.WeightedMajority(), costs, outcomes=labels).learner_cost == 0


@given(sequences())
def test_elimination_plays_exactly_when_a_disjunction_fits(rounds):
    rounds = rounds[:6]
    costs, labels = as_table(rounds)
    if exact.some_disjunction_fits(rounds):
        result = game.simulate(game.Elimination(), costs, outcomes=labels)
        assert result.learner_cost == (np.array(list(exact.elimination(rounds))) != labels).sum()
    else:
        with pytest.raises(game.Refusal, match="none does: round"):
            game.simulate(game.Elimination(), costs, outcomes=labels)


@pytest.mark.usefixtures("small_blocks")
def test_elimination_remembers_from_block_to_block():
    examples = (np.random.default_rng(3).random((200, 10)) < 0.1).astype(int).tolist()
    rounds = [(x, x[0] | x[4]) for x in examples]
    costs, labels = as_table(rounds)
    wrong = np.array(list(exact.elimination(rounds))) != labels
    result = game.simulate(game.Elimination(), costs, outcomes=labels)
    assert result.learner_curve.tolist() == wrong.cumsum().tolist()


@pytest.mark.parametrize("name", CHOOSERS)
@settings(max_examples=20)
@given(st.integers(0, 999), st.integers(1, 5), st.sampled_from([0.001, 0.5, 0.999]))
def test_laws_that_every_chooser_keeps(name, seed, experts, epsilon):
    costs = np.random.default_rng(seed).random((40, experts)).round(seed % 3)
    costs[0, 0], costs[1, 0] = 0, 1
    learner = game.make_learner(name, epsilon)
    result = game.simulate(learner, costs)
    assert result.weights.min() >= 0
    assert result.weights.sum(axis=1) == pytest.approx(1)
    assert result.best_cost == pytest.approx(costs.sum(axis=0).min())
    assert (result.bound is None) == (name in ("follow-the-leader", "exp3"))
    assert result.bound is None or (result.learner_curve <= result.bound_curve + 1e-9).all()

    other_future = np.vstack([costs[:20], 1 - costs[20:]])
    assert game.simulate(learner, other_future).weights[:21] == pytest.approx(result.weights[:21])

    in_minutes = game.simulate(learner, 70 * costs - 20)
    assert (in_minutes.rescaled, in_minutes.best_expert) == (True, result.best_expert)
    assert in_minutes.regret == pytest.approx(70 * result.regret, abs=1e-6)
    assert in_minutes.best_curve == pytest.approx(70 * result.best_curve - 20 * result.checkpoints)
    if result.bound is not None:
        assert in_minutes.bound == pytest.approx(70 * result.bound - 20 * 40)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (30, 0), (7, -1.3), (1e-12, 0), (1, 1000)])
def test_ties_are_exact_after_a_million_rounds(scale, shift):
    # Level after every second round, when the first road must be taken, and costs 0.1 + 0.
    costs = np.tile(np.array([[0.1, 0.3], [0.2, 0.0]]) * scale + shift, (500_000, 1))
    result = game.simulate(game.FollowTheLeader(), costs, points=999)
    assert (result.best_expert, result.weights[:, 0].min()) == (0, 1)
    assert result.regret == pytest.approx(0, abs=1e-12 * result.best_cost)


def test_a_million_rounds_need_little_memory():
    costs = np.random.default_rng(0).integers(2, size=(1_000_000, 4), dtype=np.int8)
    tracemalloc.start()
    result = game.simulate(RWM, costs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000
    assert result.rounds == 1_000_000
    assert result.best_curve.tolist() == costs.cumsum(0)[result.checkpoints - 1].min(1).tolist()
    assert pickle.loads(pickle.dumps(result)).regret == result.regret


@pytest.mark.parametrize("cost", [0, 1, -5, 1e-320, 1e100, Fraction(1, 3)])
@pytest.mark.parametrize("name", CHOOSERS)
def test_equal_costs_leave_no_regret(name, cost):
    result = game.simulate(game.make_learner(name), [[cost, cost]] * 3)
    assert result.learner_cost == pytest.approx(result.best_cost) == 3 * float(cost)


@pytest.mark.parametrize(
    ("learner", "costs", "options", "reason"),
    [
        (RWM, [[0, 1], [1, math.nan]], {}, "round 2, column 2 has nan"),
        (RWM, [[None, 1]], {}, "round 1, column 1"),
        (RWM, [[-math.inf, 1]], {}, "finite"),
        (RWM, [[0, 1], [1]], {}, "ragged"),
        (RWM, [], {}, "empty"),
        (RWM, [[]], {}, "empty"),
        (RWM, [0, 1], {}, "a row for each round"),
        (RWM, [["a", "b"]], {}, "real numbers"),
        (RWM, np.ma.masked_equal([[0, 9]], 9), {}, "masked"),
        (RWM, [[0, 1]], {"outcomes": [1, 0]}, "one outcome for each"),
        (RWM, [[0, 1]], {"outcomes": [0.5]}, "0 or 1"),
        (RWM, [[0, 0.5]], {"outcomes": [1]}, "1 for a wrong call"),
        (RWM, [[0, math.nan]], {"outcomes": [1]}, "column 2 has nan"),
        (RWM, [[0, 1]], {"seed": -1}, "seed"),
        (RWM, [[0, 1]], {"points": 0}, "points"),
        (game.Halving, [[0, 1]], {}, "not its class"),
        ("halving", [[0, 1]], {}, "neither"),
        (game.WeightedMajority(), [[0, 1]], {}, "plain costs"),
        (game.Halving(), [[0, 1], [1, 0]], {"outcomes": [1, 1]}, "never wrong"),
    ],
)
def test_refusals_name_their_cause(learner, costs, options, reason):
    with pytest.raises(game.Refusal, match=reason):
        game.simulate(learner, costs, **options)


@pytest.mark.usefixtures("small_blocks")
def test_progress_counts_rounds_and_can_cancel():
    done = []
    game.simulate(RWM, np.zeros((25, 3)), progress=done.append)
    assert done == [10, 20, 25]
    with pytest.raises(ZeroDivisionError):
        game.simulate(RWM, np.zeros((25, 3)), progress=lambda rounds: rounds / 0)
