"""Names and faces for experts and algorithms. Faces are symbols in static/art/cast.svg."""

from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from game import Learner
from game.boards import BOARDS
from game.boards.patterns import PATTERNS
from game.records import Setup
from game.referee import Referee
from game.solver import OptimalDeterministic

ROADS = ("Lake Road", "Main Street", "Hill Pass", "Old Bridge", "Orchard Way", "Ring Road")
ADVISORS = ("Newspaper", "Pundit", "Neighbour", "Psychic", "Professor", "Cabbie", "Barber", "Cat")
TROUPES = {"optimist-and-pessimist": ("Optimist", "Pessimist")}
CHOICES = {"switches": ("off", "on"), "thresholds": ("in", "out"), "taps": ("left", "right")}
NOUNS = {
    "switches": "rule",
    "thresholds": "threshold",
    "taps": "pattern",
    "flights": "flight",
    "columns": "expert",
}


class Character(NamedTuple):
    name: str
    face: str


class Player(NamedTuple):
    """What a game calls the person who played it."""

    label: str
    name: str  # in the middle of a sentence
    possessive: str


YOU = Player("You", "you", "your")
STUDENT = Player("Student", "the student", "the student’s")
STRANGER = Player("Player", "the player", "the player’s")


@lru_cache(maxsize=256)
def cast_of(setup: Setup) -> tuple[Character, ...]:
    numbers = range(1, setup.experts + 1)
    if source := setup.source:
        faces = chain(source.faces or map(str.lower, ADVISORS), repeat("crowd"))
        return tuple(map(Character, source.names, faces))
    if setup.board == "switches":
        return tuple(Character(f"Switch {number}", "bulb-off") for number in numbers)
    if setup.board == "thresholds":
        return tuple(Character(f"{number - 0.5}°", "cat") for number in numbers)
    if setup.board == "taps":
        return tuple(Character(pattern.name, "psychic") for pattern in PATTERNS)
    if not BOARDS[setup.board].predicts:
        # With more roads than the map has names for, it and the buttons show only numbers.
        names = ROADS if setup.experts <= len(ROADS) else [f"Route {each}" for each in numbers]
        return tuple(Character(name, "signpost") for name in names[: setup.experts])
    named = [Character(name, name.lower()) for name in TROUPES.get(setup.script or "", ADVISORS)]
    crowd = [Character(f"Advisor {number}", "crowd") for number in numbers[len(named) :]]
    return (*named, *crowd)[: setup.experts]


def choice_names(setup: Setup) -> tuple[str, ...]:
    """What the learner chooses among."""
    if BOARDS[setup.board].predicts:
        return CHOICES.get(setup.board, ("down", "up"))
    return tuple(character.name for character in cast_of(setup))


def expert_noun(setup: Setup) -> str:
    return NOUNS.get(setup.board, "advisor" if BOARDS[setup.board].predicts else "road")


def experts_title(setup: Setup) -> str:
    """What there are n of."""
    return "Switches" if setup.board == "switches" else f"{expert_noun(setup).capitalize()}s"


def learner_label(referee: Referee) -> str:
    """What to call the total of the algorithm that an adversary plays against."""
    expected = referee.learner.randomized and not referee.setup.peek
    return "Learner, expected" if expected else "Learner"


def face_of(learner: Learner, last_cost: float | None = None) -> str:
    if isinstance(learner, OptimalDeterministic):
        return "robot-boss"
    if learner.randomized:
        return "robot-dice"
    if last_cost is None:
        return "robot"
    return "robot-oops" if last_cost > 0.5 else "robot-happy"
