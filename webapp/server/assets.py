"""Static files, packed once and kept in memory. A whole hall asks for them in the same minute."""

import gzip
import zlib
from functools import cache
from mimetypes import MimeTypes

from flask import Flask, Response, abort, request, url_for
from rcssmin import cssmin
from rjsmin import jsmin

from webapp.web.files import ROOT
from webapp.web.lanes import in_lane

STATIC = ROOT / "static"

# Each is sent as one file, which saves requests and compresses better. Its parts lie beside it.
BUNDLES = {
    "css/every-page.css": "base play boards town study preview",
    "css/every-room.css": "exercises rooms room-games",
    "js/every-page.js": "page requests presses boards rates stored drafts last-room outbox sign-in",
    "js/every-room.js": "live exercises",
    "js/updating.js": "../vendor/htmx-2.0.11.min ../vendor/idiomorph-ext-0.8.0.min omitted",
}
FILES = {path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.*")}
SHRINKERS = {".css": cssmin, ".js": jsmin}
FOR_GOOD = {"Cache-Control": "public, max-age=31536000", "Vary": "Accept-Encoding"}
TYPES = MimeTypes()  # Python's own. Windows' registry may call a script plain text
TYPES.add_type("font/woff2", ".woff2")


@cache
def packed(name: str) -> tuple[bytes, bytes]:
    """A file's or a bundle's content without its comments and spaces, and the same gzipped."""
    path = STATIC / name
    shrink = SHRINKERS.get(path.suffix, bytes)
    content = (b";\n" if path.suffix == ".js" else b"").join(
        (bytes if part.endswith(".min") else shrink)(
            (path.parent / (part + path.suffix)).read_bytes()
        )
        for part in BUNDLES.get(name, path.stem).split()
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
