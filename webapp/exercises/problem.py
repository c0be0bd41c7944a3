"""An exercise as it was dealt to one student."""

from functools import lru_cache
from typing import Annotated

from pydantic import BaseModel, Field

from webapp.exercises.lines import Ordering, Refuting, Spotting
from webapp.exercises.puzzles import Puzzle
from webapp.exercises.questions import Choice
from webapp.exercises.theorist.attack import Attacking
from webapp.exercises.theorist.conjecture import Conjecturing
from webapp.exercises.theorist.proving import Proving
from webapp.exercises.tuning import EpsilonQuestion
from webapp.exercises.typed import Typed

Duelling = Attacking | Conjecturing | Proving
AnyQuestion = Choice | Typed | Ordering | Spotting | Refuting | EpsilonQuestion | Duelling


class Problem(BaseModel):
    title: str = ""  # which, like the face, is that of its exercise
    face: str = ""
    given: str  # what is known before the first question
    goal: str = ""  # the formula to prove, unless it would give an answer away
    reminder: str = ""  # for whoever asks
    questions: list[Annotated[AnyQuestion, Field(discriminator="kind")]]
    puzzle: Puzzle | None = None

    def model_post_init(self, _: object) -> None:
        """Give each gap its puzzle, which is stored only once."""
        for question in self.questions:
            if isinstance(question, Typed):
                question.puzzle = self.puzzle


@lru_cache
def problem_in(stored: str) -> Problem:
    return Problem.model_validate_json(stored)
