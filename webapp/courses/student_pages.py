"""An assignment, as its students see it."""

from flask import Blueprint

from webapp.courses import answer_form, entrance, task_pages

blueprint = Blueprint("homework", __name__)
for child in (entrance, task_pages, answer_form):
    blueprint.register_blueprint(child.blueprint)
