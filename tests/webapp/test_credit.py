"""Credit in graded exercises: checks, slips, fresh deals, and what guessing earns."""

import random
from itertools import count
from types import SimpleNamespace

import pytest

from game.notation import parse, value_of
from tests.cheating import Guesser, begin, solve_with_slips
from tests.classroom import rows_of
from tests.homework import Homework
from tests.support import words
from webapp.courses import first_lecture, second_lecture
from webapp.courses.tasks import tasks_of
from webapp.exercises import catalogue, graded
from webapp.exercises.problem import problem_in
from webapp.storage.attempts import Attempt
from webapp.storage.homework import assignment_at

WITH_PROOFS = [slug for slug, each in catalogue.built_in().items() if each.puzzle]
VARYING = [slug for slug, each in catalogue.built_in().items() if each.varies]


@pytest.fixture(autouse=True)
def seeded_deals(monkeypatch):
    seeds = count()
    for module in (graded, catalogue):
        monkeypatch.setattr(
            module, "random", SimpleNamespace(Random=lambda: random.Random(next(seeds)))
        )


@pytest.fixture
def homework(teacher):
    return Homework(teacher, task=["drill-regret", "proof-halving"])


def slip(work, times):
    for number in range(times):
        reply = work.answer([str(-1 - number)])
    return words(reply.text)


def points(homework, name="ada"):
    return float(homework.gradebook()[name]["points"])


@pytest.mark.parametrize("lecture", [first_lecture, second_lecture])
def test_guessing_and_copying_earn_little_and_knowing_earns_most(teacher, lecture):
    homework, store = Homework(teacher, task=[*lecture.USUAL]), teacher.app.extensions["store"]
    assignment = store.fetch(assignment_at, homework.code)
    tasks = [each for each in store.fetch(tasks_of, assignment) if each.has_slips]
    ada, bo, guesser = homework.admit("ada"), homework.admit("bo"), Guesser()
    for task in tasks:
        for part in task.parts:
            done = solve_with_slips(ada, part.slug, slips=int(part is task.parts[-1]))
            guesser.copy(problem_in(done.attempt.problem))
            guesser.study(store, part.slug, deals=12)
            guesser.attack(bo, part.slug)
    assert len(tasks) >= 4
    assert points(homework, "bo") / len(tasks) < 1 / 5
    assert points(homework, "ada") / len(tasks) > 4 / 5


def test_the_guesser_earns_a_proof_where_checks_are_not_limited(homework):
    homework.change(checks=0, slip_cost=0)
    bo, guesser = homework.admit("bo"), Guesser()
    for part in ("build-halving", "fill-halving", "break-halving"):
        guesser.study(bo.store, part, deals=12)
        guesser.attack(bo, part)
    assert points(homework, "bo") == 1


def test_three_slips_end_a_try_and_all_of_them_cost(homework):
    ada = homework.admit("ada")
    rule = words(ada.get(f"{homework.link}/tasks/drill-regret").text)
    assert "3 checks" in rule and "15%" in rule
    first = begin(ada, "drill-regret")
    assert "1 check left" in slip(first, 2) and "72%" in first.page
    assert ada.post(f"{first.address}/again").location == first.address
    key, solution = first.question.key(), first.question.solution
    assert solution in words(first.answer(["-9"]).text) and first.attempt.over
    assert first.answer(key).status_code == 409 and points(homework) == 0
    second = solve_with_slips(ada, "drill-regret", slips=1)
    assert second.attempt.problem != first.attempt.problem and "52%" in second.page
    solve_with_slips(ada, "drill-regret", slips=0)
    assert points(homework) == round(0.85**4, 2)
    assert homework.gradebook()["ada"]["slips: drill-regret"] == "4"
    (row,) = rows_of(homework.teacher.get(f"{homework.page}/work.csv"))
    assert row["slips: 2. Work out a regret"] == "4"
    homework.change(slip_cost=50)
    assert points(homework) == 0.06


def test_slips_after_the_credit_and_answers_that_cannot_be_read_cost_nothing(homework):
    ada = homework.admit("ada")
    work = begin(ada, "drill-regret")
    assert all(work.answer([typed]).status_code == 422 for typed in ("", "2 +", "lots", "1/0"))
    work.solve()
    solve_with_slips(ada, "drill-regret", slips=2)
    assert points(homework) == 1


def test_a_graded_attack_is_not_played_by_its_hints(teacher):
    ada = Homework(teacher, task=["rule-own"], hints="on").admit("ada")
    work = begin(ada, "attack-own")
    ada.post(f"{work.address}/board", once="a" * 16)
    refused = ada.post(f"/games/{work.attempt.game_id}/hint", round=1, undos=0)
    assert "Hints are switched off" in words(refused.text)


def test_the_same_wrong_answer_twice_is_one_slip(homework):
    work = begin(homework.admit("ada"), "drill-regret")
    slip(work, 1)
    assert "2 checks left" in slip(work, 1)


def test_a_weak_line_earns_a_part_and_a_better_try_replaces_it(teacher):
    homework = Homework(teacher, task=["rule-weighted-majority"])
    ada = homework.admit("ada")
    weak = begin(ada, "prove-weighted-majority")
    weak.answer(["n"])
    assert "Use only numbers and ε" in weak.answer(["3/4 W"]).text
    promised = weak.answer(["0.9"]).text
    weak.answer(["(1/2)^OPT"])
    assert f"can still earn {weak.attempt.share * 0.85:.0%}" in promised
    assert 0 < points(homework) == round(weak.attempt.share * 0.85 / 3, 2) < 0.2
    begin(ada, "prove-weighted-majority").solve()
    assert points(homework) == round(0.85 / 3, 2)


def test_a_loose_bound_uses_a_check(teacher):
    work = begin(Homework(teacher, task=["rule-own"]).admit("ada"), "conjecture-own")
    assert "2 checks left" in work.answer(["100·(OPT + n)"]).text


def test_show_me_is_a_slip_that_ends_the_try(homework):
    work = begin(homework.admit("ada"), "fill-halving")
    work.answer(show=1)
    assert (work.attempt.over, work.attempt.misses, points(homework)) == (True, 1, 0)


def test_without_hints_a_try_that_has_ended_shows_no_solution(teacher):
    work = begin(Homework(teacher, task=["drill-regret"], hints=None).admit("ada"), "drill-regret")
    solution = work.question.solution
    assert solution not in slip(work, 3) and work.attempt.over


def test_a_merge_keeps_the_hand_in_with_fewer_slips(homework):
    ada, other = homework.admit("ada"), homework.admit("ada too")
    solve_with_slips(ada, "drill-regret", slips=2)
    solve_with_slips(other, "drill-regret", slips=1)
    homework.merge(ada, other)
    assert points(homework) == 0.85


def test_a_classmate_who_would_get_the_same_deal_gets_another(homework, monkeypatch):
    deals = []
    for name in ("ada", "bo"):
        seeds = map(random.Random, count())
        monkeypatch.setattr(graded, "random", SimpleNamespace(Random=seeds.__next__))
        deals.append(begin(homework.admit(name), "drill-regret").attempt.problem)
    assert deals[0] != deals[1]


@pytest.mark.parametrize("slug", VARYING)
def test_practice_and_graded_work_share_no_deal(app, slug):
    for checks in (0, 3):
        blank = Attempt("", "", slug, "", checks=checks)
        deals = (app.extensions["store"].fetch(graded.problem_for, blank) for _ in range(6))
        assert {graded.is_kept_for_credit(each) for each in deals} == {bool(checks)}


@pytest.mark.parametrize("slug", WITH_PROOFS)
def test_a_graded_proof_asks_for_its_own_lines_in_numbers(slug):
    for seed in range(4):
        exercise = catalogue.built_in()[slug]
        dealt = graded.graded_proof(exercise, exercise.puzzle, random.Random(seed))
        questions = problem_in(dealt.model_dump_json()).questions
        numbers = [each for each in questions if each.kind == "typed" and not each.symbols]
        assert numbers
        for question in numbers:
            assert not question.mark(question.as_typed(question.usual[0].answers)).slip
            sides = [value_of(side, question.values) for side in parse(question.claim).sides]
            assert any(question.mark((f"{side:.6g}",)).right for side in sides if side is not None)


def test_one_factor_for_both_terms_is_told_which_term_to_change(teacher):
    homework = Homework(teacher, task=["rule-own"])
    work = begin(homework.admit("ada"), "conjecture-own")
    (proved,) = work.question.key()
    assert "in OPT allows too much" in work.answer([f"{proved} + 50·OPT"]).text
    assert "in n allows too much" in work.answer([f"{proved} + 50·log₂ n"]).text
    assert "did not match the proof" in teacher.get(f"{homework.page}/mistakes").text
    assert "tight enough" in work.answer([proved]).text


def test_a_low_term_is_named_before_a_high_one():
    (question,) = catalogue.built_in()["conjecture-own"].make(random.Random(0)).questions
    question.model = "4·OPT + 3·log₂ n"
    low, high = question.terms_to_change(["2 OPT + 10 log2 n"]).split(". ")
    assert "OPT" in low and "raise" in low and "in n" in high and "lower it" in high
    assert not question.terms_to_change(["4.5 OPT + 3 log2 n"])
