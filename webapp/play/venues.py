"""Where a game is played. The moves are the same everywhere; the house rules differ."""

from typing import ClassVar

from sqlalchemy import Connection

from game.boards import BOARDS
from webapp.storage.games import Game

VENUES: dict[str, "Venue"] = {}  # by name, as webapp.server.app lists them


class Venue:
    """Playing alone."""

    name: ClassVar[str] = "solo"
    label: ClassVar[str] = ""  # beside its games in the player's list
    template: ClassVar[str] = "solo/venue.html"  # has the macros `banner` and `next_steps`
    deletable: ClassVar[bool] = True  # by its player
    starred: ClassVar[bool] = True

    def is_player(self, db: Connection, game: Game, player: str) -> bool:
        return game.player == player

    def entrance(self, db: Connection, game: Game) -> str | None:
        """The page on which its player can prove who they are, from another browser."""
        return None

    def admit(self, db: Connection, game: Game, arrived: float) -> None:
        """Called in the transaction that changes a game. Raises Refusal if play had closed."""

    def finished(self, db: Connection, game: Game) -> None:
        """Called in the transaction that stores a game's last round."""

    def allows_undo(self, game: Game) -> bool:
        board = BOARDS[game.setup.board]
        return board.seat == "adversary" and not board.sealed

    def allows_hints(self, db: Connection, game: Game) -> bool:
        return True

    def allows_study(self, db: Connection, game: Game) -> bool:
        """Whether a finished game's link opens: replay, CSV, review, proof and fast-forward."""
        return True

    def explains(self, db: Connection, game: Game) -> bool:
        """Whether a game says why it went as it did. Not where the player is yet to be asked."""
        return True

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        """What the venue's macros show."""
        return {}

    def address(self, db: Connection, game: Game) -> str | None:
        """The page that the game is played on, if that is not the game's own."""
        return None


class Rerun(Venue):
    """A finished game again, with its seed. Its replay gives that away, so it is never ranked."""

    name = "rerun"
    label = "from a replay"
    starred = False

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        return {"rerun": True}


def venue_of(game: Game) -> Venue:
    return VENUES[game.venue]
