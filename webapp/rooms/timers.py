"""A round's timer. It runs only while the server can take moves.

While it runs, the server notes the time in the room twice a second. A longer silence means that
the server or its database was down, and that time is given back.
"""

from webapp.storage.schema import Room

TICK_SECONDS, OUTAGE_SECONDS = 0.5, 1.5
RECONNECT_SECONDS = 2  # phones need this long to find that the server is back
LONG_OUTAGE_SECONDS = 60  # after this the class is elsewhere, so the room waits to be resumed


def outage(room: Room, now: float) -> float:
    """For how many seconds up to `now` moves could not be taken."""
    silence = now - (room.ticked or 0)
    return silence if silence > OUTAGE_SECONDS else 0


def deadline_of(room: Room, now: float) -> float | None:
    """When the open round closes, with any outage given back."""
    if room.deadline and (lost := outage(room, now)):
        return min(room.deadline + lost + RECONNECT_SECONDS, now + room.timer)
    return room.deadline
