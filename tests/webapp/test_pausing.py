"""A refusal that will pass says when to try again, and no other does."""

import pytest

from tests.exercises import Work
from tests.remote import Program


def in_lock_step(teacher):
    teacher.begin("lockstep", level="commute")
    (student,) = teacher.admit()
    screen = student.screen
    return lambda: student.pick(0, screen)


def in_own_game(teacher):
    teacher.begin("selfpaced", level="commute")
    (student,) = teacher.admit()
    game, rounds = student.own_game(), iter([1, 1, 2])
    return lambda: student.move(game, next(rounds), choice=0)


def in_an_exercise(teacher):
    teacher.begin("exercise", exercise="drill-regret")
    work = Work.in_class(*teacher.admit())
    return lambda: work.answer(work.question.key())


def by_a_program(teacher):
    teacher.begin("lockstep", level="commute")
    program = Program(teacher.app, teacher.code)
    return lambda: program.post("moves", round=1, choice=0)


def in_a_competition(teacher):
    teacher.begin("competition", rounds=20)
    program, rounds = Program(teacher.app, teacher.code), iter([1, 1, 2])
    program.post("games")
    return lambda: program.post("moves", round=next(rounds), odds=[[0.25] * 4] * 60)


@pytest.mark.parametrize(
    "begin", [in_lock_step, in_own_game, in_an_exercise, by_a_program, in_a_competition]
)
def test_a_pause_says_not_now_and_a_round_that_is_over_says_never(teacher, begin):
    move = begin(teacher)
    teacher.do("settings", paused=1)
    waiting = move()
    assert (waiting.status_code, waiting.headers["Retry-After"]) == (409, "2")
    teacher.do("settings", paused=0)
    assert move().status_code == 200
    teacher.press()
    teacher.do("settings", paused=1)
    late = move()
    assert late.status_code == 409 and "Retry-After" not in late.headers
