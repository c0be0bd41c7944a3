"""How far each student has come in an assignment. A part is done once it has a hand-in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection

from webapp.courses.parts import Part, Reaching, Task
from webapp.courses.tasks import by_level, tasks_of
from webapp.storage import homework, sheet_work
from webapp.storage.homework import Sheet


@dataclass(slots=True)
class SheetProgress:
    """One student's progress, by the slugs of parts and tasks."""

    done: set[str] = field(default_factory=set)
    begun: set[str] = field(default_factory=set)
    playing: set[str] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)
    hints: int = 0
    slips: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    shares: dict[str, float] = field(default_factory=dict)  # of its points, for a part that is done
    reached_at: dict[str, float] = field(default_factory=dict)  # for milestones

    def reached(self, part: Part) -> bool:
        return part.slug in self.done

    def credit(self, task: Task) -> float:
        if not task.parts:
            return float(task.slug in self.answered)
        return sum(map(self.reached, task.parts)) / len(task.parts)

    def slips_in(self, task: Task) -> int:
        return sum(self.slips.get(part.slug, 0) for part in task.parts)

    def has_begun(self, task: Task) -> bool:
        return any(part.slug in self.begun for part in task.parts)

    def next_task(self, tasks: Iterable[Task]) -> Task | None:
        """The first task that still lacks its point or its answer."""
        return next((task for task in tasks if self.credit(task) < 1 or self.owes(task)), None)

    def owes(self, task: Task) -> bool:
        return bool(task.question) and task.slug not in self.answered


def progress_by_student(
    db: Connection, code: str, only: Sequence[str] | None = None
) -> defaultdict[str, SheetProgress]:
    """Each sheet's progress, for `only` these sheets or else for the whole class."""
    found: defaultdict[str, SheetProgress] = defaultdict(SheetProgress)
    assignment = homework.assignment_at(db, code)
    tasks = tasks_of(db, assignment)
    parts = [part for task in tasks for part in task.parts]
    rows = partial(sheet_work.found, db, code=code, only=only)
    on_level = {level: part.slug for level, (_, part) in by_level(tasks).items()}
    with_exercise = {each: part.slug for part in parts for each in part.names}
    for part_of, query in ((on_level, sheet_work.GAMES), (with_exercise, sheet_work.TRIES)):
        for name, over, hints, *slips, sheets in rows(query):
            part = part_of.get(name, name)
            for who in sheets:
                found[who].begun.add(part)
                found[who].hints += hints
                found[who].slips[part] += sum(slips)
                if not over:
                    found[who].playing.add(part)
    for part, misses, share, sheets in rows(sheet_work.REACHED):
        for who in sheets:
            found[who].done.add(part)
            found[who].shares[part] = share * assignment.kept_after(misses)
    milestones = {part.name: part.slug for part in parts if isinstance(part, Reaching)}
    for name, at, sheets in rows(sheet_work.MILESTONES) if milestones else ():
        for who in sheets if (reached := milestones.get(name, "")) else ():
            found[who].begun.add(reached)
            found[who].done.add(reached)
            found[who].reached_at[reached] = at
    for task, writers in rows(sheet_work.WRITTEN):
        for who in writers:
            found[who].answered.add(task)
    return found


def progress_of(db: Connection, student: Sheet) -> SheetProgress:
    return progress_by_student(db, student.assignment, [student.id])[student.id]
