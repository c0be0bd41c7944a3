"""Static files, packed once and kept in memory. A whole hall asks for them in the same minute."""

import gzip
import zlib
from functools import cache
from mimetypes import MimeTypes
from pathlib import Path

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
        *("js/page.js", "js/requests.js", "js/presses.js", "js/boards.js", "js/rates.js"),
        *("js/stored.js", "js/drafts.js", "js/last-room.js", "js/outbox.js"),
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
FOR_GOOD = {"Cache-Control": "public, max-age=31536000", "Vary": "Accept-Encoding"}
TYPES = MimeTypes()  # Python's own. Windows' registry may call a script plain text
TYPES.add_type("font/woff2", ".woff2")


@cache
def packed(name: str) -> tuple[bytes, bytes]:
    """A file's or a bundle's content without its comments and spaces, and the same gzipped."""
    ending = Path(name).suffix
    shrink = SHRINKERS.get(ending, bytes)
    content = (b";\n" if ending == ".js" else b"").join(
        (bytes if part.startswith("vendor/") else shrink)((STATIC / part).read_bytes())
        for part in BUNDLES.get(name, [name])
    )
    return content, gzip.compress(content, mtime=0)


def install(app: Flask) -> None:
    @app.get("/static/<path:filename>")
    @in_lane("files")
    def static(filename: str) -> Response:
        if filename not in FILES and filename not in BUNDLES:
            abort(404)
        content, gzipped = packed(filename)
        response = Response(content, headers=FOR_GOOD, mimetype=TYPES.guess_type(filename)[0])
        if len(gzipped) < len(content) and request.accept_encodings["gzip"]:
            response.data, response.content_encoding = gzipped, "gzip"
        return response

    @app.template_global()
    @cache
    def asset(name: str) -> str:
        """A static file's URL. It changes with the content, so browsers may keep it for good."""
        return url_for("static", filename=name, v=f"{zlib.crc32(packed(name)[0]):x}")
