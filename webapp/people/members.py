"""The people of a course. Each has a code, which makes them the same player on every device."""

import time
from collections.abc import Callable, Collection

from flask import session
from sqlalchemy import Connection

from game import Refusal
from webapp.people.browser import current_player
from webapp.people.codes import as_code, new_code
from webapp.people.students import PERSONAL_CODE_LENGTH
from webapp.storage import schema
from webapp.storage.backend import ANYTHING
from webapp.storage.courses import MEMBERS, MILESTONES, PAIRINGS, Member, Milestone, Person, Role
from webapp.storage.homework import end_previews_on
from webapp.storage.keys import new_token
from webapp.storage.rooms import STUDENTS, VACANT
from webapp.storage.space import VISITORS_VENUES
from webapp.storage.writer import announce

STAFF_CODE_LENGTH = 24
NO_SUCH_CODE = "Nobody has that personal code. Check it, or ask your instructor for a new one."
DROPPED = "You are no longer on this course’s roster. Your work is kept, so ask your instructor."
KEPT_ON_LEAVING = ("csrf_token", "_permanent")  # in the cookie
ON_MILESTONE: list[Callable[[Connection, Member], None]] = []  # see webapp.server.app


def code_for(role: Role) -> str:
    return new_code(PERSONAL_CODE_LENGTH if role == "student" else STAFF_CODE_LENGTH)


def new_member(course: str, role: Role, person: Person) -> Member:
    return Member(new_token(), course, role, code_for(role), new_token(), *person)


def student_with(db: Connection, typed: str) -> Member:
    if not (member := MEMBERS.first(db, code=as_code(typed), role="student")):
        raise Refusal(NO_SUCH_CODE)
    if member.dropped:
        raise Refusal(DROPPED)
    return member


def student_on(db: Connection, /, player: str, **columns: object) -> Member | None:
    return MEMBERS.first(db, player=player, role="student", dropped=False, **columns)


def reach(db: Connection, member_id: str, milestones: Collection[str]) -> None:
    """A write job. Each counts from the first time that it was reached."""
    member = MEMBERS.first(db, id=member_id)
    known = {each.chapter for each in MILESTONES.all(db, member=member_id)}
    if member and (fresh := set(milestones) - known):
        MILESTONES.insert_all(db, (Milestone(member_id, each, time.time()) for each in fresh))
        for listener in ON_MILESTONE:
            listener(db, member)


def reset_code(db: Connection, member: Member) -> None:
    """A write job. Every device keeps the old player, which is left with nothing."""
    player = new_token()
    MEMBERS.change(db, {"code": code_for(member.role), "player": player}, id=member.id)
    for table in (schema.games, schema.attempts, schema.students, schema.tables):
        db.execute(table.update().filter_by(player=member.player).values(player=player))
    move_path_games(db, member.player, player)
    PAIRINGS.delete(db, member=member.id)
    announce(db, ANYTHING)


def adopt_visitor(db: Connection, visitor: str, member: Member) -> None:
    """A write job. What was played alone on a browser goes to the student who signs in on it."""
    if MEMBERS.count(db, player=visitor):
        return
    end_previews_on(db, visitor)
    for table in (schema.games, schema.attempts):
        alone = table.update().filter_by(player=visitor).where(table.c.venue.in_(VISITORS_VENUES))
        db.execute(alone.values(player=member.player))
    db.execute(schema.tables.update().filter_by(player=visitor).values(player=member.player))
    move_path_games(db, visitor, member.player)
    seats = schema.students.c
    twice = seats.room.in_([each.room for each in STUDENTS.all(db, player=member.player)])
    db.execute(
        schema.students.update()
        .filter_by(player=visitor)
        .where(twice)
        .values(player=VACANT + seats.id)
    )


def move_path_games(db: Connection, old: str, new: str) -> None:
    db.execute(schema.games.update().filter_by(player=new, entrant=old).values(entrant=new))


def become(member: Member) -> None:
    """A browser is one person at a time, so any staff are signed out of it."""
    if current_player() == member.player:
        return
    leave()
    session["visitor"], session["player"] = current_player(), member.player
    session["member"] = member.id
    session.pop("instructor", None)
    session.pop("staff", None)


def leave() -> None:
    """The browser is again who it was before, with any seat or homework that it had."""
    if "member" in session:
        visitor = session["visitor"]
        for name in session.keys() - set(KEPT_ON_LEAVING):
            del session[name]
        session["player"] = visitor
