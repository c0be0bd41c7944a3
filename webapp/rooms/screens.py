"""The live region of each screen. A page, a poll and a stream all send what is drawn here."""

import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from flask import Flask, g, get_template_attribute, url_for
from markupsafe import Markup
from sqlalchemy import Connection
from werkzeug.exceptions import NotFound

from webapp import instructor
from webapp.rooms import addresses
from webapp.rooms.activities import AnyActivity, activity_of
from webapp.rooms.activities.base import PhoneDrawer
from webapp.rooms.activities.selfpaced import VENUE
from webapp.rooms.attendance import REMOVED
from webapp.rooms.lessons.running import Place, place_in, step_back
from webapp.storage import games, picks, rooms, store
from webapp.storage.rooms import Room, Situation, Student
from webapp.streams import Viewer

LEADERS, NAMED, AWAITED = 5, 8, 30
FEW = 50  # up to this many phones are looked up one by one


class Header(NamedTuple):
    """What every screen may know about a room."""

    code: str
    version: int
    step: int
    paused: bool
    own_names: bool
    locked: bool
    seconds: float | None


def header_of(room: Room) -> Header:
    left = max(0, round(room.deadline - time.time(), 1)) if room.deadline else None
    return Header(
        room.code, room.version, room.step, room.paused, room.own_names, room.locked, left
    )


def notice(message: str, link: str | None = None) -> Markup:
    drawn: Markup = get_template_attribute("rooms/live.html", "notice")(message, link)
    return drawn


class Showing(NamedTuple):
    """The middle of the projector."""

    body: Markup | None = None
    leaders: Sequence[tuple[int, str, str]] = ()


class Shared:
    """What all of a room's phones share at its latest version, drawn by whoever needs it first."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.drawn: tuple[int, PhoneDrawer] | None = None
        self.showing: dict[tuple[int, int, int], Showing] = {}

    def drawer(self, db: Connection, room: Room, activity: AnyActivity) -> PhoneDrawer:
        with self.lock:
            if self.drawn is None or self.drawn[0] < room.version:
                self.drawn = room.version, activity.phones(db, room)
            version, drawer = self.drawn
        return drawer if version == room.version else activity.phones(db, room)


@lru_cache(maxsize=24)
def shared(code: str, created: float) -> Shared:
    return Shared()


def phones(
    db: Connection, situation: Situation, students: Sequence[Student | None], resume: bool = False
) -> list[Markup]:
    """`resume` includes a student's own game, which a live update leaves alone."""
    room, row, _ = situation
    header, live = header_of(room), get_template_attribute("rooms/live.html", "phone")
    seat = url_for("phone.seat", code=room.code)
    activity = activity_of(row) if row else None
    chosen: dict[str, float] = {}
    if activity:
        drawer = shared(room.code, room.created).drawer(db, room, activity)
        if activity.open_round:
            among = [s.id for s in students if s] if len(students) <= FEW else None
            chosen = picks.of_round(db, activity.id, activity.open_round, among)

    def draw(student: Student | None) -> Markup:
        if student is None:
            return notice("This device has no seat here.", url_for("phone.door", code=room.code))
        if student.removed:
            return notice(REMOVED)
        body = activity.resumed(db, student) if activity and resume else None
        if activity and not body:
            body = drawer(student, chosen.get(student.id))
        drawn: Markup = live(header, seat, student.shown_in(room), student.personal_code, body)
        return drawn

    return [draw(student) for student in students]


def projector(db: Connection, situation: Situation) -> Markup:
    room, row, _ = situation
    site, present = addresses.site_of(room), rooms.present_count(db, room.code)
    activity = activity_of(row) if row else None
    named = rooms.newest_students(db, room.code, NAMED)
    done = activity.done(db) if activity and present <= NAMED else set()
    showing = showing_of(db, room, activity, present) if activity else Showing()
    drawn: Markup = get_template_attribute("rooms/projector.html", "live")(
        header_of(room),
        invitation=site and addresses.invitation(site, room.code),
        stage=activity and stage_of(db, room, activity, place_in(db, room.code)),
        present=present,
        done=activity.done_count(db) if activity else 0,
        names=[(student.shown_in(room), student.id in done) for student in named],
        **showing._asdict(),
    )
    return drawn


def showing_of(db: Connection, room: Room, activity: AnyActivity, present: int) -> Showing:
    """A move shows here only at a reveal or at the end of a game, so others redraw nothing."""
    if activity.is_lobby:
        return Showing()
    if room.spotlight:
        at = min(room.spotlight_round, activity.replay_length(db, room.spotlight))
        return Showing(activity.spotlight(db, room.spotlight, at))
    finished = games.count(db, venue=VENUE, venue_id=activity.id, over=True)
    kept, moment = shared(room.code, room.created), (room.version, present, finished)
    # A slide may show what changes outside the room, such as the newest homework.
    if activity.scored and (showing := kept.showing.get(moment)):
        return showing
    students = rooms.students_of(db, room.code, removed=False)
    outcomes = activity.outcomes(db, students) if room.leaderboard else {}
    ranked = [
        (outcome.place, student.shown_in(room), outcome.shown)
        for student in students
        if (outcome := outcomes.get(student.id)) and outcome.place
    ]
    ranked.sort(key=lambda leader: leader[0])
    showing = Showing(activity.projector(db, students), ranked[:LEADERS])
    kept.showing = {moment: showing}
    return showing


class Stage(NamedTuple):
    """What the instructor's screens may know about the activity."""

    title: str
    full_title: str
    status: str
    next_step: str | None
    awaits: str | None  # what students are counted as having done
    hands: tuple[str, ...]
    can_repeat: bool
    back_step: str | None
    unfinished: bool
    replays: bool
    scored: bool
    timed: bool  # a timer would have a round to end
    replaying: bool = False


def way_back(db: Connection, activity: AnyActivity, place: Place | None) -> str | None:
    earlier = place and step_back(db, place, activity)
    return f"Back: {place.lesson.steps[earlier.at].cues.title}" if place and earlier else None


def stage_of(db: Connection, room: Room, activity: AnyActivity, place: Place | None) -> Stage:
    stage = Stage(
        activity.title,
        activity.export_title,
        activity.status,
        activity.next_step or (f"Next: {place.next.title}" if place and place.next else None),
        activity.awaits,
        activity.choices if activity.takes_hands else (),
        activity.can_repeat,
        activity.back_step or way_back(db, activity, place),
        activity.scored and activity.next_step is not None,
        activity.replays,
        activity.scored,
        activity.open_round is not None or activity.can_repeat,
    )
    if room.spotlight is None:
        return stage
    at, last = room.spotlight_round, activity.replay_length(db, room.spotlight)
    return stage._replace(
        title="One student’s game",
        full_title=activity.title,
        status=f"Round {min(at, last)} of {last}" if at else "Before round 1",
        next_step="Next round of the replay" if at < last else "Back to the class",
        awaits=None,
        hands=(),
        back_step="Previous round" if at else None,
        replaying=True,
    )


def console(db: Connection, situation: Situation) -> Markup:
    room, row, _ = situation
    activity = activity_of(row) if row else None
    place, present = place_in(db, room.code), rooms.present(db, room.code)
    done = activity.done(db) if activity else set()
    awaited = [each.shown_in(room) for each in present if each.id not in done]
    drawn: Markup = get_template_attribute("rooms/console.html", "live")(
        header_of(room),
        room,
        stage=activity and stage_of(db, room, activity, place),
        place=place,
        present=len(present),
        done=len(present) - len(awaited),
        awaited=awaited[:AWAITED],
        bots=rooms.head_count(db, room.code, bot=True),
        sites=addresses.site_addresses(),
        site=addresses.site_of(room),
    )
    return drawn


def draw_for_streams(app: Flask, viewers: Sequence[Viewer]) -> list[str]:
    """One frame for each of these viewers, who are all of one room's phones or all its staff."""
    # Drawing needs a request to build addresses from, and nobody has made one.
    with app.test_request_context(base_url=app.config["PUBLIC_URL"]), store().read() as db:
        g.csrf_token = ""  # htmx sends the page's own token in a header
        try:
            situation = rooms.situation(db, viewers[0].room)
        except NotFound:
            return [str(notice("This room has been deleted."))] * len(viewers)
        if viewers[0].screen == "phone":
            players = [viewer.identity for viewer in viewers]
            found = rooms.students_of(
                db, situation.room.code, players if len(players) <= FEW else None
            )
            by_player = {student.player: student for student in found}
            return list(phones(db, situation, [by_player.get(player) for player in players]))
        return [
            STAFF[viewer.screen](db, situation)
            if instructor.accepts(db, viewer.identity)
            else notice(
                "You have been signed out.", url_for(PAGES[viewer.screen], code=viewer.room)
            )
            for viewer in viewers
        ]


STAFF = {"projector": projector, "console": console}
PAGES = {"projector": "console.projector", "console": "console.show"}
