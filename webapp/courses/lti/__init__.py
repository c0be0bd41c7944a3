"""LTI 1.3: launches from a learning management system, its roster, and scores sent back to it."""

from flask import Blueprint

from webapp.courses.lti import course_pages, launches, platforms  # noqa: F401 - it adds pages

blueprint = Blueprint("lti", __name__)
for part in (launches, platforms):
    blueprint.register_blueprint(part.blueprint)
