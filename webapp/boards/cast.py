"""Names and faces for experts and algorithms. Faces are symbols in static/art/cast.svg."""

from typing import NamedTuple

from game import Learner

ADVISORS = ("Newspaper", "Pundit", "Neighbour", "Psychic", "Professor", "Cabbie", "Barber", "Cat")


class Character(NamedTuple):
    name: str
    face: str = "crowd"


class PlayerWords(NamedTuple):
    """What a game calls the person who played it."""

    label: str
    name: str  # in the middle of a sentence
    possessive: str


YOU = PlayerWords("You", "you", "your")
STUDENT = PlayerWords("Student", "the student", "the student’s")
STRANGER = PlayerWords("Player", "the player", "the player’s")


def numbered(title: str, count: int) -> tuple[Character, ...]:
    return tuple(Character(f"{title} {each + 1}") for each in range(count))


def face_of(learner: Learner, last_cost: float | None = None) -> str:
    if learner.randomized:
        return "robot-dice"
    if learner.is_perfect:
        return "robot-boss"
    if last_cost is None:
        return "robot"
    return "robot-oops" if last_cost > 0.5 else "robot-happy"
