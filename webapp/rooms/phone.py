"""A student's pages: joining a room, playing in it, and their seat."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import Connection
from werkzeug.exceptions import Forbidden, NotFound

from game import Refusal
from webapp.people import browser
from webapp.people.browser import current_device
from webapp.people.codes import as_code
from webapp.play import actions
from webapp.play.venues import venue_of
from webapp.rooms import attendance, live_regions, venue
from webapp.rooms.kinds import activity_of
from webapp.storage import picks, rooms
from webapp.storage.attendance import ATTENDANCE
from webapp.storage.errors import Missing, Stale
from webapp.storage.people import student_on
from webapp.storage.schema import Room
from webapp.web import addresses
from webapp.web.caller import sign_in_student
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.live import Viewer, subscribe
from webapp.web.pages import from_htmx, is_brief, macro, see_other, status_of
from webapp.web.parsing import form_as
from webapp.web.size_limit import for_a_class, saves
from webapp.web.submissions import arrival_time, delivery
from webapp.web.typed_numbers import TypedNumber
from webapp.web.views import complained

blueprint = Blueprint("phone", __name__)
saves(for_a_class)(blueprint)
in_lane("arrivals")(blueprint)


class PickForm(BaseModel):
    activity: str
    round: int
    choice: TypedNumber = Field(title="your choice")


@blueprint.get("/join")
@blueprint.get("/join/<code:code>")
def join_page(code: str = "") -> ResponseReturnValue:
    """Show the form for joining.

    It takes no seat, since a link preview or a QR scanner looks too.
    """
    player = current_device()
    if not code:
        return join_form(code)
    try:
        room, _, seated = store().fetch(rooms.situation, code, player)
    except Missing as error:
        return join_form(code, str(error)), 404
    if seated and room.course and not seated.member and not is_stranger_to(room):
        seated = None  # a guest has signed in since, and joins again as themselves
    if (seated or room.host) and "personal" not in request.args:
        return see_other(".show" if seated else "friends.challenge")
    is_locked_out = room.locked and not (seated or room.host)
    return join_form(code, attendance.LOCKED if is_locked_out else None)


def join_form(code: str, complaint: str | None = None) -> str:
    room = store().fetch(rooms.ROOMS.first, code=code)
    asks_who = room and is_stranger_to(room)
    return render_template(
        "rooms/join.html",
        code=code,
        complaint=complaint,
        asks_who=asks_who,
        is_exposed=browser.is_exposed(),
    )


def is_stranger_to(room: Room) -> bool:
    """Whether the room records attendance, and does not know who this is."""
    return bool(room.course) and not store().fetch(student_on, current_device(), room.course)


@blueprint.post("/join")
def join() -> ResponseReturnValue:
    code, player = as_code(request.form.get("code", "")), current_device()
    personal, remote = request.form.get("personal", "").strip(), addresses.from_another_device()
    origin = browser.origin()
    try:
        room, _, seated = store().fetch(rooms.situation, code, player)
        if personal and (seat := store().fetch(attendance.guest_with, code, personal)):
            store().write(attendance.reclaim, code, player, seat)
            return see_other(".show", code=code)
        if room.course and "guest" not in request.form and (who := request.form.get("who")):
            store().write(attendance.join_by_name, code, player, who, origin=origin, remote=remote)
        elif personal:
            sign_in_student(lambda db: attendance.identify(db, code, player, personal))
        elif room.host:
            return see_other("friends.challenge", code=code)
        elif not (seated or "guest" in request.form) and is_stranger_to(room):
            return join_form(code, "Say who you are." if "asked" in request.form else None)
        store().write(attendance.join, code, current_device(), origin=origin, remote=remote)
    except (Missing, Forbidden, Refusal) as error:
        return join_form(code, getattr(error, "description", str(error))), status_of(error)
    return see_other(".show", code=code)


@blueprint.get("/rooms/<code:code>")
def show(code: str) -> ResponseReturnValue:
    with store().read() as db:
        room, row, student = rooms.situation(db, code, current_device())
        if from_htmx() and request.args.get("version") == str(room.version):
            return "", 204  # a poll, with nothing new
        if student is None and not from_htmx():
            return see_other(".join_page", code=code)
        (live,) = live_regions.phones(activity_of(db, room, row), [student], resume=True)
    template = "rooms/caught_up.html" if from_htmx() else "rooms/phone.html"
    return render_template(template, live=live, room=room)


@blueprint.get("/rooms/<code:code>/stream")
def stream(code: str) -> ResponseReturnValue:
    player = current_device()
    if not (student := store().fetch(rooms.situation, code, player).student):
        raise Forbidden(attendance.NO_SEAT)
    if not student.seen:
        store().write(rooms.STUDENTS.change, {"seen": True}, id=student.id)
    return subscribe(Viewer(code, "phone", player, is_brief()))


@blueprint.post("/rooms/<code:code>/moves")
@in_lane("moves")
def move(code: str) -> ResponseReturnValue:
    pick, player, sent = form_as(PickForm), current_device(), delivery()
    made = attendance.TimedPick(pick.activity, pick.round, pick.choice, arrival_time(), sent.stamp)
    try:
        activity, stands = store().write(attendance.pick, code, player, made)
    except Stale as stale:
        raise Stale(store().fetch(too_late, code, player, made) or str(stale)) from None
    return live_regions.receipt(activity, stands, True) if from_htmx() else see_other(".show")


def too_late(db: Connection, code: str, player: str, made: attendance.TimedPick) -> str | None:
    """Say which pick counts in a round that has closed, in case an earlier reply was lost."""
    running, student = attendance.seated(db, code, player)
    row = rooms.ACTIVITIES.first(db, room=code, id=made.activity_id)
    if not row or (value := picks.of_student(db, row.id, student.id).get(made.round)) is None:
        return None
    words = activity_of(db, running.room, row).described(value)
    if value == made.value:
        return f"Your choice of {words} was saved in time, and it counts."
    return f"That came too late, so your earlier choice of {words} counts."


@blueprint.post("/rooms/<code:code>/play")
def play(code: str) -> ResponseReturnValue:
    """Open the student's own game, or their own try at an exercise."""
    activity, student = store().fetch(attendance.seated, code, current_device())
    if activity.id == request.form.get("activity"):
        activity.open_work(student, "again" in request.form)
        with store().read() as db:
            if drawn := live_regions.own_work(
                activity_of(db, activity.room, activity.row), student
            ):
                return drawn if from_htmx() else see_other(".show")
    raise Stale("That activity has ended.")


@blueprint.post("/rooms/<code:code>/work")
@in_lane("study")
def work(code: str) -> ResponseReturnValue:
    """Open the student's own exercise. Dealing one takes too long for the lane of arrivals."""
    return play(code)


@blueprint.get("/places/<game_id>")
def place(db: Connection, game_id: str) -> str:
    """Where a finished game stands in its class, which changes as others finish."""
    game = actions.own_game(db, game_id)
    if game.venue != venue.RoomVenue.name or not game.over:
        raise NotFound
    return macro("rooms/venue.html", "news")(game_id, venue_of(game).details(db, game))


@blueprint.errorhandler(Stale)
def catch_up(stale: Stale) -> ResponseReturnValue:
    """Answer a button of an old screen: say so, and show the room as it is."""
    response = complained(show, stale)
    response.headers.update({"HX-Retarget": "#live", "HX-Reswap": "morph"})
    return response


@blueprint.get("/rooms/<code:code>/seat")
def seat(db: Connection, code: str) -> ResponseReturnValue:
    room, _, student = rooms.situation(db, code, current_device())
    if student is None or student.removed:
        return see_other(".show")
    return render_template(
        "rooms/seat.html",
        room=room,
        student=student,
        is_counted=student.member or ATTENDANCE.count(db, room=code, seat=student.id),
        is_absent=ATTENDANCE.count(db, room=code, person=student.player, came=False),
    )


@blueprint.post("/rooms/<code:code>/seat")
def rename(db: Connection, code: str) -> ResponseReturnValue:
    activity, student = attendance.seated(db, code, current_device())
    if student.name_fixed or not activity.room.own_names:
        raise Refusal("Only the instructor can change your name.")
    attendance.rename(activity, student, request.form.get("name", ""), vetted=False)
    return see_other(".show")
