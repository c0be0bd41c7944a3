"""A paused room's answer to a move."""

from werkzeug.exceptions import Conflict

from webapp.storage.rooms import Room


class Paused(Conflict):
    """It is no Refusal, which a route would draw into the page: the move is to be sent again."""

    description = "The room is paused."


def require_running(room: Room) -> None:
    """Call it only once the move's round is known to be open, since it promises a later chance."""
    if room.paused:
        raise Paused
