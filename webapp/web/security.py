"""The cookie, the check of each form's origin, and the headers that keep a browser safe."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache

from flask import Flask, Request, Response, g, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from flask_wtf.csrf import CSRFProtect, validate_csrf
from itsdangerous import BadSignature
from wtforms import ValidationError

MAX_BODY = 64 * 1024


def policy(framers: Sequence[str] = (), *, posts_out: bool = False) -> str:
    forms = "" if posts_out else "form-action 'self'; "
    ancestors = " ".join(framers) or "'none'"
    return (
        f"default-src 'self'; object-src 'none'; base-uri 'none'; {forms}frame-ancestors "
        f"{ancestors}"
    )


POLICY = policy()
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}

REMEMBERED = 8192  # signatures. Checking them afresh would be a tenth of a move's work


class Protection(CSRFProtect):  # type: ignore[misc]
    def protect(self, apply_exemptions: bool = False) -> None:
        """Accept the token that a script sends in a header, or else check the form's."""
        token = request.headers.get("X-CSRFToken")
        with suppress(ValidationError):
            if token and require_pair(token, session.get("csrf_token")):
                g.csrf_token = token
                return
        super().protect(apply_exemptions)


@lru_cache(REMEMBERED)
def require_pair(token: str, cookies_token: str | None) -> bool:
    """Check a token against the cookie's. A bad pair raises, so only good ones are remembered."""
    validate_csrf(token)
    return True


csrf = Protection()


class Cookies(SecureCookieSessionInterface):
    def __init__(self, app: Flask) -> None:
        signer, lifetime = self.get_signing_serializer(app), app.permanent_session_lifetime
        assert signer

        @lru_cache(REMEMBERED)
        def contents(cookie: str) -> str:
            return json.dumps(signer.loads(cookie, max_age=int(lifetime.total_seconds())))

        self.contents = contents

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        try:
            cookie = request.cookies.get(self.get_cookie_name(app), "")
            return self.session_class(json.loads(self.contents(cookie)))
        except BadSignature:
            return self.session_class()

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        # No page may be cached, so one that only reads the cookie need not say so in Vary.
        if session.modified:
            super().save_session(app, session, response)

    def get_cookie_secure(self, app: Flask) -> bool:
        # A lecture hall's Wi-Fi has no certificate, and a hosted server has one.
        return request.is_secure or f"https://{request.host}" == public_origin(app)

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        # Another site's form arrives without the cookie, and a new one would replace it.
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
    app.session_interface = Cookies(app)
    csrf.init_app(app)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        if request.endpoint != "static":
            response.headers.setdefault("Cache-Control", "no-store")  # Back shows the present
        return response
