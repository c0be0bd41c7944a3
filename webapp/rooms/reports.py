"""What is left after a class: the instructor's report, and each student's own results."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from webapp.people.browser import current_device
from webapp.rooms.console import assistants
from webapp.rooms.kinds import scored_in
from webapp.storage import rooms
from webapp.storage.schema import Room
from webapp.web.lanes import in_lane
from webapp.web.pages import see_other

blueprint = Blueprint("reports", __name__)


@assistants.get("/report")
def report(db: Connection, code: str, room: Room) -> str:
    sections = []
    for number, activity in enumerate(scored_in(db, room), 1):
        took_part = len(activity.outcomes.keys() - activity.removed)
        if took_part or activity.took_hands:
            sections.append((number, activity.title, took_part, activity.report()))
    present = rooms.STUDENTS.count(db, room=code, removed=False)
    bots = rooms.STUDENTS.count(db, room=code, removed=False, bot=True)
    return render_template("rooms/report.html", sections=sections, present=present, bots=bots)


@blueprint.get("/rooms/<code:code>/results")
@in_lane("arrivals")
def of_student(db: Connection, code: str) -> ResponseReturnValue:
    room, _, student = rooms.situation(db, code, current_device())
    if student is None or student.removed:
        return see_other("phone.show")
    entries = (each.own_results(student) for each in scored_in(db, room))
    return render_template(
        "rooms/results.html",
        room=room,
        name=student.shown_in(room),
        entries=[each for each in entries if each.outcome or each.game_ids or each.bets],
    )
