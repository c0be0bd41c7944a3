"""Who a launch is, in the course that it came from. These are write jobs."""

import time

from sqlalchemy import Connection

from game import Refusal
from webapp.courses import enrolment
from webapp.courses.course_pages import add_course
from webapp.courses.lti.claims import Launch
from webapp.courses.matching import directory_of
from webapp.people.persons import DROPPED, new_person
from webapp.storage import grades, schema
from webapp.storage.courses import COURSES, NONCES, Course, Nonce, course_called
from webapp.storage.homework import ASSIGNMENTS, SHEETS
from webapp.storage.people import DOUBLES, IDENTIFIERS, PEOPLE, Double, Particulars, Person

LOGIN_SECONDS = 600


def use_nonce(db: Connection, nonce: str) -> None:
    NONCES.delete(db, schema.nonces.c.used < time.time() - 2 * LOGIN_SECONDS)
    if NONCES.count(db, nonce=nonce):
        raise Refusal("That launch has been used already. Open the link in your LMS again.")
    NONCES.insert(db, Nonce(nonce, time.time()))


def course_of(db: Connection, launch: Launch) -> Course | None:
    return COURSES.first(db, platform=launch.platform, context=launch.context)


def admit(db: Connection, launch: Launch) -> Person | None:
    """The person whom a launch signs in, or None if no course is connected to the LMS's."""
    if not (course := course_of(db, launch)):
        return None
    for service in ("members_url", "line_items_url"):
        if address := getattr(launch, service):
            COURSES.change(db, {service: address}, id=course.id)
    known = PEOPLE.all(db, course=course.id, lms_user=launch.person.lms_user)
    member = (student_for if launch.role == "student" else staff_for)(db, course, launch, known)
    assignment = ASSIGNMENTS.first(db, course=course.id, lineage=launch.assignment)
    # With two links to one assignment, students' launches would send the scores back and forth.
    may_move = assignment and (not assignment.line_item or launch.role == "instructor")
    if assignment and may_move and launch.line_item not in ("", assignment.line_item):
        use_line_item(db, assignment.code, launch.line_item)
    return member


def use_line_item(db: Connection, code: str, address: str) -> None:
    ASSIGNMENTS.change(db, {"line_item": address}, code=code)
    SHEETS.change(db, {"submitted": None}, assignment=code)
    grades.send_again(db, grades.WAS_DUE, assignment=code)


def student_for(db: Connection, course: Course, launch: Launch, known: list[Person]) -> Person:
    """Finds or adds the student of a launch. `known` are those who have its user already."""
    if any(each.role != "student" and not each.dropped for each in known):
        raise Refusal("You are on this course’s staff, so use “Preview as a student” instead.")
    member = next((each for each in known if each.role == "student"), None)
    member = member or newcomer(db, course, launch.person)
    if member.dropped:
        raise Refusal(DROPPED)
    return member


def newcomer(db: Connection, course: Course, person: Particulars) -> Person:
    """The student whom an LMS's user surely is, or else a new one, who may be a double."""
    directory = directory_of(db, course.id)
    member, alike, _ = directory.match(person)
    if member:
        PEOPLE.change(db, {"lms_user": person.lms_user}, id=member.id)
        SHEETS.change(db, {"retry_at": 0}, member=member.id)
        return member
    enrolment.require_room(len(directory.members) + 1)
    member = new_person(course.id, "student", person)
    enrolment.admit(db, course.id, [member])
    DOUBLES.insert_all(db, (Double(member.id, each.id) for each in alike))
    return member


def staff_for(db: Connection, course: Course, launch: Launch, known: list[Person]) -> Person:
    """Staff start as assistants, since Moodle calls its non-editing teachers instructors too."""
    for each in known:
        if each.role == "student":  # which is what Moodle's roster calls such a teacher
            enrolment.save(db, each._replace(dropped=True))
    if not (member := next((each for each in known if each.role != "student"), None)):
        PEOPLE.insert(db, member := new_person(course.id, "assistant", launch.person))
    if member.dropped:
        raise Refusal("An instructor has removed you from this course’s staff.")
    return member


def connect(db: Connection, course: Course, launch: Launch) -> Person:
    """Connects a course to the LMS's, unless one is already. Whoever does so is an instructor."""
    if not course_of(db, launch):
        add_course(db, course)
        if course_called(db, course.id).platform:
            raise Refusal("That course is connected to another course in an LMS.")
        COURSES.change(db, {"platform": launch.platform, "context": launch.context}, id=course.id)
        PEOPLE.insert(db, new_person(course.id, "instructor", launch.person))
    member = admit(db, launch)
    assert member
    return member


def disconnect(db: Connection, course: str) -> None:
    """Forgets the LMS and its IDs, since another would have others for the same people."""
    blank = dict.fromkeys(("platform", "context", "members_url", "line_items_url"), "")
    COURSES.change(db, blank, id=course)
    PEOPLE.change(db, {"lms_user": ""}, course=course)
    IDENTIFIERS.delete(db, person=PEOPLE.keys(course=course), kind="lms_user")
    ASSIGNMENTS.change(db, {"line_item": ""}, course=course)
    SHEETS.change(db, {"failures": 0, "trouble": ""}, assignment=ASSIGNMENTS.keys(course=course))
