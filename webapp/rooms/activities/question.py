"""What a bet asks and which picks are right, as a console form or a lesson's step gives them."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from game.vocabulary import BadField
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

LARGEST_NUMBER, MOST_VOTES = 1e9, 9
ASKS = ("question", "options", "right", "answer", "votes")
Option = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class End(BaseModel):
    """One end of the range of numbers that are right."""

    right: TypedNumber = Field(title="the right answer", ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)


class Question(BaseModel, str_strip_whitespace=True, coerce_numbers_to_str=True):
    question: str = Field(min_length=1, max_length=200)
    options: list[Option] = Field([], max_length=6)  # none, for a number
    answer: str = Field("", max_length=300)
    votes: TypedWholeNumber = Field(1, ge=1, le=MOST_VOTES)  # how many the one key steps through
    # The lowest and highest pick that is right. An option's pick is its index.
    right: tuple[float, float] | None = None
    answered_later: bool = False  # by a lesson's step that returns to it

    @property
    def has_answer(self) -> bool:
        return bool(self.answer or self.right)


def question_in(fields: Mapping[str, object]) -> Question:
    options = fields.get("options", [])
    if isinstance(options, str):
        options = [line for line in options.splitlines() if line.strip()]
    given = {name: fields[name] for name in ASKS if name in fields}
    plan = parsed(Question, given | {"options": options, "right": None})
    if len(plan.options) == 1:
        raise BadField("Give two to six options, or none for a number.", "options")
    if str(right := fields.get("right", "")).strip():
        plan.right = right_picks(right, plan.options)
    return plan


def option_called(name: str, options: list[str]) -> int | None:
    """Capitals and the stop at the end count only where they tell two options apart."""
    bare = [each.casefold().rstrip(".!") for each in (*options, name)]
    found = options.index(name) if name in options else bare.index(bare[-1])
    return found if found < len(options) else None


def opening_option(answer: str, options: list[str]) -> int | None:
    """The longest option that the answer opens with, as whole sentences.

    >>> opening_option("Yes! It may switch.", ["No", "Yes"]), opening_option("No one.", ["No"])
    (1, None)
    """
    ends = [stop.start() for stop in re.finditer(r"[.!]+\s|$", answer)]
    named = (option_called(answer[:end], options) for end in reversed(ends) if end)
    return next((each for each in named if each is not None), None)


def right_picks(given: object, options: list[str]) -> tuple[float, float]:
    """From an option's text, a number, or a range such as “11 to 12” or [11, 12]."""
    text = " to ".join(map(str, given)) if isinstance(given, list) else str(given).strip()
    if options:
        if (index := option_called(text, options)) is None:
            raise BadField(f"The right answer, “{text[:60]}”, is none of the options.", "right")
        return index, index
    ends = re.split(r"\s+to\s+|(?<=\d)\s*[-–]\s*", text, maxsplit=1, flags=re.IGNORECASE)
    low, high = (parsed(End, {"right": end}).right for end in (ends[0], ends[-1]))
    return min(low, high), max(low, high)
