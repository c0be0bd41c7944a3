"""The bounds that a class has stated, which the imp takes on one by one on the projector."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from webapp.drawing.notation import in_words
from webapp.exercises.catalogue import Exercise
from webapp.exercises.theorist.conjecture import (
    Conjecturing,
    StillSearching,
    attacked,
    chart_of,
    downfall,
    times_par,
)
from webapp.exercises.theorist.imp import Reply, frames_of
from webapp.storage.attempts import Attempt

MOST_BROKEN, MOST_STANDING = 4, 3


class ClassBound(NamedTuple):
    claim: str
    students: int
    slack: float | None  # None if a game breaks it


def shared_conjecture(exercise: Exercise) -> Conjecturing | None:
    """The exercise's question, if it asks everybody for a bound on the same learner."""
    if exercise.varies or exercise.puzzle:
        return None
    question = exercise.make(random.Random()).questions[0]
    return question if isinstance(question, Conjecturing) else None


def meaning_of(claim: str) -> str:
    """What the ways to write one bound have in common: its value at a few sizes."""
    sizes = ({"n": n, "OPT": best, "ε": 0.5} for n, best in ((2, 0), (7, 3), (100, 11)))
    return " ".join(in_words(claim, size) for size in sizes)


def bounds_in(tries: Sequence[Attempt], question: Conjecturing) -> list[ClassBound]:
    """The commonest bounds and the tightest, in the order in which they are to fall."""
    students, spelt = defaultdict(set), dict[str, tuple[str, float | None]]()
    for attempt in tries:
        for answer in (each for each in attempt.answers if not each.shown):
            claim = question.bound_in(answer.given)
            bound = spelt.setdefault(meaning_of(claim), (claim, answer.slack))
            students[bound].add(attempt.student_id)
    bounds = [ClassBound(claim, len(who), slack) for (claim, slack), who in students.items()]
    bounds.sort(key=lambda each: -each.students)
    broken = [each for each in bounds if each.slack is None][:MOST_BROKEN]
    standing = [each for each in bounds if each.slack is not None]
    tightest = sorted(standing, key=lambda each: each.slack or 0)[:1]
    looser = [each for each in standing if each not in tightest][: MOST_STANDING - 1]
    return broken + sorted(looser, key=lambda each: -(each.slack or 0)) + tightest


def reply_to(bounds: list[ClassBound], at: int, exercise: Exercise) -> Reply:
    """What the imp makes of the bound in this place, or of them all before the first."""
    question, bound, is_last = shared_conjecture(exercise), bounds[at], at + 1 == len(bounds)
    if at < 0 or not question:
        return Reply("imp", "What a feast! Which of these do you think I can break?")
    try:
        found = attacked(bound.claim, question.setup)
    except StillSearching as reason:
        return Reply("imp", reason.description)
    if found.refuted:
        frames = frames_of(found.counterexample, bound.claim)
        return Reply("imp-happy", f"**Broken!** {downfall(found)}", frames)
    words = f"I cannot break it. It allows {times_par(found):.2f} times what I can force, "
    if is_last:
        words += "and **nobody did better**. Can you prove it?"
    else:
        words += "but **somebody has done as well or better**."
    return Reply("imp-oops" if is_last else "imp", words, chart=chart_of(found))
