"""Where a room is on the instructor's screens, with the buttons that move it on.

The forward and back keys step through a replay if one is showing, or else through the activity,
and then the lesson.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from webapp.rooms import controls
from webapp.rooms.activities.base import Activity, Progress
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.kinds import KINDS
from webapp.rooms.lessons.running import LessonPlace, go_to, last_held, place_of


class Key(NamedTuple):
    label: str | None = None  # None where there is nowhere to go
    press: Callable[[], object] = lambda: None  # only in a write job


class Stage(NamedTuple):
    title: str
    full_title: str
    now: Progress
    keys: defaultdict[str, Key]  # by the last part of their address


def stage_of(activity: Activity, hands: int | None = None) -> Stage:
    keys, now = defaultdict[str, Key](Key), activity.now
    if (who := activity.room.spotlight) and isinstance(activity, OfLevel):
        last, show = activity.replay_length(who), partial(controls.spotlight, activity)
        at = min(activity.room.spotlight_round, last)
        keys["end-replay"] = Key("End the replay", partial(show, None))
        keys["next"] = Key("Next round of the replay", partial(show, who, at + 1))
        if at == last:
            keys["next"] = Key("Back to the class", partial(show, None))
        if at:
            keys["back"] = Key("Previous round", partial(show, who, at - 1))
        status = f"Round {at} of {last}" if at else "Before round 1"
        return Stage("One student’s game", activity.title, Progress(status), keys)
    place = place_of(activity)
    keys["next"] = Key(now.next_step, partial(controls.advance, activity, hands))
    if place and place.next and not now.next_step:
        keys["next"] = Key(f"Next: {place.next.title}", partial(go_to, activity, place.at + 1))
    if now.back_step:
        keys["back"] = Key(now.back_step, partial(controls.take_step, activity, activity.go_back))
    elif place:
        keys["back"] = back_in_lesson(activity, place)
    if now.can_repeat:
        keys["repeat"] = Key("Vote again", partial(controls.take_step, activity, activity.repeat))
    if activity.scored:
        keys["restart"] = Key("Restart", partial(controls.restart, activity))
    return Stage(activity.title, activity.export_title, now, keys)


def back_in_lesson(activity: Activity, place: LessonPlace) -> Key:
    """The back key loses nothing: it neither leaves a game in the middle nor starts one."""
    # From an activity that was started in between, it returns to the step that was left.
    index = place.at if activity.row.lesson_step is None else place.at - 1
    if index < 0 or (activity.unfinished and not activity.is_fresh):
        return Key()
    cues = place.lesson.steps[index].cues
    if KINDS[cues.kind].scored and not last_held(activity, index):
        return Key()
    return Key(f"Back: {cues.title}", partial(go_to, activity, index, going_back=True))
