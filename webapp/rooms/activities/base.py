"""What a room asks of any activity: how it moves on, what it came to, and what it shows."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sized
from functools import cache, lru_cache
from threading import Condition
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from cachetools import TLRUCache, cached
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from game.levels import Level
from game.vocabulary import BadField
from webapp.play.view import SeatView
from webapp.rooms.activities.results import MoveRow, Outcome, OwnResults, count_placed
from webapp.rooms.activities.screens import Screens
from webapp.rooms.distribution import Ranking
from webapp.storage import picks, rooms, schema
from webapp.storage.errors import Stale
from webapp.storage.rooms import ActivityRow, Room, Student
from webapp.web.parsing import parsed

Plan = TypeVar("Plan", bound=BaseModel)
State = TypeVar("State", bound=BaseModel)

NOT_OPEN = "That round is not open, so your move did not count."
NOT_RUNNING = "That activity is not running."
FOR_MEMBERS = "Only this course’s students can enter. Give your personal code, with --code."


class Progress(NamedTuple):
    """Where an activity has got to, and what can be done next."""

    status: str  # in a few words
    next_step: str | None = None  # a button's label; None once the activity is over
    back_step: str | None = None
    open_round: int | None = None  # the one in which students may pick
    awaits: str | None = None  # what the students in `done` have done
    takes_hands: bool = False  # a show of hands could decide the round
    can_repeat: bool = False


class MenuItem(NamedTuple):
    value: str
    label: str
    group: str = ""


class Still(BaseModel):
    """The state of an activity that has only one screen."""


@lru_cache(maxsize=64)
def stored_plan(shape: Any, text: str) -> Any:
    """Parse a stored plan once. It never changes, and every move in its room needs it."""
    return shape.model_validate_json(text)


# Draws one phone, given the student and what they have picked in the open round.
PhoneDrawer = Callable[[Student, float | None], Markup]


# Gives the rows of the export for the student with this id.
MovesOf = Callable[[str], Iterable[MoveRow]]


class Ballot(NamedTuple):
    """The open round, and what one student has picked in it."""

    code: str
    step: int
    activity: str
    round: int
    pick: float | None
    words: str | None


class Activity(ABC, Generic[Plan, State]):
    """One thing that a room does.

    The plan is fixed at the start, and the state changes as the class moves on. Both are stored.
    Its template gets only the facts that are given to `screens`, so that no secret can leak.
    """

    kind: ClassVar[str]
    plan_shape: type[Plan]
    state_shape: type[State]
    form_shape: type[BaseModel]  # what its form asks for, and a lesson's step may say
    offer: ClassVar[tuple[str, str]]  # its name, and a line about it
    scored: ClassVar[bool] = True  # whether it is in exports and reports, and starts by itself
    replays: ClassVar[bool] = False  # whether each student has a game that can be shown
    at_own_pace: ClassVar[bool] = False  # students work by themselves, and make no picks
    is_coursework: ClassVar[bool] = False  # a course lists it while it is open, and bars guests
    bots_at_once: ClassVar[int] = 30  # for `move_bot`

    # Starting it

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        """The plan that a form or a lesson's step asks for. A bad one raises Refusal."""
        return parsed(cls.form_shape, fields)

    @classmethod
    def check(cls, db: Connection, plan: Any) -> None:
        """Refuse a new plan that this server cannot carry out."""

    @classmethod
    @cache
    def inputs(cls) -> dict[str, dict[str, Any]]:
        """The JSON Schema of each field, from which templates/rooms/step_form.html draws it."""
        return dict(cls.form_shape.model_json_schema()["properties"])

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        """What can be chosen, for each field that is chosen from a list."""
        return {}

    @classmethod
    def level_in(cls, fields: Mapping[str, object]) -> Level | None:
        """The level whose settings its form also asks for."""
        return None

    def __init__(self, row: ActivityRow) -> None:
        self.row, self.id = row, row.id
        self.plan: Plan = stored_plan(self.plan_shape, row.plan)
        self.state = self.state_shape.model_validate_json(row.state)

    # Moving it on

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def export_title(self) -> str:
        return self.title

    @property
    @abstractmethod
    def now(self) -> Progress: ...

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
        return self.state == self.state_shape()

    @property
    def choices(self) -> tuple[str, ...]:
        """What can be picked. Empty where the pick is a number."""
        return ()

    def described(self, value: float) -> str:
        """A pick in words. One that is not on offer raises Refusal."""
        if value not in range(len(self.choices)):
            raise Refusal(f"Choose one of the {len(self.choices)} choices, counting from 0.")
        return self.choices[int(value)]

    def begin(self, db: Connection) -> None:
        """Store whatever the first round needs."""

    def advance(self, db: Connection, hands: int | None = None) -> None:
        """Take the `next_step`. `hands` is the room's choice by a show of hands."""
        raise NotImplementedError

    def repeat(self, db: Connection) -> None:
        raise NotImplementedError

    def go_back(self) -> None:
        raise NotImplementedError

    def save(self, db: Connection) -> None:
        rooms.ACTIVITIES.change(db, {"state": self.state.model_dump_json()}, id=self.id)

    def done(self, db: Connection) -> set[str]:
        """The students who have done what is asked of them just now."""
        return set(picks.of_round(db, self.id, self.now.open_round or 0))

    def done_count(self, db: Connection) -> int:
        """How many students still in the room are `done`. Removing one withdraws their pick."""
        if self.at_own_pace:
            return len(self.done(db) & {each.id for each in rooms.present(db, self.row.room)})
        return schema.count(db, schema.picks, activity_id=self.id, round=self.now.open_round or 0)

    def has_everyone_moved(self, db: Connection) -> bool:
        return 0 < rooms.present_count(db, self.row.room) == self.done_count(db)

    # Its results

    @property
    def took_hands(self) -> bool:
        """Whether a show of hands decided the latest round."""
        return False

    def outcomes(self, db: Connection) -> dict[str, Outcome]:
        """How each student who took part did, by their id, even if they have been removed."""
        return {}

    def removed(self, db: Connection) -> set[str]:
        return {each.id for each in rooms.students_of(db, self.row.room, removed=True)}

    def placed(self, db: Connection, outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
        """Give a place to each student who has a merit and has not been removed."""
        merits = {
            who: merit
            for who in outcomes.keys() - self.removed(db)
            if (merit := outcomes[who].merit) is not None
        }
        ranking = Ranking(merits.values())
        return outcomes | {
            who: outcomes[who]._replace(place=ranking.place(merits[who])) for who in merits
        }

    def moves(self, db: Connection) -> MovesOf:
        raise NotImplementedError

    def own_results(self, db: Connection, student: Student, version: int) -> OwnResults:
        """What one student is shown of it afterwards, at this version of the room."""
        outcomes = shared_outcomes(db, self, version)
        return OwnResults(self.title, outcomes.get(student.id), count_placed(outcomes))

    def score_needed(self, milestone: str) -> str | None:
        """The score that would earn this milestone of a course here, in words."""
        return None

    def check_replay(self) -> None:
        """Refuse to put a student's game on the projector, if that would spoil the others'."""

    def replay_length(self, db: Connection, student_id: str) -> int:
        raise NotImplementedError

    # Its screens

    @property
    def is_lobby(self) -> bool:
        """Whether the screens should go on inviting students in."""
        return False

    def screens(self, **facts: object) -> Screens:
        """Its template's macros, which can read these facts, and its title, status and choices."""
        return Screens(
            self.kind, title=self.title, status=self.now.status, choices=self.choices, **facts
        )

    def ballot(self, room: Room, pick: float | None = None) -> Ballot | None:
        if (number := self.now.open_round) is None:
            return None
        words = None if pick is None else self.described(pick)
        return Ballot(room.code, room.step, self.id, number, pick, words)

    def shown(self, db: Connection) -> Screens:
        """Its screens as they are now."""
        return self.screens()

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        """A function that draws one phone. It is kept until the room changes."""
        return to_all(self.shown(db).phone())

    def projector(self, db: Connection) -> Markup:
        return self.shown(db).projector()

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        """What a freshly loaded phone shows, where that is more than a live update carries."""
        return None

    def open_work(self, student: Student, again: bool) -> Markup:
        """Begin a student's own work, unless they have already, and draw it."""
        raise Stale("That activity has ended.")

    def replay(self, db: Connection, student_id: str, at: int) -> SeatView:
        """One student's game after round `at`, without their name."""
        raise NotImplementedError

    def report(self, db: Connection) -> Markup:
        """Its section of the instructor's printed report."""
        return self.projector(db)

    # Programs and bots

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        """Its part of the room's state in the API, with the history from round `since`."""
        return {}

    def api_start(self, db: Connection, room: Room, student: Student, again: bool) -> None:
        """A write job: begin what a program plays at its own pace."""
        raise Stale("The room is in neither a self-paced game nor a competition.")

    def api_move(self, student: Student, sent: bytes) -> dict[str, object] | None:
        """Take a move in a program's own game. Returns the answer, or None for the room's state."""
        raise Stale(NOT_OPEN)

    def move_bot(self, bot: Student, luck: random.Random) -> None:
        """Take a rehearsal bot a step further in its own work."""
        raise NotImplementedError

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        """How rehearsal bots pick, from what a student could see."""
        return lambda _: luck.randrange(len(self.choices))


AnyActivity = Activity[Any, Any]
Kind = TypeVar("Kind", bound=AnyActivity)


def to_all(screen: Markup) -> PhoneDrawer:
    return lambda student, pick: screen


def filled(fields: Mapping[str, object]) -> dict[str, object]:
    """The fields that are not left empty."""
    return {name: value for name, value in fields.items() if value != ""}


def one_of(options: Collection[str], field: str, given: object) -> str:
    """What was given for this field of a plan, if it is one of the options."""
    if (chosen := str(given)) not in options:
        instead = f", not “{chosen[:40]}”" if given else ""
        raise BadField(f"The {field} must be one of {', '.join(options)}{instead}.", field)
    return chosen


def earlier(db: Connection, step: ActivityRow, kind: type[Kind]) -> Iterator[Kind]:
    """The room's activities of this kind before this step, the latest first."""
    rows = rooms.ACTIVITIES.all(db, room=step.room, kind=kind.kind)
    return (kind(row) for row in reversed(rows) if row.started <= step.started)


def moment_of(db: Connection, activity: AnyActivity, version: int) -> tuple[object, int, bool]:
    return activity.row, version, activity.at_own_pace and activity.ended_at is None


def expiry(moment: tuple[object, int, bool], outcomes: Sized, now: float) -> float:
    """Own work changes no version, so while it goes on a hall is added up once a second."""
    return now + len(outcomes) / 1000 if moment[-1] else math.inf


@cached(TLRUCache(64, expiry), moment_of, condition=Condition())
def shared_outcomes(db: Connection, activity: AnyActivity, version: int) -> dict[str, Outcome]:
    """The outcomes, worked out once for a whole hall that asks at this version of the room."""
    return activity.outcomes(db)
