"""The live region of each screen. A page, a poll and a stream all send what is drawn here."""

from collections.abc import Iterator, Sequence
from functools import partial
from threading import Condition, Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from flask import Flask, g, url_for
from markupsafe import Markup
from sqlalchemy import Connection

from webapp.drawing.stencils import stencil
from webapp.people import staff
from webapp.rooms.activities.base import AnyActivity, PhoneDrawer, Progress
from webapp.rooms.activities.selfpaced import VENUE
from webapp.rooms.attendance import REMOVED
from webapp.rooms.keys import keys_of
from webapp.rooms.kinds import activity_of
from webapp.rooms.lessons.running import LessonPlace, place_in
from webapp.storage import games, picks, rooms
from webapp.storage.errors import Missing
from webapp.storage.rooms import Room, Situation, Student
from webapp.web import addresses
from webapp.web.database import store
from webapp.web.live import Viewer
from webapp.web.pages import macro

LEADERS, NAMED, AWAITED = 5, 8, 30
FEW = 50  # up to this many phones are looked up one by one


def notice(message: str, link: str | None = None) -> Markup:
    return macro("rooms/live.html", "notice")(message, link)


class Centrepiece(NamedTuple):
    """The middle of the projector, and the leaders' places, names and scores."""

    body: Markup | None = None
    leaders: Sequence[tuple[int, str, str]] = ()


_drawers, _drawing = LRUCache[tuple[str, int], PhoneDrawer](8), Condition()


@cached(_drawers, lambda db, room, activity: (activity.id, room.version), condition=_drawing)
def phone_drawer(db: Connection, room: Room, activity: AnyActivity) -> PhoneDrawer:
    """What draws this room's phones. Whoever needs it first draws all that they share."""
    with _drawing:  # the one before holds every student's standing
        _drawers.pop((activity.id, room.version - 1), None)
    return activity.phones(db, room)


def phones(
    db: Connection, situation: Situation, students: Sequence[Student | None], resume: bool = False
) -> Iterator[Markup]:
    """Each student's region. `resume` includes their own work, which an update leaves alone."""
    room, row, _ = situation
    live = partial(macro("rooms/live.html", "phone"), room, url_for("phone.seat", code=room.code))
    activity = activity_of(row) if row else None
    around = stencil(lambda name, body: live(name, "", body), 2)
    chosen: dict[str, float] = {}
    if activity:
        drawer = phone_drawer(db, room, activity)
        if activity.now.open_round:
            among = [s.id for s in students if s] if len(students) <= FEW else None
            chosen = picks.of_round(db, activity.id, activity.now.open_round, among)

    def draw(student: Student | None) -> Markup:
        if student is None:
            return notice(
                "This device’s seat has moved or gone.",
                url_for("phone.join_page", code=room.code, personal=1),
            )
        if student.removed:
            return notice(REMOVED)
        body = activity.resumed(db, student) if activity and resume else None
        if activity and not body:
            body = drawer(student, chosen.get(student.id))
        name = student.shown_in(room)
        code = student.personal_code or ""  # a member has the course's
        return around(name, body) if body else live(name, code, None)

    return map(draw, students)


def projector(db: Connection, situation: Situation) -> Markup:
    room, row, _ = situation
    site, present = addresses.site_of(room), rooms.present_count(db, room.code)
    activity = activity_of(row) if row else None
    named = rooms.newest_students(db, room.code, NAMED)
    done = activity.done(db) if activity and present <= NAMED else set()
    showing = centrepiece_of(db, room, activity, present) if activity else Centrepiece()
    return macro("rooms/projector.html", "live")(
        room,
        invitation=site and addresses.invitation(site, room.code),
        stage=activity and stage_of(db, room, activity, place_in(db, room.code)),
        present=present,
        done=activity.done_count(db) if activity else 0,
        names=[(student.shown_in(room), student.id in done) for student in named],
        **showing._asdict(),
    )


def centrepiece_of(db: Connection, room: Room, activity: AnyActivity, present: int) -> Centrepiece:
    """The middle of the projector. It is kept until a reveal, or the end of somebody's game."""
    if activity.is_lobby:
        return Centrepiece()
    if room.spotlight:
        at = min(room.spotlight_round, activity.replay_length(db, room.spotlight))
        return Centrepiece(
            macro("rooms/replay.html", "replay")(activity.replay(db, room.spotlight, at))
        )
    # A slide may show what changes outside the room, so it is drawn afresh each time.
    finished = games.count(db, venue=VENUE, venue_id=activity.id, over=True)
    moment = (activity.id, room.version, present, finished) if activity.scored else object()
    return class_centrepiece(db, room, activity, moment)


@cached(LRUCache(32), lambda db, room, activity, moment: moment, lock=Lock())
def class_centrepiece(
    db: Connection, room: Room, activity: AnyActivity, moment: object
) -> Centrepiece:
    students = rooms.students_of(db, room.code) if room.leaderboard else []
    outcomes = activity.outcomes(db) if students else {}
    ranked = [
        (outcome.place, student.shown_in(room), outcome.shown)
        for student in students
        if (outcome := outcomes.get(student.id)) and outcome.place
    ]
    ranked.sort(key=lambda leader: leader[0])
    return Centrepiece(activity.projector(db), ranked[:LEADERS])


class Stage(NamedTuple):
    """What the instructor's screens may know about the activity."""

    title: str
    full_title: str
    now: Progress
    keys: dict[str, str]  # the label of each button that moves the room on
    hands: tuple[str, ...]  # what a show of hands could choose
    unfinished: bool
    replays: bool


def stage_of(db: Connection, room: Room, activity: AnyActivity, place: LessonPlace | None) -> Stage:
    now, titles = activity.now, (activity.title, activity.export_title)
    if room.spotlight:
        last = activity.replay_length(db, room.spotlight)
        at = min(room.spotlight_round, last)
        status = f"Round {at} of {last}" if at else "Before round 1"
        now = now._replace(status=status, awaits=None, takes_hands=False)
        titles = "One student’s game", activity.title
    keys = keys_of(db, room, activity, place)
    labels = {name: key.label for name, key in keys.items() if key.label}
    hands = activity.choices if now.takes_hands else ()
    return Stage(*titles, now, labels, hands, activity.unfinished, activity.replays)


def console(db: Connection, situation: Situation) -> Markup:
    room, row, _ = situation
    activity, present = activity_of(row) if row else None, rooms.present(db, room.code)
    done = activity.done(db) if activity else set()
    place = place_in(db, room.code)
    awaited = [each.shown_in(room) for each in present if each.id not in done]
    return macro("rooms/console.html", "live")(
        room,
        stage=activity and stage_of(db, room, activity, place),
        place=place,
        present=len(present),
        done=len(present) - len(awaited),
        awaited=awaited[:AWAITED],
        bots=rooms.STUDENTS.count(db, room=room.code, bot=True),
        sites=addresses.site_addresses(),
        site=addresses.site_of(room),
    )


def without_sidebar(html: str, absent: str) -> str:
    """Cut a frame at its two comments. Only a template can write them, since text is escaped."""
    before, found, rest = str.partition(html, "<!--sidebar-->")  # as Markup it is slower
    return before + absent + rest.rpartition("<!--/sidebar-->")[2] if found else html


def draw_for_streams(app: Flask, viewers: Sequence[Viewer]) -> Iterator[str]:
    """One frame for each of these viewers, who are all of one room's phones or all its staff."""
    # Drawing needs a request to build addresses from, and nobody has made one.
    with app.test_request_context(base_url=app.config["PUBLIC_URL"]), store().read() as db:
        g.csrf_token = ""  # htmx sends the page's own token in a header
        try:
            situation = rooms.situation(db, viewers[0].room)
        except Missing:
            yield from [str(notice("This room has been deleted."))] * len(viewers)
            return
        if viewers[0].screen != "phone":
            yield from (for_staff(db, situation, viewer) for viewer in viewers)
            return
        players = [viewer.identity for viewer in viewers]
        few = players if len(players) <= FEW else None
        by_player = rooms.seats_by_device(db, situation.room.code, few)
        drawn = phones(db, situation, [by_player.get(player) for player in players])
        absent = str(macro("parts.html", "absent_sidebar")())
        for viewer, html in zip(viewers, drawn, strict=True):
            yield without_sidebar(html, absent) if viewer.brief else html


def for_staff(db: Connection, situation: Situation, viewer: Viewer) -> Markup:
    if staff.staff_for(db, viewer.identity).rank_in_room(db, viewer.room):
        return STAFF[viewer.screen](db, situation)
    return notice("You have been signed out.", url_for(PAGES[viewer.screen], code=viewer.room))


STAFF = {"projector": projector, "console": console}
PAGES = {"projector": "console.projector", "console": "console.show"}
