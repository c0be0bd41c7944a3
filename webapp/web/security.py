"""The cookie, and the headers that keep a browser safe."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

from flask import Flask, Request, Response, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadSignature
from werkzeug.http import parse_cookie

from webapp.web import csrf
from webapp.web.pages import from_htmx

MAX_BODY = 64 * 1024
LIFETIME = 400 * 86_400  # in seconds: the longest that Chromium keeps a cookie


def policy(framers: Sequence[str] = (), *, posts_out: bool = False) -> str:
    forms = "" if posts_out else "form-action 'self'; "
    ancestors = " ".join(framers) or "'none'"
    return (
        f"default-src 'self'; object-src 'none'; base-uri 'none'; {forms}frame-ancestors "
        f"{ancestors}"
    )


HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",  # so that Back shows the present
}
PAGE_HEADERS = HEADERS | {"Content-Security-Policy": policy()}


class Cookies(SecureCookieSessionInterface):
    def __init__(self, app: Flask) -> None:
        signer = self.get_signing_serializer(app)
        assert signer
        self.verified = lru_cache(8192)(signer.loads)  # or a move takes a tenth longer

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        # `request.cookies` would go through every header.
        cookie = parse_cookie(request.environ).get(self.get_cookie_name(app), "")
        try:
            return SecureCookieSession(self.verified(cookie, LIFETIME))
        except BadSignature:
            return SecureCookieSession()

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        # No page may be cached, so one that only reads the cookie need not say so in Vary.
        if session.modified:
            super().save_session(app, session, response)

    def get_cookie_secure(self, app: Flask) -> bool:
        # A lecture hall's Wi-Fi has no certificate, and a hosted server has one.
        is_public = f"{app.config['PUBLIC_URL']}/".startswith(f"https://{request.host}/")
        return request.is_secure or is_public

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        # Another site's form arrives without the cookie, and a new one would replace it.
        may_hold_one = request.method == "POST" and self.get_cookie_name(app) not in request.cookies
        return not may_hold_one and super().should_set_cookie(app, session)

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def install(app: Flask, secret: str) -> None:
    app.config.update(
        SECRET_KEY=secret,
        # Browsers share cookies between ports, and two servers must not sign each other out.
        SESSION_COOKIE_NAME=f"arena-{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=LIFETIME,
        MAX_CONTENT_LENGTH=MAX_BODY,
    )
    app.session_interface = Cookies(app)
    app.before_request(csrf.protect_unless_exempt)
    app.add_template_global(csrf.csrf_token)

    @app.after_request
    def add_headers(response: Response) -> Response:
        # A part that a script swaps in obeys its page's policy, so its own would be wasted bytes.
        usual, own = HEADERS if from_htmx() else PAGE_HEADERS, dict(response.headers.items())
        response.headers.extend({name: usual[name] for name in usual if name not in own})
        return response
