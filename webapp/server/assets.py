"""Static files, packed once and kept in memory. A whole hall asks for them in the same minute."""

import gzip
import mimetypes
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from flask import Flask, Response, abort, request, url_for
from rcssmin import cssmin
from rjsmin import jsmin

from webapp.web.files import ROOT
from webapp.web.lanes import in_lane

STATIC = ROOT / "static"

# Each is sent as one file, which saves requests and compresses better.
BUNDLES = {
    "css/every-page.css": ["css/base.css", "css/play.css", "css/boards.css", "css/town.css"],
    "css/every-room.css": [
        "css/study.css",
        "css/exercises.css",
        "css/rooms.css",
        "css/room-games.css",
    ],
    "js/every-page.js": [
        *("js/page.js", "js/presses.js", "js/boards.js", "js/last-room.js", "js/rates.js"),
        *("js/stored.js", "js/drafts.js", "js/differences.js", "js/outbox.js"),
    ],
    "js/every-room.js": ["js/live.js", "js/exercises.js"],
    "js/updating.js": [
        "vendor/htmx-2.0.11.min.js",
        "vendor/idiomorph-ext-0.8.0.min.js",
        "js/omitted.js",
    ],
}
FILES = {path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.*")}
SHRINKERS = {".css": cssmin, ".js": jsmin}
# Windows takes types from its registry, which may call these plain text.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
FOR_GOOD = "public, max-age=31536000"


class Asset(NamedTuple):
    content: bytes
    gzipped: bytes
    mimetype: str


@cache
def packed(name: str) -> Asset:
    parts, ending = BUNDLES.get(name, [name]), Path(name).suffix
    shrink = SHRINKERS.get(ending, bytes)
    content = (b";\n" if ending == ".js" else b"").join(
        (bytes if part.startswith("vendor/") else shrink)((STATIC / part).read_bytes())
        for part in parts
    )
    mimetype = TYPES.get(ending) or mimetypes.guess_type(name)[0] or "application/octet-stream"
    return Asset(content, gzip.compress(content, mtime=0), mimetype)


@in_lane("files")
def send(filename: str) -> Response:
    if filename not in FILES and filename not in BUNDLES:
        abort(404)
    found, headers = packed(filename), {"Cache-Control": FOR_GOOD, "Vary": "Accept-Encoding"}
    if len(found.gzipped) < len(found.content) and request.accept_encodings["gzip"]:
        headers["Content-Encoding"] = "gzip"
        return Response(found.gzipped, headers=headers, mimetype=found.mimetype)
    return Response(found.content, headers=headers, mimetype=found.mimetype)


def install(app: Flask) -> None:
    @cache
    def asset(name: str) -> str:
        """A static file's URL. It changes with the content, so browsers may keep it for good."""
        return url_for("static", filename=name, v=f"{zlib.crc32(packed(name).content):x}")

    app.add_url_rule("/static/<path:filename>", "static", send)
    app.jinja_env.globals["asset"] = asset
