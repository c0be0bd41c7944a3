"""What the pages of a course share: their addresses and forms."""

import zlib
from typing import Annotated, Any

from flask import Blueprint, g, render_template, request
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.tasks import task_in
from webapp.people.names import one_line
from webapp.people.staff import Rank
from webapp.spreadsheets.lists import MOST_ROWS
from webapp.storage.courses import course_called
from webapp.storage.errors import Stale
from webapp.storage.homework import ASSIGNMENTS, SHEETS, Assignment, Sheet
from webapp.storage.people import PEOPLE, Person
from webapp.web.database import store
from webapp.web.pages import own_address
from webapp.web.parsing import field_schemas
from webapp.web.sign_in import Routes, require_staff
from webapp.web.typed_numbers import TypedNumber
from webapp.web.views import FINDERS

blueprint = Blueprint("courses", __name__, url_prefix="/teach/courses")
blueprint.before_request(require_staff)

ASSIGNMENT, STUDENT = "/assignments/<code:code>", "/students/<member_id>"
MOST_POINTS = 1000
LARGEST_FILE = 5_000_000  # bytes


def storable(typed: str) -> str:
    """The text with one character for a line break, and no NUL, which PostgreSQL refuses."""
    return typed.replace("\r\n", "\n").replace("\0", "").strip()


Line = Annotated[str, BeforeValidator(one_line)]
Text = Annotated[str, AfterValidator(storable)]
Points = Annotated[TypedNumber, Field(ge=0, le=MOST_POINTS), AfterValidator(lambda n: round(n, 2))]


def assignment_in(db: Connection, course: str, code: str) -> Assignment:
    return ASSIGNMENTS.one(db, "This course has no such assignment.", course=course, code=code)


def student_in(db: Connection, course: str, member_id: str) -> Person:
    return PEOPLE.one(
        db, "That is not a student of this course.", course=course, id=member_id, role="student"
    )


def sheet_of(db: Connection, assignment: Assignment, student: Person) -> Sheet:
    return SHEETS.one(
        db, "That student is being erased.", assignment=assignment.code, member=student.id
    )


def next_page() -> str | None:
    return own_address(request.values.get("next", ""))


FINDERS.update(
    assignment=assignment_in, student=student_in, own_sheet=sheet_of, task=task_in, onward=next_page
)


assistants = Routes(blueprint, "/<course>", Rank.ASSISTANT)
instructors = assistants._replace(rank=Rank.INSTRUCTOR)


@blueprint.before_request
def find_course() -> None:
    if course := (request.view_args or {}).get("course"):
        g.course = store().fetch(course_called, course)


@blueprint.context_processor
def page_facts() -> dict[str, object]:
    """Gives templates the course, and whether the page is an instructor's."""
    return {"course": g.course, "leads": g.rank >= Rank.INSTRUCTOR} if "course" in g else {}


@blueprint.url_value_preprocessor
def allow_file(*_: object) -> None:
    """Raises the size limit for a list of students, before the CSRF check reads the form."""
    if request.path.endswith(("/roster", "/roster/confirm", "/grades")):
        # A file's cells take more room when they come back in the form that confirms them.
        most = LARGEST_FILE * (1 if request.mimetype == "multipart/form-data" else 4)
        request.max_content_length = request.max_form_memory_size = most
        request.max_form_parts = 3 * MOST_ROWS  # a row may have a tick and a question


def page(name: str, /, **context: object) -> str:
    return render_template(f"courses/{name}.html", **context)


class Form(BaseModel, str_strip_whitespace=True):
    """A form's fields. The macro `inputs` labels them with their titles and descriptions."""

    @classmethod
    def inputs(cls) -> Any:
        return field_schemas(cls)


class Titled(Form):
    title: Line = Field(min_length=1, max_length=80, title="the title")


def version_of(value: object) -> str:
    return str(zlib.crc32(str(value).encode()))


def require_fresh(stored: object, wanted: object = None) -> None:
    """Refuses a form drawn from older values, unless it changes nothing, as a copy would."""
    if request.form.get("seen") != version_of(stored) and wanted != stored:
        raise Stale("Not saved: this was changed after you opened the page. Reload it to see how.")


def require_sure() -> None:
    if "sure" not in request.form:
        raise Refusal("Tick the box to confirm that.")
