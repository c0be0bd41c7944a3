"""Sets homework with one short form, in a course that students join by an assignment's link."""

from flask import Blueprint, Response, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import assignment_pages, deadlines, first_lecture, second_lecture
from webapp.courses.course_pages import add_course
from webapp.courses.pages import Line, Titled, page
from webapp.courses.tasks import offered
from webapp.storage import courses, homework
from webapp.storage.plans import TaskPlan
from webapp.web.pages import see_other
from webapp.web.parsing import form_as
from webapp.web.sign_in import require_staff
from webapp.web.submissions import submission_id

blueprint = Blueprint("quick_homework", __name__, url_prefix="/teach/homework")
blueprint.before_request(require_staff)

FIRST_TITLE = "Online learning"  # of a new course


class QuickSettings(Titled):
    course: str = ""  # none for a new one
    asks_for: Line = Field(min_length=1, max_length=80, title="what students are asked for")
    deadline: str = ""
    zone: deadlines.Zone = ""
    hints: bool = False


@blueprint.get("/new")
def new(db: Connection) -> str:
    is_second = request.args.get("lecture") == "2"
    return page(
        "quick_homework",
        suggested_title=f"{FIRST_TITLE} homework" + " 2" * is_second,
        tasks=offered(db),
        usual=(second_lecture if is_second else first_lecture).USUAL,
        courses=courses.COURSES.all(db, courses.BY_LINK),
    )


@blueprint.post("/new")
def create(db: Connection) -> Response:
    """Set the homework. The same form, sent again, gives the same assignment."""
    asked, ticked = form_as(QuickSettings), set(request.form.getlist("task"))
    plans = {e.slug: TaskPlan(e.points) for e in offered(db) if e.slug in ticked}
    if not ticked or len(plans) < len(ticked):
        raise Refusal("Tick at least one of the tasks listed.")
    deadline, now = deadlines.from_field(asked.deadline, asked.zone), deadlines.now()
    deadlines.require_ahead(deadline)
    course, seed = asked.course or submission_id(), f"{submission_id()} {[*request.form.lists()]}"
    assignment = assignment_pages.draft_of(asked.title, course, asked.zone, seed)._replace(
        tasks=tuple(plans),
        plans=plans,
        hints=asked.hints,
        deadline=deadline,
        opens=min(now, deadline - 60 if deadline else now) // 60 * 60,
    )
    if not asked.course:
        add_course(db, courses.Course(course, FIRST_TITLE, asked.zone, now))
    elif not courses.course_called(db, course).asks_for:
        raise Refusal("Students can no longer join that course by a link. Choose another.")
    courses.COURSES.change(db, {"asks_for": asked.asks_for}, id=course)
    assignment_pages.add(db, assignment)
    assignment_pages.redraw_slides(db)
    return see_other("courses.assignment", course=course, code=assignment.code)


@blueprint.get("")
def to_the_courses() -> Response:
    return see_other("console.index")


@blueprint.get("/<code:code>")
@blueprint.get("/<code:code>/settings")
@blueprint.get("/<code:code>/<any(gradebook):table>.<kind>", defaults={"view": "download_work"})
@blueprint.get("/<code:code>/answers/<slug>", defaults={"view": "answers"})
@blueprint.get("/<code:code>/students/<member_id>", defaults={"view": "sheet"})
def to_its_course(db: Connection, code: str, view: str = "assignment") -> Response:
    """Redirect to an assignment's page in its course, given only its code."""
    return see_other(f"courses.{view}", course=homework.assignment_at(db, code).course)
