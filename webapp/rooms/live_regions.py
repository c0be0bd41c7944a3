"""The live region of each screen. A page, a poll and a stream all send what is drawn here."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from threading import Condition, Lock

from cachetools import LRUCache, cached
from flask import Flask, g, render_template, url_for
from markupsafe import Markup

from webapp.drawing.stencils import stencil
from webapp.people import staff
from webapp.rooms.activities.base import Activity, PhoneDrawer
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.activities.selfpaced import VENUE
from webapp.rooms.attendance import REMOVED
from webapp.rooms.keys import stage_of
from webapp.rooms.kinds import activity_of, current
from webapp.rooms.lessons.running import place_of
from webapp.storage import games, picks, rooms
from webapp.storage.errors import Missing
from webapp.storage.schema import Student
from webapp.web import addresses
from webapp.web.database import store
from webapp.web.live import Viewer
from webapp.web.pages import macro

LEADERS, NAMED = 5, 8
FEW = 50  # up to this many phones are looked up one by one

part = partial(macro, "rooms/live.html")
_drawers, _drawing = LRUCache[tuple[str, int], PhoneDrawer](8), Condition()


@cached(_drawers, lambda activity: (activity.id, activity.room.version), condition=_drawing)
def phone_drawer(activity: Activity) -> PhoneDrawer:
    """What draws this room's phones. Whoever needs it first draws all that they share."""
    with _drawing:  # the one before holds every student's standing
        _drawers.pop((activity.id, activity.room.version - 1), None)
    kept = activity_of(activity.db, activity.room, activity.row)
    drawer = kept.phones()
    del kept.db  # the drawer outlives this connection
    return drawer


def receipt(activity: Activity, pick: float | None, newest: bool = False) -> Markup:
    words = None if pick is None else activity.described(pick)
    return part("receipt")(activity.room.step, pick, words, newest)


def own_work(activity: Activity, student: Student) -> Markup | None:
    drawn = activity.own_work(student)
    return drawn and part("own_work")(activity.id, drawn)


def phones(
    activity: Activity, students: Sequence[Student | None], resume: bool = False
) -> Iterator[Markup]:
    """Each student's region. `resume` includes their own work, which an update leaves alone."""
    room, number = activity.room, activity.now.open_round
    live = partial(part("phone"), room, url_for("phone.seat", code=room.code))
    around, receipt_for = stencil(live, 2), cache(partial(receipt, activity))
    drawer = None if activity.is_lobby else phone_drawer(activity)
    among = {"student_id": [each.id for each in students if each]} if len(students) <= FEW else {}
    chosen = picks.of_round(activity.db, activity.id, number, **among) if number else {}

    def draw(student: Student | None) -> Markup:
        if student is None:
            link = url_for("phone.join_page", code=room.code, personal=1)
            return part("notice")("This device’s seat has moved or gone.", link)
        if student.removed:
            return part("notice")(REMOVED)
        if not drawer:
            return live(student.shown_in(room), None, student.personal_code)
        body = (resume and own_work(activity, student)) or drawer(student)
        if number:
            body = body.replace(Markup("<!--receipt-->"), receipt_for(chosen.get(student.id)))
        return around(student.shown_in(room), body)

    return map(draw, students)


def projector(activity: Activity) -> Markup:
    db, room = activity.db, activity.room
    site, present = addresses.site_of(room), rooms.present_count(db, room.code)
    done = activity.done() if present <= NAMED else set()
    body, leaders = None, list[object]()
    if room.spotlight and isinstance(activity, OfLevel):
        at = min(room.spotlight_round, activity.replay_length(room.spotlight))
        body = part("replay")(activity.replay(room.spotlight, at))
    elif not activity.is_lobby:
        # A slide may show what changes outside the room, so it is drawn afresh each time.
        finished = games.count(db, venue=VENUE, venue_id=activity.id, over=True)
        moment = (activity.id, room.version, present, finished) if activity.scored else object()
        body, leaders = centrepiece(activity, moment)
    newest = rooms.NEWEST_STUDENTS.all(db, room=room.code, removed=False, away=False, limit=NAMED)
    return staff_region(
        "projector",
        activity,
        invitation=site and not room.locked and addresses.invitation(site, room.code),
        present=present,
        done=activity.done_count(),
        names=[(each.shown_in(room), each.id in done) for each in newest],
        body=body,
        leaders=leaders,
    )


@cached(LRUCache(32), lambda activity, moment: moment, lock=Lock())
def centrepiece(activity: Activity, moment: object) -> tuple[Markup, list[object]]:
    """The middle of the projector, and the leaders. Both are kept until a result changes."""
    ranked = [
        (outcome.place, student.shown_in(activity.room), outcome.shown)
        for student in (activity.students if activity.room.leaderboard else ())
        if (outcome := activity.outcomes.get(student.id)) and outcome.place
    ]
    ranked.sort(key=lambda leader: leader[0])
    return activity.projector(), [*ranked[:LEADERS]]


def console(activity: Activity) -> Markup:
    db, room = activity.db, activity.room
    present, done = rooms.present(db, room.code), activity.done()
    return staff_region(
        "console",
        activity,
        place=place_of(activity),
        present=len(present),
        awaited=[each.shown_in(room) for each in present if each.id not in done],
        bots=rooms.STUDENTS.count(db, room=room.code, bot=True),
        sites=addresses.site_addresses(),
        site=addresses.site_of(room),
    )


def staff_region(screen: str, activity: Activity, **facts: object) -> Markup:
    facts |= stage_of(activity)._asdict() | {"activity": activity, "room": activity.room}
    return Markup(render_template(f"rooms/{screen}.html", **facts))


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
            activity = current(db, viewers[0].room)
        except Missing:
            yield from [str(part("notice")("This room has been deleted."))] * len(viewers)
            return
        if viewers[0].screen != "phone":
            yield from (for_staff(activity, viewer) for viewer in viewers)
            return
        players = [viewer.identity for viewer in viewers]
        seats = rooms.seats_by_device(
            db, activity.room.code, players if len(players) <= FEW else None
        )
        absent = str(macro("parts.html", "absent_sidebar")())
        for viewer, html in zip(viewers, phones(activity, [*map(seats.get, players)]), strict=True):
            yield without_sidebar(html, absent) if viewer.brief else html


def for_staff(activity: Activity, viewer: Viewer) -> Markup:
    if staff.staff_for(activity.db, viewer.identity).rank_in_room(activity.db, viewer.room):
        return STAFF[viewer.screen](activity)
    return part("notice")(
        "You have been signed out.", url_for(PAGES[viewer.screen], code=viewer.room)
    )


STAFF = {"projector": projector, "console": console}
PAGES = {"projector": "console.projector", "console": "console.show"}
