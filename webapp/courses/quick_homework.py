"""Sets homework with one short form, in a course that students join by an assignment's link."""

import time
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import assignment_pages, deadlines, first_lecture, second_lecture
from webapp.courses.course_pages import add_course
from webapp.courses.forms import Line, form_as
from webapp.courses.tasks import offered
from webapp.people.codes import new_code
from webapp.storage import courses, homework
from webapp.storage.courses import COURSES, Course
from webapp.storage.homework import ASSIGNMENTS, Assignment
from webapp.storage.plans import TaskPlan
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.sign_in import require_staff
from webapp.web.submissions import submission_id

blueprint = Blueprint("quick_homework", __name__, url_prefix="/teach/homework")
blueprint.before_request(require_staff)

FIRST_TITLE = "Online learning"  # of a new course


class QuickSettings(assignment_pages.Title):
    course: str = ""  # none for a new one
    asks_for: Line = Field(min_length=1, max_length=80, title="what students are asked for")
    deadline: str = ""
    zone: str = ""
    hints: bool = False


@blueprint.get("/new")
def new() -> str:
    is_second = request.args.get("lecture") == "2"
    with store().read() as db:
        return render_template(
            "courses/quick_homework.html",
            title="Online learning homework 2" if is_second else "Online learning homework",
            tasks=offered(db),
            usual=(second_lecture if is_second else first_lecture).USUAL,
            courses=courses.joined_by_link(db),
        )


@blueprint.post("/new")
def create() -> Response:
    """Set the homework. The same form, sent again, gives the same assignment."""
    asked, ticked = form_as(QuickSettings), set(request.form.getlist("task"))
    tasks = {e.slug: TaskPlan(e.points) for e in store().fetch(offered) if e.slug in ticked}
    if not ticked or len(tasks) < len(ticked):
        raise Refusal("Tick at least one of the tasks listed.")
    deadline = deadlines.from_field(asked.deadline, asked.zone)
    is_confirmed = "passed" in request.form
    code = new_code(assignment_pages.CODE_LENGTH, f"{submission_id()} {[*request.form.lists()]}")
    course, now = asked.course or submission_id(), time.time()
    assignment = Assignment(
        code,
        asked.title,
        tuple(tasks),
        asked.zone,
        asked.hints,
        now,
        deadline,
        course,
        code,
        plans=tasks,
        opens=min(deadlines.now(), (deadline or now + 60) - 60) // 60 * 60,
    )

    def job(db: Connection) -> None:
        if ASSIGNMENTS.count(db, code=code):
            return
        deadlines.require_ahead(deadline, is_confirmed)
        if not asked.course:
            add_course(db, Course(course, FIRST_TITLE, asked.zone, now))
        elif not courses.course_called(db, course).asks_for:
            raise Refusal("Students can no longer join that course by a link. Choose another.")
        COURSES.change(db, {"asks_for": asked.asks_for}, id=course)
        assignment_pages.add(db, assignment)
        assignment_pages.redraw_slides(db)

    store().write(job)
    return go_to(url_for("courses.assignments.show", course=course, code=code))


@blueprint.get("")
def to_the_courses() -> Response:
    return go_to(url_for("console.index"))


@blueprint.get("/<code:code>")
@blueprint.get("/<code:code>/settings")
@blueprint.get("/<code:code>/<any(gradebook):table>.<kind>", defaults={"page": "grade_pages.work"})
@blueprint.get("/<code:code>/answers/<slug>", defaults={"page": "marking.reading"})
@blueprint.get("/<code:code>/students/<member_id>", defaults={"page": "sheets.show"})
def to_its_course(code: str, page: str = "assignments.show", **named: str) -> Response:
    """Redirect to an assignment's page in its course, given only its code."""
    values: dict[str, Any] = {"course": store().fetch(homework.assignment_at, code).course, **named}
    return go_to(url_for(f"courses.{page}", code=code, **values))
