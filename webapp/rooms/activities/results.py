"""What an activity came to, for its places, exports and reports."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Generic, NamedTuple

from sqlalchemy import Connection

from webapp.boards.units import Units
from webapp.rooms.activities.flow import Flow
from webapp.storage.rooms import Student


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
    sentence: str = ""  # says it all, where the work was no game
    minutes: float = 0  # what a cost of 1 is on screen, if it is shown in minutes

    def write(self, cost: float) -> str:
        return Units(minutes=self.minutes).gap(cost)

    @property
    def shown_regret(self) -> str:
        """As the game's scoreboard had it."""
        assert self.cost is not None and self.regret is not None
        return Units(minutes=self.minutes).regret(self.cost, self.cost - self.regret)

    @property
    def shown(self) -> str:
        return self.words.split()[-1] if self.words else self.write(self.score or 0)

    @property
    def figures(self) -> tuple[float | None, ...]:
        return self.played, self.cost, self.regret, self.score, self.place


def count_placed(outcomes: Mapping[str, Outcome]) -> int:
    return sum(outcome.place is not None for outcome in outcomes.values())


class Results(Generic[Flow]):
    replays: ClassVar[bool] = False  # whether each student has a game that can be shown
    took_hands = False  # a show of hands decided the latest round

    def __init__(self, activity: Flow) -> None:
        self.activity = activity

    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        """By student, for those who took part."""
        return {}

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        return iter(())

    def replay_length(self, db: Connection, student_id: str) -> int:
        raise NotImplementedError
