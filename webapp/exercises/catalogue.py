"""Every exercise that can be set, by its slug."""

import random
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from sqlalchemy import Connection

from game.levels import LEVELS
from game.vocabulary import BadField
from webapp.exercises import dealing, duels, tuning
from webapp.exercises.drills import DRILLS
from webapp.exercises.problem import Problem
from webapp.exercises.puzzles import Puzzle, read_puzzle, ready_puzzle
from webapp.exercises.theorist.rules import NAMED, Rule, at_stops
from webapp.storage.attempts import PUZZLES

PROOFS = (
    "elimination",
    "halving",
    "iterated-majority",
    "weighted-majority",
    "weighted-majority-any-epsilon",
    "factor-of-two",
    "randomized",
    "hedge",
    "tuning",
    "doubling",
    "winnow",
    "minimax",
    "boosting",
)
WAYS = {
    "build": "Put the lines of the proof in order, and leave out the false ones.",
    "fill": "Supply what is missing, first with a game’s numbers and then in symbols.",
    "break": "Find the one false line, and play a game in which it fails.",
}


class Exercise(NamedTuple):
    slug: str
    label: str  # among the exercises of its topic
    title: str
    summary: str
    face: str
    make: Callable[[random.Random], Problem]
    puzzle: Puzzle | None = None
    varies: bool = False  # it has many deals, of which half are kept for graded work
    is_personal: bool = False  # its numbers come from the student's own last game


class Topic(NamedTuple):
    """A proof with the ways to work on it, or one drill."""

    slug: str
    title: str
    summary: str
    face: str
    exercises: tuple[Exercise, ...]


def topic_of(name: str, puzzle: Puzzle) -> Topic:
    face = LEVELS[puzzle.level].face
    makers = {
        "build": dealing.to_build,
        "fill": dealing.blanks_in(puzzle) and dealing.to_fill,
        "break": dealing.impostors_in(puzzle) and dealing.to_break,
    }
    exercises = tuple(
        Exercise(
            f"{way}-{name}",
            f"{way.capitalize()} it",
            f"{way.capitalize()} the proof: {puzzle.title}",
            WAYS[way],
            face,
            partial(make, puzzle),
            puzzle,
            is_personal=make is dealing.to_fill,
        )
        for way, make in makers.items()
        if callable(make)
    )
    summary = "Work through the proof, one line at a time."
    return Topic(f"proof-{name}", puzzle.title, summary, face, exercises)


@cache
def proofs() -> list[Topic]:
    return [topic_of(name, ready_puzzle(name)) for name in PROOFS]


@cache
def drills() -> list[Topic]:
    exercises = (
        Exercise(f"drill-{name}", "Drill", d.title, d.summary, d.face, d.problem, varies=True)
        for name, d in DRILLS.items()
    )
    return [topic_like(each.slug, each) for each in exercises]


def rule_topic(name: str, rule: Rule | None) -> Topic:
    """The ways to work on a rule. With none, each student is dealt their own."""
    title = rule.title if rule else duels.OWN
    exercises = tuple(
        Exercise(
            f"{way}-{name}",
            way.capitalize(),
            f"{way.capitalize()}: {title}",
            duels.WAYS[way].summary,
            "imp",
            partial(duels.WAYS[way].problem, rule),
            varies=not rule,
        )
        for way in (duels.ways_for(rule) if rule else duels.WAYS)
    )
    summary = "Take the theorist’s seat, in a duel with the imp."
    return Topic(f"rule-{name}", title, summary, "imp", exercises)


@cache
def rules() -> list[Topic]:
    return [rule_topic(*each) for each in {"own": None, **NAMED}.items()]


def dialled(places: str) -> Topic | None:
    """The topic of the rule that has its dials at these stops."""
    setup = at_stops(places)
    return rule_topic(places, Rule("The rule that you set", setup)) if setup else None


def exploring_epsilon(rounds: int) -> Exercise:
    given = (
        f"Two roads take turns to jam for {rounds // 2:,} days, and then one stays jammed for as "
        "long. A jammed road loses the share ε of its weight."
    )
    return Exercise(
        f"epsilon-{rounds}",
        f"{rounds:,} days",
        "How fast should it learn?",
        "Try values of ε, and see how the best one changes with the length of the game.",
        "robot-dice",
        lambda _: Problem(given=given, questions=[tuning.question_for(rounds)]),
    )


def topic_like(slug: str, *exercises: Exercise) -> Topic:
    """A topic that is described as its first exercise is."""
    first = exercises[0]
    return Topic(slug, first.title, first.summary, first.face, exercises)


SHORT_GAMES = (20, 40, 70, 120, 200, 400)  # far enough apart that no one ε suits them all
LONG_GAMES = tuple(100 * rounds for rounds in SHORT_GAMES)
FOR_HOMEWORK = {each.slug: each for each in map(exploring_epsilon, SHORT_GAMES + LONG_GAMES)}
EXPLORING = topic_like("explore-epsilon", *map(exploring_epsilon, (100, 1000, 10_000)))


def own_topics(db: Connection, /, **columns: object) -> list[Topic]:
    return [topic_of(each.name, read_puzzle(each.text)) for each in PUZZLES.all(db, **columns)]


def offered(db: Connection) -> list[Topic]:
    """The topics that an instructor can set."""
    own = (each._replace(title=f"{each.title} (loaded)") for each in own_topics(db, listed=True))
    return [*proofs(), *own, *rules(), *drills()]


@cache
def built_in() -> dict[str, Exercise]:
    topics = *proofs(), *rules(), *drills(), EXPLORING
    return {each.slug: each for topic in topics for each in topic.exercises}


def topic_called(db: Connection, slug: str) -> Topic | None:
    known = [topic for topic in (*proofs(), *rules(), *drills()) if topic.slug == slug]
    found = known or own_topics(db, name=slug.partition("-")[2])
    return next((topic for topic in found if topic.slug == slug), None)


def among(topic: Topic | None, slug: str) -> Exercise | None:
    return topic and next((each for each in topic.exercises if each.slug == slug), None)


def ready(slug: str) -> Exercise | None:
    """An exercise that anybody may practise."""
    return built_in().get(slug) or among(dialled(slug.partition("-")[2]), slug)


def find(db: Connection, slug: str) -> Exercise | None:
    known = ready(slug) or FOR_HOMEWORK.get(slug)
    return known or among(topic_called(db, f"proof-{slug.partition('-')[2]}"), slug)


def exercise_called(db: Connection, slug: str) -> Exercise:
    if found := find(db, slug):
        return found
    raise BadField(
        f"There is no exercise called “{slug[:80]}”. The names are listed under Teach, Puzzles.",
        "exercise",
    )
