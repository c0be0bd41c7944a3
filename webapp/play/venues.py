"""Where a game or an exercise is done. Moves and marking are the same, but house rules differ."""

from typing import ClassVar, NamedTuple

from flask import url_for
from sqlalchemy import Connection

from game.boards import BOARDS
from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.web.submissions import Arrival

Work = Game | Attempt


class Link(NamedTuple):
    label: str
    address: str


class Surroundings(NamedTuple):
    """What an exercise's page says of the place that it is in."""

    back: Link | None = None
    onward: Link | None = None  # once it is over
    note: str = ""  # likewise
    closed: str = ""  # why no more answers are taken
    due: str = ""  # its deadline, until then
    worth: str = ""  # what slips have left of its points


class Venue:
    """The house rules for working alone. A subclass is found by the `name` that its work stores."""

    named: ClassVar[dict[str, "Venue"]] = {}

    name: ClassVar[str]
    label: ClassVar[str] = ""  # beside its games in the player's list
    template: ClassVar[str] = "study/free_play/venue.html"  # has a game's `banner` and `next_steps`
    deletable: ClassVar[bool] = True  # by a game's player
    starred: ClassVar[bool] = True
    most_tries: ClassVar[int | None] = None  # at one exercise, where no quota limits them

    def __init_subclass__(cls) -> None:
        Venue.named[cls.name] = cls()

    def entrance(self, db: Connection, work: Work) -> str | None:
        """The page on which its player can prove who they are, from another browser."""
        return None

    def address(self, db: Connection, work: Work) -> str | None:
        """The page that the work is done on, if that is not its own."""
        return None

    def admit(self, db: Connection, work: Work, arrived: Arrival) -> None:
        """Raise Refusal if work had closed. It is called in the transaction that changes it."""

    def finished(self, db: Connection, work: Work, arrived: Arrival) -> None:
        """Give any credit. It is called in the transaction that stores the last move or answer."""

    def allows_hints(self, db: Connection, work: Work) -> bool:
        """Whether a game has its hints, and an exercise has “Show me”."""
        return True

    def checks_allowed(self, db: Connection, attempt: Attempt) -> int:
        """How many slips at one question end a try, or 0 where work is not graded so."""
        return 0

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        page = url_for("practice.index")
        return Surroundings(Link("Practice", page), Link("More practice", page))

    def allows_undo(self, game: Game) -> bool:
        board = BOARDS[game.setup.board]
        return board.seat == "adversary" and not board.sealed

    def allows_study(self, db: Connection, game: Game) -> bool:
        """Whether a finished game's link opens: replay, CSV, review, proof and fast-forward."""
        return True

    def explains(self, db: Connection, game: Game) -> bool:
        """Whether a game says why it went as it did. Not where the player is yet to be asked."""
        return True

    def retry_address(self, game: Game) -> str | None:
        """Where a form starts this game afresh, if its player may first watch a perfect one."""
        return None

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        """What the venue's macros show."""
        return {}


class FreePlay(Venue):
    name = "solo"

    def retry_address(self, game: Game) -> str:
        return url_for("solo.again", game_id=game.id)


class Rerun(Venue):
    """The venue of a game played again with its seed.

    A replay gives that away, so it has no stars.
    """

    name = "rerun"
    label = "from a replay"
    starred = False


def venue_of(work: Work) -> Venue:
    return Venue.named[work.venue]
