"""What a drill is made of."""

import random
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from webapp.drawing.notation import figure
from webapp.exercises.problem import AnyQuestion, Problem
from webapp.exercises.questions import Table, Typed, Usual, is_near, written

Numbers = float | Iterable[float]


class Wrong(NamedTuple):
    answer: Numbers
    slip: str  # the same for every student, so that a class's can be counted
    why: str


class Drill:
    title: ClassVar[str]
    summary: ClassVar[str]
    face: ClassVar[str]
    reminder: ClassVar[str]

    def draw(self, luck: random.Random) -> tuple[str, Sequence[AnyQuestion]] | None:
        """What is given, and the questions. None if these numbers would teach nothing."""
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
            questions=[*questions],
        )


def listed(numbers: Numbers) -> list[float]:
    return list(numbers) if isinstance(numbers, Iterable) else [numbers]


def plus(numbers: Iterable[float]) -> str:
    return " + ".join(map(figure, numbers)) or "0"


def ask(
    prompt: str,
    answer: Numbers,
    *wrong: Wrong,
    solution: str,
    slip: str,
    advice: str,
    table: Table | None = None,
    labels: Sequence[str] = ("Your answer",),
) -> Typed:
    """A usual wrong answer that happens to be right on these numbers is left out."""
    right = listed(answer)
    usual = [
        Usual(answers=list(map(written, listed(each.answer))), slip=each.slip, why=each.why)
        for each in wrong
        if not all(map(is_near, listed(each.answer), right))
    ]
    return Typed(
        prompt=prompt,
        table=table,
        labels=list(labels),
        answers=list(map(written, right)),
        usual=usual,
        solution=solution,
        slip=slip,
        advice=advice,
    )
