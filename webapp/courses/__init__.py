"""A course: its roster, staff, assignments, marking and grades."""

from webapp.courses import (  # noqa: F401 - they register their pages and the venue
    assignment_pages,
    course_pages,
    filling_pages,
    grade_pages,
    marking,
    merge_pages,
    mistakes,
    people_pages,
    roster_pages,
    sheet_pages,
    task_editor,
    task_pages,
    venue,
)
from webapp.courses.grading import add_missing_totals
from webapp.courses.pages import blueprint as blueprint

blueprint.record_once(lambda state: state.app.extensions["store"].write(add_missing_totals))
