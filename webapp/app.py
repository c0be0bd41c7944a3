"""Builds the Flask application."""

import mimetypes
from typing import Any

from flask import Flask, request
from flask_compress import Compress

from webapp import api, bodies, errors, health, homework, instructor, lab, pages, path, security
from webapp.rooms import console, guessing, phone, reports, roster
from webapp.rooms.codes import CodeConverter
from webapp.rooms.lessons import routes as lessons
from webapp.solo import games, home, replays
from webapp.storage import Store, space
from webapp.storage.keys import kept_secret

# Each has a `blueprint`.
PARTS = (home, games, replays, path, lab, phone, console, roster, lessons, reports, homework, api)

# Windows takes types from its registry, which may call these plain text.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class Arena(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Names the route and not the address, which may hold a replay's or a table's token."""
        self.logger.error("%s %s failed", request.method, request.url_rule, exc_info=exc_info)


def create_app(store: Store, public_url: str | None = None, lan_port: int | None = None) -> Flask:
    """Students are sent to `public_url`, or else to this machine's addresses on `lan_port`."""
    for ending, kind in TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Arena(__name__, root_path=str(pages.ROOT))
    app.config.update(PUBLIC_URL=public_url, CLASSROOM_PORT=lan_port)
    app.extensions["store"] = store
    app.url_map.converters["code"] = CodeConverter
    bodies.install(app)
    security.install(app, store.write(lambda db: kept_secret(db, "session")))
    instructor.install(app)
    guessing.install(app)
    space.install(app)
    errors.install(app)
    pages.install(app)
    app.config.update(
        COMPRESS_ALGORITHM="gzip", COMPRESS_LEVEL=3, COMPRESS_ALGORITHM_STREAMING="deflate"
    )
    Compress(app)
    for part in PARTS:
        app.register_blueprint(part.blueprint)
    health.install(app, store)
    return app
