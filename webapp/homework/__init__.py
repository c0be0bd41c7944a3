"""Homework: assignments that the server scores, and their gradebook."""

from flask import Blueprint

from webapp.homework import assignments, deadlines, entrance, gradebook, roster, task_pages, writing
from webapp.homework.settings import LONGEST_LINE
from webapp.web.pages import PAGE
from webapp.web.sign_in import require_instructor

teach = Blueprint("teach", __name__, url_prefix="/teach/homework")
teach.before_request(require_instructor)
for pages in (assignments, gradebook, roster):
    teach.register_blueprint(pages.blueprint)

blueprint = Blueprint("homework", __name__)
blueprint.context_processor(
    lambda: {"deadlines": deadlines, "longest_line": LONGEST_LINE, "page_size": PAGE}
)
for child in (teach, entrance.blueprint, task_pages.blueprint, writing.blueprint):
    blueprint.register_blueprint(child)
