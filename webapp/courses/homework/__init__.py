"""Homework: assignments that the server scores, and their gradebook."""

from flask import Blueprint, abort, request

from webapp.courses.homework import assignments, entrance, gradebook, roster, task_pages, writing
from webapp.courses.homework.settings import LONGEST_LINE
from webapp.storage.homework import ASSIGNMENTS
from webapp.web.database import store
from webapp.web.sign_in import require_staff

teach = Blueprint("teach", __name__, url_prefix="/teach/homework")
teach.before_request(require_staff)


@teach.before_request
def leave_courses_alone() -> None:
    """Their assignments have pages of their own."""
    code = (request.view_args or {}).get("code")
    if (found := code and store().fetch(ASSIGNMENTS.first, code=code)) and found.course:
        abort(404, "That assignment is part of a course. Open it from the course’s page.")


for pages in (assignments, gradebook, roster):
    teach.register_blueprint(pages.blueprint)

blueprint = Blueprint("homework", __name__)
blueprint.context_processor(lambda: {"longest_line": LONGEST_LINE})
for child in (teach, entrance.blueprint, task_pages.blueprint, writing.blueprint):
    blueprint.register_blueprint(child)
