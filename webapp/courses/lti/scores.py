"""Sends each changed score to the LMS, and goes on trying until the LMS has it."""

import time

from flask import Flask
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.tasks import out_of
from webapp.jobs.background import BackgroundTask
from webapp.storage import courses, grades, schema
from webapp.storage.courses import PLATFORMS
from webapp.storage.errors import Missing
from webapp.storage.grades import GRADES, Grade
from webapp.storage.homework import ASSIGNMENTS, Assignment
from webapp.web.database import store

LOOK_SECONDS, FIRST_WAIT, LONGEST_WAIT = 3, 15, 3600
AT_ONCE = 10  # for one assignment, so that another's do not wait long
NO_USER = "They have not opened this course from the LMS. Fetch the roster from it to send theirs."


def deliver() -> float:
    """Send some of the scores that are due. Returns the seconds until it should look again."""
    due = grades.UNSENT, schema.grades.c.retry_at <= time.time()
    linked = schema.assignments.c.line_item != "", schema.assignments.c.opens <= time.time()
    with store().read() as db:
        owed = [
            (assignment, some)
            for assignment in ASSIGNMENTS.all(db, *linked)
            if out_of(assignment)
            and (some := grades.unsent(db, assignment.code, *due, most=AT_ONCE))
        ]
    for assignment, some in owed:
        send(assignment, some)
    return 0 if owed else LOOK_SECONDS


def send(assignment: Assignment, owed: list[tuple[Grade, str, str]]) -> None:
    from webapp.courses.lti.protocol import Client, Unreachable

    with store().read() as db:
        platform = PLATFORMS.first(db, id=courses.course_called(db, assignment.course).platform)
    if platform is None:  # it has just been disconnected
        return
    client = Client(store(), platform)
    is_final = assignment.released or not any(
        each.answer_points for each in assignment.plans.values()
    )
    for grade, _, user in owed:
        try:
            if not user:
                raise Refusal(NO_USER)
            client.send(assignment.line_item, user, grade.shown, out_of(assignment), is_final)
        except Unreachable as fault:
            store().write(put_off, grade, str(fault), assignment=assignment.code)
            # In case the fault is with this score after all, the others go first next time.
            store().write(put_off, grade, str(fault), 1, sheet=grade.sheet)
            return
        except Refusal as fault:
            store().write(put_off, grade, str(fault), sheet=grade.sheet)
        else:
            done = {"sent": grade.changes, "failures": 0, "trouble": ""}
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
