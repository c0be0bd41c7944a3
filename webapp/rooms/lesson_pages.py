"""Loading, downloading and jumping about in a lesson."""

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from webapp.people.staff import Rank
from webapp.rooms import controls
from webapp.rooms.console import back_to_console, catch_up, is_offered
from webapp.rooms.lessons import running
from webapp.rooms.lessons.reader import as_text, check_lesson
from webapp.rooms.lessons.ready import READY, ready_text
from webapp.storage import rooms
from webapp.storage.errors import Stale
from webapp.web.database import store
from webapp.web.downloads import attachment
from webapp.web.parsing import parsed
from webapp.web.sign_in import open_to, require_staff
from webapp.web.step_files import text_of

blueprint = Blueprint("lessons", __name__, url_prefix="/teach")
blueprint.before_request(require_staff)


class Jump(BaseModel):
    step: int
    to: int


def text_sent() -> str:
    """The ready lesson or the file that a form has chosen."""
    if (name := request.form.get("ready", "")) in READY:
        return ready_text(name)
    if not (upload := request.files.get("file")):
        raise Refusal("Choose a lesson file first.")
    return text_of(upload.read())


@blueprint.get("/<code:code>/lesson.toml")
@open_to(Rank.PAIRED)
def download(code: str) -> Response:
    stored = store().fetch(rooms.LESSONS.first, room=code) or abort(404, "This room has no lesson.")
    return attachment(f"{code}-lesson.toml", stored.text, "text/plain")


@blueprint.post("/<code:code>/lesson")
@open_to(Rank.PAIRED)
def load(code: str) -> ResponseReturnValue:
    room, chosen = store().fetch(rooms.situation, code).room, request.form.get("saved")
    saved = store().fetch(rooms.lesson_called, chosen) if chosen else None
    if saved and not is_offered(saved.course, room):
        abort(403, "That lesson belongs to none of your courses.")
    try:
        if saved and not saved.ticked:
            raise Refusal(f"“{saved.title}” has no step yet. Add or tick one under Teach.")
        store().fetch(check_lesson, text := as_text(saved) if saved else text_sent())
    except Refusal as refusal:
        return catch_up(refusal)
    store().write(lambda db: running.load(db, rooms.situation(db, code).room, text, saved))
    return back_to_console(code)


@blueprint.post("/<code:code>/jump")
@open_to(Rank.PAIRED)
def jump(code: str) -> ResponseReturnValue:
    asked = parsed(Jump, request.form.to_dict())

    def job(db: Connection) -> None:
        running.go_to(db, controls.at_step(db, code, asked.step)[0], asked.to - 1)

    store().write(job)
    return back_to_console(code)


blueprint.register_error_handler(Stale, catch_up)
