"""Lends one room's console to a phone, which then needs no key."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from webapp.people import staff
from webapp.people.browser import current_device
from webapp.rooms.console import assistants
from webapp.storage import rooms
from webapp.storage.schema import Room
from webapp.web.addresses import qr_code, site_of
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.size_limit import for_a_class, saves
from webapp.web.views import run

blueprint = Blueprint("pairing", __name__)


@assistants.post("/pairing")
def pair(code: str) -> ResponseReturnValue:
    if "end" in request.form:
        store().write(staff.end_pairing, code)
        return see_other("console.show")

    def job(db: Connection, room: Room) -> str:
        return staff.offer_pairing(db, code, g.staff.member_in(room.course))

    site = site_of(store().fetch(rooms.situation, code).room)
    link = site and f"{site}{url_for('pairing.page').removeprefix(request.script_root)}#{run(job)}"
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
