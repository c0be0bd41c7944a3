"""What an activity came to, for its places, exports and reports."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from webapp.boards.units import Units
from webapp.storage.schema import Attempt

Try = TypeVar("Try")


class MoveRow(NamedTuple):
    """One line of the export."""

    round: int
    choice: object
    cost: float | None = None
    missed: int = 0
    game: int | None = None  # which of the student's tries, where they may have several


class Outcome(NamedTuple):
    """How one student did. The summary's columns are the first five fields."""

    played: int
    cost: float | None = None
    regret: float | None = None
    score: float | None = None
    place: int | None = None
    among: int = 0  # how many have a place
    merit: float | None = None  # what they are ranked on, where lower is better
    words: str | None = None  # the score, where cost and regret are not the student's own
    finished: bool = True
    sentence: str = ""  # says it all, where the work was no game
    minutes: float = 0  # what a cost of 1 is on screen, if it is shown in minutes

    def write(self, cost: float) -> str:
        return Units(minutes=self.minutes).gap(cost)

    @property
    def shown_regret(self) -> str:
        """The regret as the game's scoreboard showed it."""
        assert self.cost is not None and self.regret is not None
        return Units(minutes=self.minutes).regret(self.cost, self.cost - self.regret)

    @property
    def shown(self) -> str:
        return self.words.split()[-1] if self.words else self.write(self.score or 0)


def by_student(tries: Iterable[tuple[str, Try]]) -> dict[str, list[Try]]:
    """Gather the tries that go with each student's id. A student with none has an empty list."""
    gathered = defaultdict(list)
    for student, each in tries:
        gathered[student].append(each)
    return gathered


class OwnResults(NamedTuple):
    """One activity's section of a student's page of results."""

    title: str
    outcome: Outcome | None = None
    game_ids: tuple[str, ...] = ()
    attempt: Attempt | None = None
    bets: tuple[tuple[str, bool | None], ...] = ()  # each in words, and whether it was right
    answer: str | None = None
