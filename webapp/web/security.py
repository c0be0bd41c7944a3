"""The cookie, the check of each form's origin, and the headers that keep a browser safe."""

import hashlib
from datetime import timedelta

from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface, SessionMixin
from flask_wtf import CSRFProtect

MAX_BODY = 64 * 1024

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}

csrf = CSRFProtect()


class Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        """A lecture hall's Wi-Fi has no certificate, and a hosted server has one."""
        return request.is_secure or f"https://{request.host}" == public_origin(app)

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        """Another site's form arrives without the cookie, and a new one would replace it."""
        may_hold_one = request.method == "POST" and self.get_cookie_name(app) not in request.cookies
        return not may_hold_one and super().should_set_cookie(app, session)

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def public_origin(app: Flask) -> str:
    return "/".join((app.config["PUBLIC_URL"] or "").split("/")[:3])


def install(app: Flask, secret: str) -> None:
    app.config.update(
        SECRET_KEY=secret,
        # Browsers share cookies between ports, and two servers must not sign each other out.
        SESSION_COOKIE_NAME=f"arena-{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),  # the longest that Chromium keeps one
        WTF_CSRF_SSL_STRICT=False,  # its Referer check fails behind a proxy that renames the host
        WTF_CSRF_TIME_LIMIT=None,  # a game may sit in a tab overnight
        MAX_CONTENT_LENGTH=MAX_BODY,
    )
    app.session_interface = Cookies()
    csrf.init_app(app)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        if request.endpoint != "static":
            response.headers.setdefault("Cache-Control", "no-store")  # Back shows the present
        return response
