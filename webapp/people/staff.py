"""Who may do what as staff: the holder of the key, a course's own staff, and a paired phone."""

import hmac
import json
import time
from enum import IntEnum
from typing import NamedTuple

from flask import session
from sqlalchemy import Connection

from game import Refusal
from webapp.people.browser import current_device, is_exposed
from webapp.people.instructor import current_key, proof_of
from webapp.storage import schema
from webapp.storage.backend import ANYTHING
from webapp.storage.courses import PAIRINGS, Pairing
from webapp.storage.keys import new_token
from webapp.storage.people import PEOPLE, Person
from webapp.storage.rooms import ROOMS, Room
from webapp.storage.writer import announce

MOST_COURSES = 30  # that one browser is signed in to, since a cookie has little room
PROOF_LENGTH = 24
OFFER_SECONDS, PAIRED_SECONDS = 600, 12 * 3600


class Rank(IntEnum):
    """A caller's standing as staff. Each rank may do all that those before it may."""

    NOBODY = 0
    PAIRED = 1
    ASSISTANT = 2
    INSTRUCTOR = 3
    OWNER = 4


class Staff(NamedTuple):
    player: str
    has_key: bool
    members: list[Person]  # who this browser is signed in as, the latest first

    def member_in(self, course: str) -> Person | None:
        return next((each for each in self.members if each.course == course), None)

    def rank_in(self, course: str) -> Rank:
        if self.has_key:
            return Rank.OWNER
        member = self.member_in(course)
        return Rank[member.role.upper()] if member else Rank.NOBODY

    @property
    def highest(self) -> Rank:
        return max(map(self.rank_in, ["", *(each.course for each in self.members)]))

    def name_in(self, course: str) -> str:
        member = self.member_in(course)
        return member.name if member else "the holder of the key"

    def rank_in_room(self, db: Connection, code: str) -> Rank:
        if self.has_key:
            return Rank.OWNER
        room = ROOMS.first(db, code=code)
        return self.rank_in(room.course if room else "") or self.pairing_rank(db, room=code)

    def pairing_rank(self, db: Connection, **columns: object) -> Rank:
        lasts = schema.pairings.c.until > time.time()
        is_paired = self.player and PAIRINGS.count(db, lasts, player=self.player, **columns)
        return Rank.PAIRED if is_paired else Rank.NOBODY

    def rooms(self, db: Connection) -> list[Room]:
        own = schema.rooms.c.course.in_([each.course for each in self.members])
        return ROOMS.all(db, host="") if self.has_key else ROOMS.all(db, own)


def credential() -> str:
    """What this browser has to show, in a form that a stream can keep and show again."""
    proofs = ("", []) if is_exposed() else (session.get("instructor", ""), session.get("staff", []))
    return json.dumps([session.get("player", ""), *proofs])


def proof_for(db: Connection, member: Person, player: str) -> str:
    return proof_of(db, member.secret, player)[:PROOF_LENGTH]


def staff_for(db: Connection, shown: str) -> Staff:
    """Who a credential proves to be. The key's holder acts under nobody else's name."""
    player, proof, memberships = json.loads(shown)
    if proof and hmac.compare_digest(proof, proof_of(db, current_key(db), player)):
        return Staff(player, True, [])
    members = [
        member
        for member_id, given in memberships
        if (member := PEOPLE.first(db, id=member_id, dropped=False)) and member.role != "student"
        if hmac.compare_digest(given, proof_for(db, member, player))
    ]
    return Staff(player, False, members)


def current(db: Connection) -> Staff:
    return staff_for(db, credential())


def sign_in_as(db: Connection, member: Person) -> None:
    others = [each for each in current(db).members if each.course != member.course]
    session["staff"] = [
        [each.id, proof_for(db, each, current_device())]
        for each in [member, *others][:MOST_COURSES]
    ]


def offer_pairing(db: Connection, code: str, member: Person | None) -> str:
    """A write job: offer a room's console to one phone, in place of any other.

    Returns the token.
    """
    end_pairing(db, code)
    offer = Pairing(code, member.id if member else "", new_token(), "", time.time() + OFFER_SECONDS)
    PAIRINGS.insert(db, offer)
    return offer.token


def end_pairing(db: Connection, code: str) -> None:
    PAIRINGS.delete(db, room=code)
    announce(db, ANYTHING)


def take_pairing(db: Connection, token: str, player: str) -> str:
    """A write job: pair the first phone that brings the token. Returns its room."""
    offer = PAIRINGS.first(db, token=token)
    if not offer or offer.until < time.time() or offer.player not in ("", player):
        raise Refusal("That pairing code is used or too old. Make a new one on the console.")
    if not offer.player:
        PAIRINGS.put(db, offer._replace(player=player, until=time.time() + PAIRED_SECONDS))
    return offer.room
