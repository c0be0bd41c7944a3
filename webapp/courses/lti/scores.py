"""Sends each changed score to the LMS, and goes on trying until the LMS has it."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from flask import Flask
from sqlalchemy import Connection, select

from game import Refusal
from webapp.courses.grading import extended_in
from webapp.courses.progress import work_in
from webapp.courses.tasks import out_of
from webapp.jobs.background import BackgroundTask
from webapp.storage import courses, grades, homework, schema
from webapp.storage.courses import PLATFORMS
from webapp.storage.errors import Missing
from webapp.storage.grades import GRADES, Grade
from webapp.storage.homework import ASSIGNMENTS, Assignment
from webapp.web.database import store

LOOK_SECONDS, FIRST_WAIT, LONGEST_WAIT = 3, 15, 3600
AT_ONCE = 10  # for one assignment, so that another's do not wait long
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
# A newcomer's 0 must not go out while their work may be under another name here.
NO_DOUBLE = schema.grades.c.member.not_in(select(schema.doubles.c.person))
NO_WORK, POINTS_ONLY = 0, -1  # in place of a time. An instructor may give points without work
NO_USER = "They have not opened this course from the LMS. Fetch the roster from it to send theirs."


def deliver() -> float:
    """Send some of the scores that are due. Returns the seconds until it should look again."""
    linked = schema.assignments.c.line_item != "", schema.assignments.c.opens <= time.time()
    with store().read() as db:
        owed = [(each, some) for each in ASSIGNMENTS.all(db, *linked) if (some := due(db, each))]
    for assignment, some in owed:
        send(assignment, some)
    return 0 if owed else LOOK_SECONDS


def due(db: Connection, assignment: Assignment) -> Sequence[Any]:
    held = extended_in(db, assignment) if assignment.released else []
    ready = schema.grades.c.retry_at <= time.time()
    is_free = schema.grades.c.sheet.not_in([each.id for each in held])
    some = grades.unsent(db, assignment.code, ready, is_free, NO_DOUBLE, most=AT_ONCE)
    return some if out_of(assignment) else []


def time_of_work(db: Connection, assignment: Assignment, grade: Grade) -> float | None:
    """When the student last did something that counts, or None if they are excused."""
    sheet = homework.sheet_called(db, assignment.code, grade.sheet)
    hand_ins = work_in(db, assignment, sheet)[sheet.id].hand_ins.values()
    times = (each.at or assignment.created for each in hand_ins)  # the oldest have no time
    return None if sheet.excused else max(times, default=POINTS_ONLY if grade.shown else NO_WORK)


def written(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")


def score_for(assignment: Assignment, grade: Any, submitted: float | None) -> dict[str, Any]:
    """The body of a score. An LMS refuses a timestamp before its last, so that is always now.

    Canvas counts a score as a new attempt, made now, unless its extension says otherwise.
    """
    attempt: dict[str, object] = {"new_submission": False}
    score = {
        "userId": grade.lms_user,
        "timestamp": written(time.time()),
        CANVAS_SUBMISSION: attempt,
    }
    if submitted is None:  # LTI has no excuses, so the score is only taken back
        return score | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
    if submitted > 0:
        attempt["new_submission"] = submitted != grade.submitted
        when = written(submitted)
        score["submission"], attempt["submitted_at"] = {"submittedAt": when}, when
    elif not (submitted or grade.submitted):  # an absentee's 0 replaces no teacher's grade
        attempt["prioritize_non_tool_grade"] = True
    is_final = assignment.released or not any(
        each.answer_points for each in assignment.plans.values()
    )
    return score | {
        "scoreGiven": grade.shown,
        "scoreMaximum": out_of(assignment),
        "activityProgress": "Completed" if is_final else "Submitted",
        "gradingProgress": "FullyGraded" if is_final else "PendingManual",
    }


def send(assignment: Assignment, owed: Sequence[Any]) -> None:
    from webapp.courses.lti.protocol import Client, Unreachable

    with store().read() as db:
        platform = PLATFORMS.first(db, id=courses.course_called(db, assignment.course).platform)
    if platform is None:  # it has just been disconnected
        return
    client = Client(store(), platform)
    for grade in owed:
        submitted = store().fetch(time_of_work, assignment, grade)
        try:
            if (submitted, grade.submitted) != (None, None):
                if not grade.lms_user:
                    raise Refusal(NO_USER)
                client.send(assignment.line_item, score_for(assignment, grade, submitted))
        except Unreachable as fault:
            store().write(put_off, grade, str(fault), assignment=assignment.code)
            # In case the fault is with this score after all, the others go first next time.
            store().write(put_off, grade, str(fault), 1, sheet=grade.sheet)
            return
        except Refusal as fault:
            store().write(put_off, grade, str(fault), sheet=grade.sheet)
        else:
            done = {"sent": grade.changes, "submitted": submitted, "failures": 0, "trouble": ""}
            store().write(GRADES.change, done, sheet=grade.sheet)


def put_off(db: Connection, /, grade: Grade, trouble: str, extra: float = 0, **which: str) -> None:
    wait = min(FIRST_WAIT * 2 ** min(grade.failures, 10), LONGEST_WAIT) + extra
    later = {"failures": grade.failures + 1, "retry_at": time.time() + wait, "trouble": trouble}
    db.execute(schema.grades.update().filter_by(**which).where(grades.UNSENT).values(later))


def start_delivery(app: Flask) -> BackgroundTask:
    task = BackgroundTask(app, keep_delivering, pause=0, harmless=(Refusal,))
    task.schedule("scores", LOOK_SECONDS)
    return task


def keep_delivering(_: str) -> float:
    try:
        return deliver()
    except Missing:  # a course was erased meanwhile
        return LOOK_SECONDS
