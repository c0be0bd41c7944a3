"""Lends one room's console to a phone, which then needs no key."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from webapp.people import staff
from webapp.people.browser import current_device
from webapp.people.staff import Rank
from webapp.storage import rooms
from webapp.web.addresses import qr_code, site_of
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.sign_in import open_to, require_staff
from webapp.web.size_limit import always, for_a_class, saves

blueprint = Blueprint("pairing", __name__)


@blueprint.post("/teach/<code:code>/pairing")
@open_to(Rank.ASSISTANT)
@saves(always)
def offer(code: str) -> ResponseReturnValue:
    if refused := require_staff():
        return refused
    if "end" in request.form:
        store().write(staff.end_pairing, code)
        return see_other("console.show")
    room = store().fetch(rooms.situation, code).room
    member = g.staff.member_in(room.course)

    def job(db: Connection) -> str:
        rooms.situation(db, code)
        return staff.offer_pairing(db, code, member)

    site = site_of(room)
    link = (
        site and f"{site}{url_for('.page').removeprefix(request.script_root)}#{store().write(job)}"
    )
    return render_template("rooms/pairing.html", link=link, qr=link and qr_code(link))


@blueprint.get("/pair")
def page() -> str:
    current_device()
    return render_template("by_link.html")


@blueprint.post("/pair")
@saves(for_a_class)
def take() -> ResponseReturnValue:
    code = store().write(staff.take_pairing, request.form.get("key", ""), current_device())
    return see_other("console.show", code=code)
