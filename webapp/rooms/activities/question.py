"""What a bet asks and which picks are right, as a console form or a lesson's step gives them."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from game.vocabulary import BadField
from webapp.exercises.questions import Choice, Option
from webapp.web.parsing import filled, parsed
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

LARGEST_NUMBER, MOST_VOTES = 1e9, 9
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class BetFields(BaseModel, str_strip_whitespace=True, coerce_numbers_to_str=True):
    """A bet as an instructor types it."""

    question: str = Field(min_length=1, max_length=200)
    options: list[Label] = Field(
        [],
        max_length=6,
        description="One to a line: up to six, of 60 characters each. Leave this empty to ask for "
        "a number.",
    )
    right: str = Field(
        "",
        title="the right answer",
        description="One of the options, a number, or a range such as 11 to 12. Leave this empty "
        "for a poll.",
    )
    answer: str = Field(
        "", max_length=300, title="the explanation", description="It is shown with the answer."
    )
    votes: TypedWholeNumber = Field(1, ge=1, le=MOST_VOTES, title="the number of votes")


class RangeEnd(BaseModel):
    right: TypedNumber = Field(title="the right answer", ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)


class BetPlan(Choice):
    """A multiple-choice question for a room. With no options, it asks for a number."""

    between: tuple[float, float] | None = None  # the lowest and highest number that is right
    votes: int = 1  # how many the one key steps through
    answered_later: bool = False  # by a lesson's step that returns to it

    @property
    def has_answer(self) -> bool:
        return bool(self.solution or self.between or self.right is not None)

    def is_right(self, pick: float) -> bool | None:
        if self.between:
            return self.between[0] <= pick <= self.between[1]
        return super().is_right(pick)


def bet_in(fields: Mapping[str, object]) -> BetPlan:
    given = filled(fields)
    if isinstance(options := given.get("options"), str):
        given["options"] = [line for line in options.splitlines() if line.strip()]
    right = given.get("right", "")
    given["right"] = " to ".join(map(str, right)) if isinstance(right, list) else str(right)
    typed = parsed(BetFields, given)
    if len(typed.options) == 1:
        raise BadField("Give two to six options, or none for a number.", "options")
    return BetPlan(
        prompt=typed.question,
        options=[Option(label=label) for label in typed.options],
        solution=typed.answer,
        right=right_option(typed) if typed.options else None,
        between=range_in(typed.right) if typed.right and not typed.options else None,
        votes=typed.votes,
    )


def right_option(typed: BetFields) -> int | None:
    if not typed.right:
        return opening_option(typed.answer, typed.options)
    if (index := option_called(typed.right, typed.options)) is None:
        raise BadField(f"The right answer, “{typed.right[:60]}”, is none of the options.", "right")
    return index


def option_called(name: str, options: list[str]) -> int | None:
    """The option's index. Capitals and a final stop count only where they tell two apart."""
    bare = [each.casefold().rstrip(".!") for each in (*options, name)]
    found = options.index(name) if name in options else bare.index(bare[-1])
    return found if found < len(options) else None


def opening_option(answer: str, options: list[str]) -> int | None:
    """The longest option that the answer opens with, as whole sentences.

    >>> opening_option("Yes! It may switch.", ["No", "Yes"]), opening_option("No one.", ["No"])
    (1, None)
    """
    ends = [stop.start() for stop in re.finditer(r"(?<![.!])[.!]+\s|$", answer)]
    named = (option_called(answer[:end], options) for end in reversed(ends) if end)
    return next((each for each in named if each is not None), None)


def range_in(text: str) -> tuple[float, float]:
    ends = re.split(r"(?<!\s)\s+to\s+|(?<=\d)\s*[-–]\s*", text, maxsplit=1, flags=re.IGNORECASE)
    low, high = (parsed(RangeEnd, {"right": end}).right for end in (ends[0], ends[-1]))
    return min(low, high), max(low, high)
