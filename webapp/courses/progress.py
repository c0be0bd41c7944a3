"""How far each student has come in an assignment. A part is done once it has a hand-in."""

import math
from collections import Counter
from functools import partial

from sqlalchemy import Connection

from webapp.courses.deadlines import Terms
from webapp.courses.parts import Reaching, Task
from webapp.courses.tasks import by_level, tasks_of
from webapp.storage import sheet_work
from webapp.storage.answers import Slip
from webapp.storage.grades import RUBRIC_ITEMS
from webapp.storage.homework import SHEETS
from webapp.storage.rows import fetch
from webapp.storage.schema import Assignment, HandIn, Mark, Override, RubricItem, Sheet


class SheetWork(Terms):
    """One student's terms and what they have done under them, by the slugs of parts and tasks."""

    def __init__(self, assignment: Assignment, sheet: Sheet, tasks: list[Task]) -> None:
        super().__init__(assignment, sheet)
        self.tasks = tasks
        self.hand_ins: dict[str, HandIn] = {}
        self.marks: dict[str, tuple[Mark, list[RubricItem]]] = {}
        self.overrides: dict[str, Override] = {}
        self.answers: dict[str, str] = {}
        self.begun, self.playing = set[str](), set[str]()
        self.hints, self.slips = 0, Counter[str]()
        self.mistakes: list[Slip] = []

    def credit(self, task: Task) -> float:
        if not task.parts:
            return task.slug in self.answers
        return sum(part.slug in self.hand_ins for part in task.parts) / len(task.parts)

    def has_begun(self, task: Task) -> bool:
        return any(part.slug in self.begun for part in task.parts)

    @property
    def next_task(self) -> Task | None:
        """The first task that still lacks its point or its answer."""
        for task in self.tasks:
            if self.credit(task) < 1 or (task.question and task.slug not in self.answers):
                return task
        return None


def work_in(
    db: Connection, assignment: Assignment, only: Sheet | None = None, *, with_tries: bool = True
) -> dict[str, SheetWork]:
    """The work on each sheet, or on only one. Points do not depend on the tries."""
    code, tasks = assignment.code, tasks_of(db, assignment)
    sheets = [only] if only else SHEETS.all(db, assignment=code)
    found = {each.id: SheetWork(assignment, each, tasks) for each in sheets}
    rows = partial(fetch, db, id=only.id) if only else partial(fetch, db, assignment=code)
    parts = [part for task in tasks for part in task.parts]
    for who, slug, text in rows(sheet_work.ANSWERS):
        found[who].answers[slug] = text
    for hand_in in map(HandIn._make, rows(sheet_work.HAND_INS)):
        found[hand_in.sheet].hand_ins[hand_in.part] = hand_in
    for override in map(Override._make, rows(sheet_work.OVERRIDES)):
        found[override.sheet].overrides[override.task] = override
    rubric = {each.id: each for each in RUBRIC_ITEMS.all(db, assignment=code)}
    for mark in map(Mark._make, rows(sheet_work.MARKS)):
        if mark.task in found[mark.sheet].answers:
            items = [rubric[each] for each in mark.items.split() if each in rubric]
            found[mark.sheet].marks[mark.task] = mark, items
    milestones = {part.name: part.slug for part in parts if isinstance(part, Reaching)}
    for who, name, at in rows(sheet_work.MILESTONES) if milestones else ():
        if slug := milestones.get(name):
            found[who].begun.add(slug)
            if at < (found[who].closing or math.inf):  # nothing stops one being reached later
                found[who].hand_ins[slug] = HandIn(who, slug, at)
    on_level = {level: part.slug for level, (_, part) in by_level(tasks).items()}
    with_exercise = {each: part.slug for part in parts for each in part.names}
    for part_of, query in ((on_level, sheet_work.GAMES), (with_exercise, sheet_work.TRIES)):
        for who, name, over, hints, slips, mistakes in rows(query) if with_tries else ():
            work, slug = found[who], part_of.get(name, name)
            work.begun.add(slug)
            work.hints += hints
            if slips:
                work.slips[slug] += slips
                work.mistakes += mistakes
            if not over:
                work.playing.add(slug)
    return found


def work_on(db: Connection, assignment: Assignment, sheet: Sheet) -> SheetWork:
    return work_in(db, assignment, sheet)[sheet.id]
