"""What is left after a class: the instructor's report, and each student's own results."""

from typing import NamedTuple

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from webapp.people.browser import current_player
from webapp.people.staff import Rank
from webapp.rooms.activities import AnyActivity, activity_of, results_of, screens_of
from webapp.rooms.activities.bet import Bet, Marked
from webapp.rooms.activities.exercise import InClass
from webapp.rooms.activities.results import Outcome, count_placed
from webapp.rooms.export import held
from webapp.rooms.result_cache import outcomes_of
from webapp.storage import games, picks, rooms
from webapp.storage.rooms import Student
from webapp.web.database import store
from webapp.web.sign_in import open_to, require_staff

blueprint = Blueprint("reports", __name__)


class Entry(NamedTuple):
    title: str
    outcome: Outcome | None = None
    among: int = 0
    game_ids: tuple[str, ...] = ()
    bets: tuple[Marked, ...] = ()
    answer: str | None = None
    attempt_id: str | None = None


@blueprint.get("/teach/<code:code>/report")
@open_to(Rank.ASSISTANT)
def of_class(code: str) -> ResponseReturnValue:
    if refused := require_staff():
        return refused
    with store().read() as db:
        room, sections = rooms.situation(db, code).room, []
        for number, activity, everyone in held(db, code):
            students = [student for student in everyone if not student.removed]
            took_part = len(results_of(activity).outcomes(db, students))
            if took_part or results_of(activity).took_hands:
                sections.append(
                    (number, activity.title, took_part, screens_of(activity).report(db, students))
                )
        present = rooms.STUDENTS.count(db, room=code, removed=False)
        bots = rooms.STUDENTS.count(db, room=code, removed=False, bot=True)
    return render_template(
        "rooms/report.html", room=room, sections=sections, present=present, bots=bots
    )


@blueprint.get("/rooms/<code:code>/results")
def of_student(code: str) -> ResponseReturnValue:
    with store().read() as db:
        room, _, student = rooms.situation(db, code, current_player())
        if student is None or student.removed:
            return redirect(url_for("phone.show", code=code))
        activities = map(activity_of, rooms.ACTIVITIES.all(db, room=code))
        entries = [entry_of(db, each, student, room.version) for each in activities if each.scored]
    return render_template(
        "rooms/results.html",
        code=code,
        room=room,
        name=student.shown_in(room),
        entries=[each for each in entries if each.outcome or each.game_ids or each.bets],
    )


def entry_of(db: Connection, activity: AnyActivity, student: Student, version: int) -> Entry:
    if isinstance(activity, Bet):
        bets = picks.of_student(db, activity.id, student.id).values()
        said = tuple(map(activity.marked, bets))
        return Entry(activity.export_title, bets=said, answer=activity.shown_answer)
    own = games.matching(db, venue="room", venue_id=activity.id, entrant=student.id)
    outcomes = outcomes_of(db, activity, version)
    entry = Entry(activity.title, outcomes.get(student.id), count_placed(outcomes))
    attempt = activity.latest(db, student) if isinstance(activity, InClass) else None
    return entry._replace(game_ids=tuple(g.id for g in own), attempt_id=attempt and attempt.id)
