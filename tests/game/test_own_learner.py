import doctest
from pathlib import Path

import numpy as np
import pytest

import game
from game.adversaries.reactive import Jammer
from game.competition import Rules, as_player, played_by
from game.experiments import spread_against
from game.learners import LEARNERS

COSTS = np.random.default_rng(0).random((50, 3)).round(1)


class Softmin(game.RandomizedWeightedMajority):
    """Right for one round, and silently wrong if handed many."""

    def weights(self, memory):
        return 1 / (1 + memory - memory.min())


class Untidy(game.Chooser):
    """Keeps a dictionary, answers with a list and writes on what it is handed."""

    def start(self, experts):
        return {"experts": experts, "last": 0}

    def odds(self, memory):
        return [expert == memory["last"] for expert in range(memory["experts"])]

    def learn(self, memory, feedback):
        memory["last"] = feedback.costs.argmin()
        feedback.costs[:] = 0
        return memory


class Contrarian(game.Voter):
    def predict(self, memory, advice):
        return not advice[memory.argmax()]


def test_a_subclass_is_stepped_and_loses_the_guarantee():
    weights = 1 / (1 + (before := COSTS.cumsum(0) - COSTS) - before.min(1, keepdims=True))
    result = game.simulate(Softmin(), COSTS)
    assert result.learner_cost == pytest.approx(((weights * COSTS).sum(1) / weights.sum(1)).sum())
    assert (result.bound, Softmin.title) == (None, "Softmin")


def test_a_method_replaced_on_one_object_is_noticed():
    learner = game.FollowTheLeader()
    learner.weights = lambda memory: np.ones(3)
    assert game.simulate(learner, COSTS).learner_cost == pytest.approx(COSTS.sum() / 3)


@pytest.mark.parametrize("kind", LEARNERS.values())
def test_a_subclass_that_changes_nothing_plays_like_its_parent(kind):
    _, costs, outcomes = game.duel(kind(), "insider", rounds=60, experts=9, form="market")
    ours = game.simulate(kind(), costs, outcomes=outcomes)
    theirs = game.simulate(type("Mine", (kind,), {})(), costs, outcomes=outcomes)
    assert theirs.learner_curve == pytest.approx(ours.learner_curve)
    assert theirs.weights == pytest.approx(ours.weights)
    assert theirs.bound == ours.bound


def test_an_untidy_learner_works_and_harms_nothing():
    costs = np.asfortranarray(COSTS)
    result = game.simulate(Untidy(), costs)
    followed = np.append(0, COSTS.argmin(axis=1)[:-1])
    assert result.learner_cost == pytest.approx(COSTS[np.arange(50), followed].sum())
    assert (costs == COSTS).all()


def test_own_learners_play_the_whole_tournament():
    rows = game.tournament([Softmin(), Untidy(), Contrarian()], rounds=20)
    assert all(match.result for row in rows for match in row)
    assert rows[2][0].learner == "Contrarian"
    assert rows[2][0].result.weights is None


@pytest.mark.parametrize(
    ("method", "answer", "reason"),
    [
        ("odds", [0.5, 0.5, 0.5], "sum to 1"),
        ("odds", [0.5, 0.5], "3 finite numbers"),
        ("odds", None, "3 finite numbers"),
        ("odds", "left", "3 finite numbers"),
        ("weights", [1, np.nan, 1], "3 finite numbers"),
        ("weights", [-1, -1, -1], "negative"),
        ("weights", [0, 0, 0], "above 0"),
        ("learn", None, "return the memory"),
        ("predict", 0.5, "1 for up"),
        ("predict", np.ones(3), "1 for up"),
    ],
)
def test_a_bad_answer_is_refused(method, answer, reason):
    parent = Contrarian if method == "predict" else game.FollowTheLeader
    learner = type("Mine", (parent,), {method: lambda *_: answer})()
    with pytest.raises(game.Refusal, match=f"round 1, Mine.{method} returned .*{reason}"):
        game.simulate(learner, COSTS.round(), outcomes=np.ones(50))
    assert reason in game.tournament([learner], ["jammer"], experts=3)[0][0].reason


def test_a_chooser_with_no_rule_is_told_what_to_write():
    with pytest.raises(game.Refusal, match="needs a method weights"):
        game.simulate(type("Empty", (game.Chooser,), {})(), COSTS)


@pytest.mark.parametrize("page", ["python.md", "algorithms.md"])
def test_the_examples_in_the_docs(page):
    """Blocks with prompts are checked against their output, and the others are run."""
    text, names = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8"), {}
    blocks = [part.split("```")[0] for part in text.split("```python\n")[1:]]
    assert blocks
    for block in blocks:
        if block.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(block, names, page, page, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
        else:
            exec(block, names)


class Counting(game.Chooser):
    """It keeps its memory in `self`, in a list from the class's body, and in its horizon."""

    rounds, pace = 0, 1
    seen = []  # noqa: RUF012

    def for_horizon(self, rounds):
        self.pace *= 2
        return self

    def weights(self, memory):
        return (1 + self.pace / (1 + self.rounds + len(self.seen))) ** -memory

    def learn(self, memory, feedback):
        self.rounds += 1
        self.seen.append(feedback.costs)
        return memory + feedback.costs


class Tidy(game.Chooser):
    """The same rule, with everything in the memory."""

    def start(self, experts):
        return np.zeros(experts + 1)

    def weights(self, memory):
        return (1 + 2 / (1 + 2 * memory[-1])) ** -memory[:-1]

    def learn(self, memory, feedback):
        return memory + np.append(feedback.costs, 1)


@pytest.mark.parametrize(
    "play",
    [
        lambda one: [game.simulate(one, COSTS).regret for _ in range(2)],
        lambda one: [match.result.regret for match in game.tournament([one], rounds=20)[0]],
        lambda one: game.spread(one, COSTS, seeds=range(3)).expected_costs,
        lambda one: spread_against(one, "adaptive", rounds=20, seeds=range(3)).expected_costs,
        lambda one: game.sweep(COSTS, [0.1, 0.5], kind=lambda _: one).learner_costs,
        lambda one: played_by(as_player(one, Rules(rounds=20)), Rules(rounds=20), seed=1),
    ],
    ids=["simulate", "tournament", "spread", "spread_against", "sweep", "competition"],
)
def test_what_a_learner_keeps_in_self_belongs_to_one_game(play):
    assert play(Counting()) == pytest.approx(play(Tidy()))


def test_what_an_adversary_keeps_in_self_belongs_to_one_game():
    class Tiring(Jammer):
        rounds = 0

        def traffic_against(self, scene, study):
            self.rounds += 1
            assert self.rounds == scene.round
            return super().traffic_against(scene, study)

    game.tournament([Tidy(), Tidy()], [Tiring()], rounds=5, form="traffic")
    spread_against(Tidy(), Tiring(), rounds=5, seeds=range(2))


def test_a_learner_that_cannot_be_copied_is_told_why():
    learner = Tidy()
    learner.steps = (each for each in range(9))
    with pytest.raises(game.Refusal, match=r"copy of Tidy.*generator"):
        game.simulate(learner, COSTS)
