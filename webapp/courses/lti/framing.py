"""Only a registered platform may frame this site, and it gets only a way out of the frame.

A frame may have no cookies, so the game itself always runs in a tab of its own.
"""

from flask import Flask, Response, make_response, render_template, request

from webapp.storage.courses import PLATFORMS
from webapp.web.database import store
from webapp.web.pages import own_address
from webapp.web.security import policy


def framable(name: str, /, posts_out: bool = False, **context: object) -> Response:
    sites = sorted({each.site for each in store().fetch(PLATFORMS.all)})
    headers = {"Content-Security-Policy": policy(sites, posts_out=posts_out)}
    return make_response(render_template(f"courses/lti/{name}.html", **context), headers)


def install(app: Flask) -> None:
    @app.before_request
    def lead_out_of_frame() -> Response | None:
        is_framed = request.environ.get("HTTP_SEC_FETCH_DEST") in ("iframe", "frame")
        if is_framed and request.method == "GET" and request.blueprint != "lti.launches":
            address = request.script_root + request.full_path.removesuffix("?")
            return framable("open", address=own_address(address) or "/")
        return None
