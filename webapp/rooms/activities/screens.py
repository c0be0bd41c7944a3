"""What each phone, the projector and each program is shown of an activity."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import ClassVar, Generic, NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from webapp.drawing.stencils import stencil
from webapp.rooms.activities.flow import Flow, OfLevel
from webapp.rooms.activities.results import Results
from webapp.storage.rooms import Room, Student
from webapp.web.pages import macro

# Draws one phone, given the student and what they have picked in the open round.
PhoneDrawer = Callable[[Student, float | None], Markup]
Stencils = Callable[[float | None], Callable[..., Markup]]


class Ballot(NamedTuple):
    """The open round, and what one student has picked in it."""

    code: str
    step: int
    activity: str
    round: int
    pick: float | None
    words: str | None


class Screens(ABC, Generic[Flow]):
    """Its macros, in templates/rooms/activities/KIND.html, get views, never the plan or state."""

    offer: ClassVar[tuple[str, str] | None] = None  # its name and a line about it, on the console
    is_lobby = False  # whether the screens should go on inviting students in

    def __init__(self, results: Results[Flow]) -> None:
        self.activity, self.results = results.activity, results

    @classmethod
    def starter(cls, flow: type[Flow], given: Mapping[str, str]) -> Markup:
        """The console's inputs for the plan, filled in with `given`. Most pick a level."""
        assert issubclass(flow, OfLevel)
        return macro("rooms/level_picker.html", "picker")(flow.kind, flow.offered(), given)

    def macro(self, name: str) -> Callable[..., Markup]:
        return macro(f"rooms/activities/{self.activity.kind}.html", name)

    def ballot(self, room: Room, pick: float | None) -> Ballot | None:
        if (number := self.activity.now.open_round) is None:
            return None
        words = None if pick is None else self.activity.described(pick)
        return Ballot(room.code, room.step, self.activity.id, number, pick, words)

    def phone_stencils(self, room: Room, *shared: object, holes: int) -> Stencils:
        """By pick: the macro `phone`, given the ballot and `shared`, with holes for the rest."""
        phone = self.macro("phone")
        return cache(lambda pick: stencil(partial(phone, self.ballot(room, pick), *shared), holes))

    @abstractmethod
    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        """Does once what all phones share. The result is kept until the room changes."""

    @abstractmethod
    def projector(self, db: Connection, students: list[Student]) -> Markup: ...

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        """What a freshly loaded phone shows, where that is more than a live update carries."""
        return None

    def spotlight(self, db: Connection, student_id: str, at: int) -> Markup:
        """One student's game after round `at`, without their name."""
        raise NotImplementedError

    def report(self, db: Connection, students: list[Student]) -> Markup:
        """Its section of the instructor's printed report."""
        return self.projector(db, students)

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        return {}

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        """How rehearsal bots pick, from what a student could see."""
        return lambda _: luck.randrange(len(self.activity.choices))
