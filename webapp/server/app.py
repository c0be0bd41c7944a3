"""Builds the Flask application."""

from typing import Any

from flask import Flask, request
from flask_compress import Compress
from werkzeug.routing import BaseConverter

from webapp import courses, home, manual
from webapp.courses import lti, quick_homework, student_home, visits
from webapp.courses.lti import framing
from webapp.exercises import proof_page
from webapp.exercises import routes as exercises
from webapp.lab import routes as lab
from webapp.people import instructor
from webapp.people.codes import as_code
from webapp.play import routes as play
from webapp.play.review import replays
from webapp.rooms import (
    api,
    console,
    friends,
    lesson_editor,
    pairing,
    phone,
    reports,
    roster,  # noqa: F401 - it adds pages to the console
    table_games,
    venue,  # noqa: F401 - it defines the venue that a room's work names
    wrong_codes,
)
from webapp.server import assets, bodies, compiling, errors, health, templating
from webapp.server.request_limits import LimitedRequest
from webapp.storage import Store
from webapp.storage.batched_tasks import take_turns
from webapp.storage.kept_secrets import kept_secret
from webapp.study.free_play import routes as solo
from webapp.study.free_play import two_learners
from webapp.study.practice import own_puzzles
from webapp.study.practice import routes as practice
from webapp.study.story import routes as path
from webapp.web import old_cookies, security, sign_in, size_limit, views
from webapp.web.files import ROOT

# Each has a `blueprint`.
PARTS = (
    home,
    sign_in,
    play,
    replays,
    solo,
    two_learners,
    path,
    lab,
    visits,
    exercises,
    proof_page,
    practice,
    own_puzzles,
    manual,
    phone,
    console,
    lesson_editor,
    reports,
    table_games,
    pairing,
    friends,
    api,
    courses,
    quick_homework,
    student_home,
    lti,
)


class CodeConverter(BaseConverter):
    """A room's code in an address, however it was typed."""

    def to_python(self, value: str) -> str:
        return as_code(value)


class Arena(Flask):
    request_class = LimitedRequest
    jinja_environment = compiling.Templates

    def log_exception(self, exc_info: Any) -> None:
        # The route and not the address, which may hold a replay's or a table's token.
        self.logger.error("%s %s failed", request.method, request.url_rule, exc_info=exc_info)


def create_app(store: Store, public_url: str | None = None, lan_port: int | None = None) -> Flask:
    """Build the application.

    Students are sent to `public_url`, or else to this machine's addresses on `lan_port`.
    """
    app = Arena(__name__, root_path=str(ROOT), static_folder=None)
    app.config.update(PUBLIC_URL=public_url, CLASSROOM_PORT=lan_port)
    app.extensions["store"] = store
    app.url_map.converters["code"] = CodeConverter
    app.before_request(take_turns)
    app.before_request(bodies.refuse_dropped)
    security.install(app, store.write(kept_secret, "session"))
    instructor.install(app)
    framing.install(app)
    wrong_codes.install(app)
    app.before_request(size_limit.refuse_when_full)
    app.before_request(old_cookies.upgrade)
    errors.install(app)
    templating.install(app)
    assets.install(app)
    health.install(app, store)
    app.config.update(
        COMPRESS_ALGORITHM="gzip",
        COMPRESS_LEVEL=3,
        COMPRESS_ALGORITHM_STREAMING="deflate",
        COMPRESS_EVALUATE_CONDITIONAL_REQUEST=False,
    )
    Compress(app)
    for part in PARTS:
        app.register_blueprint(part.blueprint)
    views.install(app)
    return app
