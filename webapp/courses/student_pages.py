"""An assignment, as its students see it."""

from flask import Blueprint

from webapp.courses import answer_form, entrance, task_pages
from webapp.web.size_limit import for_a_class, saves

blueprint = Blueprint("homework", __name__)
saves(for_a_class)(blueprint)
for child in (entrance, task_pages, answer_form):
    blueprint.register_blueprint(child.blueprint)
