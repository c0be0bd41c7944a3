"""The instructor's list of a room's students. It is not live, so typing is never disturbed."""

import random
from collections.abc import Callable

from flask import Blueprint, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.people.names import searchable
from webapp.people.staff import Rank
from webapp.rooms import attendance, controls
from webapp.rooms.console import back_to_console
from webapp.rooms.kinds import activity_of
from webapp.storage import rooms
from webapp.web.database import store
from webapp.web.pages import PAGE, page_asked_for, see_other
from webapp.web.sign_in import WHO_MAY, open_to, require_staff

blueprint = Blueprint("roster", __name__, url_prefix="/teach/<code:code>")
blueprint.before_request(require_staff)


def through_the_api(db: Connection, code: str) -> list[str]:
    students = rooms.STUDENTS.all(db, rooms.IS_GUEST, room=code)
    return [each.id for each in students if each.origin.startswith(attendance.THROUGH_THE_API)]


def idle(db: Connection, code: str) -> list[str]:
    """The guests who have made no move. A member's seat stays, since it is their attendance."""
    return rooms.never_moved(db, code, rooms.IS_GUEST)


# Seats that can be deleted together.
GROUPS: dict[str, Callable[[Connection, str], list[str]]] = {
    "api": through_the_api,
    "idle": idle,
}


@blueprint.get("/roster")
@open_to(Rank.ASSISTANT)
def show(code: str) -> str:
    page, sought = page_asked_for(), request.args.get("name", "")
    with store().read() as db:
        _, row, _ = rooms.situation(db, code)
        students = rooms.students_of(db, code)
        activity = activity_of(row) if row else None
        outcomes = activity.outcomes(db) if activity else {}
        groups = {name: len(members(db, code)) for name, members in GROUPS.items()}
    key = searchable(sought)
    found = [s for s in students if key in searchable(s.name) or key in searchable(s.alias)]
    return render_template(
        "rooms/roster.html",
        code=code,
        students=found[PAGE * (page - 1) : PAGE * page],
        outcomes=outcomes,
        replays=activity and activity.replays,
        groups=groups,
        sought=sought,
        page=page,
        more=len(found) > PAGE * page,
    )


@blueprint.post("/students/<student_id>/<any(rename, remove, readmit, delete):action>")
@open_to(Rank.ASSISTANT)
def change(code: str, student_id: str, action: str) -> ResponseReturnValue:
    name = request.form.get("name", "")
    if action == "delete" and g.rank < Rank.INSTRUCTOR:
        abort(403, WHO_MAY[Rank.INSTRUCTOR])

    def job(db: Connection) -> None:
        room, row, _ = rooms.situation(db, code)
        found = rooms.students_of(db, code, id=student_id) or abort(404, "That student has gone.")
        if action == "rename":
            return attendance.rename(db, room, found[0], name, vetted=True)
        if action == "delete":
            rooms.delete_students(db, code, [student_id])
        else:
            rooms.STUDENTS.change(db, {"removed": action == "remove"}, id=found[0].id)
        if action == "remove":
            attendance.withdraw_open_pick(db, row, found[0])
        if room.spotlight == student_id:
            controls.spotlight(db, room, None)
        else:
            rooms.change(db, room)
        return None

    (store().erase if action == "delete" else store().write)(job)
    sought, page = request.args.get("name"), request.args.get("page")
    return see_other(".show", code=code, name=sought, page=page)


@blueprint.post("/groups/<any(api, idle):group>/delete")
@open_to(Rank.INSTRUCTOR)
def delete_group(code: str, group: str) -> ResponseReturnValue:
    with store().read() as db:
        ids = GROUPS[group](db, code)
    store().erase(controls.delete_seats, code=code, ids=ids)
    return see_other(".show", code=code)


@blueprint.post("/replay")
@open_to(Rank.PAIRED)
def replay(code: str) -> ResponseReturnValue:
    """Put one student's game on the projector: the one named, or one picked at random."""
    named = request.form.get("student")

    def job(db: Connection) -> None:
        room, row, _ = rooms.situation(db, code)
        activity = activity_of(row) if row else None
        outcomes = activity.outcomes(db) if activity and activity.replays else {}
        students = rooms.students_of(db, code, removed=False)
        played = [
            each.id for each in students if each.id in outcomes and outcomes[each.id].finished
        ]
        if not (activity and played) or (named and named not in played):
            raise Refusal("There is no game to replay yet.")
        activity.check_replay()
        controls.spotlight(db, room, named or random.choice(played))

    store().write(job)
    return back_to_console(code)
