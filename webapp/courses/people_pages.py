"""The lists of a course's students and staff, and what an instructor can do about one person."""

from typing import Any

from flask import Response, g, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import enrolment, removal
from webapp.courses.matching import directory_of
from webapp.courses.pages import (
    STUDENT,
    Form,
    Line,
    assistants,
    instructors,
    page,
    require_fresh,
    require_sure,
    student_in,
)
from webapp.courses.roster_pages import personal_link
from webapp.courses.student_lists import LONGEST_CELL
from webapp.people import persons
from webapp.people.names import as_name, searchable
from webapp.storage import attendance, courses, grades, homework, schema
from webapp.storage.people import IDENTIFIERS, IS_STAFF, PEOPLE, Particulars, Person, doubles_in
from webapp.web.addresses import secure_site, students_site
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.parsing import form_as
from webapp.web.sign_in import sign_in_staff
from webapp.web.submissions import submission_id

MOST_STAFF = 100


class Details(Form, str_max_length=LONGEST_CELL):
    name: Line = Field(min_length=1, title="the name")
    number: Line = Field("", title="the student ID")
    login: Line = Field("", title="the user name")
    email: Line = Field("", title="the email address")
    section: Line = Field("", title="the section")


def search(db: Connection, course: str) -> dict[str, Any]:
    """What class_table.html needs: all the students, and those that the page's search picks out."""
    query = {name: request.args.get(name, "") for name in ("name", "section", "dropped")}
    everyone = courses.students_of(db, course)
    key = searchable(query["name"])
    found = [
        each
        for each in everyone
        if each.dropped == bool(query["dropped"])
        if not query["section"] or query["section"] in each.sections
        if not key or key in searchable(f"{each.name} {each.number} {each.login} {each.email}")
    ]
    one_of_each = {each.section: each for each in everyone}
    return {
        "query": query,
        "everyone": everyone,
        "sections": sorted({section for each in one_of_each.values() for section in each.sections}),
        "found": found,
    }


@assistants.get("/students", STUDENT + "/merge")
def students(db: Connection, course: str, member_id: str = "") -> str:
    """Lists the students. With one of them, the list is for choosing the other half of a merge."""
    return page(
        "students",
        merging=member_id and student_in(db, course, member_id),
        idle=len(homework.idle_joiners(db, course)),
        doubles=doubles_in(db, course),
        **search(db, course),
    )


@instructors.post("/idle-students/delete")
def erase_idle(course: str) -> Response:
    require_sure()
    store().erase(removal.delete_all_idle, course)
    return see_other(".students")


@assistants.get(STUDENT)
def student(db: Connection, course: str, student: Person) -> str:
    return page(
        "student",
        shape=Details,
        further=IDENTIFIERS.all(db, person=student.id),
        link=personal_link(student, students_site()),
        assignments=homework.assignments_in(db, course),
        points=grades.points_in(db, member=student.id),
        meetings=attendance.meetings_of(db, course, student.id),
    )


@instructors.post(STUDENT)
def change_student(db: Connection, course: str, student: Person) -> Response:
    details = dict(form_as(Details))
    wanted = student._replace(**details)
    require_fresh(student.particulars, wanted.particulars)
    # An ID that they shared already must not stop a change to something else.
    new = Particulars(**dict(details.items() - student._asdict().items()))
    found = directory_of(db, course, schema.people.c.id != student.id).match(new)
    if found.shares != "name":
        raise Refusal(
            f"{found.alike[0].name} has that ID or address already. "
            "If they are the same person, merge them."
        )
    enrolment.save(db, wanted)
    return see_other(".student", saved=1)


@instructors.post("/people/<member_id>/<any(drop, readmit, reset, assistant, instructor):action>")
def change_access(course: str, member_id: str, action: str) -> Response:
    is_me = any(each.id == member_id for each in g.staff.members)
    if is_me and action != "reset":
        raise Refusal("Only another instructor can remove you, or change your role.")

    def job(db: Connection) -> Person:
        member = PEOPLE.one(
            db, "That person is no longer in this course.", course=course, id=member_id
        )
        if action in ("assistant", "instructor"):
            if member.role != "student":
                PEOPLE.change(db, {"role": action}, id=member_id)
            return member
        if action != "reset":
            enrolment.save(db, member._replace(dropped=action == "drop"))
        if member.role != "student":
            homework.end_previews(db, assignment=homework.ASSIGNMENTS.keys(course=course))
        keeps_code = member.role == "student" and action != "reset"
        return member if keeps_code else persons.reset_code(db, member)

    member = store().write(job)
    if is_me:
        sign_in_staff(member)
    return see_other(".student" if member.role == "student" else ".staff")


@instructors.post(STUDENT + "/delete")
def erase_student(course: str, member_id: str) -> Response:
    require_sure()
    if member := store().fetch(PEOPLE.first, course=course, id=member_id, role="student"):
        removal.erase_tables(store(), id=member.id)
        store().erase(removal.delete_student, member)
    return see_other(".students")


@instructors.get("/staff")
def staff(db: Connection, course: str) -> str:
    return page("staff", staff=PEOPLE.all(db, IS_STAFF, course=course), site=secure_site())


@instructors.post("/staff")
def invite(db: Connection, course: str) -> Response:
    named = Particulars(as_name(request.form.get("name", ""), enrolment.LONGEST_NAME))
    member = persons.new_person(course, "assistant", named)._replace(id=submission_id())
    if PEOPLE.count(db, IS_STAFF, course=course, dropped=False) >= MOST_STAFF:
        raise Refusal(f"A course may have {MOST_STAFF} staff.")
    if not PEOPLE.count(db, id=member.id):
        PEOPLE.insert(db, member)
    return see_other(".staff")
