"""Each drill's answers, worked out again in fractions from only what the student is shown."""

import math
import random
import re
from fractions import Fraction

import pytest

from game.zero_sum import solved
from webapp.exercises.drills import DRILLS


def numbers_in(text):
    return [Fraction(each) for each in re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text)]


def coin(problem):
    switching, taps = numbers_in(problem.questions[1].prompt)
    return [[taps / 2], [taps * switching / 100]]


def regret(problem):
    table = problem.questions[0].table
    mine = sum(int(row[table.head.index(row[-1])]) for row in table.rows)
    return [[mine], [mine - min(sum(int(row[road]) for row in table.rows) for road in (1, 2, 3))]]


def vote(problem):
    weights = [Fraction(1)] * 4
    for question in problem.questions[1::2]:
        said = [row[2] for row in question.table.rows]
        assert [Fraction(row[1]) for row in question.table.rows] == weights
        yield [
            int(2 * sum(w for w, s in zip(weights, said, strict=True) if s == "up") > sum(weights))
        ]
        went = re.search(r"went (\w+)", question.prompt)[1]
        weights = [w if s == went else w / 2 for w, s in zip(weights, said, strict=True)]
        yield weights


def odds(problem):
    keep, rows = 1 - numbers_in(problem.given)[0], problem.questions[-1].table.rows
    costs, weights, expected = [list(map(int, row[1:4])) for row in rows], [[Fraction(1)] * 3], []
    for day in costs:
        expected.append(
            sum(w * c for w, c in zip(weights[-1], day, strict=True)) / sum(weights[-1])
        )
        weights.append([w * keep**c for w, c in zip(weights[-1], day, strict=True)])
    road = ["Lake", "Main", "Hill"].index(re.search(r"draw (\w+)", problem.questions[1].prompt)[1])
    last = sum(expected) - min(map(sum, zip(*costs, strict=True)))
    chance = weights[1][road] / sum(weights[1])
    return [weights[1], [chance], [expected[1]], weights[2], [expected[2]], [last]]


def bound(problem):
    first, second, third = (numbers_in(q.prompt.rpartition("$")[2]) for q in problem.questions)
    experts, best, epsilon = third
    return [
        [max(power for power in range(20) if 2**power <= first[0])],
        [2.41 * (second[1] + math.log2(second[0]))],
        [(best * math.log(1 / (1 - epsilon)) + math.log(experts)) / epsilon],
    ]


def epsilon(problem):
    rounds, experts = map(int, numbers_in(problem.given)[:2])
    log = math.log(experts)
    least, s = min((rounds * s + log / s + log, s) for s in (k / 5000 for k in range(300, 2000)))
    return [[s], [s / (1 + s)], [least]]


def luck(problem):
    tosses, _, best = numbers_in(problem.given)
    times = numbers_in(problem.questions[1].prompt)[-1]
    return [[tosses / 2 - best], [(tosses / 2 - best) * math.isqrt(int(times))]]


def phases(problem):
    experts, *_, number = numbers_in(problem.given)
    length = 1
    while (number := number - length) > 0:
        length *= 2
    return [[length], [1 / (1 + math.sqrt(length / math.log(experts)))]]


def winnow(problem):
    first, second = problem.questions
    weights, on = (row[1:] for row in first.table.rows)
    lit, lamp = (
        sum(int(w) for w, is_on in zip(weights, on, strict=True) if is_on),
        "is on" in first.prompt,
    )
    change = lit if lamp and lit < 8 else -lit if not lamp and lit >= 8 else 0
    switches, wired = numbers_in(second.prompt.replace(",", ""))
    return [[sum(map(int, weights)) + change], [2 * wired * math.log2(switches)]]


def mix(problem):
    (a, b), (c, d) = (map(int, row[1:]) for row in problem.questions[0].table.rows)
    value, _, (left, _) = solved([[a, c], [b, d]])
    return [[min(a + c, b + d) / 2], [left], [round(value, 9)]]


def boost(problem):
    points, _, wrong = numbers_in(problem.given)
    alpha = math.log((points - wrong) / wrong) / 2
    total = wrong * math.exp(alpha) + (points - wrong) * math.exp(-alpha)
    heavy, light = math.exp(alpha) / total, math.exp(-alpha) / total
    return [[alpha], [heavy, light], [numbers_in(problem.questions[2].prompt)[0] * light]]


@pytest.mark.parametrize("name", DRILLS)
def test_answers_rounded_to_three_digits_are_right_and_usual_ones_are_explained(name):
    dealt = set()
    for seed in range(40):
        problem = DRILLS[name].problem(random.Random(seed))
        dealt.add(problem.model_dump_json())
        for question, exact in zip(problem.questions, globals()[name](problem), strict=True):
            typed = tuple(f"{float(each):.{3 if each % 1 else 9}g}" for each in exact)
            assert question.mark(typed).right, (seed, question.prompt)
            for usual in getattr(question, "usual", ()):
                marked = question.mark(tuple(usual.answers))
                assert not marked.right and marked.words in {each.why for each in question.usual}
    assert len(dealt) > 25


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("regret", "best choice of each round"),
        ("odds", "best choice of each round"),
        ("odds", "the drawn cost"),
        ("odds", "only after a mistake"),
        ("vote", "only after a mistake"),
    ],
)
def test_every_deal_can_catch_the_commonest_slips(name, slip):
    for seed in range(40):
        questions = DRILLS[name].problem(random.Random(seed)).questions
        wrong = ((q, usual.answers) for q in questions for usual in getattr(q, "usual", ()))
        assert any(slip in question.mark(tuple(answers)).slip.what for question, answers in wrong)
