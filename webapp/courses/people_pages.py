"""The lists of a course's students and staff, and what an instructor can do about one person."""

from typing import NamedTuple

from flask import Blueprint, Response, abort, g, render_template, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import enrolment, removal
from webapp.courses.forms import Line, TrimmedForm, form_as, go, require_fresh, require_sure
from webapp.courses.matching import directory_of
from webapp.courses.roster_pages import personal_link
from webapp.courses.student_lists import LONGEST_CELL
from webapp.people import persons
from webapp.people.names import as_name, searchable
from webapp.people.staff import Rank
from webapp.storage import attendance, courses, grades, homework, schema
from webapp.storage.homework import ASSIGNMENTS
from webapp.storage.people import IDENTIFIERS, IS_STAFF, PEOPLE, Particulars, Person, doubles_in
from webapp.web.addresses import secure_site, students_site
from webapp.web.database import store
from webapp.web.pages import PAGE, page_asked_for
from webapp.web.sign_in import open_to, sign_in_staff
from webapp.web.submissions import submission_id

blueprint = Blueprint("people", __name__, url_prefix="/<course>")

MOST_STAFF = 100


class Details(TrimmedForm):
    name: Line = Field(min_length=1, max_length=LONGEST_CELL, title="the name")
    number: Line = Field("", max_length=LONGEST_CELL, title="the student ID")
    login: Line = Field("", max_length=LONGEST_CELL, title="the user name")
    email: Line = Field("", max_length=LONGEST_CELL, title="the email address")
    section: Line = Field("", max_length=LONGEST_CELL, title="the section")


class Selection(NamedTuple):
    """The students that a page's search picks out."""

    shown: list[Person]
    page: int
    found: int
    enrolled: int
    dropped: int
    sections: list[str]
    query: dict[str, str]


def selection(db: Connection, course: str) -> Selection:
    query = {name: request.args.get(name, "") for name in ("name", "section", "dropped")}
    everyone = courses.students_of(db, course)
    key, page = searchable(query["name"]), page_asked_for()
    found = [
        each
        for each in everyone
        if each.dropped == bool(query["dropped"]) and query["section"] in ("", *each.sections)
        if not key or key in searchable(f"{each.name} {each.number} {each.login} {each.email}")
    ]
    dropped = sum(each.dropped for each in everyone)
    sections = sorted({section for each in everyone for section in each.sections})
    shown = found[PAGE * (page - 1) : PAGE * page]
    return Selection(shown, page, len(found), len(everyone) - dropped, dropped, sections, query)


@blueprint.get("/students")
@blueprint.get("/students/<member_id>/merge")
@open_to(Rank.ASSISTANT)
def students(course: str, member_id: str = "") -> str:
    """Lists the students. With one of them, the list is for choosing the other half of a merge."""
    with store().read() as db:
        return render_template(
            "courses/students.html",
            chosen=selection(db, course),
            merging=member_id and student_called(db, course, member_id),
            idle=len(homework.idle_joiners(db, course)),
            doubles=doubles_in(db, course),
        )


@blueprint.post("/idle-students/delete")
@open_to(Rank.INSTRUCTOR)
def delete_idle(course: str) -> Response:
    require_sure()
    store().erase(removal.delete_all_idle, course)
    return go(".students")


def student_called(db: Connection, course: str, member_id: str) -> Person:
    if (member := courses.member_called(db, course, member_id)).role != "student":
        abort(404, "That is not a student of this course.")
    return member


@blueprint.get("/students/<member_id>")
@open_to(Rank.ASSISTANT)
def student(course: str, member_id: str) -> str:
    with store().read() as db:
        member = student_called(db, course, member_id)
        return render_template(
            "courses/student.html",
            member=member,
            further=IDENTIFIERS.all(
                db, schema.identifiers.c.kind.in_(("number", "login", "email")), person=member.id
            ),
            link=personal_link(member, students_site()),
            assignments=ASSIGNMENTS.all(db, course=course)[::-1],
            points=grades.points_in(db, course, [member.id]),
            meetings=attendance.meetings_of(db, course),
        )


@blueprint.post("/students/<member_id>")
@open_to(Rank.INSTRUCTOR)
def edit(course: str, member_id: str) -> Response:
    details, seen = form_as(Details).model_dump(), request.form.get("seen", "")

    def job(db: Connection) -> None:
        member = student_called(db, course, member_id)
        wanted = member._replace(**details)
        require_fresh(seen, member.particulars, wanted.particulars)
        # An ID that they shared already must not stop a change to something else.
        new = {name: value for name, value in details.items() if value != getattr(member, name)}
        others = directory_of(db, course, schema.people.c.id != member.id)
        if (found := others.match(Particulars(**new))).shares != "name":
            raise Refusal(
                f"{found.alike[0].name} has that ID or address already. "
                "If they are the same person, merge them."
            )
        enrolment.save(db, wanted)

    store().write(job)
    return go(".student", saved=1)


@blueprint.post("/people/<member_id>/<any(drop, readmit, reset, assistant, instructor):action>")
@open_to(Rank.INSTRUCTOR)
def change(course: str, member_id: str, action: str) -> Response:
    is_me = any(each.id == member_id for each in g.staff.members)
    if is_me and action != "reset":
        raise Refusal("Only another instructor can remove you, or change your role.")

    def job(db: Connection) -> Person:
        member = courses.member_called(db, course, member_id)
        if action in ("assistant", "instructor"):
            if member.role != "student":
                PEOPLE.change(db, {"role": action}, id=member_id)
            return member
        if action != "reset":
            enrolment.save(db, member._replace(dropped=action == "drop"))
        if action == "reset" or member.role != "student":
            persons.reset_code(db, member)
        if member.role != "student":
            removal.end_previews(db, course)
        return courses.member_called(db, course, member_id)

    member = store().write(job)
    if is_me:
        sign_in_staff(member)
    return go(".student") if member.role == "student" else go(".staff_list")


@blueprint.post("/students/<member_id>/delete")
@open_to(Rank.INSTRUCTOR)
def delete(course: str, member_id: str) -> Response:
    require_sure()
    if member := store().fetch(PEOPLE.first, course=course, id=member_id, role="student"):
        removal.erase_student(store(), member)
    return go(".students")


@blueprint.get("/staff")
@open_to(Rank.INSTRUCTOR)
def staff_list(course: str) -> str:
    everyone = store().fetch(PEOPLE.all, IS_STAFF, course=course)
    return render_template("courses/staff.html", staff=everyone, site=secure_site())


@blueprint.post("/staff")
@open_to(Rank.INSTRUCTOR)
def invite(course: str) -> Response:
    named = Particulars(as_name(request.form.get("name", ""), enrolment.LONGEST_NAME))
    member = persons.new_person(course, "assistant", named)._replace(id=submission_id())

    def job(db: Connection) -> None:
        if PEOPLE.count(db, IS_STAFF, course=course, dropped=False) >= MOST_STAFF:
            raise Refusal(f"A course may have {MOST_STAFF} staff.")
        if not PEOPLE.count(db, id=member.id):
            PEOPLE.insert(db, member)

    store().write(job)
    return go(".staff_list")
