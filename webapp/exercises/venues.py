"""Where an exercise is done. The marking is the same everywhere; the house rules differ."""

from typing import ClassVar, NamedTuple

from flask import url_for
from sqlalchemy import Connection

from webapp.storage.attempts import Attempt

VENUES: dict[str, "Practice"] = {}  # by name, as webapp.server.app lists them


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


class Practice:
    """Working alone."""

    name: ClassVar[str] = "practice"
    most_tries: ClassVar[int | None] = None  # at one exercise, where no quota limits them

    def is_player(self, db: Connection, attempt: Attempt, player: str) -> bool:
        return attempt.player == player

    def entrance(self, db: Connection, attempt: Attempt) -> str | None:
        """The page on which its student can prove who they are, from another browser."""
        return None

    def admit(self, db: Connection, attempt: Attempt, arrived: float) -> None:
        """Called in the transaction that changes an attempt. Raises Refusal if work had closed."""

    def finished(self, db: Connection, attempt: Attempt) -> None:
        """Called in the transaction that stores its last answer."""

    def shows_solutions(self, db: Connection, attempt: Attempt) -> bool:
        return True

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        page = url_for("practice.index")
        return Surroundings(Link("Practice", page), Link("More practice", page))

    def address(self, db: Connection, attempt: Attempt) -> str:
        """The page that it is done on."""
        return url_for("exercises.show", attempt_id=attempt.id)


def venue_of(attempt: Attempt) -> Practice:
    return VENUES[attempt.venue]
