"""The sign-in page for staff, and the check before their other pages."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from flask import Blueprint, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection
from werkzeug.exceptions import Forbidden

from webapp.people import staff
from webapp.people.browser import current_device, is_exposed
from webapp.people.codes import as_code
from webapp.people.instructor import is_key, proof_of, replace_key
from webapp.people.staff import Rank
from webapp.storage.backend import ANYTHING
from webapp.storage.homework import end_previews
from webapp.storage.kept_secrets import forget_secret, kept_secret
from webapp.storage.people import PEOPLE, Person
from webapp.storage.writer import announce
from webapp.web.caller import is_staff, sign_out_students
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.marks import ViewMark
from webapp.web.pages import from_htmx, own_address, see_other
from webapp.web.size_limit import always, saves

blueprint = Blueprint("instructor", __name__)
saves(always)(blueprint)

# An unmarked view is for the holder of the key alone.
open_to = ViewMark("least_rank", Rank.OWNER)
WHO_MAY = {
    Rank.INSTRUCTOR: "Only an instructor of the course can do that.",
    Rank.OWNER: "Only the holder of the server’s key can do that.",
}

View = TypeVar("View", bound=Callable[..., Any])


class Routes(NamedTuple):
    """Registers the views that a rank may use, at addresses inside a course or a room."""

    blueprint: Blueprint
    prefix: str
    rank: Rank

    def get(self, *rules: str, method: str = "GET") -> Callable[[View], View]:
        def register(view: View) -> View:
            for rule in rules:
                self.blueprint.add_url_rule(self.prefix + rule, None, view, methods=[method])
            return open_to(self.rank)(view)

        return register

    def post(self, *rules: str) -> Callable[[View], View]:
        return self.get(*rules, method="POST")


@in_lane("staff")
@saves(always)
def require_staff() -> ResponseReturnValue | None:
    """Refuse a request unless its caller has the view's rank in the address's course or room."""
    named, least = request.view_args or {}, open_to.of(current_app, request.endpoint)
    with store().read() as db:
        g.staff = who = staff.current(db)
        if "course" in named:
            g.rank = who.rank_in(named["course"])
        elif "code" in named:
            g.rank = who.rank_in_room(db, named["code"])
        else:
            g.rank = who.highest or who.pairing_rank(db)
    if g.rank >= least:
        return None
    if who.highest:
        elsewhere = "That is not part of a course in which you are signed in as staff."
        raise Forbidden(WHO_MAY[least] if g.rank >= Rank.ASSISTANT else elsewhere)
    if from_htmx():
        raise Forbidden("Only the instructor can do that. Reload this page to sign in.")
    came_from = request.referrer if request.method == "POST" else request.url
    return sign_in_form(urlsplit(came_from or "")._replace(scheme="", netloc="").geturl()), 403


def sign_in_staff(member: Person | None, key: str = "") -> None:
    """Sign in as a member of a course's staff, or else with the key. Any student is signed out."""
    if "member" in session:
        sign_out_students()
    if member:
        store().fetch(staff.sign_in_as, member)
    else:
        session["instructor"] = store().fetch(proof_of, key, current_device())


def sign_in_form(onward: str, complaint: str | None = None) -> str:
    current_device()
    if is_exposed():
        return render_template("exposed.html")
    return render_template("sign_in.html", onward=onward, complaint=complaint)


@blueprint.get("/sign-in")
def sign_in_page() -> str:
    return sign_in_form(
        url_for("home.index") if "home" in request.args else request.args.get("next", "")
    )


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    key, onward = request.form.get("key", "").strip(), request.form.get("next", "")
    if is_exposed():
        return sign_in_form(onward), 403
    member = store().fetch(PEOPLE.first, code=as_code(key), dropped=False)
    if member and member.role in ("assistant", "instructor"):
        sign_in_staff(member)
        onward = onward or url_for("courses.overview", course=member.course)
    elif store().fetch(is_key, key):
        sign_in_staff(None, key)
    else:
        refusal = "That is not this server’s key, or a link that is still in use."
        return sign_in_form(onward, refusal), 403
    return redirect(own_address(onward) or url_for("console.index"), 303)


@blueprint.post("/teach/key")
def replace() -> ResponseReturnValue:
    if refused := require_staff():
        return refused
    key = store().write(replace_key)
    sign_in_staff(None, key)
    return render_template("new_key.html", key=key)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    """Sign staff out, also in copies of the cookie and on open consoles and projectors."""
    player = current_device()
    name = f"sign-out {player}"

    def job(db: Connection) -> None:
        forget_secret(db, name)
        kept_secret(db, name)
        announce(db, ANYTHING)

    if is_staff():
        store().write(end_previews, member=player)
    if store().fetch(staff.current).highest:
        store().write(job)
    session.pop("instructor", None)
    session.pop("staff", None)
    return see_other("home.index")
