"""What a drill is made of."""

import math
import random
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from webapp.drawing.notation import equation, figure
from webapp.drawing.words import listed
from webapp.exercises.problem import AnyQuestion, Problem
from webapp.exercises.questions import FactTable
from webapp.exercises.rounding import is_near
from webapp.exercises.typed import Typed, Usual, written

ROADS = "Lake", "Main", "Hill"
WRONG_BASE = "Used the wrong base for the logarithm"

Dealt = tuple[str, list[AnyQuestion]]  # what is given, and the questions


class Wrong(NamedTuple):
    """An answer that students often give, with its explanation."""

    answer: ArrayLike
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

    def problem(self, luck: random.Random) -> Problem:
        while not (drawn := self.draw(luck)):
            pass
        given, questions = drawn
        return Problem(given=given, reminder=self.reminder, questions=questions)


def sum_of(numbers: Collection[float]) -> str:
    """The sum written out, with its total if it has several terms."""
    terms = " + ".join(map(figure, numbers))
    return equation(terms, sum(numbers)) if len(numbers) > 1 else terms


def table_of(caption: str, head: list[str], rows: Iterable[Iterable[Any]]) -> FactTable:
    cells = [[cell if isinstance(cell, str) else figure(cell) for cell in row] for row in rows]
    return FactTable(caption=caption, head=head, rows=cells)


def in_other_bases(calculation: Callable[[Callable[[float], float]], float]) -> list[Wrong]:
    """What a calculation gives with each other logarithm in place of ln."""
    return [
        Wrong(calculation(log), WRONG_BASE, f"That uses the logarithm to base {base}. Use ln.")
        for log, base in ((math.log10, "10, which a calculator calls log"), (math.log2, "2"))
    ]


def in_boxes(numbers: ArrayLike) -> list[str]:
    return list(map(written, np.ravel(numbers)))


def ask(
    prompt: str, answer: ArrayLike, *wrong: Wrong, solution: str, slack: float = 0, **fields: Any
) -> Typed:
    """A question with a number for each box. The other `fields` are those of `Typed`.

    In the solution, □ stands for the answer. A wrong answer that happens to be right is left out.
    """
    right = np.ravel(answer)
    usual = [
        Usual(answers=in_boxes(each.answer), slip=each.slip, why=each.why)
        for each in wrong
        if not all(map(partial(is_near, slack=slack), np.ravel(each.answer), right))
    ]
    return Typed(
        prompt=prompt,
        answers=in_boxes(answer),
        usual=usual,
        solution=solution.replace("□", listed(list(map(figure, right)))),
        outline=solution,
        slack=slack,
        **fields,
    )
