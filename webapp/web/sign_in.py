"""The instructor's sign-in page, and the check before their other pages."""

from urllib.parse import urlsplit

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection
from werkzeug.exceptions import Forbidden

from webapp.identity.browser import current_player
from webapp.identity.instructor import is_key, is_signed_in, proof_of, replace_key
from webapp.storage.backend import ANYTHING
from webapp.storage.keys import forget_secret, kept_secret
from webapp.storage.writer import announce
from webapp.web.database import store
from webapp.web.pages import from_htmx, own_address, see_other

blueprint = Blueprint("instructor", __name__)


def require_instructor() -> ResponseReturnValue | None:
    """A `before_request` for the instructor's blueprints."""
    if store().fetch(is_signed_in):
        return None
    if from_htmx():
        raise Forbidden("Only the instructor can do that. Reload this page to sign in.")
    came_from = request.referrer if request.method == "POST" else request.url
    return sign_in_form(urlsplit(came_from or "")._replace(scheme="", netloc="").geturl()), 403


def sign_in_form(onward: str, complaint: str | None = None) -> str:
    current_player()
    return render_template("sign_in.html", onward=onward, complaint=complaint)


@blueprint.get("/sign-in")
def sign_in_page() -> str:
    return sign_in_form(
        url_for("home.index") if "home" in request.args else request.args.get("next", "")
    )


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    key, onward = request.form.get("key", "").strip(), request.form.get("next", "")
    with store().read() as db:
        if not is_key(db, key):
            return sign_in_form(onward, "That is not this server’s key."), 403
        session["instructor"] = proof_of(db, key, current_player())
    return redirect(own_address(onward) or url_for("console.index"), 303)


@blueprint.post("/teach/key")
def replace() -> ResponseReturnValue:
    if refused := require_instructor():
        return refused
    key = store().write(replace_key)
    session["instructor"] = store().fetch(proof_of, key, current_player())
    return render_template("new_key.html", key=key)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    """A copy of the cookie is signed out too, as are open consoles and projectors."""
    name = f"sign-out {current_player()}"

    def job(db: Connection) -> None:
        forget_secret(db, name)
        kept_secret(db, name)
        announce(db, ANYTHING)

    if store().fetch(is_signed_in):
        store().write(job)
    session.pop("instructor", None)
    return see_other("home.index")
