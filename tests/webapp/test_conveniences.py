"""Keeping on with a routine, the reasons in hints, and a bound that suits a large class."""

import random

import pytest

from game import WeightedMajority
from game.boards.panel import mistakes_allowed, vote_of
from tests.classroom import field
from tests.support import HTMX, shown, words


@pytest.mark.parametrize(
    ("level", "moves", "cost"),
    [
        ("optimist-pessimist", [{"label": 1}, {"label": 0}] * 2, "20"),
        ("optimist-pessimist-randomized", [{"label": 1}, {"label": 0}] * 2, "11.67"),
        ("jam-leader", [{"jam": 0}, {"jam": 1}] * 2, "10"),
    ],
)
def test_a_repeated_pattern_can_be_played_to_the_end(visitor, level, moves, cost):
    game = visitor.start(level)
    pages = [visitor.move(game, number, **move).text for number, move in enumerate(moves, 1)]
    assert ["Keep doing that" in page for page in pages] == [False, False, False, True]
    for _ in range(2):  # a copy of the request plays nothing more
        ended = visitor.move(game, 5, routine=field(pages[-1], "routine"))
        assert (ended.status_code, shown(ended.text, "cost")) == (200, cost)


def test_a_routine_goes_100_rounds_at_a_time_and_only_where_it_is_offered(visitor):
    game = visitor.start("optimist-pessimist", rounds=1000)
    assert 'data-played="100"' in visitor.move(game, 1, routine="1 0").text
    assert visitor.move(game, 101, routine="7").status_code == 422
    for level in ("peek", "halving", "commute", "traffic-leader"):
        assert visitor.move(visitor.start(level), 1, routine="1").status_code == 422


@pytest.mark.parametrize(
    ("level", "reason"),
    [
        ("halving", "It says down on a tie"),
        ("elimination", "clears only 1 suspect"),
        ("thresholds", "8 of the 16 thresholds still fit"),
        ("boss", "leaves you the most for later"),
        ("jam-leader", "It pays 1, and the best road’s total does not rise"),
        ("jam-dice", "It expects to pay 0."),
    ],
)
def test_a_hint_says_why(visitor, level, reason):
    assert reason in words(visitor.post(f"{visitor.start(level)}/hint", HTMX, round=1).text)


@pytest.mark.parametrize("students", [32, 300, 1000])
@pytest.mark.parametrize("is_contrary", [False, True])
def test_the_class_as_experts_has_a_bound_that_holds_and_says_something(students, is_contrary):
    luck, learner = random.Random(students), WeightedMajority(0.5)
    skills, mistakes, wrong = [luck.uniform(0.1, 0.9) for _ in range(students)], [0] * students, 0
    for _ in range(12):
        calls = [int(luck.random() < skill) for skill in skills]
        call = vote_of(learner, mistakes, calls).call
        label = 1 - call if is_contrary else 1
        mistakes = [had + (each != label) for had, each in zip(mistakes, calls, strict=True)]
        wrong += call != label
        assert wrong <= mistakes_allowed(learner, students, mistakes) + 1e-9
    allowed = mistakes_allowed(learner, students, mistakes)
    assert allowed <= learner.bound(students, min(mistakes), 12)
    assert allowed >= 12 if is_contrary else allowed < 11
