"""The list of the activities that a room can hold, and finding those that it does."""

from collections.abc import Callable, Iterator
from typing import Any

from sqlalchemy import Connection

from webapp.rooms.activities.base import Activity, Progress, Still
from webapp.rooms.activities.bet import Bet, BetAnswer
from webapp.rooms.activities.congestion import Congestion
from webapp.rooms.activities.duels import Duels
from webapp.rooms.activities.exercise import InClass
from webapp.rooms.activities.experts import Experts
from webapp.rooms.activities.jury import Jury
from webapp.rooms.activities.lockstep import LockStep
from webapp.rooms.activities.proof import ProofShow
from webapp.rooms.activities.selfpaced import SelfPaced
from webapp.rooms.activities.slide import LessonSlide
from webapp.rooms.competition.activity import Competition
from webapp.storage import rooms
from webapp.storage.errors import Stale
from webapp.storage.schema import ActivityRow, Room
from webapp.web.database import store
from webapp.web.views import FINDERS

KINDS: dict[str, type[Activity]] = {
    each.kind: each
    for each in (
        LessonSlide,
        LockStep,
        SelfPaced,
        InClass,
        Bet,
        Experts,
        Jury,
        Congestion,
        Duels,
        Competition,
        ProofShow,
        BetAnswer,
    )
}


class Lobby(Activity):
    """What a room does before its first activity."""

    plan: Still
    state: Still
    kind, title, now = "", "Waiting for students", Progress("")
    scored, is_lobby = False, True


def activity_of(db: Connection, room: Room, row: ActivityRow | None) -> Activity:
    if row is None:
        return Lobby(db, room, ActivityRow("", room.code, "", "{}", "{}", 0))
    return KINDS[row.kind](db, room, row)


def current(db: Connection, code: str, step: int | None = None) -> Activity:
    """What the room is doing. With a `step`, it must still be where a screen showed it."""
    room, row, _ = rooms.situation(db, code)
    if step not in (None, room.step):
        raise Stale("The room has already moved on.")
    return activity_of(db, room, row)


def write_in(
    code: str, job: Callable[..., Any], /, *details: object, step: int | None = None
) -> Any:
    """Run a write job on what the room is doing."""
    return store().write(lambda db: job(current(db, code, step), *details))


def scored_in(db: Connection, room: Room) -> Iterator[Activity]:
    """The activities that have results, one at a time since each keeps what it has read."""
    held = (activity_of(db, room, row) for row in rooms.ACTIVITIES.all(db, room=room.code))
    return (each for each in held if each.scored)


def open_coursework(db: Connection, course: str) -> list[Activity]:
    """What the students of this course can go and do in its rooms just now."""
    running = (current(db, room.code) for room in rooms.ROOMS.all(db, course=course))
    return [each for each in running if each.is_coursework and each.unfinished]


FINDERS.update(activity=current, room=lambda db, code: rooms.situation(db, code).room)
