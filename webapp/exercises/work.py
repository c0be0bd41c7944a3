"""What a student can do in an exercise. Those that change an attempt run in a write job."""

import time
from dataclasses import replace

from flask import abort
from sqlalchemy import Connection

from game import Refusal
from webapp.exercises.catalogue import exercise_called
from webapp.exercises.problem import AnyQuestion, problem_in
from webapp.exercises.questions import Given
from webapp.exercises.venues import venue_of
from webapp.storage import attempts
from webapp.storage.answers import Answer
from webapp.storage.attempts import ATTEMPTS, Attempt
from webapp.storage.errors import Stale
from webapp.storage.space import VISITORS_VENUES
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.submissions import arrival_time

MOST_ANSWERS = 200  # in one attempt
NOT_YOURS = "This browser has no such exercise."
MOVED_ON = "This exercise has moved on since you saw it. Here it is as it stands."


def own_attempt(db: Connection, attempt_id: str, player: str) -> Attempt:
    attempt = attempts.by_id(db, attempt_id) or abort(404, NOT_YOURS)
    if not venue_of(attempt).is_player(db, attempt, player):
        abort(go_to(venue_of(attempt).entrance(db, attempt) or abort(404, NOT_YOURS), 404))
    return attempt


def fellows(attempt: Attempt) -> dict[str, object]:
    """The column values of the same student's tries at this exercise, in this place."""
    who = "student_id" if attempt.student_id else "sheet_id" if attempt.sheet_id else "player"
    return {name: getattr(attempt, name) for name in (who, "exercise", "venue", "venue_id")}


def dealt(db: Connection, blank: Attempt) -> Attempt:
    problem = exercise_called(db, blank.exercise).deal(db, blank.player)
    return blank._replace(created=time.time(), problem=problem.model_dump_json())


def under_way(db: Connection, blank: Attempt) -> Attempt | None:
    latest = ATTEMPTS.first(db, **fellows(blank))
    return latest if latest and not latest.over else None


def begin(db: Connection, fresh: Attempt, arrived: float, resume: bool) -> Attempt:
    """Giving the same id twice begins one."""
    if begun := attempts.by_id(db, fresh.id) or (resume and under_way(db, fresh)):
        return begun
    venue = venue_of(fresh)
    venue.admit(db, fresh, arrived)
    if venue.most_tries and ATTEMPTS.count(db, **fellows(fresh)) >= venue.most_tries:
        raise Refusal(f"You have used all {venue.most_tries} tries at this exercise.")
    ATTEMPTS.insert(db, fresh)
    return fresh


def start(blank: Attempt, resume: bool = True) -> Attempt:
    """Deal the exercise, unless the student is to `resume` a try that they have not finished."""
    with store().read() as db:
        if resume and (begun := under_way(db, blank)):
            return begun
        fresh = dealt(db, blank)
    quotas.charge_moves(len(fresh.problem), in_class=fresh.venue not in VISITORS_VENUES)
    return store().write(begin, fresh, arrival_time(), resume)


def settled_count(attempt: Attempt) -> int:
    return sum(answer.settles for answer in attempt.answers)


def question_in(attempt: Attempt) -> AnyQuestion:
    if attempt.over:
        raise Stale(MOVED_ON)
    return problem_in(attempt.problem).questions[settled_count(attempt)]


def answer(
    db: Connection, attempt: Attempt, turn: int, given: Given | None, when: float
) -> Attempt:
    """With nothing `given`, the student asks for the solution. A copy of an answer does nothing."""
    if turn != attempt.answered:
        earlier = attempt.answers[turn] if turn < attempt.answered else None
        if earlier and (earlier.shown if given is None else earlier.given == given):
            return attempt
        raise Stale(MOVED_ON)
    question, venue = question_in(attempt), venue_of(attempt)
    venue.admit(db, attempt, when)
    if given is None:
        if not venue.shows_solutions(db, attempt):
            raise Refusal("Solutions are not shown here.")
        key = question.key()
        line = question.mark(key).line if key else None
        return record(db, attempt, Answer(key, question.solution, line=line, shown=True))
    if attempt.answered >= MOST_ANSWERS:
        raise Refusal(f"One try may have {MOST_ANSWERS} answers. Please start again.")
    marked = replace(question.mark(given), question=settled_count(attempt))
    is_repeated = attempt.answers[-1:] == (marked,)
    return attempt if is_repeated else record(db, attempt, marked)


def record(db: Connection, attempt: Attempt, marked: Answer) -> Attempt:
    at, last = settled_count(attempt), len(problem_in(attempt.problem).questions) - 1
    after = attempt._replace(
        answered=attempt.answered + 1,
        misses=attempt.misses + bool(marked.slip),
        over=marked.settles and at == last,
        helped=attempt.helped or marked.shown,
        slips=tuple(dict.fromkeys(filter(None, (*attempt.slips, marked.slip)))),
        answers=(*attempt.answers, replace(marked, question=at)),
    )
    attempts.save(db, after)
    if after.over:
        venue_of(after).finished(db, after)
    return after
