"""What the pages of a course share."""

import zlib
from collections.abc import Callable
from contextvars import copy_context
from functools import wraps
from typing import Annotated, Any, TypeVar

from flask import Response, g, request, url_for
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.written_answers import storable
from webapp.people.names import one_line
from webapp.spreadsheets.lists import MOST_ROWS
from webapp.storage.errors import Missing, Stale
from webapp.storage.homework import ASSIGNMENTS, Assignment
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.parsing import Shape, parsed
from webapp.web.typed_numbers import TypedNumber

MOST_POINTS = 1000
LARGEST_FILE = 5_000_000  # bytes

Answer = TypeVar("Answer")

Line = Annotated[str, BeforeValidator(one_line)]
Text = Annotated[str, AfterValidator(storable)]
Points = Annotated[TypedNumber, Field(ge=0, le=MOST_POINTS), AfterValidator(lambda n: round(n, 2))]


class TrimmedForm(BaseModel, str_strip_whitespace=True):
    pass


def form_as(shape: type[Shape]) -> Shape:
    return parsed(shape, request.form.to_dict())


def go(endpoint: str, **values: Any) -> Response:
    """Redirects to another page of the same course."""
    return go_to(url_for(endpoint, course=g.course.id, **values))


def assignment_in(db: Connection, course: str, code: str) -> Assignment:
    if not (found := ASSIGNMENTS.first(db, course=course, code=code)):
        raise Missing("This course has no such assignment.")
    return found


def with_assignment(view: Callable[..., Answer]) -> Callable[..., Answer]:
    """Runs a view in one transaction, and gives it that and the assignment in its address.

    A form's view runs as a write job, so it must be short.
    """

    @wraps(view)
    def run(course: str, code: str, **named: str) -> Answer:
        def job(db: Connection) -> Answer:
            return view(db, assignment_in(db, course, code), **named)

        if request.method == "POST":
            context = copy_context()  # the request, for the writer's thread
            return store().write(lambda db: context.run(job, db))
        return store().fetch(job)

    return run


def version_of(*values: object) -> str:
    return str(zlib.crc32(repr(values).encode()))


def require_fresh(seen: str, stored: object, wanted: object) -> None:
    """Refuses a form drawn from older values, unless it changes nothing, as a copy would."""
    if seen != version_of(stored) and wanted != stored:
        raise Stale("Not saved: this was changed after you opened the page. Reload it to see how.")


def require_sure() -> None:
    if "sure" not in request.form:
        raise Refusal("Tick the box to confirm that.")


def allow_file(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """Raises the size limit. It is a `url_value_preprocessor`, to run before the CSRF check."""
    # A file's cells take more room when they come back in the form that confirms them.
    most = LARGEST_FILE * (1 if request.mimetype == "multipart/form-data" else 4)
    request.max_content_length = request.max_form_memory_size = most
    request.max_form_parts = 3 * MOST_ROWS  # a row may have a tick and a question
