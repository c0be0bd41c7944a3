"""What a student can do in an exercise. Those that change an attempt run in a write job."""

import time
from dataclasses import replace
from itertools import cycle
from threading import Lock

from cachetools import LRUCache, cached
from flask import abort
from sqlalchemy import Connection

from game import Refusal
from webapp.exercises.catalogue import exercise_called
from webapp.exercises.graded import fingerprint, problem_for
from webapp.exercises.problem import AnyQuestion, problem_in
from webapp.exercises.questions import Given
from webapp.play.venues import venue_of
from webapp.storage import attempts
from webapp.storage.answers import Answer, Slip
from webapp.storage.attempts import ATTEMPTS, Attempt
from webapp.storage.errors import Stale
from webapp.storage.rows import On
from webapp.storage.space import VISITORS_VENUES
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.submissions import Arrival, current_arrival

MOST_ANSWERS = 200  # in one attempt
TURNS = cycle(range(32))  # so that in a seminar each student has a deal of their own
WEAK = Slip("Gave a bound or a line that stood, but did not match the proof")
NOT_YOURS = "This browser has no such exercise."
MOVED_ON = "This exercise has moved on since you saw it. Here it is as it stands."


def own_attempt(db: Connection, attempt_id: str, player: str) -> Attempt:
    own = ATTEMPTS.first(db, id=attempt_id, player=On(player))
    if own is None:
        attempt = ATTEMPTS.one(db, NOT_YOURS, id=attempt_id)
        abort(go_to(venue_of(attempt).entrance(db, attempt) or abort(404, NOT_YOURS), 404))
    return own


def fellows(attempt: Attempt) -> dict[str, object]:
    """The column values of the same student's tries at this exercise, in this place."""
    own = [name for name in ("student_id", "sheet_id") if getattr(attempt, name)]
    # A seat or a sheet implies its venue, given which SQLite would search the whole class's tries.
    names = *(own or ("player", "venue")), "venue_id", "exercise"
    return {name: getattr(attempt, name) for name in names}


def dealt(db: Connection, blank: Attempt) -> Attempt:
    fresh = blank._replace(created=time.time(), checks=venue_of(blank).checks_allowed(db, blank))
    problem = problem_for(db, fresh)
    deal = fingerprint(problem) if fresh.checks else ""
    return fresh._replace(problem=problem.model_dump_json(), deal=deal)


@cached(LRUCache(256), lambda db, blank, turn: (blank.venue_id, turn), lock=Lock())
def shared_problem(db: Connection, blank: Attempt, turn: int) -> str:
    """One of the few deals that go round a room. Dealing would be most of a hall's wait."""
    return dealt(db, blank).problem


def under_way(db: Connection, blank: Attempt, resume: bool) -> Attempt | None:
    """The try to go on with. A graded one cannot be left for an easier one."""
    latest = ATTEMPTS.first(db, **fellows(blank))
    return latest if latest and not latest.over and (resume or latest.checks) else None


def begin(db: Connection, fresh: Attempt, arrived: Arrival, resume: bool) -> Attempt:
    """A write job: store a new attempt, unless its id is taken or there is one to `resume`."""
    if begun := attempts.by_id(db, fresh.id) or under_way(db, fresh, resume):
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
        if begun := under_way(db, blank, resume):
            return begun
        if resume and blank.student_id and not exercise_called(db, blank.exercise).is_personal:
            problem = shared_problem(db, blank, next(TURNS))
            fresh = blank._replace(created=time.time(), problem=problem)
        else:
            fresh = dealt(db, blank)
    quotas.charge_moves(len(fresh.problem), in_class=fresh.venue not in VISITORS_VENUES)
    return store().write(begin, fresh, current_arrival(), resume)


def answer_all(blank: Attempt, answers: list[Given]) -> Attempt:
    """Start or resume an attempt, and give it answers that did not come from its own page."""
    attempt = start(blank)

    def job(db: Connection, new: Answer, arrived: Arrival) -> Attempt:
        latest = ATTEMPTS.one(db, NOT_YOURS, id=attempt.id)
        return latest if latest.over else store_answer(db, latest, latest.answered, new, arrived)

    latest = attempt
    for given in answers:
        latest = store().write(job, marked(attempt, given), current_arrival())
    return latest


def settled_count(attempt: Attempt) -> int:
    return sum(answer.settles for answer in attempt.answers)


def wrong_answers(attempt: Attempt) -> list[Answer]:
    """The answers that have not settled the open question."""
    at = settled_count(attempt)
    return [each for each in attempt.answers if each.question == at]


def slip_in(attempt: Attempt, answer: Answer) -> Slip | None:
    """The answer's slip. In graded work, weakness is one too, or feeling the way would be free."""
    is_weak = answer.share < 1 if answer.right else answer.slack is not None
    return answer.slip or (WEAK if attempt.checks and is_weak else None)


def checks_left(attempt: Attempt) -> int:
    return attempt.checks - sum(bool(slip_in(attempt, each)) for each in wrong_answers(attempt))


def question_in(attempt: Attempt) -> AnyQuestion:
    if attempt.over:
        raise Stale(MOVED_ON)
    return problem_in(attempt.problem).questions[settled_count(attempt)]


def marked(attempt: Attempt, given: Given | None) -> Answer:
    """The verdict on an answer. With nothing `given`, the student asks for the solution."""
    question, at = question_in(attempt), settled_count(attempt)
    if given is not None:
        return replace(question.mark(given), question=at)
    key = question.key()
    line = question.mark(key).line if key else None
    slip = Slip("Asked for the solution") if attempt.checks else None
    return Answer(key, question.solution, slip=slip, line=line, shown=True, question=at)


def is_copy(attempt: Attempt, turn: int, given: Given | None) -> bool:
    """Whether this answer is stored already. Raises Stale if its turn went to another answer."""
    if turn == attempt.answered:
        return False
    earlier = attempt.answers[turn] if turn < attempt.answered else None
    if earlier and (earlier.shown if given is None else earlier.given == given):
        return True
    raise Stale(MOVED_ON)


def store_answer(
    db: Connection, attempt: Attempt, turn: int, new: Answer, arrived: Arrival
) -> Attempt:
    """Store what was `marked` at that turn. Marking comes first, since moves wait behind a job."""
    if is_copy(attempt, turn, None if new.shown else new.given):
        return attempt
    venue = venue_of(attempt)
    venue.admit(db, attempt, arrived)
    if new.shown and not venue.allows_hints(db, attempt):
        raise Refusal("Solutions are not shown here.")
    if not new.shown and attempt.answered >= MOST_ANSWERS:
        raise Refusal(f"One try may have {MOST_ANSWERS} answers. Please start again.")
    return attempt if attempt.answers[-1:] == (new,) else record(db, attempt, new, arrived)


def record(db: Connection, attempt: Attempt, new: Answer, arrived: Arrival) -> Attempt:
    at, last = settled_count(attempt), len(problem_in(attempt.problem).questions) - 1
    slip = slip_in(attempt, new)
    after = attempt._replace(
        answered=attempt.answered + 1,
        misses=attempt.misses + bool(slip),
        over=new.settles and at == last,
        helped=attempt.helped or new.shown,
        slips=tuple(dict.fromkeys(filter(None, (*attempt.slips, slip)))),
        answers=(*attempt.answers, replace(new, question=at)),
    )
    if after.checks and (new.shown or not checks_left(after)):
        after = after._replace(over=True)
    attempts.save(db, after)
    if after.over:
        venue_of(after).finished(db, after, arrived)
    return after
