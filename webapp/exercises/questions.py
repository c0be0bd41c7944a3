"""What every question has, and multiple choice. A question is stored with its right answer."""

import random
from collections.abc import Sequence
from typing import ClassVar, Literal

from markupsafe import Markup
from pydantic import BaseModel

from game import Refusal
from game.records import Position, Setup
from webapp.storage.answers import Answer, Slip

Given = tuple[str, ...]


class FactTable(BaseModel):
    caption: str
    head: list[str] = []
    rows: list[list[str]]


class Question(BaseModel):
    """One step of an exercise. Its macro in exercises/questions.html gets only `asked`."""

    public: ClassVar[Sequence[str]] = ()  # what else the student sees

    prompt: str
    table: FactTable | None = None
    solution: str = ""

    def asked(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("prompt", "table", *self.public)}

    def mark(self, given: Given) -> Answer:
        """The verdict on an answer. One that cannot be read raises Refusal, and does not count."""
        raise NotImplementedError

    def chart(self, answers: Sequence[Answer]) -> Markup | None:
        """A picture of the answers so far, if they make one."""
        return None

    def hints(self, last: Answer) -> list[str]:
        """Help after a second wrong answer, a third and so on. Each goes further."""
        return []

    def scene(self, answers: Sequence[Answer]) -> Markup | None:
        """The imp's reply to the answers so far, in an exercise that is a duel with the imp."""
        return None

    def key(self) -> Given:
        """A right answer."""
        raise NotImplementedError

    def guess(self, luck: random.Random) -> Given:
        """What a bot says when it is careless."""
        raise NotImplementedError


class OnBoard(Question):
    """A question that is answered by playing a game: see webapp.exercises.counterexamples."""

    public = ("on_board",)
    on_board: ClassVar[bool] = True

    def mark(self, given: Given) -> Answer:
        raise Refusal("Only a game on the board can answer this.")

    def is_won(self, setup: Setup, last: Position) -> bool:
        """Whether a game that ended in this position answers the question."""
        raise NotImplementedError

    def won(self) -> Answer:
        return Answer((), self.solution, right=True)

    def key(self) -> Given:
        return ()


def positions_in(given: Given, count: int) -> list[int]:
    known = [str(each) for each in range(count)]
    if not set(given) <= set(known) or len(set(given)) < len(given):
        raise Refusal("That answer does not fit this question. Please choose again.")
    return [int(each) for each in given]


class Option(BaseModel):
    label: str
    why: str = ""  # said to whoever chooses it wrongly
    slip: str = "Chose a wrong answer"


class Choice(Question):
    """A multiple-choice question, in a drill, in the story or in a room."""

    public = ("labels",)

    kind: Literal["choice"] = "choice"
    options: list[Option]
    right: int | None = None  # a poll has no right option

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(option.label for option in self.options)

    def is_right(self, pick: float) -> bool | None:
        return None if self.right is None else pick == self.right

    def mark(self, given: Given) -> Answer:
        if len(chosen := positions_in(given, len(self.options))) != 1:
            raise Refusal("Choose one of the answers.")
        if self.is_right(chosen[0]):
            return Answer(given, self.solution, right=True)
        option = self.options[chosen[0]]
        return Answer(given, option.why, slip=Slip(option.slip))

    def key(self) -> Given:
        return (str(self.right),)

    def guess(self, luck: random.Random) -> Given:
        return (str(luck.randrange(len(self.options))),)
