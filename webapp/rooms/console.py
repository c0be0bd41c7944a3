"""The instructor's pages: the list of rooms, a room's console, and its projector."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.people.staff import Rank, credential
from webapp.play.settings import level_called
from webapp.rooms import attendance, controls, export, live_regions
from webapp.rooms.activities.base import Activity
from webapp.rooms.keys import stage_of
from webapp.rooms.kinds import KINDS, current, write_in
from webapp.rooms.lessons import running
from webapp.rooms.lessons.reader import as_text, check_lesson
from webapp.rooms.lessons.ready import READY, ready_text
from webapp.storage import rooms
from webapp.storage.attendance import keep as keep_attendance
from webapp.storage.courses import COURSES
from webapp.storage.errors import Stale
from webapp.web.database import store
from webapp.web.downloads import attachment
from webapp.web.live import Viewer, subscribe
from webapp.web.pages import from_htmx, macro, see_other
from webapp.web.parsing import form_as
from webapp.web.sign_in import Routes, open_to, require_staff
from webapp.web.step_files import text_of
from webapp.web.submissions import submission_id
from webapp.web.views import complained, complains_on

blueprint = Blueprint("console", __name__, url_prefix="/teach")
blueprint.before_request(require_staff)
paired, assistants, instructors = (
    Routes(blueprint, "/<code:code>", rank)
    for rank in (Rank.PAIRED, Rank.ASSISTANT, Rank.INSTRUCTOR)
)


class Press(BaseModel):
    step: int
    hands: int | None = None
    to: int = 0  # the step of the lesson to jump to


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


def is_offered(lesson_course: str | None, room_course: str) -> bool:
    """Whether the caller may use a saved lesson in a room."""
    return lesson_course in (None, room_course) or bool(g.staff.rank_in(lesson_course))


def staff_screen(code: str, screen: str = "console") -> str:
    with store().read() as db:
        room = (activity := current(db, code)).room
        live = live_regions.STAFF[screen](activity)
        if from_htmx():
            return live
        lessons = [each for each in rooms.lesson_titles(db) if is_offered(each.course, room.course)]
        teaching = running.place_of(activity)
    return render_template(
        f"rooms/{screen}_page.html",
        room=room,
        live=live,
        teaching=teaching,
        kinds=KINDS,
        ready=READY,
        lessons=lessons,
    )


def back_to_console(code: str) -> ResponseReturnValue:
    return staff_screen(code) if from_htmx() else see_other("console.show")


def command(
    code: str, job: Callable[..., object], *details: object, step: int | None = None
) -> ResponseReturnValue:
    """Answer a button of the console, which runs a write job on what the room is doing."""
    write_in(code, job, *details, step=step)
    return back_to_console(code)


@blueprint.errorhandler(Stale)
def catch_up(refusal: Refusal) -> ResponseReturnValue:
    """Show the console as it is now, after a bounced click or another tab's press."""
    return complained(show, refusal)


@blueprint.get("")
@open_to(Rank.ASSISTANT)
def index(db: Connection) -> str:
    return render_template(
        "rooms/index.html",
        rooms=rooms.ROOMS.all(db, course="", host="") if g.staff.has_key else [],
        courses=[each for each in COURSES.all(db) if g.staff.rank_in(each.id)],
        lessons=[each for each in rooms.lesson_titles(db) if g.staff.rank_in(each.course)],
        ready=READY,
        head_counts=rooms.head_counts(db),
    )


@blueprint.post("")
def open_room(db: Connection) -> ResponseReturnValue:
    return see_other(".show", code=controls.open_room(db, submission_id()).code)


@paired.get("")
def show(code: str) -> str:
    return staff_screen(code)


@assistants.get("/projector")
def projector(code: str) -> str:
    return staff_screen(code, "projector")


@paired.get("/<any(console, projector):screen>/stream")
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


@paired.post("/start")
@complains_on(show)
def start(code: str) -> ResponseReturnValue:
    asked = form_as(Start)
    kind = KINDS.get(asked.kind)
    if kind is None or not kind.scored:
        raise Refusal("There is no such activity.")
    plan = kind.plan_in(request.form.to_dict())
    store().fetch(kind.check, plan)
    return command(code, controls.start, asked.kind, plan, asked.id)


@paired.post("/<any(next, back, repeat, restart, 'end-replay', jump):key>")
def press(code: str, key: str) -> ResponseReturnValue:
    asked = form_as(Press)

    def job(activity: Activity) -> None:
        if not activity.id:
            raise Refusal("Start an activity first.")
        if key == "jump":
            running.go_to(activity, asked.to - 1)
        else:
            stage_of(activity, asked.hands).keys[key].press()

    return command(code, job, step=asked.step)


def text_sent() -> str:
    """The ready lesson or the file that a form has chosen."""
    if (name := request.form.get("ready", "")) in READY:
        return ready_text(name)
    if not (upload := request.files.get("file")):
        raise Refusal("Choose a lesson file first.")
    return text_of(upload.read())


@paired.post("/lesson")
@complains_on(show)
def load_lesson(code: str) -> ResponseReturnValue:
    room, chosen = store().fetch(rooms.situation, code).room, request.form.get("saved")
    saved = store().fetch(rooms.lesson_called, chosen) if chosen else None
    if saved and not is_offered(saved.course, room.course):
        abort(403, "That lesson belongs to none of your courses.")
    if saved and not saved.ticked:
        raise Refusal(f"“{saved.title}” has no step yet. Add or tick one under Teach.")
    store().fetch(check_lesson, text := as_text(saved) if saved else text_sent())
    return command(code, running.load, text, saved)


@paired.get("/lesson.toml")
def lesson_file(db: Connection, code: str) -> Response:
    stored = rooms.LESSONS.one(db, "This room has no lesson.", room=code)
    return attachment(f"{code}-lesson.toml", stored.text, "text/plain")


@paired.post("/settings")
def settings(code: str) -> ResponseReturnValue:
    asked = form_as(RoomSettings)
    return command(code, controls.adjust, asked.model_dump(exclude_none=True))


@assistants.post("/name")
def rename(code: str) -> ResponseReturnValue:
    return command(
        code, controls.adjust, {"name": controls.room_name(request.form.get("name", ""))}
    )


@paired.post("/bots")
def rehearse(code: str) -> ResponseReturnValue:
    """Have this many bots. Zero removes them, with their moves."""
    if count := form_as(Rehearsal).count:
        store().write(attendance.add_bots, code, count)
    else:
        ids = [bot.id for bot in store().fetch(rooms.STUDENTS.all, room=code, bot=True)]
        store().erase(controls.delete_seats, code, ids)
    return back_to_console(code)


@instructors.post("/delete")
def delete(code: str) -> ResponseReturnValue:
    room = store().fetch(rooms.ROOMS.first, code=code)
    if course := room and room.course:
        store().write(keep_attendance, course, code)
    store().erase(rooms.delete_room, code)
    return see_other("courses.overview", course=course) if course else see_other(".index")


assistants.get("/<any(moves, summary):table>.csv")(export.download)
