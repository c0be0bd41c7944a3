"""The link on the course page: saying who you are, and then your list of tasks."""

from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.homework import sheets
from webapp.homework.progress import progress_of
from webapp.homework.tasks import tasks_of
from webapp.homework.visits import current_visit
from webapp.identity.browser import current_player, origin
from webapp.storage import homework
from webapp.web.database import store
from webapp.web.pages import own_address
from webapp.web.submissions import submission_id

blueprint = Blueprint("entrance", __name__, url_prefix="/homework/<code:code>")


def to_the_entrance(code: str) -> ResponseReturnValue:
    return redirect(url_for("homework.entrance.show", code=code), 303)


@blueprint.get("")
def show(code: str, refusal: Refusal | None = None) -> str:
    """With a page to go on to, it asks for a code even if somebody is signed in."""
    visit, onward = current_visit(code), own_address(request.args.get("next", ""))
    with store().read() as db:
        assignment = homework.assignment_at(db, code)
        student = homework.student_on(db, code, visit.player)
        shared = {"assignment": assignment, "student": student, "tasks": tasks_of(assignment)}
        if student and not (refusal or onward):
            (first,) = homework.students_of(db, code, most=1, name_key=student.name_key)
            return render_template(
                "homework/tasks.html",
                progress=progress_of(db, student),
                owner=visit.owner(db),
                counts=first == student,
                **shared,
            )
    in_use = isinstance(refusal, sheets.NameInUse)
    return render_template(
        "homework/entrance.html", complaint=refusal, in_use=in_use, onward=onward, **shared
    )


@blueprint.post("")
def enter(code: str) -> ResponseReturnValue:
    player, form = current_player(), request.form
    if "personal" in form:
        onward = own_address(request.args.get("next", ""))
        job = partial(sheets.sign_in, code=code, player=player, personal_code=form["personal"])
    else:
        onward = None
        job = partial(
            sheets.join,
            code=code,
            player=player,
            typed=form.get("name", ""),
            afresh="afresh" in form,
            origin=origin(),
            sheet=submission_id(),
        )
    try:
        store().write(job)
    except Refusal as refusal:
        return show(code, refusal), 422
    return redirect(onward, 303) if onward else to_the_entrance(code)


@blueprint.post("/leave")
def leave(code: str) -> ResponseReturnValue:
    player = current_player()

    def job(db: Connection) -> None:
        if student := homework.student_on(db, code, player):
            sheets.sign_out(db, student, player=player)

    store().write(job)
    return to_the_entrance(code)
