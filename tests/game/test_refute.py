import math
import pickle
import random
from itertools import product

import numpy as np
import pytest

import game
from game.notation import parse
from game.solver.frontier import frontier_of
from game.solver.three_lines import judge_line, multiplied, tight_lines
from tests.game import exact
from tests.game.exact import ChangedRule
from tests.game.test_changed_rules import random_rule

WM, RWM = game.WeightedMajority(), game.RandomizedWeightedMajority()


def quickly(claim, learner):
    return game.refute(claim, learner, frontier_of(learner, thorough=False))


def simulated(learner, found):
    """The counterexample's totals, by a second route."""
    if found.moves[0].advice is None:
        result = game.simulate(learner, [each.costs for each in found.moves])
    else:
        wrong = [np.not_equal(each.advice, each.label) for each in found.moves]
        result = game.simulate(learner, wrong, outcomes=[each.label for each in found.moves])
    return pytest.approx(result.learner_cost), result.best_cost


@pytest.mark.parametrize(
    ("claim", "learner", "rounds"),
    [
        ("M <= 2.4*OPT + log2(n)", WM, 3),
        ("M ≤ 100", WM, 101),
        ("M < T", WM, 1),
        ("M ≤ 2.4·(OPT + log₂ n)", WM, 1000),
        ("M ≤ 3·OPT + 2.2·log₂ n", WM, 40),
        ("M ≤ log₂ n·(OPT + 1)", game.IteratedMajority(), 3),
        ("M ≤ 10", game.Halving(), 11),
        ("R ≤ 2√(T ln n)", RWM, 400),
        ("C ≤ 1.3·OPT + 2 ln n", RWM, 1000),
    ],
)
def test_a_false_claim_gets_a_short_counterexample(claim, learner, rounds):
    found = game.refute(claim, learner).counterexample
    cost, best = simulated(learner, found)
    assert (found.cost, found.best) == (cost, best)
    assert len(found.moves) <= rounds
    values = {"M": found.cost, "C": found.cost, "R": found.cost - best, "OPT": best}
    assert parse(claim).holds(values | {"n": found.setup.experts, "T": len(found.moves)}) is False


@pytest.mark.parametrize(
    ("claim", "learner"),
    [
        (WM.guarantee, WM),
        ("M ≤ ⌊log₂ n⌋", game.Halving()),
        (game.IteratedMajority().guarantee, game.IteratedMajority()),
        ("C ≤ (OPT·ln(1/(1 − ε)) + ln n)/ε", RWM),
    ],
)
def test_a_theorem_survives(claim, learner):
    found = game.refute(claim, learner)
    assert not found.refuted
    assert found.slack >= 0
    assert "n = 2" in found.looked


@pytest.mark.parametrize("claim", ["M ≤ 3·OPT + 3.81·log₂ n", "M ≤ 3.2·OPT + 3.7·log₂ n"])
def test_a_bound_that_fails_only_in_a_large_game_falls_to_the_quick_search(claim):
    assert quickly(claim, game.ChangedMajority(threshold=2 / 3)).refuted


def test_the_attack_spares_the_expert_whom_the_learner_turns_to_last():
    class Copycat(game.Voter):
        def predict(self, memory, advice):
            return advice[memory.argmin()]

    assert quickly("M ≤ 100·OPT + 4·log₂ n", Copycat()).counterexample.best == 0


def test_a_learner_that_pays_for_each_expert_in_turn_breaks_a_generous_bound():
    class Copycat(game.Voter):
        def predict(self, memory, advice):
            return advice[memory.argmin()]

    for learner in (Copycat(), game.FollowTheLeader()):
        found = game.refute("M <= 50*(OPT + log2(n))", learner).counterexample
        assert (found.cost, found.best) == simulated(learner, found)
        assert found.cost > 50 * (found.best + math.log2(found.setup.experts))


def test_a_survivor_is_compared_with_par():
    pars = {each[:2]: each.par for each in quickly("M ≤ T", WM).sizes if not each.rounds}
    assert [pars[size] for size in [(2, 2), (3, 1), (4, 0), (4, 2), (8, 2)]] == [5, 4, 3, 7, 10]


def test_the_randomized_learners_worst_games_equal_trying_every_one():
    worst = {}
    for table in product([(0, 1), (1, 0), (1, 1)], repeat=5):
        best, cost = min(np.sum(table, axis=0)), sum(exact.randomized_weighted_majority(table, 0.5))
        worst[best] = max(worst.get(best, 0), cost)
    short = [g for g in frontier_of(RWM).games if g.setup.experts == 2 and len(g.moves) <= 5]
    for best in range(4):
        assert max(g.cost for g in short if g.best == best) == pytest.approx(worst[best])


def test_an_attack_that_never_ends_refutes_any_bound():
    broken = game.ChangedMajority(updates="misses")
    assert simulated(broken, quickly("M ≤ 30·OPT + 40", broken).counterexample)[1] <= 1
    assert quickly("M ≤ 10^9", broken).counterexample.loop is not None
    assert not quickly("M ≤ T", broken).refuted


class Diarist(game.Voter):
    """Follows whoever was last right. It keeps that in itself, and writes on what it is handed."""

    def start(self, experts):
        self.trusted, self.choose = 0, lambda advice: int(advice[self.trusted])
        return {}

    def predict(self, memory, advice):
        self.heard = advice.tolist()
        advice[:] = 0
        return self.heard[self.trusted]

    def learn(self, memory, feedback):
        if feedback.label in self.heard:
            self.trusted = self.heard.index(feedback.label)
        return memory


def test_a_learner_that_remembers_in_itself_is_searched_and_left_unchanged():
    learner = Diarist()
    found = quickly("M ≤ 5·OPT + 2·n", learner).counterexample
    assert (found.cost, found.best) == simulated(learner, found)
    assert found.cost > 5 * found.best + 2 * found.setup.experts
    assert not vars(learner)


def test_a_student_s_learner_is_never_given_thousands_of_experts():
    class Copycat(game.Voter):
        def predict(self, memory, advice):
            assert len(advice) < 300
            return advice[memory.argmin()]

    found = game.refute("M ≤ 2·OPT + n", Copycat()).counterexample
    assert (found.cost, found.best) == simulated(Copycat(), found)
    assert found.cost > 2 * found.best + found.setup.experts


def test_what_cannot_be_searched_is_refused():
    class Gambler(game.Voter):
        def predict(self, memory, advice):
            return next(coins)

    class Rotating(Gambler):
        def start(self, experts):
            return (turn % experts for turn in range(1000))

    coins = iter(np.random.default_rng(0).integers(2, size=1000).tolist())
    causes = {
        Gambler(): "deterministic",
        game.Exp3(): "draws",
        Gambler: "class",
        Rotating(): "copy",
    }
    for learner, cause in causes.items():
        with pytest.raises(game.Refusal, match=cause):
            game.refute("M ≤ T", learner)


@pytest.mark.parametrize("claim", ["2·OPT", "M ≥ 1", "2M ≤ n", "M ≤ M", "M ≤ W", "M ≤ 1/0", ""])
def test_a_claim_must_be_a_bound(claim):
    with pytest.raises(game.Refusal):
        game.refute(claim, WM)


def test_a_frontier_can_come_from_another_process():
    frontier = pickle.loads(pickle.dumps(frontier_of(WM, thorough=False)))
    assert game.refute("M ≤ 2·OPT + 1", WM, frontier).refuted


@pytest.mark.parametrize(
    ("line", "text", "verdict"),
    [
        ("start", "n", "tight"),
        ("start", "2^n", "weak"),
        ("start", "n + 1", "weak"),
        ("start", "1000", "false"),
        ("start", "0", "false"),
        ("start", "1e30", "unproved"),
        ("factor", "1 − ε/2", "tight"),
        ("factor", "1", "weak"),
        ("factor", "0.749", "false"),
        ("least", "2^−OPT", "tight"),
        ("least", "1/4^OPT", "weak"),
        ("least", "1 − OPT", "weak"),
        ("least", "0", "weak"),
        ("least", "1/(OPT + 1)", "false"),
        ("least", "1e-40", "false"),
        ("least", "0.51^OPT/1e30", "unproved"),
    ],
)
def test_a_line_is_judged_by_the_truth(line, text, verdict):
    assert judge_line(line, text, WM).verdict == verdict


def test_a_false_factor_is_shown_a_mistake_that_leaves_more():
    for rule, factor in [
        (ChangedRule(), 0.7),
        (ChangedRule(threshold="1/4"), 0.85),
        (ChangedRule(floor="1/4"), 0.75),
        (ChangedRule(prior=(8, 4, 2, 1)), 0.74),
        (ChangedRule(updates="misses"), 0.99),
    ]:
        found = judge_line("factor", str(factor), game.ChangedMajority(**rule.settings))
        after = rule.start(found.counterexample.setup.experts)
        for move in found.counterexample.moves:
            before, (wrong, after) = after, rule.step(after, move.advice, move.label)
        assert wrong
        assert sum(after) > factor * sum(before)


def test_tight_lines_hold_in_every_round_and_give_the_guarantee():
    dice = random.Random(0)
    for _ in range(40):
        rule = random_rule(dice, 4)
        learner, weights, totals = game.ChangedMajority(**rule.settings), rule.start(4), np.zeros(4)
        lines = tight_lines(learner)
        for _ in range(30):
            *advice, label = dice.choices((0, 1), k=5)
            before, (wrong, weights) = weights, rule.step(weights, advice, label)
            totals += np.not_equal(advice, label)
            assert not wrong or sum(weights) <= learner.factor * sum(before)
            now = {"OPT": totals.min(), "W": float(weights[totals.argmin()])}
            assert parse(f"W ≥ {lines['least']}").holds(now)
        theorem, bound = multiplied(learner, **lines), learner.bound(4, 3, 99)
        assert bool(theorem.formula) == (bound is not None)
        if bound:
            assert theorem.strength == 1
            assert parse(theorem.formula).holds({"M": bound, "n": 4, "OPT": 3})
            assert not parse(theorem.formula).holds({"M": bound + 0.1, "n": 4, "OPT": 3})


def test_weak_lines_give_a_weaker_theorem_by_true_steps():
    assert multiplied(game.Halving(), "n", "1/2", "1").formula == "M ≤ log₂ n"
    assert multiplied(WM, "n^2", "3/4", "(1/4)^OPT").strength == pytest.approx(0.5)
    assert multiplied(WM, "n", "1", "0")[1:] == ("", 0)
    theorem = multiplied(WM, "2n + 1", "1 − ε/4", "1/3^OPT")
    most = math.log(9 * 3**2) / math.log(8 / 7)
    for _, step in theorem.steps[1:]:
        verdicts = [
            parse(step).holds({"n": 4, "OPT": 2, "ε": 0.5, "M": most + x}) for x in (0, 0.1)
        ]
        assert verdicts == [True, False]
    with pytest.raises(game.Refusal, match="true"):
        multiplied(WM, "n", "1/2", "1")
