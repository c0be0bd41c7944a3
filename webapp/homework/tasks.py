"""What can be set: seven games, every puzzle and drill, and in a course also tasks of one's own."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from flask import abort
from sqlalchemy import Connection

from game.levels import LEVELS
from webapp.exercises import catalogue
from webapp.homework.own_levels import challenge_on
from webapp.homework.parts import (
    MARGIN,
    PLACES,
    Challenge,
    Part,
    Reading,
    Search,
    Solving,
    Variant,
    dealt,
    par,
)
from webapp.path.chapters import CHAPTERS
from webapp.storage import homework
from webapp.storage.homework import Assignment
from webapp.storage.plans import TaskPlan

NO_TASK = "There is no such task here."
ALTERNATIVES = re.compile(r"\[\[([^\[\]|]*(?:\|[^\[\]|]*)+)\]\]")
SHORT_GAMES = (20, 40, 70, 120, 200, 400)  # far enough apart that no one ε suits them all


class Task(NamedTuple):
    slug: str
    face: str
    title: str
    summary: str
    parts: tuple[Part, ...]
    question: str = ""  # for a written answer
    model_answer: str = ""  # for the instructor alone
    points: float = 1  # shared among its parts
    answer_points: float = 0

    @property
    def out_of(self) -> float:
        return self.points + self.answer_points

    def wording(self, text: str, lot: str) -> str:
        """Of each [[4|8|16]] in the question or its answer, the student's own choice."""

        def chosen(found: re.Match[str]) -> str:
            return dealt(found[1].split("|"), lot, self.slug).strip()

        return ALTERNATIVES.sub(chosen, text)


def varied(level: str, **choices: Sequence[int]) -> tuple[Variant, ...]:
    """The level with every combination of these settings."""
    mixes = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    return tuple(Variant(level, LEVELS[level].customised(**mix)) for mix in mixes)


ELIMINATION = Challenge(
    "elimination",
    "Against Elimination",
    varied("elimination", experts=(5, 6, 7, 8)),
    par,
    "Your lamp has {setup.experts} switches. Invent the wiring as you go.",
    "{target} mistakes",
)
HALVING = Challenge(
    "halving",
    "Against Halving",
    varied("halving", experts=(10, 12, 14, 16, 20, 24)),
    par,
    "You write the advice of {setup.experts} advisors. One of them must never be wrong.",
    "{target} mistakes",
)
WEIGHTED = Challenge(
    "weighted-majority",
    "Against Weighted Majority",
    varied("weighted-majority", experts=(3, 4, 5), budget=(1, 2)),
    par,
    "You write the advice of {setup.experts} advisors. The best of them has a mistake budget of "
    "{setup.budget}. Play a perfect game.",
    "{target} mistakes",
)
LEADER = Challenge(
    "leader",
    "Against Follow the Leader",
    varied("jam-leader", rounds=(10, 15, 20)),
    lambda setup: 0.4 * setup.rounds,
    "There are two roads and {setup.rounds} rounds. Reach the target to see how Randomized "
    "Weighted "
    "Majority copes with the very same jams.",
    "a final regret of {target} or more",
)
DICE = Challenge(
    "dice",
    "Playing fair",
    varied("jam-dice", rounds=(8, 9, 10, 11, 12)),
    lambda setup: (1 - MARGIN) * par(setup),
    "There are three roads and {setup.rounds} rounds. You see its odds, but never its draw. "
    "A perfect game forces an expected regret of {par}.",
    "a final regret of {target} or more",
)
# Jamming just the drawn road costs the learner T and the best of n roads at most T/n, however
# the dice fall. Merely passing the guarantee would be a target that luck can reach.
PEEK = Challenge(
    "peek",
    "Peeking",
    varied("peek", rounds=(16, 20, 24)),
    lambda setup: setup.rounds * (1 - 1 / setup.experts),
    "There are four roads and {setup.rounds} rounds, and now you see each draw before you move. "
    "The right plan works however the dice fall.",
    "a final regret of {target} or more",
)
FALSE_BOUND = Challenge(
    "false-bound",
    "A tempting claim",
    varied("break-iterated") + varied("break-weighted"),
    lambda setup: 10**-PLACES,  # any excess at all
    "Somebody claims that {learner} obeys {claim}. M counts its mistakes, OPT the best "
    "advisor’s, and n = {setup.experts}.",
    "a counterexample",
)

_TASKS = (
    Task(
        "elimination",
        "bulb-on",
        "One mistake a switch",
        "Force as many mistakes from Elimination as there are switches.",
        (ELIMINATION,),
        "What was your plan, and why can no plan force more?",
        "Turn on one new switch at a time and say that the lamp is off. Every mistake drops at "
        "least one switch for good, so d switches allow d mistakes.",
    ),
    Task(
        "halving",
        "psychic",
        "Halve and halve again",
        "Force ⌊log₂ n⌋ mistakes from Halving, with n advisors.",
        (HALVING,),
        "Why is one more mistake impossible?",
        "A mistake removes at least half of the advisors still trusted, and the perfect one "
        "always stays. So 1 ≤ n/2ᴹ, and M ≤ ⌊log₂ n⌋.",
    ),
    Task(
        "weighted-majority",
        "professor",
        "Tip the scales",
        "Force as many mistakes from Weighted Majority as anyone can. That number is par.",
        (WEIGHTED,),
        "Why can every deterministic learner be made wrong twice as often as the best advisor?",
        "Take two advisors who always disagree, and make the outcome the opposite of the "
        "learner’s call. It errs T times. Their mistakes add up to T, so OPT ≤ T/2.",
    ),
    Task(
        "leader",
        "robot",
        "Lead the leader astray",
        "Give Follow the Leader a regret of 0.4 a round. Then see how dice do on the same jams.",
        (LEADER,),
        "Why do the same jams hurt Randomized Weighted Majority less?",
        "Follow the Leader stakes everything on a lead of at most one, so jamming its road costs "
        "it 1 a round. With totals that close the odds stay near even, and a jam costs little "
        "more than the ½ a round that the best road pays.",
    ),
    Task(
        "dice",
        "robot-dice",
        "Beat the dice, then cheat",
        "Come within 10% of par against Randomized Weighted Majority. Then peek at its draw.",
        (DICE, PEEK),
        "Which assumption of the guarantee did peeking break?",
        "That a round’s costs are fixed before its draw. Only then is the expected cost "
        "odds × costs. A learner whose draw is seen is as predictable as a deterministic one.",
    ),
    Task(
        "epsilon",
        "signpost",
        "How fast should it learn?",
        "Two roads take turns to jam for half the game, and then one stays jammed. Find a good "
        "learning rate ε for Randomized Weighted Majority.",
        (Search("short", "100 rounds", (100,)), Search("long", "10,000 rounds", (10_000,))),
        "How did the best ε change with the length of the game, and why?",
        "It falls nearly tenfold for a hundred times the rounds, like 1/√T. Chasing the turns "
        "costs in proportion to ε·T, and noticing that they have stopped costs about (ln 2)/ε.",
    ),
    Task(
        "false-bound",
        "pundit",
        "Too good to be true",
        "Play a game that breaks a tempting but false bound.",
        (FALSE_BOUND,),
        "How would you repair the bound? Check the repair against the game that you played.",
        "Iterated Majority: count the mistake that empties the pool, for "
        "M ≤ (⌊log₂ n⌋ + 1)·OPT + ⌊log₂ n⌋. Weighted Majority: put the factor on both terms "
        "and round it up, for M ≤ 2.41·(OPT + log₂ n).",
    ),
)

TASKS = {task.slug: task for task in _TASKS}
PARTS = {part.slug: part for task in _TASKS for part in task.parts}
CHALLENGES = [part for part in PARTS.values() if isinstance(part, Challenge)]
# A homework outside a course may be under way, so it keeps the same two lengths for everyone.
IN_A_COURSE = TASKS | {
    "epsilon": TASKS["epsilon"]._replace(
        parts=(
            Search("short", "A short game", SHORT_GAMES),
            Search(
                "long",
                "A game that is 100 times as long",
                tuple(100 * each for each in SHORT_GAMES),
            ),
        )
    )
}


def task_for(topic: catalogue.Topic) -> Task:
    parts = tuple(Solving(each.slug, each.label, each.summary) for each in topic.exercises)
    title = f"The proof: {topic.title}" if topic.exercises[0].puzzle else topic.title
    return Task(topic.slug, topic.face, title, topic.summary, parts)


def offered(db: Connection) -> list[Task]:
    return [*TASKS.values(), *map(task_for, catalogue.offered(db))]


def task_called(db: Connection, slug: str) -> Task:
    if slug in TASKS:
        return TASKS[slug]
    topic = catalogue.topic_called(db, slug)
    assert topic  # a puzzle is never deleted
    return task_for(topic)


@lru_cache(maxsize=512)
def own_task(slug: str, plan: TaskPlan) -> Task | None:
    kind, _, name = slug.partition("-")
    if kind == "level":
        level = LEVELS[name]
        return Task(
            slug, level.face, level.title, level.blurb, (challenge_on(level, plan.targets),)
        )
    if kind == "chapter":
        chapter = CHAPTERS[name]
        exercise = catalogue.built_in()[chapter.practice[0]]
        parts = Reading(name), Solving(exercise.slug, exercise.title, exercise.summary)
        summary = "Play this chapter of the story, and do its exercise."
        return Task(slug, chapter.face, chapter.title, summary, parts)
    if kind == "question":
        summary = "Answer in your own words."
        return Task(slug, "professor", plan.title, summary, (), plan.question, plan.model_answer)
    return IN_A_COURSE.get(slug)


def task_in(db: Connection, assignment: Assignment, slug: str) -> Task:
    if slug not in assignment.tasks:
        abort(404, NO_TASK)
    if (plan := assignment.plans.get(slug)) is None:
        return task_called(db, slug)
    task = own_task(slug, plan) or task_called(db, slug)
    return task._replace(points=plan.points, answer_points=plan.answer_points)


def tasks_of(db: Connection, assignment: Assignment) -> list[Task]:
    return [task_in(db, assignment, slug) for slug in assignment.tasks]


def out_of(assignment: Assignment) -> float:
    """For one in a course."""
    return sum(plan.points + plan.answer_points for plan in assignment.plans.values())


def by_level(tasks: list[Task]) -> dict[str, tuple[Task, Challenge]]:
    """A stored game names only its level, so no level may serve two tasks of an assignment."""
    return {
        variant.level: (task, part)
        for task in tasks
        for part in task.parts
        if isinstance(part, Challenge)
        for variant in part.variants
    }


def task_with(db: Connection, assignment: Assignment, part: str) -> Task:
    found = (each for each in tasks_of(db, assignment) if part in (p.slug for p in each.parts))
    return next(found, None) or abort(404, NO_TASK)


def part_in(db: Connection, code: str, slug: str) -> tuple[Task, Part]:
    task = task_with(db, homework.assignment_at(db, code), slug)
    return task, next(part for part in task.parts if part.slug == slug)
