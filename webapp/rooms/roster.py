"""The instructor's list of a room's students. It is not live, so typing is never disturbed."""

import random

from flask import abort, g, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.people.names import searchable
from webapp.people.staff import Rank
from webapp.rooms import attendance, controls
from webapp.rooms.activities.base import Activity
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.console import assistants, command, instructors, paired
from webapp.rooms.kinds import current
from webapp.storage import rooms
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.sign_in import WHO_MAY


def groups_in(db: Connection, code: str) -> dict[str, list[str]]:
    """Guests who can be deleted together. A member's seat stays, since it is their attendance."""
    guests = rooms.STUDENTS.all(db, rooms.IS_GUEST, room=code)
    programs = [each.id for each in guests if each.origin.startswith(attendance.THROUGH_THE_API)]
    return {"api": programs, "idle": rooms.never_moved(db, code, rooms.IS_GUEST)}


@assistants.get("/roster")
def roster(db: Connection, code: str, activity: Activity) -> str:
    key = searchable(request.args.get("name", ""))
    found = [
        s for s in activity.students if key in searchable(s.name) or key in searchable(s.alias)
    ]
    return render_template("rooms/roster.html", students=found, groups=groups_in(db, code))


@assistants.post("/students/<student_id>/<any(rename, remove, readmit, delete):action>")
def change_seat(code: str, student_id: str, action: str) -> ResponseReturnValue:
    name = request.form.get("name", "")
    if action == "delete" and g.rank < Rank.INSTRUCTOR:
        abort(403, WHO_MAY[Rank.INSTRUCTOR])

    def job(db: Connection) -> None:
        activity = current(db, code)
        student = rooms.STUDENTS.one(db, "That student has gone.", room=code, id=student_id)
        if action == "rename":
            attendance.rename(activity, student, name, vetted=True)
            return
        rooms.STUDENTS.change(db, {"removed": action != "readmit"}, id=student_id)
        if action == "remove":
            attendance.withdraw_open_pick(activity, student)
        elif action == "delete":
            rooms.delete_students(db, code, [student_id])
        if activity.room.spotlight == student_id:
            controls.spotlight(activity, None)
        activity.change_room()

    (store().erase if action == "delete" else store().write)(job)
    return see_other(".roster", name=request.args.get("name"), page=request.args.get("page"))


@instructors.post("/groups/<any(api, idle):group>/delete")
def delete_group(code: str, group: str) -> ResponseReturnValue:
    store().erase(controls.delete_seats, code, store().fetch(groups_in, code)[group])
    return see_other(".roster")


@paired.post("/replay")
def replay(code: str) -> ResponseReturnValue:
    """Put one student's game on the projector: the one named, or one picked at random."""
    named = request.form.get("student")

    def job(activity: OfLevel) -> None:
        outcomes = activity.outcomes if activity.replays else {}
        played = {who for who, each in outcomes.items() if each.finished} - activity.removed
        if not played or (named and named not in played):
            raise Refusal("There is no game to replay yet.")
        activity.check_replay()
        controls.spotlight(activity, named or random.choice(list(played)))

    return command(code, job)
