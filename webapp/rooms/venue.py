"""The house rules for a student's own game or exercise in a room."""

from flask import url_for
from sqlalchemy import Connection

from game import Refusal
from game.boards import BOARDS
from webapp.play.scoring import score_of
from webapp.play.venues import Link, Surroundings, Venue, Work
from webapp.rooms.activities.selfpaced import MOST_TRIES, VENUE
from webapp.rooms.counted_games import counted_games, has_chance, is_ranked, rank_key
from webapp.rooms.kinds import activity_of
from webapp.rooms.pausing import require_running
from webapp.rooms.result_cache import results_so_far
from webapp.storage import games, rooms
from webapp.storage.attempts import Attempt
from webapp.storage.errors import Stale
from webapp.storage.games import Game
from webapp.web.submissions import Arrival

# A finished phone asks for its place again, less often in a larger class.
LEAST_REFRESH_SECONDS, REFRESHES_A_SECOND = 2, 50


class RoomVenue(Venue):
    name = VENUE
    label = "in class"
    template = "rooms/venue.html"
    deletable = False
    most_tries = MOST_TRIES

    def entrance(self, db: Connection, work: Work) -> str:
        code = rooms.situation_around(db, work.venue_id).room.code
        return url_for("phone.join_page", code=code, personal=1)

    def address(self, db: Connection, work: Work) -> str | None:
        code = self.running_in(db, work)
        return url_for("phone.show", code=code) if code else None

    def admit(self, db: Connection, work: Work, arrived: Arrival) -> None:
        """Refuse work unless it arrived while its activity was open."""
        room, row, student = rooms.situation_around(db, work.venue_id, work.player)
        if student is None or student.removed:
            raise Refusal("You are no longer in this room.")
        if row is None or row.id != work.venue_id:
            (row,) = rooms.ACTIVITIES.all(db, id=work.venue_id)
        if (ended := activity_of(row).ended_at) is None:
            require_running(room)
        elif arrived.at > ended:
            raise Stale("This activity has ended, so what you last entered was not saved.")
        else:
            rooms.change(db, room)  # it was waiting its turn, and the results are already showing

    def finished(self, db: Connection, work: Work, arrived: Arrival) -> None:
        """Redraw the instructor's screens, which show only finished work."""
        rooms.pulse(db, rooms.situation_around(db, work.venue_id).room.code)

    def allows_hints(self, db: Connection, work: Work) -> bool:
        # An exercise has hints, because only games are ranked.
        return isinstance(work, Attempt)

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        if self.running_in(db, attempt):
            return Surroundings(note="Read it through, or try another while the others finish.")
        code = rooms.situation_around(db, attempt.venue_id).room.code
        back = Link("Back to the class", url_for("phone.show", code=code))
        return Surroundings(back, closed="The class has finished this exercise.")

    def allows_undo(self, game: Game) -> bool:
        # Undoing a finished game would take a result back.
        return super().allows_undo(game) and not has_chance(game.setup) and not game.over

    def allows_study(self, db: Connection, game: Game) -> bool:
        # Recorded rounds are a classmate's future, and a replay unmasks the mind reader.
        withheld = game.setup.source is not None or BOARDS[game.setup.board].sealed
        return not withheld or self.running_in(db, game) is None

    def explains(self, db: Connection, game: Game) -> bool:
        # How the mind reader works is the instructor's to reveal.
        return not BOARDS[game.setup.board].sealed or self.running_in(db, game) is None

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        results, room = results_so_far(db, game.venue_id), self.address(db, game)
        shown: dict[str, object] = {
            "activity": game.venue_id,
            "left_behind": None if room else rooms.situation_around(db, game.venue_id).room.code,
            "finished": len(results.keys),
            "typical": results.middle,
            "ranked": is_ranked(game.setup),
            "counts": "first" if has_chance(game.setup) else "best",
        }
        if not game.over:
            return shown
        # This game may be too fresh to be among the results.
        own = games.matching(db, venue=VENUE, venue_id=game.venue_id, entrant=game.entrant)
        mine = counted_games(own)[game.entrant]
        return shown | {
            "finished": len(results.keys) + (game.entrant not in results.keys),
            "typical": results.middle or score_of(mine),
            "place": results.ranking.place(rank_key(mine)) if shown["ranked"] else None,
            "again": room and f"{room}/play",
            "refresh": max(LEAST_REFRESH_SECONDS, results.students // REFRESHES_A_SECOND),
        }

    def running_in(self, db: Connection, work: Work) -> str | None:
        """The room's code, until the work's activity ends."""
        room, row, _ = rooms.situation_around(db, work.venue_id)
        is_running = row and row.id == work.venue_id and activity_of(row).ended_at is None
        return room.code if is_running else None
