"""Refuses a form that another site made: only our own pages know the token in the cookie."""

from hmac import compare_digest

from flask import abort, current_app, g, request, session

from webapp.storage.keys import new_token
from webapp.web.marks import ViewMark

_is_checked = ViewMark("checks_token", True)
exempt = _is_checked(False)


def csrf_token() -> str:
    """This browser's token. Whatever draws one page for many browsers sets `g.csrf_token`."""
    return str(g.get("csrf_token", session.setdefault("csrf_token", new_token())))


def protect() -> None:
    """Require the token, in a script's header or else in the form."""
    sent = request.headers.get("X-CSRFToken") or request.form.get("csrf_token")
    if not sent or not compare_digest(sent.encode(), session.get("csrf_token", "").encode()):
        abort(400, "This page has expired, or cookies are off. Reload it and try again.")


def protect_unless_exempt() -> None:
    is_safe = request.method in ("GET", "HEAD", "OPTIONS") or not request.endpoint
    if not is_safe and _is_checked.of(current_app, request.endpoint):
        protect()
