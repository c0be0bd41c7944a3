"""Homework: assignments that the server scores, and their gradebook."""

from flask import Blueprint

from webapp.homework import assignments, deadlines, desk, door, gradebook, roster, writing
from webapp.homework.links import latest_assignment
from webapp.homework.settings import LONGEST_LINE
from webapp.homework.tasks import CHALLENGES
from webapp.instructor import require_instructor
from webapp.pages import PAGE
from webapp.play import solving

__all__ = ["blueprint", "latest_assignment"]

solving.count_as_built_in(variant.setup for each in CHALLENGES for variant in each.variants)

teach = Blueprint("teach", __name__, url_prefix="/teach/homework")
teach.before_request(require_instructor)
for pages in (assignments, gradebook, roster):
    teach.register_blueprint(pages.blueprint)

blueprint = Blueprint("homework", __name__)
blueprint.context_processor(
    lambda: {"deadlines": deadlines, "longest_line": LONGEST_LINE, "page_size": PAGE}
)
for child in (teach, door.blueprint, desk.blueprint, writing.blueprint):
    blueprint.register_blueprint(child)
