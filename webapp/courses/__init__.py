"""A course: its roster, staff, assignments, marking and grades."""

from flask import Blueprint, g, request

from webapp.courses import (
    assignments,
    grade_pages,
    marking,
    pages,
    people,
    roster_pages,
    sheets,
    task_editor,
)
from webapp.storage.courses import course_called
from webapp.web.database import store
from webapp.web.sign_in import require_staff

blueprint = Blueprint("courses", __name__, url_prefix="/teach/courses")
blueprint.before_request(require_staff)


@blueprint.before_request
def find_course() -> None:
    if course := (request.view_args or {}).get("course"):
        g.course = store().fetch(course_called, course)


for part in (pages, people, roster_pages, assignments, task_editor, sheets, marking, grade_pages):
    blueprint.register_blueprint(part.blueprint)
