"""The ready written questions. Each model answer is worked out again from the question alone."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import count, product

import numpy as np
import pytest

import game
from game.experiments import scripted_table, sweep
from tests.homework import Homework
from tests.support import words
from webapp.courses.tasks import READY, TASKS
from webapp.drawing.prose import passage

LOTS = [str(each) for each in range(12)]


def numbers_in(text):
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", re.sub(r",(?=\d)", "", text))]


def dealt(slug):
    for lot in LOTS:
        yield map(numbers_in, TASKS[slug].question(lot))


@pytest.mark.parametrize("task", READY, ids=lambda task: task.slug)
def test_students_get_different_questions_that_can_be_typeset(task):
    written = [task.question(lot) for lot in LOTS]
    assert len({each.text for each in written}) > 9 and task.question("0") == written[0]
    assert all(passage(text, strict=True) for each in written for text in each)


def test_elimination():
    for (d, wired, least), answer in dealt("elimination"):
        assert answer[2] == len(range(int(least), int(d - wired) + 1, int(least)))


def test_halving():
    for (share, trusted, perfect), answer in dealt("halving"):
        mistakes = 0
        while (trusted := trusted * share // 100) >= perfect:
            mistakes += 1
        assert mistakes <= answer[-1] < mistakes + 3


def most_mistakes(first, others, kept, budget):
    """By trying every set of wrong advisors that holds half of the weight."""

    @cache
    def most(own, cuts):
        weights = [first * kept**own, *(kept**each for each in cuts)]
        after = {
            (own + wrong[0], tuple(sorted(map(sum, zip(cuts, wrong[1:], strict=True)))))
            for wrong in product((0, 1), repeat=others + 1)
            if 2 * np.dot(wrong, weights) >= sum(weights) and own + wrong[0] <= budget
        }
        return max((1 + most(*each) for each in after), default=0)

    return most(0, (0,) * others)


def test_weighted_majority():
    for (n, first, budget, _, kept), answer in dealt("weighted-majority"):
        bound, keep = answer[-1], kept / 100
        left = (first + n - 1) * ((1 + keep) / 2) ** bound
        assert left == pytest.approx(first * keep**budget, rel=0.01)
        assert most_mistakes(first, int(n) - 1, keep, budget) <= bound


def test_follow_the_leader():
    for (rounds, epsilon), answer in dealt("leader"):
        costs = [[1, 0], [0, 1]] * int(rounds / 2)
        learners = game.FollowTheLeader(), game.RandomizedWeightedMajority(epsilon)
        regrets = [game.simulate(each, costs).regret for each in learners]
        assert [answer[1], answer[-1]] == pytest.approx(regrets, abs=0.006)


def test_peeking():
    for (rounds, roads, epsilon, _), answer in dealt("dice"):
        bound = rounds / roads / (1 - epsilon) + math.log(roads) / epsilon
        assert answer[-1] == pytest.approx(bound, abs=0.006) and bound < rounds


def test_the_epsilon_that_is_predicted_is_nearly_the_best():
    (rounds,), answer = min(map(list, dealt("epsilon")))
    predicted = answer[3]
    regrets = sweep(
        scripted_table("two-phase", int(rounds))[0], predicted * np.array([0.8, 1, 1.25])
    )
    assert regrets.regrets.argmin() == 1


def test_the_repaired_bounds():
    for (n, best), answer in dealt("false-bound"):
        iterated = game.IteratedMajority().bound(int(n), best, rounds=1000)
        assert answer[-1] in (iterated, round(2.41 * (best + math.log2(n)), 2))


def test_the_die():
    chance = np.random.default_rng(0)
    for (rolls, faces), answer in dealt("coins"):
        mistakes = chance.binomial(int(rolls), 1 - 1 / faces, 20_000)
        assert answer[-2:] == pytest.approx([mistakes.mean(), mistakes.std()], rel=0.03)


def test_the_phases():
    for (_, growth, _, constant), answer in dealt("doubling"):
        lengths = growth ** np.arange(12)
        # The bound is tightest in the first round of a phase.
        ratios = constant * np.sqrt(lengths).cumsum() / np.sqrt(lengths.cumsum() - lengths + 1)
        assert ratios.max() == pytest.approx(answer[-1], rel=0.01)


def test_winnow():
    for (factor, d, wired), answer in dealt("winnow"):
        misses = wired * next(each for each in count() if factor**each >= d)
        assert answer[-1] == misses + (factor - 1) * misses


def test_the_keeper():
    for (value, kicks, regret), answer in dealt("penalties"):
        assert answer[0] == pytest.approx((value * kicks + 100 * regret) / kicks, abs=0.006)


def test_the_cuts():
    for (points, error), answer in dealt("boosting"):
        squared = 4 * Fraction(int(error), 100) * Fraction(100 - int(error), 100)
        assert answer[-1] == next(k for k in count() if int(points) ** 2 * squared**k < 1)


def test_only_staff_see_the_students_own_model_answer(teacher):
    homework = Homework(teacher)
    ada = homework.admit("ada")
    question, model = TASKS["halving"].question(ada.student.lot)
    ada.answer("halving", "They shrink.")
    own = words(ada.get(f"{ada.link}/tasks/halving").text)
    assert question in own and model not in own
    marking = f"{homework.page}/marking/halving/answers/{ada.student.id}"
    for page in (marking, homework.sheet_of(ada), f"{homework.page}/answers/halving"):
        assert all(each in words(teacher.get(page).text) for each in (question, model))


def test_a_long_answer_is_saved_and_previewed_as_text_with_formulas(teacher):
    ada, text = Homework(teacher).admit("ada"), "<script> $W \\le n$ ".ljust(10_000, "é")
    for page in (ada.answer("halving", text).text, ada.get(f"{ada.link}/tasks/halving").text):
        (preview,) = re.findall(r'id="typeset".*?</p>', page, re.S)
        assert "<math" in preview and "&lt;script&gt;" in preview and "10,000 char" in page
    assert ada.answer("halving", text + "!").status_code == 422


def test_finishing_the_game_of_coins_earns_no_points(teacher):
    homework = Homework(teacher, task=["coins", "winnow"])
    homework.admit("ada").solve("coins")
    assert [homework.gradebook()["ada"][each] for each in ("points", "out_of")] == ["0", "1"]
