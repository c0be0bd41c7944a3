"""What a drill is made of."""

import random
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from webapp.drawing.notation import figure
from webapp.exercises.problem import AnyQuestion, Problem
from webapp.exercises.rounding import is_near
from webapp.exercises.typed import Typed, Usual, written

Numbers = float | Iterable[float]
Dealt = tuple[str, list[AnyQuestion]]  # what is given, and the questions


class Wrong(NamedTuple):
    """An answer that students often give, with its explanation."""

    answer: Numbers
    slip: str  # the same for every student, so that a class's can be counted. Or none
    why: str


class Drill:
    title: ClassVar[str]
    summary: ClassVar[str]
    face: ClassVar[str]
    reminder: ClassVar[str]

    def draw(self, luck: random.Random) -> Dealt | None:
        """A drill with fresh numbers, or None if these numbers would teach nothing."""
        raise NotImplementedError

    def problem(self, luck: random.Random, _: object = None) -> Problem:
        while not (drawn := self.draw(luck)):
            pass
        given, questions = drawn
        return Problem(
            title=self.title,
            face=self.face,
            given=given,
            reminder=self.reminder,
            questions=questions,
        )


def listed(numbers: Numbers) -> list[float]:
    return list(numbers) if isinstance(numbers, Iterable) else [numbers]


def plus(numbers: Iterable[float]) -> str:
    return " + ".join(map(figure, numbers)) or "0"


def ask(prompt: str, answer: Numbers, *wrong: Wrong, slack: float = 0, **fields: Any) -> Typed:
    """A question with a number for each box. The other `fields` are those of `Typed`.

    A usual wrong answer that happens to be right on these numbers is left out.
    """
    right = listed(answer)
    usual = [
        Usual(answers=list(map(written, listed(each.answer))), slip=each.slip, why=each.why)
        for each in wrong
        if not all(is_near(*pair, slack) for pair in zip(listed(each.answer), right, strict=True))
    ]
    answers = list(map(written, right))
    return Typed(prompt=prompt, answers=answers, usual=usual, slack=slack, **fields)
