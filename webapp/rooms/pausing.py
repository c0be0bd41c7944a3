"""A paused room's answer to a move."""

from werkzeug.exceptions import Conflict

from webapp.storage.rooms import Room


class Paused(Conflict):
    """Asks for a move to be sent again.

    It is no Refusal, which a route would draw into the page.
    """

    description = "The room is paused."


def require_running(room: Room) -> None:
    """Refuse a move in a paused room. It promises a later chance, so check the round first."""
    if room.paused:
        raise Paused
