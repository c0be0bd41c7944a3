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

from pydantic import TypeAdapter
from sqlalchemy import Connection

from game.records import Setup
from webapp.boards import presenter_for
from webapp.courses.parts import Challenge, Part, Reaching, Solving, Task
from webapp.courses.tasks import by_level, tasks_of
from webapp.storage import attempts, courses, homework
from webapp.storage.games import Game
from webapp.storage.homework import GameTotals, Sheet

SETUP = TypeAdapter(Setup)


@dataclass(slots=True)
class SheetProgress:
    """One student's, by the slugs of parts and tasks."""

    done: set[str] = field(default_factory=set)
    missed: set[str] = field(default_factory=set)
    playing: set[str] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)
    hints: int = 0
    reached_at: dict[str, float] = field(default_factory=dict)  # for milestones

    def note(self, part: str, *, over: bool, reached: bool, hints: int) -> None:
        """Counts one try at a part."""
        if not over:
            self.playing.add(part)
        elif reached:
            self.done.add(part)
        else:
            self.missed.add(part)
        self.hints += hints

    def reached(self, part: Part) -> bool:
        return part.slug in self.done

    def credit(self, task: Task) -> float:
        if not task.parts:
            return float(task.slug in self.answered)
        return sum(map(self.reached, task.parts)) / len(task.parts)

    def has_begun(self, task: Task) -> bool:
        tried = self.done | self.missed | self.playing
        return any(part.slug in tried for part in task.parts)

    def next_task(self, tasks: Iterable[Task]) -> Task | None:
        """The first that still lacks its point or its answer."""
        return next((task for task in tasks if self.credit(task) < 1 or self.owes(task)), None)

    def owes(self, task: Task) -> bool:
        return bool(task.question) and task.slug not in self.answered


@lru_cache(maxsize=4096)
def reaches(challenge: Challenge, level: str, stored: str, played: int, *totals: float) -> bool:
    setup, (cost, best, paid) = SETUP.validate_json(stored), totals
    game = Game("", level, setup, cost=cost, best=best, paid=paid, played=played or setup.rounds)
    return challenge.mark(game).reached


def is_attack(challenge: Challenge) -> bool:
    """Whether its score only rises with the learner's expected cost."""
    setup = challenge.variants[0].setup
    presenter, unplayed = presenter_for(setup), Game("", "", setup)
    return presenter.board.seat == "adversary" and presenter.score(unplayed).higher_is_better


def verdicts(challenge: Challenge, results: list[GameTotals]) -> list[bool]:
    """Whether each of these finished games reaches the target. They come in order of cost."""

    def reached(result: GameTotals) -> bool:
        totals = result.played, result.cost, result.best, result.paid
        return reaches(challenge, result.level, result.setup, *totals)

    if not is_attack(challenge):
        return list(map(reached, results))
    # All of an attack's misses come before its successes, so a few games show where they meet.
    misses = bisect_left(results, True, key=reached)
    return [False] * misses + [True] * (len(results) - misses)


def progress_by_student(
    db: Connection, code: str, only: Collection[str] | None = None
) -> defaultdict[str, SheetProgress]:
    """By sheet, for `only` these or else for the whole class."""
    found: defaultdict[str, SheetProgress] = defaultdict(SheetProgress)
    tasks = tasks_of(db, homework.assignment_at(db, code))
    parts, levels = {part.slug: part for task in tasks for part in task.parts}, by_level(tasks)
    with_draws = not all(is_attack(challenge) for _, challenge in levels.values())
    played = homework.game_results(db, code, only, with_draws)
    for (level, _, over, _), group in groupby(played, attrgetter("level", "setup", "over", "best")):
        (_, challenge), results = levels[level], list(group)
        marks = verdicts(challenge, results) if over else [False] * len(results)
        for result, is_reached in zip(results, marks, strict=True):
            for who in result.entrants.split():
                found[who].note(challenge.slug, over=over, reached=is_reached, hints=result.hints)
    milestones = {part.name: part.slug for part in parts.values() if isinstance(part, Reaching)}
    if milestones:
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
            found[who].note(part, over=over, reached=not helped, hints=hints + helped)
    for task, writers in homework.writers(db, code, only):
        for who in writers.split():
            found[who].answered.add(task)
    return found


def progress_of(db: Connection, student: Sheet) -> SheetProgress:
    return progress_by_student(db, student.assignment, [student.id])[student.id]
