"""A duel between two friends. It is a room with two seats and no instructor."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from webapp.boards.duel import ending_of
from webapp.people import browser
from webapp.people.browser import current_device
from webapp.rooms import attendance, controls
from webapp.rooms.activities.duels import Duels
from webapp.rooms.activities.of_level import LevelPlan
from webapp.storage import rooms
from webapp.storage.errors import Stale
from webapp.storage.rooms import Room, Situation
from webapp.web import addresses, quotas
from webapp.web.database import store
from webapp.web.pages import PAGE, from_htmx, see_other
from webapp.web.parsing import parsed
from webapp.web.submissions import submission_id

blueprint = Blueprint("friends", __name__, url_prefix="/duel")

CHARGE = 20_000  # bytes of a visitor's quota for a duel
MOST_FROM_ONE_ADDRESS = 2000  # so that one visitor cannot use up the server's rooms
KEPT_SECONDS = quotas.DAY  # at least, before a duel gives way to a new one at a limit
PATIENCE_SECONDS = 15
NO_DUEL = "There is no duel at this link. Ask your friend for a new one."


class AtStep(BaseModel):
    step: int


def duel_at(db: Connection, code: str, player: str) -> tuple[Situation, Duels]:
    if not rooms.ROOMS.count(db, rooms.OF_FRIENDS, code=code):
        abort(404, NO_DUEL)
    situation = rooms.situation(db, code, player)
    if not situation.activity or situation.activity.kind != Duels.kind:
        abort(404, NO_DUEL)
    return situation, Duels(situation.activity)


def to_the_duel(code: str) -> ResponseReturnValue:
    """Send the caller to the duel, unless their page is listening and will hear by itself."""
    return ("", 204) if from_htmx() else see_other("phone.show", code=code)


class ListedDuel(NamedTuple):
    address: str
    title: str
    score: str
    started: float


def listed(db: Connection, room: Room, player: str) -> Iterator[ListedDuel]:
    """A room's duel, and then those before it, which lead to the page of results."""
    student, page = rooms.situation(db, room.code, player).student, "phone.show"
    for row in reversed(rooms.ACTIVITIES.all(db, room=room.code, kind=Duels.kind)):
        title, score = "Waiting for a friend", "Nobody has accepted your link yet."
        if student and (duels := Duels(row)).state.paired:
            seat = duels.standing_of(db, student)
            friend, ending = rooms.STUDENTS.first(db, id=seat.partner), ending_of(duels.bout(seat))
            title = f"Against {friend.shown_in(room) if friend else 'the robot'}"
            score = f"{duels.now.status if duels.unfinished else ending.headline}. {ending.what}"
        yield ListedDuel(url_for(page, code=room.code), title, score, row.started)
        page = "reports.of_student"


@blueprint.app_template_global()
def own_duels() -> list[ListedDuel]:
    """This player's duels. The page of their games lists them too, but may not import this."""
    player = current_device()
    with store().read() as db:
        held = rooms.duels_of(db, player, PAGE)
        return list(islice((each for room in held for each in listed(db, room, player)), PAGE))


@blueprint.get("")
def invite(complaint: str | None = None) -> str:
    return render_template("rooms/duels.html", level=Duels.own_level, complaint=complaint)


@blueprint.post("")
def create() -> ResponseReturnValue:
    player, seed, site = current_device(), submission_id(), addresses.students_site()
    try:
        plan, origin = Duels.plan_in(request.form), browser.origin()
    except Refusal as refusal:
        return invite(str(refusal)), 422
    quotas.charge_moves(CHARGE)
    for most, among in (MOST_FROM_ONE_ADDRESS, origin), (controls.MOST_ROOMS, None):
        if oldest := store().fetch(rooms.oldest_duel, most, among):
            if oldest.created > time.time() - KEPT_SECONDS:
                abort(429, "There are too many duels today. Please try again tomorrow.")
            store().erase(rooms.delete_room, oldest.code)

    def job(db: Connection, plan: LevelPlan) -> Room:
        room = controls.open_room(db, seed, host=player)
        if room.activity_id:  # a double click
            return room
        attendance.join(db, room.code, player, origin=origin)
        settings = {"locked": True, "auto_reveal": True, "own_names": True, "address": site}
        return controls.start(db, rooms.change(db, room, **settings), Duels.kind, plan)

    return see_other("phone.show", code=store().write(job, plan).code)


@blueprint.get("/<code:code>")
def challenge(code: str) -> ResponseReturnValue:
    """Show an invitation. It takes no seat, because a chat's link preview looks too."""
    situation, duels = store().fetch(duel_at, code, current_device())
    if situation.student:
        return redirect(url_for("phone.show", code=code))
    return render_template("rooms/challenge.html", code=code, is_taken=duels.state.paired)


@blueprint.post("/<code:code>")
def accept(code: str) -> ResponseReturnValue:
    player, origin = current_device(), browser.origin()

    def job(db: Connection) -> None:
        (room, _, seated), duels = duel_at(db, code, player)
        if not seated and not duels.state.paired:
            room = rooms.change(db, room, locked=False)
            attendance.join(db, code, player, origin=origin)
            controls.advance(db, rooms.change(db, room, locked=True), duels)

    store().write(job)
    return see_other(".challenge", code=code)


@blueprint.post("/<code:code>/robot")
def stop_waiting(code: str) -> ResponseReturnValue:
    player, step = current_device(), parsed(AtStep, request.form.to_dict()).step

    def job(db: Connection) -> None:
        situation, duels = duel_at(db, code, player)
        room, student = situation.room, attendance.seated(situation)
        if room.step != step or student.id not in duels.done(db):
            raise Stale("Make your own move in this round first.")
        if time.time() < (room.ticked or 0) + PATIENCE_SECONDS:
            raise Refusal(f"Give your friend {PATIENCE_SECONDS} seconds first.")
        duels.state.away = duels.standing_of(db, student).partner
        controls.advance(db, room, duels)

    store().write(job)
    return to_the_duel(code)


@blueprint.post("/<code:code>/again")
def again(code: str) -> ResponseReturnValue:
    """Ask for another duel. It takes both players, so that neither loses an unread result."""
    player = current_device()
    quotas.charge_moves(CHARGE)

    def job(db: Connection) -> None:
        situation, duels = duel_at(db, code, player)
        student, state = attendance.seated(situation), duels.state
        if duels.now.next_step is not None:  # a second press, after the new duel has begun
            return
        if state.eager in ("", student.id):
            state.eager = student.id
            controls.stepped(db, situation.room, duels)
        else:
            room = controls.restart(db, situation.room, duels)
            controls.advance(db, *controls.at_step(db, code, room.step))

    store().write(job)
    return to_the_duel(code)
