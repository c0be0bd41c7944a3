"""Hints go further each time that a student is wrong."""

import random
import re

import pytest

from tests.exercises import Work
from tests.homework import Homework
from tests.support import words
from webapp.exercises.catalogue import built_in
from webapp.exercises.problem import problem_in


def hint_on(page):
    found = re.search(r'id="hint">(.*?)</span>', page.text, re.S)
    return found and words(found[1])


@pytest.mark.parametrize("slug", ["drill-regret", "fill-halving", "break-weighted-majority"])
def test_four_wrong_answers_get_four_different_kinds_of_help(visitor, slug):
    work = Work.on(visitor, slug)
    wrong = [str(at) for at in range(5) if (str(at),) != work.question.key()]
    if work.question.kind == "typed":
        wrong = ["-1", "-2", "-3", "-4"]
    hints = [hint_on(work.answer([each])) for each in wrong[:4]]
    assert hints[0] is None and len(set(hints)) == 4 and "Show me" in hints[3]
    assert hint_on(work.answer(work.question.key())) is None


def test_a_homework_without_hints_gives_none(teacher):
    ada = Homework(teacher, task=["drill-regret"], hints=None).admit("ada")
    work = Work(ada, ada.open("drill-regret"))
    assert [hint_on(work.answer([each])) for each in ("1", "2")] == [None, None]


def first_question(slug, seed=0, at=0):
    stored = built_in()[slug].make(random.Random(seed)).model_dump_json()
    return problem_in(stored).questions[at]


def test_the_hints_for_a_number_point_the_way_and_keep_the_answer_back():
    question = first_question("drill-regret")
    (answer,) = question.key()
    for given, way in (("1", "more"), ("999", "less")):
        direction, outline = question.hints(question.mark((given,)))
        assert way in direction and outline.replace("□", answer) == question.solution != outline


def test_the_hints_for_a_formula_give_its_symbols_and_then_its_shape():
    question = first_question("fill-weighted-majority", at=-1)
    assert question.hints(question.mark(("M",))) == [
        "The gap uses OPT and n.",
        "Its shape is □ + log₂ □.",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_following_the_last_hint_builds_a_proof(seed):
    question, order = first_question("build-randomized", seed), ()
    false = str([line.false for line in question.lines].index(True))
    for _ in question.key():
        hint = question.hints(question.mark((*order, false)))[-1]
        order += (next(str(at) for at, line in enumerate(question.lines) if line.says in hint),)
    assert question.mark(order).right
