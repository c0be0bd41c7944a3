"""What a room asks of any activity: how it moves on, what it came to, and what it shows."""

import math
import random
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, lru_cache
from threading import Condition
from typing import Any, ClassVar, NamedTuple, TypeVar, get_type_hints

from cachetools import TLRUCache, cached
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection
from werkzeug.exceptions import Conflict
from werkzeug.utils import cached_property

from game.vocabulary import Refusal
from webapp.rooms.activities.results import Outcome, OwnResults
from webapp.rooms.activities.screens import Screens
from webapp.storage import picks, rooms
from webapp.storage.errors import Stale
from webapp.storage.schema import ActivityRow, Room, Student
from webapp.web.database import store
from webapp.web.parsing import field_schemas, filled, one_of, parsed

NOT_OPEN = "That round is not open, so your move did not count."
NOT_RUNNING = "That activity is not running."
FOR_MEMBERS = "Only this course’s students can enter. Give your personal code, with --code."

Kind = TypeVar("Kind", bound="Activity")
Menu = dict[str, tuple[str, str]]  # each value's label, and its group or ""
PhoneDrawer = Callable[[Student], Markup]
MovesOf = Callable[[str], Iterable[tuple[object, ...]]]  # the export's rows, by student


class Progress(NamedTuple):
    """Where an activity has got to, and what can be done next."""

    status: str  # in a few words
    next_step: str | None = None  # a button's label; None once the activity is over
    back_step: str | None = None
    open_round: int | None = None  # the one in which students may pick
    awaits: str | None = None  # what the students in `done` have done
    takes_hands: bool = False  # a show of hands could decide the round
    can_repeat: bool = False


class Still(BaseModel):
    """The state of an activity that has only one screen."""


class Paused(Conflict):
    """Asks for a move to be sent again. It is no Refusal, which a route would draw in the page."""

    description = "The room is paused."


shapes_of: Callable[[type], Any] = cache(get_type_hints)


@lru_cache(maxsize=64)
def stored_plan(shape: Any, text: str) -> Any:
    """Parse a stored plan once. It never changes, and every move in its room needs it."""
    return shape.model_validate_json(text)


class Activity:
    """One thing that a room does, as one connection sees it.

    Each kind annotates its `plan`, which is fixed at the start, and its `state`, which changes as
    the class moves on. Both are stored. What it reads of the database is kept, so make a new one
    after a change.
    """

    plan: BaseModel
    state: BaseModel
    kind: ClassVar[str]
    offer: ClassVar[tuple[str, str]]  # its name, and a line about it
    form_shape: type[BaseModel] = Still  # what its form asks for, and a lesson's step may say
    options: ClassVar[dict[str, Menu]] = {}  # for each field that is chosen from a fixed list
    scored = True  # whether it is in exports and reports, and starts by itself
    replays = False  # whether each student has a game that can be shown
    at_own_pace = False  # students work by themselves, and make no picks
    is_coursework = False  # a course lists it while it is open, and bars guests
    bots_at_once = 30  # for `move_bot`

    # Starting it

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> Any:
        """The plan that a form or a lesson's step asks for. A bad one raises Refusal."""
        asked = parsed(cls.form_shape, filled(fields))
        for name, menu in cls.options.items():
            one_of(menu, name, getattr(asked, name))
        return asked

    @classmethod
    def check(cls, db: Connection, plan: Any) -> None:
        """Refuse a new plan that this server cannot carry out."""

    @classmethod
    def inputs(cls) -> Any:
        return field_schemas(cls.form_shape)

    @classmethod
    def menus(cls) -> dict[str, Menu]:
        return cls.options

    @classmethod
    def level_in(cls, fields: Mapping[str, object]) -> Any:
        """The level whose settings its form also asks for, if there is one."""

    def __init__(self, db: Connection, room: Room, row: ActivityRow) -> None:
        self.db, self.room, self.row, self.id = db, room, row, row.id
        shapes = shapes_of(type(self))
        self.plan = stored_plan(shapes["plan"], row.plan)
        self.state = shapes["state"].model_validate_json(row.state)

    def earlier(self, *kinds: type[Kind]) -> list[Kind]:
        """The room's activities of these kinds before this one, the latest first."""
        return [
            kind(self.db, self.room, row)
            for row in reversed(rooms.ACTIVITIES.all(self.db, room=self.room.code))
            for kind in kinds
            if row.kind == kind.kind and row.started <= self.row.started
        ]

    def write_for(self, student: Student, method: Callable[..., Any], *details: object) -> Any:
        """Run a method as a write job, on the activity and the student as they are by then."""

        def job(db: Connection) -> Any:
            room, row, seated = rooms.situation(db, student.room, student.player)
            if not (row and row.id == self.id and seated):
                raise Stale(NOT_RUNNING)
            return method(type(self)(db, room, row), seated, *details)

        return store().write(job)

    def change_room(self, **changes: object) -> None:
        """Store any changes to its room, and have the room's screens redrawn."""
        self.room = rooms.change(self.db, self.room, **changes)

    def require_running(self) -> None:
        """Refuse a move in a paused room. It promises a later chance, so check the round first."""
        if self.room.paused:
            raise Paused

    # Moving it on

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def export_title(self) -> str:
        return self.title

    @property
    def now(self) -> Progress:
        raise NotImplementedError

    @property
    def unfinished(self) -> bool:
        return self.scored and self.now.next_step is not None

    @property
    def ended_at(self) -> float | None:
        """When students' own work stopped being taken."""
        return self.row.ended

    @property
    def is_fresh(self) -> bool:
        """Whether the class has yet to be moved on in it."""
        return self.state == type(self.state)()

    @property
    def choices(self) -> tuple[str, ...]:
        """What can be picked. Empty where the pick is a number."""
        return ()

    def described(self, value: float) -> str:
        """A pick in words. One that is not on offer raises Refusal."""
        if value not in range(len(self.choices)):
            raise Refusal(f"Choose one of the {len(self.choices)} choices, counting from 0.")
        return self.choices[int(value)]

    def begin(self) -> None:
        """Store whatever the first round needs."""

    def advance(self, hands: int | None) -> None:
        """Take the `next_step`. `hands` is the room's choice by a show of hands."""

    def go_back(self) -> None:
        """Take the `back_step`."""

    def repeat(self) -> None:
        """Ask again, when it `can_repeat`."""

    def save(self) -> None:
        rooms.ACTIVITIES.change(self.db, {"state": self.state.model_dump_json()}, id=self.id)

    def done(self) -> set[str]:
        """The students who have done what is asked of them just now."""
        return set(picks.of_round(self.db, self.id, self.now.open_round or 0))

    def done_count(self) -> int:
        """How many students still in the room are `done`. Removing one withdraws their pick."""
        if self.at_own_pace:
            return len(self.done() & {each.id for each in rooms.present(self.db, self.room.code)})
        return picks.PICKS.count(self.db, activity_id=self.id, round=self.now.open_round or 0)

    def has_everyone_moved(self) -> bool:
        return 0 < rooms.present_count(self.db, self.room.code) == self.done_count()

    # Its results

    @property
    def took_hands(self) -> bool:
        """Whether a show of hands decided the latest round."""
        return False

    @cached_property
    def students(self) -> list[Student]:
        return rooms.STUDENTS.all(self.db, room=self.room.code)

    @cached_property
    def removed(self) -> set[str]:
        return {each.id for each in rooms.STUDENTS.all(self.db, room=self.room.code, removed=True)}

    def results(self) -> dict[str, Outcome]:
        """How each student who took part did, by their id, even if they have been removed."""
        return {}

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """The results, with a place for each student who has a merit and has not been removed."""
        results = self.results()
        merits = {
            who: round(each.merit, 6)
            for who, each in results.items()
            if each.merit is not None and who not in self.removed
        }
        order = sorted(merits.values())
        return results | {
            who: results[who]._replace(place=bisect_left(order, merit) + 1, among=len(merits))
            for who, merit in merits.items()
        }

    def moves(self) -> MovesOf:
        raise NotImplementedError

    def own_results(self, student: Student) -> OwnResults:
        """What one student is shown of it afterwards."""
        return OwnResults(self.title, shared_outcomes(self).get(student.id))

    def score_needed(self, milestone: str) -> str | None:
        """The score that would earn this milestone of a course here, in words."""

    # Its screens. A template gets only the facts given to `screens`, so that no secret can leak.

    @property
    def is_lobby(self) -> bool:
        """Whether the screens should go on inviting students in."""
        return False

    def screens(self, **facts: object) -> Screens:
        return Screens(
            self.kind,
            id=self.id,
            room=self.room,
            title=self.title,
            now=self.now,
            choices=self.choices,
            **facts,
        )

    def shown(self) -> Screens:
        """Its screens as they are now."""
        return self.screens()

    def own_parts(self) -> Mapping[str, object]:
        """What the macro `phone` is given for each student, or else None."""
        was_closed = getattr(self.state, "closed_at", 0)  # even if it has been reopened
        return self.outcomes if self.ended_at is not None or was_closed else {}

    def phones(self) -> PhoneDrawer:
        """A function that draws one phone. It is kept until the room changes, so it cannot read."""
        phone, own = self.shown().phone, self.own_parts()
        return lambda student: phone(own.get(student.id))

    def projector(self) -> Markup:
        return self.shown().projector()

    def report(self) -> Markup:
        """Its section of the instructor's printed report."""
        return self.projector()

    def open_work(self, student: Student, again: bool) -> None:
        """Begin a student's own work, unless they have already."""

    def own_work(self, student: Student) -> Markup | None:
        """A student's own work, while it is open. A live update does not carry it."""

    # Programs and bots

    def api_view(self, student: Student, since: int) -> dict[str, object]:
        """Its part of the room's state in the API, with the history from round `since`."""
        return {}

    def api_start(self, student: Student, again: bool) -> object:
        """A write job: begin what a program plays at its own pace."""
        raise Stale("The room is in neither a self-paced game nor a competition.")

    def api_move(self, student: Student, sent: bytes) -> dict[str, object] | None:
        """Take a move in a program's own game. Returns the answer, or None for the room's state."""
        raise Stale(NOT_OPEN)

    def move_bot(self, bot: Student) -> None:
        """Take a rehearsal bot a step further in its own work."""

    def bot_pick(self, bot: Student) -> float:
        """A rehearsal bot's pick, from what a student could see."""
        return random.randrange(len(self.choices))


def moment_of(activity: Activity) -> tuple[object, int, bool]:
    return activity.row, activity.room.version, activity.at_own_pace and activity.ended_at is None


def expiry(moment: tuple[object, int, bool], outcomes: Collection[str], now: float) -> float:
    """Own work changes no version, so while it goes on a hall is added up once a second."""
    return now + len(outcomes) / 1000 if moment[-1] else math.inf


@cached(TLRUCache(64, expiry), moment_of, condition=Condition())
def shared_outcomes(activity: Activity) -> dict[str, Outcome]:
    """The outcomes, worked out once for a whole hall that asks at this version of the room."""
    return activity.outcomes
