"""A course: its roster, staff, assignments, marking and grades."""

from flask import Blueprint, current_app, g, request
from flask.blueprints import BlueprintSetupState

from webapp.courses import (
    assignment_pages,
    attendance_pages,
    course_pages,
    filling_pages,
    grade_pages,
    marking,
    merge_pages,
    people_pages,
    roster_pages,
    sheet_pages,
    task_editor,
)
from webapp.courses.grading import add_missing_totals
from webapp.storage.courses import course_called
from webapp.web.database import store
from webapp.web.sign_in import require_staff

blueprint = Blueprint("courses", __name__, url_prefix="/teach/courses")
blueprint.before_request(require_staff)


@blueprint.before_request
def find_course() -> None:
    if course := (request.view_args or {}).get("course"):
        g.course = store().fetch(course_called, course)


@blueprint.url_defaults
def stay_in_course(endpoint: str, values: dict[str, object]) -> None:
    """Lets a link leave out the course, assignment, task or student that its page is about."""
    if "course" in g:
        known = {**(request.view_args or {}), "course": g.course.id}
        needed = set(known).intersection(
            *(rule.arguments for rule in current_app.url_map.iter_rules(endpoint))
        )
        values.update((name, known[name]) for name in needed - values.keys())


@blueprint.record_once
def finish_upgrade(state: BlueprintSetupState) -> None:
    state.app.extensions["store"].write(add_missing_totals)


for part in (
    course_pages,
    people_pages,
    roster_pages,
    merge_pages,
    assignment_pages,
    task_editor,
    sheet_pages,
    marking,
    grade_pages,
    filling_pages,
    attendance_pages,
):
    blueprint.register_blueprint(part.blueprint)
