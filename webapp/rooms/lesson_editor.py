"""The page on which an instructor makes a lesson of their own. Every change is saved at once."""

from collections.abc import Callable
from contextlib import suppress

from flask import Blueprint, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.people.staff import Rank
from webapp.rooms.console import text_sent
from webapp.rooms.kinds import KINDS
from webapp.rooms.lesson_preview import outline_of, projector_for
from webapp.rooms.lessons import editing, running
from webapp.rooms.lessons.reader import CUES, LessonTitle, as_text, check_lesson, read_lesson
from webapp.storage import rooms
from webapp.storage.courses import course_called
from webapp.storage.plans import SavedStep
from webapp.storage.rooms import SAVED_LESSONS, SavedLesson, lesson_called
from webapp.web.database import store
from webapp.web.downloads import attachment
from webapp.web.pages import from_htmx, macro, see_other
from webapp.web.parsing import form_as, parsed
from webapp.web.sign_in import open_to, require_staff
from webapp.web.submissions import delivery, submission_id

blueprint = Blueprint("editor", __name__, url_prefix="/teach/lessons")
blueprint.before_request(require_staff)
open_to(Rank.ASSISTANT)(blueprint)

MOST_LESSONS = 200  # of one course, or of none


class Basis(BaseModel):
    basis: str = Field(pattern=r"^[\w-]{0,32} [\w-]{1,32}$")  # the last writer, and this form


@blueprint.before_request
def require_own() -> None:
    if lesson_id := (request.view_args or {}).get("lesson_id"):
        g.lesson = store().fetch(lesson_called, lesson_id)
        if not g.staff.rank_in(g.lesson.course):
            abort(403, "That lesson belongs to none of your courses.")


@blueprint.post("")
def create() -> ResponseReturnValue:
    lesson = SavedLesson(submission_id(), request.form.get("course") or None, "My lesson", [])
    if not g.staff.rank_in(lesson.course):
        raise Refusal("Choose one of your courses for the lesson.")
    if "empty" not in request.form:
        text = text_sent()
        lesson = lesson._replace(title=read_lesson(text).title, steps=editing.steps_in(text))

    def job(db: Connection) -> str:
        if lesson.course:
            course_called(db, lesson.course)
        for saved in SAVED_LESSONS.all(db, course=lesson.course, title=lesson.title):
            if as_text(saved) == as_text(lesson):  # a copy that has not been changed
                return saved.id
        if SAVED_LESSONS.count(db, course=lesson.course) >= MOST_LESSONS:
            raise Refusal(f"There can be {MOST_LESSONS} lessons here. Delete an old one first.")
        if not SAVED_LESSONS.count(db, id=lesson.id):
            editing.save(db, lesson)
        return lesson.id

    return see_other(".show", lesson_id=store().write(job))


@blueprint.get("/<lesson_id>/edit")
def show(lesson_id: str, step_id: str = "", receipt: str = "") -> ResponseReturnValue:
    step_id = step_id or request.args.get("step", "")
    if request.method == "POST" and not from_htmx():
        return see_other(".show", step=step_id)
    with store().read() as db:
        lesson = lesson_called(db, lesson_id)
        outline, minutes = outline_of(db, lesson.steps)
        shown = next((each for each in outline if each.saved.id == step_id), None)
        shown = shown or next(iter(outline), None)
        screen = shown and shown.read and projector_for(db, shown.read)
    return render_template(
        "rooms/editor.html" if from_htmx() else "rooms/editor_page.html",
        lesson=lesson,
        outline=outline,
        minutes=minutes,
        shown=shown,
        screen=screen,
        receipt=receipt,
        kinds=KINDS,
        cues=CUES,
        ready=editing.ready_steps(),
    )


def edited(lesson_id: str, change: Callable[[SavedLesson], str]) -> str:
    """Store a change, and pass the lesson on to the rooms that run it, unless it has a mistake."""

    def job(db: Connection) -> tuple[SavedLesson, str]:
        said = change(lesson := lesson_called(db, lesson_id))
        editing.save(db, lesson)
        return lesson, said

    lesson, said = store().write(job)
    if store().fetch(rooms.LESSONS.count, saved=lesson_id):
        with suppress(Refusal):
            store().fetch(check_lesson, as_text(lesson))
            store().write(running.follow, lesson)
    return said


@blueprint.post("/<lesson_id>/steps")
def arrange(lesson_id: str) -> ResponseReturnValue:
    asked = form_as(editing.Arrangement)
    new = SavedStep(submission_id(), fields) if (fields := asked.new_fields()) else None
    return show(lesson_id, edited(lesson_id, lambda each: editing.arrange(each.steps, asked, new)))


@blueprint.post("/<lesson_id>/steps/<step_id>")
def rewrite(lesson_id: str, step_id: str) -> ResponseReturnValue:
    seen, writer = form_as(Basis).basis.split(" ")
    typed = SavedStep(step_id, editing.fields_in(request.form), True, writer, delivery().stamp or 0)
    kept = edited(lesson_id, lambda lesson: editing.rewrite(lesson.steps, typed, seen))
    copied = "This step was changed in another tab, so your version is saved as a new step."
    return show(lesson_id, kept, "✓ Saved" if kept == step_id else copied)


@blueprint.post("/<lesson_id>/title")
def rename(lesson_id: str) -> ResponseReturnValue:
    title = parsed(LessonTitle, {"title": request.form.get("title", "").strip()}).title
    store().write(SAVED_LESSONS.change, {"title": title}, id=lesson_id)
    if not from_htmx():
        return see_other(".show")
    return macro("rooms/step_form.html", "receipt")("title", "✓ Saved")


@blueprint.get("/<lesson_id>/lesson.toml")
def download() -> ResponseReturnValue:
    return attachment("lesson.toml", as_text(g.lesson), "text/plain")


@blueprint.post("/<lesson_id>/delete")
def delete(db: Connection, lesson_id: str) -> ResponseReturnValue:
    SAVED_LESSONS.delete(db, id=lesson_id)
    return see_other("console.index")
