"""The house rules for a student's own game in a room."""

from flask import url_for
from sqlalchemy import Connection

from game import Refusal
from game.boards import BOARDS
from webapp.play.scoring import score_of
from webapp.play.venues import Venue
from webapp.rooms.activities.exercise import InClass
from webapp.rooms.activities.selfpaced import (
    VENUE,
    SelfPaced,
    counted_games,
    has_chance,
    is_ranked,
    rank_key,
)
from webapp.rooms.pausing import require_running
from webapp.rooms.result_cache import results_so_far
from webapp.storage import games, rooms
from webapp.storage.errors import Stale
from webapp.storage.games import Game

# A finished phone asks for its place again, less often in a larger class.
LEAST_REFRESH_SECONDS, REFRESHES_A_SECOND = 2, 50


def admit_to(
    db: Connection, kind: type[SelfPaced | InClass], activity_id: str, player: str, arrived: float
) -> None:
    """Refuse a student's own work, unless it arrived while its activity was open."""
    room, row, student = rooms.situation_around(db, activity_id, player)
    if student is None or student.removed:
        raise Refusal("You are no longer in this room.")
    if row is None or row.id != activity_id:
        (row,) = rooms.ACTIVITIES.all(db, id=activity_id)
    if (ended := kind(row).ended_at) is not None:
        if arrived > ended:
            raise Stale("This activity has ended, so what you last entered was not saved.")
        rooms.change(db, room)  # it was waiting its turn, and the results are already showing
    else:
        require_running(room)


class RoomVenue(Venue):
    name = VENUE
    label = "in class"
    template = "rooms/activities/selfpaced.html"
    deletable = False

    def entrance(self, db: Connection, game: Game) -> str | None:
        code = rooms.situation_around(db, game.venue_id).room.code
        return url_for("phone.join_page", code=code, personal=1)

    def admit(self, db: Connection, game: Game, arrived: float) -> None:
        admit_to(db, SelfPaced, game.venue_id, game.player, arrived)

    def finished(self, db: Connection, game: Game) -> None:
        """The instructor's screens show only finished games, so other moves redraw nothing."""
        rooms.pulse(db, rooms.situation_around(db, game.venue_id).room.code)

    def allows_undo(self, game: Game) -> bool:
        """Not once a game is over, either: that would take a result back."""
        return super().allows_undo(game) and not has_chance(game.setup) and not game.over

    def allows_hints(self, db: Connection, game: Game) -> bool:
        return False

    def allows_study(self, db: Connection, game: Game) -> bool:
        """Recorded rounds are a classmate's future, and a replay unmasks the mind reader."""
        withheld = game.setup.source is not None or BOARDS[game.setup.board].sealed
        return not withheld or self.running_in(db, game) is None

    def explains(self, db: Connection, game: Game) -> bool:
        """How the mind reader works is the instructor's to reveal."""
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

    def address(self, db: Connection, game: Game) -> str | None:
        code = self.running_in(db, game)
        return url_for("phone.show", code=code) if code else None

    def running_in(self, db: Connection, game: Game) -> str | None:
        """The room's code, until the game's activity ends."""
        room, row, _ = rooms.situation_around(db, game.venue_id)
        running = row and row.id == game.venue_id and not SelfPaced(row).state.closed
        return room.code if running else None
