"""The house rules for a student's own game or exercise in a room."""

from bisect import bisect_left
from threading import Condition
from typing import NamedTuple

from cachetools import TLRUCache, cached
from flask import url_for
from sqlalchemy import Connection

from game import Refusal
from game.boards import BOARDS
from webapp.play.scoring import score_of
from webapp.play.venues import Link, Surroundings, Venue, Work
from webapp.rooms.activities.base import Activity
from webapp.rooms.activities.selfpaced import MOST_TRIES, VENUE, SelfPaced, has_chance, rank_key
from webapp.rooms.kinds import activity_of
from webapp.storage import rooms
from webapp.storage.attempts import Attempt
from webapp.storage.errors import Stale
from webapp.storage.games import Game
from webapp.web.submissions import Arrival

SECONDS_PER_STUDENT = 0.001  # a hall of 1,000 is added up once a second, and a seminar every time
# A finished phone asks for its place again, less often in a larger class.
LEAST_REFRESH_SECONDS, REFRESHES_A_SECOND = 2, 50


class SoFar(NamedTuple):
    """The finished games of a self-paced activity, as they were a moment ago."""

    students: int
    entrants: set[str]
    best_first: list[Game]


@cached(
    TLRUCache(64, lambda _, so_far, now: now + so_far.students * SECONDS_PER_STUDENT),
    lambda activity: activity.id,
    condition=Condition(),
)
def results_so_far(activity: SelfPaced) -> SoFar:
    students, counted = rooms.present_count(activity.db, activity.room.code), activity.counted
    return SoFar(students, {game.entrant for game in counted}, sorted(counted, key=rank_key))


def holder_of(db: Connection, work: Work) -> Activity:
    """The work's activity, from which its room may have gone on."""
    return activity_of(db, *rooms.situation_around(db, work.venue_id)[:2])


def is_running(activity: Activity) -> bool:
    return activity.room.activity_id == activity.id and activity.ended_at is None


class RoomVenue(Venue):
    name = VENUE
    label = "in class"
    template = "rooms/venue.html"
    deletable = False
    most_tries = MOST_TRIES

    def entrance(self, db: Connection, work: Work) -> str:
        return url_for("phone.join_page", code=holder_of(db, work).room.code, personal=1)

    def address(self, db: Connection, work: Work) -> str | None:
        """The room's page, until the work's activity ends."""
        activity = holder_of(db, work)
        return url_for("phone.show", code=activity.room.code) if is_running(activity) else None

    def admit(self, db: Connection, work: Work, arrived: Arrival) -> None:
        """Refuse work unless it arrived while its activity was open."""
        room, row, student = rooms.situation_around(db, work.venue_id, work.player)
        activity = activity_of(db, room, row)
        if student is None or student.removed:
            raise Refusal("You are no longer in this room.")
        if activity.ended_at is None:
            activity.require_running()
        elif arrived.at > activity.ended_at:
            raise Stale("This activity has ended, so what you last entered was not saved.")
        else:
            activity.change_room()  # it was waiting its turn, and the results are already showing

    def finished(self, db: Connection, work: Work, arrived: Arrival) -> None:
        """Redraw the instructor's screens, which show only finished work."""
        rooms.pulse(db, holder_of(db, work).room.code)

    def allows_hints(self, db: Connection, work: Work) -> bool:
        # An exercise has hints, because only games are ranked.
        return isinstance(work, Attempt)

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        activity = holder_of(db, attempt)
        if is_running(activity):
            return Surroundings(note="Read it through, or try another while the others finish.")
        back = Link("Back to the class", url_for("phone.show", code=activity.room.code))
        return Surroundings(back, closed="The class has finished this exercise.")

    def allows_undo(self, game: Game) -> bool:
        # Undoing a finished game would take a result back.
        return super().allows_undo(game) and not has_chance(game.setup) and not game.over

    def allows_study(self, db: Connection, game: Game) -> bool:
        # Recorded rounds are a classmate's future, and a replay unmasks the mind reader.
        withheld = game.setup.source is not None or BOARDS[game.setup.board].sealed
        return not (withheld and is_running(holder_of(db, game)))

    def explains(self, db: Connection, game: Game) -> bool:
        # How the mind reader works is the instructor's to reveal.
        return not (BOARDS[game.setup.board].sealed and is_running(holder_of(db, game)))

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        activity = holder_of(db, game)
        assert isinstance(activity, SelfPaced)
        students, entrants, ranked = results_so_far(activity)
        # A game that is over may be too fresh to be among the results.
        mine = activity.game_of(game.entrant) if game.over else None
        middle = ranked[len(ranked) // 2] if ranked else mine
        return {
            "activity": activity.id,
            "code": activity.room.code,
            "is_running": is_running(activity),
            "finished": len(entrants) + (game.over and game.entrant not in entrants),
            "typical": middle and score_of(middle),
            "ranked": not game.setup.source,
            "place": mine and bisect_left(ranked, rank_key(mine), key=rank_key) + 1,
            "counts": "first" if has_chance(game.setup) else "best",
            "refresh": max(LEAST_REFRESH_SECONDS, students // REFRESHES_A_SECOND),
        }
