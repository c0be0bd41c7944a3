"""Credit. It is worked out from the stored work, so there is no mark to forge or lose.

Only a finished game counts, and a finished homework game can be neither undone nor deleted.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Connection

from game.records import Setup
from webapp.boards import presenter_for
from webapp.courses.homework.parts import Challenge, Milestone, Part, Solving, Task
from webapp.courses.homework.tasks import by_level, tasks_of
from webapp.storage import attempts, courses, homework
from webapp.storage.games import Game
from webapp.storage.homework import Result, Student

SETUP = TypeAdapter(Setup)


@dataclass(slots=True)
class Progress:
    """One student's, by the slugs of parts and tasks."""

    done: set[str] = field(default_factory=set)
    missed: set[str] = field(default_factory=set)
    playing: set[str] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)
    hints: int = 0
    reached_at: dict[str, float] = field(default_factory=dict)  # for milestones

    def reached(self, part: Part) -> bool:
        return part.slug in self.done

    def credit(self, task: Task) -> float:
        if not task.parts:
            return float(task.slug in self.answered)
        return sum(map(self.reached, task.parts)) / len(task.parts)

    def points(self, tasks: Iterable[Task]) -> float:
        return sum(map(self.credit, tasks))

    def has_begun(self, task: Task) -> bool:
        tried = self.done | self.missed | self.playing
        return any(part.slug in tried for part in task.parts)

    def next_task(self, tasks: Iterable[Task]) -> Task | None:
        """The first that still lacks its point or its answer."""
        return next((task for task in tasks if self.credit(task) < 1 or self.owes(task)), None)

    def owes(self, task: Task) -> bool:
        return bool(task.question) and task.slug not in self.answered


class Entry(NamedTuple):
    """A line of the gradebook: the first claim to a name, which no later one can displace."""

    student: Student
    progress: Progress
    credits: tuple[float, ...]  # for each task
    claims: int

    @property
    def points(self) -> float:
        return sum(self.credits)


@lru_cache(maxsize=4096)
def reaches(challenge: Challenge, level: str, stored: str, played: int, *totals: float) -> bool:
    setup, (cost, best, paid) = SETUP.validate_json(stored), totals
    game = Game("", level, setup, cost=cost, best=best, paid=paid, played=played or setup.rounds)
    return challenge.mark(game).reached


def is_attack(challenge: Challenge) -> bool:
    """Whether its score only rises with the learner's expected cost."""
    presenter = presenter_for(setup := challenge.variants[0].setup)
    return (
        presenter.board.seat == "adversary"
        and presenter.score(Game("", "", setup)).higher_is_better
    )


def verdicts(challenge: Challenge, results: list[Result]) -> list[bool]:
    """These differ only in a rising cost, so those of an attack that reach its target come last."""

    def reached(result: Result) -> bool:
        totals = result.played, result.cost, result.best, result.paid
        return reaches(challenge, result.level, result.setup, *totals)

    if not is_attack(challenge):
        return list(map(reached, results))
    misses = bisect_left(results, True, key=reached)
    return [place >= misses for place in range(len(results))]


def progress_by_student(
    db: Connection, code: str, only: Collection[str] | None = None
) -> defaultdict[str, Progress]:
    found: defaultdict[str, Progress] = defaultdict(Progress)
    tasks = tasks_of(db, homework.assignment_at(db, code))
    parts, levels = {part.slug: part for task in tasks for part in task.parts}, by_level(tasks)
    with_draws = not all(is_attack(challenge) for _, challenge in levels.values())
    played = homework.game_results(db, code, only, with_draws)
    for (level, _, over, _), group in groupby(played, attrgetter("level", "setup", "over", "best")):
        (_, challenge), results = levels[level], list(group)
        marks = verdicts(challenge, results) if over else [False] * len(results)
        for result, is_reached in zip(results, marks, strict=True):
            hints, part = result.hints, challenge.slug
            for who in result.entrants.split():
                own = found[who]
                (own.playing if not over else own.done if is_reached else own.missed).add(part)
                own.hints += hints
    if milestones := {
        part.name: part.slug for part in parts.values() if isinstance(part, Milestone)
    }:
        for who, name, at in courses.milestones_of(db, code, only):
            if name in milestones:
                found[who].done.add(milestones[name])
                found[who].reached_at[milestones[name]] = at
    solving = attempts.homework_results(db, homework.VENUE, code, only)
    part_with = {
        exercise: part.slug
        for part in parts.values()
        if isinstance(part, Solving)
        for exercise in part.exercises
    }
    for exercise, over, helped, hints, sheets in solving:
        part = part_with.get(exercise, exercise)
        for who in sheets.split():
            own = found[who]
            (own.playing if not over else own.missed if helped else own.done).add(part)
            own.hints += hints + helped
    for task, writers in homework.writers(db, code, only):
        for who in writers.split():
            found[who].answered.add(task)
    return found


def progress_of(db: Connection, student: Student) -> Progress:
    return progress_by_student(db, student.assignment, [student.id])[student.id]


def entries_of(db: Connection, code: str, tasks: list[Task]) -> list[Entry]:
    """One for each name, in order of name."""
    progress = progress_by_student(db, code)
    claims = defaultdict(list)
    for student in homework.students_of(db, code):
        claims[student.name_key].append(student)
    credits: dict[frozenset[str], tuple[float, ...]] = {}  # a class has few different records

    def entry(student: Student) -> Entry:
        own = progress[student.id]
        if (done := frozenset(own.done)) not in credits:
            credits[done] = tuple(map(own.credit, tasks))
        return Entry(student, own, credits[done], len(claims[student.name_key]))

    return [entry(claims[name][0]) for name in sorted(claims)]
