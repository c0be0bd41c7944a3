"""A duel between two friends. It is a room with two seats and no instructor."""

import time
from collections.abc import Callable, Iterator
from itertools import islice

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.boards.duel import ending_of
from webapp.people import browser
from webapp.people.browser import current_device
from webapp.rooms import attendance, controls
from webapp.rooms.activities.duels import Duels
from webapp.rooms.kinds import current
from webapp.storage import rooms
from webapp.storage.errors import Stale
from webapp.storage.schema import Room, Student
from webapp.web import addresses, quotas
from webapp.web.database import store
from webapp.web.pages import PAGE, from_htmx, see_other
from webapp.web.submissions import submission_id
from webapp.web.views import complains_on

blueprint = Blueprint("friends", __name__, url_prefix="/duel")

CHARGE = 20_000  # bytes of a visitor's quota for a duel
MOST_FROM_ONE_ADDRESS = 2000  # so that one visitor cannot use up the server's rooms
KEPT_SECONDS = quotas.DAY  # at least, before a duel gives way to a new one at a limit
PATIENCE_SECONDS = 15
NO_DUEL = "There is no duel at this link. Ask your friend for a new one."


def duel_at(db: Connection, code: str, player: str) -> tuple[Duels, Student | None]:
    if not rooms.ROOMS.count(db, rooms.OF_FRIENDS, code=code):
        abort(404, NO_DUEL)
    duels, student = attendance.seat_in(db, code, player)
    return (duels, student) if isinstance(duels, Duels) else abort(404, NO_DUEL)


def act(code: str, job: Callable[[Duels, Student], None]) -> ResponseReturnValue:
    """Run a player's write job. A page that is listening hears of it by itself."""
    player = current_device()
    store().write(
        lambda db: job(duel_at(db, code, player)[0], attendance.seated(db, code, player)[1])
    )
    return ("", 204) if from_htmx() else see_other("phone.show")


def listed(db: Connection, room: Room, player: str) -> Iterator[tuple[str, str, str, float]]:
    """The address, title, score and time of a room's duel, and then of those before it."""
    student, page = rooms.situation(db, room.code, player).student, "phone.show"
    for row in reversed(rooms.ACTIVITIES.all(db, room=room.code, kind=Duels.kind)):
        title, score = "Waiting for a friend", "Nobody has accepted your link yet."
        if student and (duels := Duels(db, room, row)).state.paired:
            seat = duels.standing_of(student)
            friend, ending = rooms.STUDENTS.first(db, id=seat.partner), ending_of(duels.bout(seat))
            title = f"Against {friend.shown_in(room) if friend else 'the robot'}"
            score = f"{duels.now.status if duels.unfinished else ending.headline}. {ending.what}"
        yield url_for(page, code=room.code), title, score, row.started
        page = "reports.of_student"


@blueprint.app_template_global()
def own_duels() -> list[object]:
    """This player's duels. The page of their games lists them too, but may not import this."""
    player = current_device()
    with store().read() as db:
        held = rooms.duels_of(db, player, PAGE)
        return list(islice((each for room in held for each in listed(db, room, player)), PAGE))


@blueprint.get("")
def invite() -> str:
    return render_template("rooms/duels.html", level=Duels.own_level)


@blueprint.post("")
@complains_on(invite)
def create() -> ResponseReturnValue:
    player, seed, site = current_device(), submission_id(), addresses.students_site()
    plan, origin = Duels.plan_in(request.form), browser.origin()
    quotas.charge_moves(CHARGE)
    for most, among in (MOST_FROM_ONE_ADDRESS, origin), (controls.MOST_ROOMS, None):
        if oldest := store().fetch(rooms.oldest_duel, most, among):
            if oldest.created > time.time() - KEPT_SECONDS:
                abort(429, "There are too many duels today. Please try again tomorrow.")
            store().erase(rooms.delete_room, oldest.code)

    def job(db: Connection) -> str:
        room = controls.open_room(db, seed, host=player)
        if not room.activity_id:  # or else it was a double click
            attendance.join(db, room.code, player, origin=origin)
            rooms.change(db, room, locked=True, auto_reveal=True, own_names=True, address=site)
            controls.start(current(db, room.code), Duels.kind, plan)
        return room.code

    return see_other("phone.show", code=store().write(job))


@blueprint.get("/<code:code>")
def challenge(db: Connection, code: str) -> ResponseReturnValue:
    """Show an invitation. It takes no seat, because a chat's link preview looks too."""
    duels, student = duel_at(db, code, current_device())
    if student:
        return see_other("phone.show")
    return render_template("rooms/challenge.html", is_taken=duels.state.paired)


@blueprint.post("/<code:code>")
def accept(db: Connection, code: str) -> ResponseReturnValue:
    player, origin = current_device(), browser.origin()
    duels, student = duel_at(db, code, player)
    if not (student or duels.state.paired):
        duels.change_room(locked=False)
        attendance.join(db, code, player, origin=origin)
        duels.change_room(locked=True)
        controls.advance(duels)
    return see_other(".challenge")


@blueprint.post("/<code:code>/robot")
def stop_waiting(code: str) -> ResponseReturnValue:
    step = request.form.get("step", type=int)

    def job(duels: Duels, student: Student) -> None:
        if duels.room.step != step or student.id not in duels.done():
            raise Stale("Make your own move in this round first.")
        if time.time() < (duels.room.ticked or 0) + PATIENCE_SECONDS:
            raise Refusal(f"Give your friend {PATIENCE_SECONDS} seconds first.")
        duels.state.away = duels.standing_of(student).partner
        controls.advance(duels)

    return act(code, job)


@blueprint.post("/<code:code>/again")
def again(code: str) -> ResponseReturnValue:
    """Ask for another duel. It takes both players, so that neither loses an unread result."""
    quotas.charge_moves(CHARGE)

    def job(duels: Duels, student: Student) -> None:
        if duels.unfinished:  # a second press, after the new duel has begun
            return
        if duels.state.eager in ("", student.id):
            duels.state.eager = student.id
            controls.stepped(duels)
        else:
            controls.advance(controls.restart(duels))

    return act(code, job)
