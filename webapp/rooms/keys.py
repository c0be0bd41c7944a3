"""The buttons that move a room on: what each says, and what it does.

The forward and back keys step through a replay if one is showing, or else through the activity,
and then the lesson.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from webapp.rooms import controls
from webapp.rooms.activities.base import AnyActivity
from webapp.rooms.kinds import KINDS
from webapp.rooms.lessons.running import LessonPlace, go_to, last_held
from webapp.storage.rooms import Room


class Key(NamedTuple):
    label: str | None = None  # None where there is nowhere to go
    press: Callable[[], object] = lambda: None  # only in a write job


def keys_of(
    db: Connection,
    room: Room,
    activity: AnyActivity,
    place: LessonPlace | None,
    hands: int | None = None,
) -> dict[str, Key]:
    """The buttons that can be pressed just now, by the last part of their address."""
    keys = {
        "next": forward(db, room, activity, place, hands),
        "back": back(db, room, activity, place),
    }
    if room.spotlight:
        keys["end-replay"] = Key("End the replay", partial(controls.spotlight, db, room, None))
    elif activity.scored:
        if activity.now.can_repeat:
            keys["repeat"] = Key("Vote again", partial(controls.repeat, db, room, activity))
        keys["restart"] = Key("Restart", partial(controls.restart, db, room, activity))
    return keys


def forward(
    db: Connection,
    room: Room,
    activity: AnyActivity,
    place: LessonPlace | None,
    hands: int | None = None,
) -> Key:
    if room.spotlight:
        replay = partial(controls.spotlight, db, room)
        if room.spotlight_round >= activity.replay_length(db, room.spotlight):
            return Key("Back to the class", partial(replay, None))
        onward = partial(replay, room.spotlight, room.spotlight_round + 1)
        return Key("Next round of the replay", onward)
    if activity.now.next_step is None and place and place.next:
        return Key(f"Next: {place.next.title}", partial(go_to, db, room, place.at + 1))
    return Key(activity.now.next_step, partial(controls.advance, db, room, activity, hands))


def back(db: Connection, room: Room, activity: AnyActivity, place: LessonPlace | None) -> Key:
    """The back key. It loses nothing: it neither leaves a game in the middle nor starts one."""
    if room.spotlight and room.spotlight_round:
        earlier = partial(controls.spotlight, db, room, room.spotlight, room.spotlight_round - 1)
        return Key("Previous round", earlier)
    if room.spotlight:
        return Key()
    if activity.now.back_step:
        return Key(activity.now.back_step, partial(controls.go_back, db, room, activity))
    if place is None or (activity.unfinished and not activity.is_fresh):
        return Key()
    # From an activity that was started in between, it returns to the step that was left.
    index = place.at if activity.row.lesson_step is None else place.at - 1
    if index < 0:
        return Key()
    cues, held = place.lesson.steps[index].cues, last_held(db, room.code, index)
    if KINDS[cues.kind].scored and not held:
        return Key()
    return Key(f"Back: {cues.title}", partial(go_to, db, room, index, held))
