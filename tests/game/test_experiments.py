import math
import pickle

import numpy as np
import pytest

import game
from game.adversaries import ADVERSARIES, Oblivious, Scene
from game.experiments import FORMS, scripted_table, spread_against, tuned_epsilon
from game.learners import LEARNERS
from game.records import Move, Setup
from game.referee import Referee

OBLIVIOUS = [name for name, script in ADVERSARIES.items() if isinstance(script, Oblivious)]
RWM = game.RandomizedWeightedMajority()
OWN_BANDIT = type("Mine", (game.Exp3,), {})()


@pytest.mark.parametrize("name", OBLIVIOUS)
def test_a_whole_table_is_the_rounds_dealt_one_by_one(name):
    script, scenes = ADVERSARIES[name], [Scene(number, 70, 5, 7) for number in range(1, 71)]
    costs, _ = scripted_table(name, 70, 5, "traffic", seed=7)
    assert [list(script.traffic(scene).costs) for scene in scenes] == costs.tolist()
    wrong, labels = scripted_table(name, 70, 5, "market", seed=7)
    deals = [script.market(scene) for scene in scenes]
    assert [deal.label for deal in deals] == labels.tolist()
    assert [list(deal.advice) for deal in deals] == abs(wrong - labels[:, None]).tolist()


@pytest.mark.parametrize("board", ["routes", "market"])
@pytest.mark.parametrize("name", ADVERSARIES)
def test_every_adversary_can_face_a_person(name, board):
    referee = Referee(Setup(board, "exp3", 3, 5, script=name, rivals=("adahedge", "fixed-share")))
    chance = np.random.default_rng(0)
    position = referee.begin(chance)
    while not position.over:
        latest, position = referee.play(position, Move(choice=1), chance)
        assert 0 <= min(latest.costs) <= max(latest.costs) <= 1
    assert ADVERSARIES[name].title
    assert ADVERSARIES[name].idea
    assert ADVERSARIES[name].method


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["adaptive", "jammer"])
def test_a_duel_is_the_simulation_of_the_table_it_dealt(name, form):
    result, costs, outcomes = game.duel(game.Exp3(), name, rounds=40, experts=3, form=form, seed=4)
    again = game.simulate(game.Exp3(), costs, outcomes=outcomes, seed=4, draw=True)
    assert result.learner_curve == pytest.approx(again.learner_curve)
    assert result.drawn_cost == again.drawn_cost
    assert result.average_bound is None  # these costs were not fixed in advance


@pytest.mark.parametrize("name", ["alternating", "jammer"])
def test_only_randomizing_escapes_a_mistake_in_every_round(name):
    voter, chooser = game.tournament([game.WeightedMajority(), RWM], [name], rounds=20, experts=2)
    assert (voter[0].result.learner_cost, voter[0].result.best_cost) == (20, 10)
    assert chooser[0].result.learner_cost == pytest.approx(35 / 3)


@pytest.mark.parametrize("form", FORMS)
def test_every_learner_keeps_its_guarantee_against_every_adversary(form):
    done = []
    rows = pickle.loads(pickle.dumps(game.tournament(rounds=60, form=form, progress=done.append)))
    assert done[-1] == len(LEARNERS) * len(ADVERSARIES)
    for kind, row in zip(LEARNERS.values(), rows, strict=True):
        results = [match.result for match in row if match.result]
        assert bool(results) == (form == "market" or issubclass(kind, game.Chooser))
        assert all(match.result or kind.title in match.reason for match in row)
        if results and kind not in (
            game.Halving,
            game.Elimination,
            game.Winnow,
        ):  # some rule must fit
            assert len(results) == len(ADVERSARIES)
        if kind not in (game.FollowTheLeader, game.Exp3):  # they promise nothing of one run
            assert all(each.learner_cost <= each.bound for each in results)


@pytest.mark.parametrize(("rounds", "epsilon"), [(100, 0.285), (1000, 0.10), (10_000, 0.035)])
def test_two_phases_put_the_best_epsilon_in_the_middle(rounds, epsilon):
    costs, _ = scripted_table("two-phase", rounds)
    assert game.sweep(costs).best_epsilon == pytest.approx(epsilon, rel=0.1)


@pytest.mark.parametrize("kind", [type(RWM), game.WeightedMajority, game.FixedShare])
def test_a_sweep_is_one_simulation_for_each_epsilon(kind):
    costs, outcomes = scripted_table("steady", 80, 4, "market")
    swept = pickle.loads(pickle.dumps(game.sweep(costs, [0.1, 0.7], kind=kind, outcomes=outcomes)))
    *runs, tuned = (
        game.simulate(kind(epsilon), costs, outcomes=outcomes)
        for epsilon in (0.1, 0.7, tuned_epsilon(4, swept.best_cost).epsilon)
    )
    assert swept.regrets == pytest.approx([run.regret for run in runs])
    assert swept.bounds == pytest.approx([run.bound for run in runs])
    assert swept.tuned_regret == pytest.approx(tuned.regret)


@pytest.mark.parametrize(
    ("experts", "best", "note"), [(4, 0, "undefined"), (4, 1e-6, "held at"), (1, 9, "held at")]
)
def test_the_formula_is_kept_in_range_and_says_so(experts, best, note):
    tuning = tuned_epsilon(experts, best)
    assert 0 < tuning.epsilon < 1
    assert note in tuning.note


@pytest.mark.parametrize(("experts", "best"), [(4, 1.5), (4, 1), (2, 250), (32, 0.1), (8, 10**5)])
def test_the_tuned_epsilon_minimises_the_simpler_bound(experts, best):
    def bound(epsilon):
        simpler = best / (1 - epsilon) + math.log(experts) / epsilon
        assert game.RandomizedWeightedMajority(epsilon).bound(experts, best, 10**6) < simpler
        return simpler

    epsilon, note = tuned_epsilon(experts, best)
    others = [epsilon * 0.9999, epsilon * 1.0001, *np.linspace(0.001, 0.999, 50)]
    assert note is None and bound(epsilon) < min(map(bound, others))
    log = math.log(experts)
    assert bound(epsilon) == pytest.approx(best + 2 * math.sqrt(best * log) + log)


def test_regret_grows_like_the_root_only_when_epsilon_is_retuned():
    short, long = game.regret_by_horizon("alternating", [1000, 100_000])
    assert (short.fixed_regret, long.fixed_regret) == pytest.approx((1000 / 12, 100_000 / 12))
    assert long.tuned_regret / short.tuned_regret == pytest.approx(10, rel=0.05)
    assert long.tuned_regret <= long.tuned_regret_bound


@pytest.mark.parametrize("learner", [RWM, game.Exp3(), OWN_BANDIT, game.WeightedMajority()])
def test_a_spread_is_one_simulation_for_each_seed(learner):
    costs, outcomes = scripted_table("steady", 50, 3, "market")
    runs = [game.simulate(learner, costs, outcomes=outcomes, seed=s, draw=True) for s in range(4)]
    spread = game.spread(learner, costs, outcomes=outcomes, seeds=range(4))
    assert spread.drawn_costs == pytest.approx([run.drawn_cost for run in runs])
    assert spread.expected_costs == pytest.approx([run.learner_cost for run in runs])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["adaptive", "jammer", "steady"])
@pytest.mark.parametrize("kind", [each for each in LEARNERS.values() if each.randomized])
def test_runs_played_side_by_side_are_those_played_alone(kind, name, form):
    game_of = {"rounds": 40, "experts": 3, "form": form, "seed": 2}
    together, alone = (
        spread_against(learner, name, **game_of, seeds=range(3))
        for learner in (kind(), type("Mine", (kind,), {})())
    )
    assert together.drawn_regrets == pytest.approx(alone.drawn_regrets)
    assert together.expected_costs == pytest.approx(alone.expected_costs)
    result = game.duel(kind(), name, **game_of).result
    assert together.drawn_costs[2] == pytest.approx(result.drawn_cost)
    assert together.best_costs[2] == pytest.approx(result.best_cost)
    assert (together.bounds is None) == (result.bound is None)
    assert result.bound is None or together.bounds[2] == pytest.approx(result.bound)


def test_exp3_keeps_its_guarantee_on_average():
    spread = game.spread(game.Exp3(), np.tile([1, 0, 1], (500, 1)), seeds=range(20))
    assert spread.bounds is None
    assert spread.average_bound == pytest.approx(math.sqrt(2 * 500 * 3 * math.log(3)))
    assert spread.drawn_costs.mean() <= spread.average_bound


@pytest.mark.parametrize(
    ("work", "reason"),
    [
        (lambda: game.duel(RWM, "nobody"), "no adversary"),
        (lambda: game.duel(RWM, "steady", rounds=0), "1 or more"),
        (lambda: game.tournament(form="chess"), "no form"),
        (lambda: scripted_table("jammer", 5), "reacts"),
        (lambda: game.sweep([[0, 1]], [1]), "ε must"),
        (lambda: game.sweep([[0, 1]], []), "at least one"),
        (lambda: game.spread(RWM, [[0, 1]], seeds=[]), "at least one"),
    ],
)
def test_refusals(work, reason):
    with pytest.raises(game.Refusal, match=reason):
        work()


def test_changing_a_scripts_risks_changes_no_later_game():
    steady, scene = ADVERSARIES["steady"], Scene(1, 10, 3, seed=7)
    steady.risks(scene, 1)[:] = 0
    assert sorted(steady.risks(scene, 1)) == [0.25, 0.45, 0.6]
