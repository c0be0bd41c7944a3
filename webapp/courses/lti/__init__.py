"""LTI 1.3: launches from a learning management system, its roster, and scores sent back to it."""

from flask import Blueprint

from webapp.courses.lti import course_pages, launches, platforms

blueprint = Blueprint("lti", __name__)
for part in (launches, platforms, course_pages):
    blueprint.register_blueprint(part.blueprint)
