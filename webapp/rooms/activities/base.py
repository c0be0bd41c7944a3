"""What a room asks of whatever the class is doing."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from flask import get_template_attribute
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game import Refusal
from webapp.numbers import amount
from webapp.parsing import parsed
from webapp.storage import picks, rooms, schema
from webapp.storage.rooms import ActivityRow, Room, Student

Plan = TypeVar("Plan", bound=BaseModel)
State = TypeVar("State", bound=BaseModel)

# Draws one phone, given the student and what they have picked in the open round.
PhoneDrawer = Callable[[Student, float | None], Markup]


class Ballot(NamedTuple):
    """The open round, and what one student has picked in it."""

    code: str
    step: int
    activity: str
    round: int
    pick: float | None
    words: str | None


class MoveRow(NamedTuple):
    """One line of the export."""

    round: int
    choice: object
    cost: float | None = None
    missed: bool = False
    game: int | None = None  # which of the student's tries, where they may have several


class Outcome(NamedTuple):
    """How one student did."""

    played: int
    cost: float | None = None
    regret: float | None = None
    score: float | None = None  # what they are ranked on
    place: int | None = None
    words: str | None = None  # the score, where cost and regret are not the student's own
    finished: bool = True

    @property
    def shown(self) -> str:
        return self.words.split()[-1] if self.words else amount(self.score or 0)

    @property
    def figures(self) -> tuple[float | None, ...]:
        return self.played, self.cost, self.regret, self.score, self.place


def count_placed(outcomes: Mapping[str, Outcome]) -> int:
    return sum(outcome.place is not None for outcome in outcomes.values())


class Activity(ABC, Generic[Plan, State]):
    """The plan is fixed when it starts; the state changes as the class moves on. Both are stored.

    Its macros, in templates/rooms/activities/KIND.html, get views and never the plan or state.
    """

    kind: ClassVar[str]
    plan_shape: type[Plan]
    state_shape: type[State]
    asks: ClassVar[tuple[str, ...]]  # the fields that `plan_in` reads
    offer: ClassVar[tuple[str, str] | None] = None  # its name and a line about it, on the console
    replays: ClassVar[bool] = False  # whether `spotlight` works
    scored: ClassVar[bool] = True  # whether it belongs in exports and reports

    @classmethod
    def plan_in(cls, fields: Mapping[str, Any]) -> BaseModel:
        """The plan that a console form or a lesson's step asks for. A bad one raises Refusal."""
        return parsed(cls.plan_shape, fields)

    @classmethod
    def starter(cls, given: Mapping[str, Any]) -> Markup:
        """The console's inputs for `plan_in`, filled in with `given`."""
        return cls.macro("starter")(given)

    def __init__(self, row: ActivityRow) -> None:
        self.row, self.id = row, row.id
        self.plan = self.plan_shape.model_validate_json(row.plan)
        self.state = self.state_shape.model_validate_json(row.state)

    def begin(self, db: Connection) -> None:
        """Store whatever the first round needs."""

    def save(self, db: Connection) -> None:
        rooms.change_activity(db, self.id, state=self.state.model_dump_json())

    @classmethod
    def macro(cls, name: str) -> Callable[..., Markup]:
        found: Callable[..., Markup] = get_template_attribute(
            f"rooms/activities/{cls.kind}.html", name
        )
        return found

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def export_title(self) -> str:
        return self.title

    @property
    @abstractmethod
    def status(self) -> str:
        """Where it has got to, in a few words."""

    @property
    def open_round(self) -> int | None:
        """The round that students may pick in now."""
        return None

    @property
    def next_step(self) -> str | None:
        """What advancing would do, as a button's label. None once it is over."""
        return None

    @property
    def choices(self) -> tuple[str, ...]:
        """What can be picked. Empty where the pick is a number."""
        return ()

    @property
    def takes_hands(self) -> bool:
        """Whether `advance` can use a show of hands now."""
        return False

    @property
    def took_hands(self) -> bool:
        """Whether a show of hands decided its latest round."""
        return False

    @property
    def can_repeat(self) -> bool:
        return False

    @property
    def back_step(self) -> str | None:
        """What `go_back` would do, as a button's label."""
        return None

    @property
    def is_lobby(self) -> bool:
        """Whether the screens should go on inviting students in."""
        return False

    def advance(self, db: Connection, hands: int | None = None) -> None:
        """Take the `next_step`. `hands` is the room's choice by a show of hands."""
        raise NotImplementedError

    def repeat(self, db: Connection) -> None:
        raise NotImplementedError

    def go_back(self) -> None:
        raise NotImplementedError

    def described(self, value: float) -> str:
        """A pick in words. One that is not on offer raises Refusal."""
        if value not in range(len(self.choices)):
            raise Refusal(f"Choose one of the {len(self.choices)} choices, counting from 0.")
        return self.choices[int(value)]

    def ballot(self, room: Room, pick: float | None) -> Ballot | None:
        if self.open_round is None:
            return None
        words = None if pick is None else self.described(pick)
        return Ballot(room.code, room.step, self.id, self.open_round, pick, words)

    @property
    def awaits(self) -> str | None:
        """What the students in `done` have done, if the room is waiting on them."""
        return "moved" if self.open_round else None

    def done(self, db: Connection) -> set[str]:
        """The students who have done what is asked of them just now."""
        return set(picks.of_round(db, self.id, self.open_round)) if self.open_round else set()

    def done_count(self, db: Connection) -> int:
        """How many of those are still in the room. Removing a student withdraws their pick."""
        return schema.count(db, schema.picks, activity_id=self.id, round=self.open_round or 0)

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        """How rehearsal bots pick, from what a student could see."""
        return lambda _: luck.randrange(len(self.choices))

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, Any]:
        return {}

    @abstractmethod
    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        """Does once what all phones share. The result is kept until the room changes."""

    @abstractmethod
    def projector(self, db: Connection, students: list[Student]) -> Markup: ...

    def replay_length(self, db: Connection, student_id: str) -> int:
        raise NotImplementedError

    def spotlight(self, db: Connection, student_id: str, at: int) -> Markup:
        """One student's game after round `at`, without their name."""
        raise NotImplementedError

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        """What a freshly loaded phone shows, where that is more than a live update carries."""
        return None

    def report(self, db: Connection, students: list[Student]) -> Markup:
        """Its section of the instructor's printed report."""
        return self.projector(db, students)

    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        """By student, for those who took part."""
        return {}

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        return iter(())


AnyActivity = Activity[Any, Any]

KINDS: dict[str, type[AnyActivity]] = {}
