"""Who this browser is, as a student: signing it in and out, and whose its new work is.

The cookie's `member` is the student whose course it last used.
"""

from collections.abc import Callable

from flask import session
from sqlalchemy import Connection

from webapp.people import persons
from webapp.people.browser import current_device
from webapp.storage import people
from webapp.storage.homework import end_previews
from webapp.storage.people import Person
from webapp.web.database import store

STAFF_PROOFS = ("instructor", "staff")  # in the cookie


def current_person() -> str:
    """The owner of new work done outside a class. Do not call it inside a read."""
    device, member = current_device(), session.get("member")
    student = store().fetch(people.now_called, device, member) if member else None
    return student or device


def is_staff() -> bool:
    return any(name in session for name in STAFF_PROOFS)


def use_course_of(member: str) -> None:
    """Make what this browser plays alone belong to that student. Staff keep their own."""
    if session.get("member") != member and not is_staff():
        session["member"] = member


def sign_in_student(find: Callable[[Connection], Person]) -> None:
    """Signs in to whom `find` gives, in the same write job.

    Any staff are signed out, and what they did on this browser does not become the student's.
    """
    device, was_staff = current_device(), is_staff()

    def job(db: Connection) -> tuple[str, str]:
        student = find(db)
        if was_staff:
            end_previews(db, member=device)
        return persons.sign_in(db, device, student, takes_visitor=not was_staff), student.id

    session["player"], session["member"] = store().write(job)
    for name in STAFF_PROOFS:
        session.pop(name, None)


def sign_out_students() -> None:
    """Sign this device out of every course and seat, since one student may have had several."""
    store().write(people.DEVICES.delete, device=current_device())
    session.pop("member", None)
