"""What the pages of a course share: their addresses, transactions and forms."""

import zlib
from collections.abc import Callable
from contextvars import copy_context
from inspect import signature
from typing import Annotated, Any, NamedTuple, TypeVar

from flask import Blueprint, Response, abort, current_app, g, render_template, request, url_for
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.tasks import task_in
from webapp.people.names import one_line
from webapp.people.staff import Rank
from webapp.spreadsheets.lists import MOST_ROWS
from webapp.storage.courses import course_called
from webapp.storage.errors import Stale
from webapp.storage.homework import ASSIGNMENTS, Assignment
from webapp.storage.people import PEOPLE, Person
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.sign_in import open_to, require_staff
from webapp.web.typed_numbers import TypedNumber

blueprint = Blueprint("courses", __name__, url_prefix="/teach/courses")
blueprint.before_request(require_staff)

ASSIGNMENT, STUDENT = "/assignments/<code:code>", "/students/<member_id>"
MOST_POINTS = 1000
LARGEST_FILE = 5_000_000  # bytes


def storable(typed: str) -> str:
    """The text with one character for a line break, and no NUL, which PostgreSQL refuses."""
    return typed.replace("\r\n", "\n").replace("\0", "").strip()


Answer = TypeVar("Answer")
View = TypeVar("View", bound=Callable[..., object])
Line = Annotated[str, BeforeValidator(one_line)]
Text = Annotated[str, AfterValidator(storable)]
Points = Annotated[TypedNumber, Field(ge=0, le=MOST_POINTS), AfterValidator(lambda n: round(n, 2))]


def assignment_in(db: Connection, course: str, code: str) -> Assignment:
    found = ASSIGNMENTS.first(db, course=course, code=code)
    return found or abort(404, "This course has no such assignment.")


def student_in(db: Connection, course: str, member_id: str) -> Person:
    found = PEOPLE.first(db, course=course, id=member_id, role="student")
    return found or abort(404, "That is not a student of this course.")


FINDERS: dict[str, Any] = {"assignment": assignment_in, "student": student_in, "task": task_in}


def supplied(function: Callable[..., Answer]) -> Answer:
    """Calls a function with what its parameters name: the request's own, or what a finder gives."""
    names = signature(function).parameters
    for name in FINDERS.keys() & names:
        g.known[name] = supplied(FINDERS[name])
    return function(**{name: g.known[name] for name in names if name in g.known})


def transacted(function: Callable[..., Answer]) -> Answer:
    """Runs a function that is `supplied` with `db` too. For a form, that is a write job."""

    def job(db: Connection) -> Answer:
        g.known["db"] = db
        return supplied(function)

    if request.method != "POST":
        return store().fetch(job)
    context = copy_context()  # the request, for the writer's thread
    return store().write(lambda db: context.run(job, db))


class Routes(NamedTuple):
    """Registers the views that a rank may use, at addresses inside a course.

    A view's parameters may name the variables of its address, and `db` with any of the `FINDERS`.
    With `db` it runs in one transaction, so then a form's view must be short.
    """

    rank: Rank

    def get(self, *rules: str, method: str = "GET") -> Callable[[View], View]:
        def register(view: View) -> View:
            run = transacted if "db" in signature(view).parameters else supplied

            @open_to(self.rank)
            def respond(**address: str) -> Any:
                g.course, g.known = store().fetch(course_called, address["course"]), address
                return run(view)

            for rule in rules:
                blueprint.add_url_rule(f"/<course>{rule}", view.__name__, respond, methods=[method])
            return view

        return register

    def post(self, *rules: str) -> Callable[[View], View]:
        return self.get(*rules, method="POST")


assistants, instructors = Routes(Rank.ASSISTANT), Routes(Rank.INSTRUCTOR)


@blueprint.context_processor
def page_facts() -> dict[str, object]:
    """Gives templates what the view was supplied with, and whether it is an instructor's."""
    if "course" not in g:
        return {}
    return {**g.known, "course": g.course, "leads": g.rank >= Rank.INSTRUCTOR}


@blueprint.url_defaults
def keep_address(endpoint: str, values: dict[str, object]) -> None:
    """Lets a link leave out the course, assignment, task or student that its page is about."""
    if request and (known := request.view_args) and endpoint.startswith(f"{request.blueprint}."):
        rules = current_app.url_map.iter_rules(endpoint)
        for name in set(known).intersection(*(rule.arguments for rule in rules)):
            values.setdefault(name, known[name])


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


def go(endpoint: str, **values: Any) -> Response:
    return go_to(url_for(endpoint, **values))


class Form(BaseModel, str_strip_whitespace=True):
    """A form's fields. The macro `inputs` labels them with their titles and descriptions."""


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
