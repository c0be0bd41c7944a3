"""Settings that are stored as JSON, so that a new field needs a default."""

from dataclasses import dataclass
from typing import Any

from game.records import Setup


@dataclass(frozen=True)
class Target:
    setup: Setup
    score: float


@dataclass(frozen=True)
class TaskPlan:
    points: float = 1  # shared among the parts that the server marks
    answer_points: float = 0  # for the written answer
    rubric_points: float = 0  # the last of those above 0, which its rubric adds up to
    targets: tuple[Target, ...] = ()  # of a level. Each student is dealt one
    same_lengths: bool = False  # for every student, in the ε task
    title: str = ""  # of a question of one's own
    question: str = ""  # in place of any that the task has
    model_answer: str = ""


@dataclass
class SavedStep:
    id: str
    fields: dict[str, Any]  # as in a lesson's file
    ticked: bool = True
    writer: str = ""  # the form that last changed it
    stamp: int = 0  # of that change, so that an earlier one cannot overtake it
