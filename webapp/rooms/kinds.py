"""The list of the activities that a room can hold."""

from sqlalchemy import Connection

from webapp.rooms.activities.base import AnyActivity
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
from webapp.storage.rooms import ActivityRow

KINDS: dict[str, type[AnyActivity]] = {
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


def activity_of(row: ActivityRow) -> AnyActivity:
    return KINDS[row.kind](row)


def open_coursework(db: Connection, course: str) -> list[AnyActivity]:
    """What the students of this course can go and do in its rooms just now."""
    running = (activity_of(row) for row in rooms.showing_in(db, course))
    return [each for each in running if each.is_coursework and each.unfinished]
