"""Sends each changed score to the LMS, and goes on trying until the LMS has it."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from flask import Flask
from sqlalchemy import Connection, select

from game import Refusal
from webapp.courses.grading import extended_in
from webapp.courses.progress import work_on
from webapp.jobs.background import BackgroundTask
from webapp.storage import grades
from webapp.storage.courses import COURSES, PLATFORMS
from webapp.storage.homework import ASSIGNMENTS, SHEETS
from webapp.storage.schema import Assignment, Sheet, assignments, doubles, sheets
from webapp.web.database import store

LOOK_SECONDS, FIRST_WAIT, LONGEST_WAIT = 3, 15, 3600
AT_ONCE = 10  # for one assignment, so that another's do not wait long
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
# A newcomer's 0 must not go out while their work may be under another name here.
NO_DOUBLE = sheets.c.member.not_in(select(doubles.c.person))
NO_WORK, POINTS_ONLY = 0, -1  # in place of a time. An instructor may give points without work
NO_USER = "They have not opened this course from the LMS. Fetch the roster from it to send theirs."


def start_delivery(app: Flask) -> BackgroundTask:
    task = BackgroundTask(app, deliver, pause=0, harmless=())
    task.schedule("scores", LOOK_SECONDS)
    return task


def deliver(_: str = "") -> float:
    """Send some of the scores that are due. Returns the seconds until it should look again."""
    linked = assignments.c.line_item != "", assignments.c.opens <= time.time()
    with store().read() as db:
        owed = [(each, some) for each in ASSIGNMENTS.all(db, *linked) if (some := due(db, each))]
    for assignment, some in owed:
        send(assignment, some)
    return 0 if owed else LOOK_SECONDS


def due(db: Connection, assignment: Assignment) -> list[tuple[Any, float | None]]:
    """Some of `grades.unsent`, each with the time of its work."""
    held = [each.id for each in extended_in(db, assignment) if assignment.released]
    is_due = sheets.c.retry_at <= time.time(), sheets.c.id.not_in(held), NO_DOUBLE
    some = grades.unsent(db, assignment.code, *is_due, most=AT_ONCE)
    return [(each, time_of_work(db, assignment, each)) for each in some if assignment.out_of]


def time_of_work(db: Connection, assignment: Assignment, sheet: Sheet) -> float | None:
    """When the student last did something that counts, or None if they are excused."""
    hand_ins = work_on(db, assignment, sheet).hand_ins.values()
    times = (each.at or assignment.created for each in hand_ins)  # the oldest have no time
    return None if sheet.excused else max(times, default=POINTS_ONLY if sheet.shown else NO_WORK)


def written(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")


def score_for(assignment: Assignment, sheet: Any, submitted: float | None) -> dict[str, Any]:
    """The body of a score. An LMS refuses a timestamp before its last, so that is always now.

    Canvas counts a score as a new attempt, made now, unless its extension says otherwise.
    """
    if not sheet.lms_user:
        raise Refusal(NO_USER)
    attempt: dict[str, object] = {"new_submission": False}
    score = {
        "userId": sheet.lms_user,
        "timestamp": written(time.time()),
        CANVAS_SUBMISSION: attempt,
    }
    if submitted is None:  # LTI has no excuses, so the score is only taken back
        return score | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
    if submitted > 0:
        attempt.update(new_submission=submitted != sheet.submitted, submitted_at=written(submitted))
        score["submission"] = {"submittedAt": written(submitted)}
    elif not (submitted or sheet.submitted):  # an absentee's 0 replaces no teacher's grade
        attempt["prioritize_non_tool_grade"] = True
    has_marks = any(each.answer_points for each in assignment.plans.values())
    is_final = assignment.released or not has_marks
    return score | {
        "scoreGiven": sheet.shown,
        "scoreMaximum": assignment.out_of,
        "activityProgress": "Completed" if is_final else "Submitted",
        "gradingProgress": "FullyGraded" if is_final else "PendingManual",
    }


def send(assignment: Assignment, owed: Sequence[tuple[Any, float | None]]) -> None:
    from webapp.courses.lti.protocol import Client, Unreachable

    course = store().fetch(COURSES.first, id=assignment.course)
    if not (platform := course and store().fetch(PLATFORMS.first, id=course.platform)):
        return  # it has just been erased or disconnected
    client = Client(store(), platform)
    for sheet, submitted in owed:
        try:
            if (submitted, sheet.submitted) != (None, None):
                client.send(assignment.line_item, score_for(assignment, sheet, submitted))
        except Unreachable as fault:
            store().write(put_off, sheet, fault, assignment=assignment.code)
            # In case the fault is with this score after all, the others go first next time.
            store().write(put_off, sheet, fault, 1, id=sheet.id)
            return
        except Refusal as fault:
            store().write(put_off, sheet, fault, id=sheet.id)
        else:
            done = {"sent": sheet.changes, "submitted": submitted, "failures": 0, "trouble": ""}
            store().write(SHEETS.change, done, id=sheet.id)


def put_off(
    db: Connection, /, sheet: Sheet, fault: Refusal, extra: float = 0, **which: str
) -> None:
    wait = min(FIRST_WAIT * 2 ** min(sheet.failures, 10), LONGEST_WAIT) + extra
    later = {"failures": sheet.failures + 1, "retry_at": time.time() + wait, "trouble": str(fault)}
    db.execute(sheets.update().filter_by(**which).where(grades.UNSENT).values(later))
