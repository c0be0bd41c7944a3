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
from webapp.homework.parts import Part
from webapp.homework.tasks import CHALLENGE_ON, SEARCHES, Task
from webapp.storage import attempts, homework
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

    def reached(self, part: Part) -> bool:
        return part.slug in self.done

    def credit(self, task: Task) -> float:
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
def reaches(level: str, setup: str, cost: float, best: float) -> bool:
    game = Game("", level, SETUP.validate_json(setup), cost=cost, best=best)
    return CHALLENGE_ON[level].mark(game).reached


def count_misses(results: list[Result]) -> int:
    """These differ only in a rising cost, so those that reach the target come last."""
    return bisect_left(results, True, key=lambda r: reaches(r.level, r.setup, r.cost, r.best))


def progress_by_student(
    db: Connection, code: str, only: Collection[str] | None = None
) -> defaultdict[str, Progress]:
    found: defaultdict[str, Progress] = defaultdict(Progress)
    all_but_cost = attrgetter("level", "setup", "over", "best")
    for (level, _, over, _), group in groupby(homework.game_results(db, code, only), all_but_cost):
        part, results = CHALLENGE_ON[level].slug, list(group)
        misses = count_misses(results) if over else 0
        for place, result in enumerate(results):
            hints = result.hints
            for who in result.entrants.split():
                own = found[who]
                (own.playing if not over else own.missed if place < misses else own.done).add(part)
                own.hints += hints
    for who, part, regret in homework.least_regrets(db, code, only):
        own = found[who]
        (own.done if SEARCHES[part].is_reached_by(regret) else own.missed).add(part)
    for part, over, helped, sheets in attempts.homework_results(db, homework.VENUE, code, only):
        for who in sheets.split():
            own = found[who]
            (own.playing if not over else own.missed if helped else own.done).add(part)
            own.hints += helped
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
