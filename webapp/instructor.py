"""The instructor's key. Holding it is the only proof: a proxy comes from loopback too."""

import hmac
import os
from urllib.parse import urlsplit

from flask import (
    Blueprint,
    Flask,
    current_app,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection
from werkzeug.exceptions import Forbidden

from game import Refusal
from webapp.errors import from_htmx
from webapp.security import current_player, own_address
from webapp.storage import store
from webapp.storage.backend import ANYTHING
from webapp.storage.keys import forget_secret, kept_secret, read_secret
from webapp.storage.store import announce

blueprint = Blueprint("instructor", __name__)

VARIABLE, SHORTEST = "REGRET_ARENA_KEY", 16


def install(app: Flask) -> None:
    given = app.config[VARIABLE] = os.environ.get(VARIABLE)
    if given is not None and len(given) < SHORTEST:
        raise Refusal(f"{VARIABLE} must have {SHORTEST} characters or more.")
    app.extensions["store"].write(kept_key)
    app.register_blueprint(blueprint)


def kept_key(db: Connection) -> str:
    return os.environ.get(VARIABLE) or kept_secret(db, "instructor")


def replace_key(db: Connection) -> str:
    """A write job. Open consoles and projectors are redrawn, which signs them out."""
    if os.environ.get(VARIABLE):
        raise Refusal(f"{VARIABLE} sets the key. Change it there, and restart the server.")
    forget_secret(db, "instructor")
    announce(db, ANYTHING)
    return kept_key(db)


def current_key(db: Connection) -> str:
    return str(current_app.config[VARIABLE] or read_secret(db, "instructor"))


def proof_of(db: Connection, key: str, player: str) -> str:
    """What a cookie holds in place of the key. Signing out or replacing the key makes it void."""
    salted = key + (read_secret(db, f"sign-out {player}") or "")
    return hmac.new(str(current_app.secret_key).encode(), salted.encode(), "sha256").hexdigest()


def credential() -> str:
    """What this browser has to show, in a form that a stream can keep and show again."""
    return f"{session.get('player', '')} {session.get('instructor', '')}"


def accepts(db: Connection, shown: str) -> bool:
    player, proof = shown.split(" ")
    return bool(proof) and hmac.compare_digest(proof, proof_of(db, current_key(db), player))


def is_signed_in(db: Connection) -> bool:
    return accepts(db, credential())


def is_key(db: Connection, key: str) -> bool:
    return hmac.compare_digest(key.encode(errors="replace"), current_key(db).encode())


def require_instructor() -> ResponseReturnValue | None:
    """A `before_request` for the instructor's blueprints."""
    with store().read() as db:
        if is_signed_in(db):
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
    with store().read() as db:
        session["instructor"] = proof_of(db, key, current_player())
    return render_template("new_key.html", key=key)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    """A copy of the cookie is signed out too, as are open consoles and projectors."""
    name = f"sign-out {current_player()}"

    def job(db: Connection) -> None:
        forget_secret(db, name)
        kept_secret(db, name)
        announce(db, ANYTHING)

    with store().read() as db:
        was_signed_in = is_signed_in(db)
    if was_signed_in:
        store().write(job)
    session.pop("instructor", None)
    return redirect(url_for("home.index"), 303)
