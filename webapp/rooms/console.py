"""The instructor's pages: the list of rooms, a room's console, and its projector."""

from flask import Blueprint, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.people.staff import Rank, credential
from webapp.play.settings import level_called
from webapp.rooms import bots, controls, export, keys, live_regions
from webapp.rooms.kinds import KINDS
from webapp.rooms.lessons.ready import READY
from webapp.rooms.lessons.running import place_in
from webapp.storage import attendance, rooms
from webapp.storage.courses import COURSES
from webapp.storage.errors import Stale
from webapp.storage.keys import new_token
from webapp.storage.rooms import Room
from webapp.web.database import store
from webapp.web.live import Viewer, subscribe
from webapp.web.pages import PAGE, from_htmx, macro, page_asked_for, see_other, status_of
from webapp.web.parsing import parsed
from webapp.web.sign_in import open_to, require_staff
from webapp.web.submissions import submission_id

blueprint = Blueprint("console", __name__, url_prefix="/teach")
blueprint.before_request(require_staff)


class Press(BaseModel):
    step: int
    hands: int | None = None


class Start(BaseModel):
    kind: str
    id: str = Field("", pattern=r"^[A-Za-z0-9_-]{0,32}$")


class RoomSettings(BaseModel):
    locked: bool | None = None
    paused: bool | None = None
    leaderboard: bool | None = None
    own_names: bool | None = None
    auto_reveal: bool | None = None
    timer: int | None = Field(None, ge=0, le=3600)
    address: str | None = Field(None, pattern=r"^[!-~]{1,200}$")


class Rehearsal(BaseModel):
    count: int = Field(ge=0, le=1000)


def is_offered(course: str | None, room: Room) -> bool:
    """Whether the caller may use a saved lesson of this course, in this room."""
    return course in (None, room.course) or bool(g.staff.rank_in(course))


def staff_screen(code: str, screen: str = "console", complaint: str | None = None) -> str:
    with store().read() as db:
        situation = rooms.situation(db, code)
        live = live_regions.STAFF[screen](db, situation)
        teaching = rooms.LESSONS.count(db, room=code)
    if from_htmx():
        return live
    return render_template(
        f"rooms/{screen}_page.html",
        code=code,
        room=situation.room,
        live=live,
        teaching=teaching,
        complaint=complaint,
        kinds=KINDS,
        ready=READY,
        lessons=[
            each
            for each in store().fetch(rooms.lesson_titles)
            if is_offered(each.course, situation.room)
        ],
        new_id=new_token(),
    )


def back_to_console(code: str) -> ResponseReturnValue:
    return staff_screen(code) if from_htmx() else see_other("console.show", code=code)


@blueprint.errorhandler(Stale)
def catch_up(refusal: Refusal) -> ResponseReturnValue:
    """Show the console as it is now, after a bad form, a bounced click or another tab's press."""
    code = (request.view_args or {})["code"]
    return staff_screen(code, complaint=str(refusal)), status_of(refusal)


@blueprint.get("")
@open_to(Rank.ASSISTANT)
def index() -> str:
    page = page_asked_for()
    with store().read() as db:
        every, head_counts = rooms.ROOMS.all(db, course="", host=""), rooms.head_counts(db)
        courses = [each for each in COURSES.all(db) if g.staff.rank_in(each.id)]
        lessons = [each for each in rooms.lesson_titles(db) if g.staff.rank_in(each.course)]
    every = every if g.staff.has_key else []
    return render_template(
        "rooms/index.html",
        rooms=every[PAGE * (page - 1) : PAGE * page],
        courses=courses,
        lessons=lessons,
        ready=READY,
        head_counts=head_counts,
        page=page,
        more=len(every) > PAGE * page,
    )


@blueprint.post("")
def open_room() -> ResponseReturnValue:
    room = store().write(controls.open_room, seed=submission_id())
    return see_other(".show", code=room.code)


@blueprint.get("/<code:code>")
@open_to(Rank.PAIRED)
def show(code: str) -> str:
    return staff_screen(code)


@blueprint.get("/<code:code>/projector")
@open_to(Rank.ASSISTANT)
def projector(code: str) -> str:
    return staff_screen(code, "projector")


@blueprint.get("/<code:code>/<any(console, projector):screen>/stream")
@open_to(Rank.PAIRED)
def stream(code: str, screen: str) -> Response:
    store().fetch(rooms.situation, code)  # no room is a 404
    if screen == "projector" and g.rank == Rank.PAIRED:
        abort(403, "A paired phone has only the console.")
    return subscribe(Viewer(code, screen, credential()))


@blueprint.get("/level-settings")
@open_to(Rank.PAIRED)
def fields() -> str:
    """The settings of the level just chosen."""
    level = level_called(request.args.get("level", ""))
    return macro("rooms/step_form.html", "settings")(level, {})


@blueprint.post("/<code:code>/start")
@open_to(Rank.PAIRED)
def start(code: str) -> ResponseReturnValue:
    asked = parsed(Start, request.form.to_dict())
    kind = KINDS.get(asked.kind)
    if kind is None or not kind.scored:
        raise Refusal("There is no such activity.")
    try:
        plan = kind.plan_in(request.form.to_dict())
        store().fetch(kind.check, plan)
    except Refusal as refusal:
        return catch_up(refusal)
    store().write(
        lambda db: controls.start(db, rooms.situation(db, code).room, asked.kind, plan, asked.id)
    )
    return back_to_console(code)


@blueprint.post("/<code:code>/<any(next, back, repeat, restart, 'end-replay'):command>")
@open_to(Rank.PAIRED)
def step(code: str, command: str) -> ResponseReturnValue:
    asked = parsed(Press, request.form.to_dict())

    def job(db: Connection) -> None:
        room, activity = controls.at_step(db, code, asked.step)
        offered = keys.keys_of(db, room, activity, place_in(db, code), asked.hands)
        offered.get(command, keys.Key()).press()

    store().write(job)
    return back_to_console(code)


@blueprint.post("/<code:code>/settings")
@open_to(Rank.PAIRED)
def settings(code: str) -> ResponseReturnValue:
    asked = parsed(RoomSettings, request.form.to_dict()).model_dump(exclude_none=True)
    store().write(controls.adjust, code, **asked)
    return back_to_console(code)


@blueprint.post("/<code:code>/name")
@open_to(Rank.ASSISTANT)
def rename(code: str) -> ResponseReturnValue:
    store().write(controls.adjust, code, name=controls.room_name(request.form.get("name", "")))
    return see_other(".show", code=code)


@blueprint.post("/<code:code>/bots")
@open_to(Rank.PAIRED)
def rehearse(code: str) -> ResponseReturnValue:
    """Have this many bots. Zero removes them, with their moves."""
    count = parsed(Rehearsal, request.form.to_dict()).count
    if count:
        store().write(bots.add, code=code, count=count)
    else:
        ids = [bot.id for bot in store().fetch(rooms.students_of, code, bot=True)]
        store().erase(controls.delete_seats, code=code, ids=ids)
    return back_to_console(code)


@blueprint.post("/<code:code>/delete")
@open_to(Rank.INSTRUCTOR)
def delete(code: str) -> ResponseReturnValue:
    room = store().fetch(rooms.ROOMS.first, code=code)
    if room and room.course:
        store().write(attendance.keep, room.course, code)
    store().erase(rooms.delete_room, code)
    if room and room.course:
        return see_other("courses.overview", course=room.course)
    return see_other(".index")


@blueprint.get("/<code:code>/<any(moves, summary):table>.csv")
@open_to(Rank.ASSISTANT)
def download(code: str, table: str) -> Response:
    return export.download(code, table)
