"""Works out points: credit less what lateness costs, marks, and overrides.

Whatever changes one of these calls `regrade` in the same write job.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection

from webapp.courses import deadlines
from webapp.courses.parts import Task
from webapp.courses.progress import SheetProgress, progress_by_student
from webapp.courses.tasks import by_level, tasks_of
from webapp.drawing.numbers import rounded
from webapp.people.progress import work_added
from webapp.play.venues import Work
from webapp.storage import games, grades, homework, schema
from webapp.storage.attempts import ATTEMPTS
from webapp.storage.games import Game
from webapp.storage.grades import (
    GRADES,
    HAND_INS,
    MARKS,
    OVERRIDES,
    RUBRIC_ITEMS,
    Grade,
    HandIn,
    Mark,
    Override,
    RubricItem,
)
from webapp.storage.homework import SHEETS, Assignment, Sheet


class TaskGrade(NamedTuple):
    points: float
    earned: float  # in the parts that the server marks
    lost: float  # to lateness in those parts
    written_lost: float
    items: list[RubricItem]
    mark: Mark | None
    override: Override | None
    is_released: bool

    @property
    def shown(self) -> float:
        return self.points if self.is_released else self.earned


class RunningTotal:
    """Rounds each term so that the terms add up to their rounded total, and no point is lost.

    >>> total = RunningTotal()
    >>> total.add(1 / 3), total.add(2), total.add(1 / 3), total.add(1 / 3)
    (0.33, 2.0, 0.34, 0.33)
    """

    exact = shown = 0.0

    def add(self, term: float) -> float:
        if not term:
            return 0.0
        self.exact += term
        before, self.shown = self.shown, rounded(self.exact)
        return round(self.shown - before, 2)


def answer_part(task: str) -> str:
    return f"answer {task}"


def points_for(items: Iterable[RubricItem], task: Task) -> float:
    return min(max(sum(item.points for item in items), 0), task.answer_points)


def milestones_in_time(
    assignment: Assignment, sheet: Sheet, progress: SheetProgress
) -> dict[str, float]:
    """The times of the milestones that count. One can still be reached after the closing time."""
    closing = deadlines.closing_for(assignment, sheet) or math.inf
    return {part: at for part, at in progress.reached_at.items() if at < closing}


def grades_of(
    db: Connection,
    assignment: Assignment,
    sheets: Collection[Sheet],
    progress: Mapping[str, SheetProgress] | None = None,
) -> dict[str, list[TaskGrade]]:
    """Each sheet's grades, one for each task."""
    code, tasks = assignment.code, tasks_of(db, assignment)
    only = [each.id for each in sheets] if len(sheets) < 100 else None
    progress = progress_by_student(db, code, only) if progress is None else progress
    rubric = RUBRIC_ITEMS.all(db, assignment=code)
    marks = {each[:2]: each for each in grades.of_sheets(db, MARKS, code, only)}
    overrides = {each[:2]: each for each in grades.of_sheets(db, OVERRIDES, code, only)}
    late: defaultdict[str, dict[str, float]] = defaultdict(dict)
    if assignment.deadline and assignment.penalty:
        overdue = schema.hand_ins.c.at >= assignment.deadline
        for who, part, at, *_ in grades.of_sheets(db, HAND_INS, code, only, overdue):
            late[who][part] = at

    def graded(sheet: Sheet) -> Iterable[TaskGrade]:
        own = progress[sheet.id]
        in_time = milestones_in_time(assignment, sheet, own)
        done = own.done - (own.reached_at.keys() - in_time.keys())
        times = late[sheet.id] | in_time
        losses = {part: deadlines.share_lost(assignment, sheet, at) for part, at in times.items()}
        total, total_earned = RunningTotal(), RunningTotal()
        is_released = deadlines.is_released(assignment, sheet)
        for task in tasks:
            each = task.points / (len(task.parts) or 1)
            reached = {p.slug: own.shares.get(p.slug, 1) for p in task.parts if p.slug in done}
            lost = each * sum(share * losses.get(part, 0) for part, share in reached.items())
            key = sheet.id, task.slug
            mark = marks.get(key) if task.slug in own.answered else None
            items = [item for item in rubric if item.id in mark.items] if mark else []
            written = points_for(items, task)
            written_lost = written * losses.get(answer_part(task.slug), 0)
            earned = each * sum(reached.values()) - lost
            override = overrides.get(key)
            points = (
                min(override.points, task.out_of) if override else earned + written - written_lost
            )
            yield TaskGrade(
                total.add(points),
                total_earned.add(earned),
                lost,
                written_lost,
                items,
                mark,
                override,
                is_released,
            )

    return {sheet.id: list(graded(sheet)) for sheet in sheets}


def grades_on(
    db: Connection, assignment: Assignment, sheet: Sheet, progress: SheetProgress
) -> list[TaskGrade]:
    return grades_of(db, assignment, [sheet], {sheet.id: progress})[sheet.id]


def regrade(db: Connection, assignment: Assignment, sheet: Sheet | None = None) -> None:
    """Stores the total of one sheet, or of all."""
    which = {"sheet": sheet.id} if sheet else {"assignment": assignment.code}
    stored = GRADES.all(db, **which)
    found = grades_of(
        db, assignment, [sheet] if sheet else SHEETS.all(db, assignment=assignment.code)
    )
    changed = []
    for grade in stored:
        points = rounded(sum(each.points for each in found[grade.sheet]))
        earned = rounded(sum(each.earned for each in found[grade.sheet]))
        shown = points if assignment.released else earned
        if (points, shown) != (grade.points, grade.shown):
            changes = grade.changes if shown == grade.shown else grade.changes + 1
            changed.append(grade._replace(points=points, shown=shown, changes=changes))
    grades.save_totals(db, changed)


def extended_in(db: Connection, assignment: Assignment) -> list[Sheet]:
    """The sheets whose extensions are still running."""
    sheets = SHEETS.all(db, schema.sheets.c.extension.is_not(None), assignment=assignment.code)
    return [each for each in sheets if deadlines.is_extended(assignment, each)]


def credit(db: Connection, assignment: Assignment, sheet: Sheet, new: HandIn) -> None:
    """Record that a part has been reached, unless it had been already for as many points."""

    def worth(each: HandIn) -> float:
        late = deadlines.share_lost(assignment, sheet, each.at)
        return each.share * assignment.kept_after(each.slips) * (1 - late)

    old = HAND_INS.first(db, sheet=sheet.id, part=new.part)
    if not old or worth(new) > worth(old):
        HAND_INS.put(db, new)
        regrade(db, assignment, sheet)


def note_edit(db: Connection, assignment: Assignment, sheet: Sheet, task: str, at: float) -> None:
    """Record that a written answer has changed. Its mark stands until it is marked again."""
    HAND_INS.put(db, HandIn(sheet.id, answer_part(task), at))
    if MARKS.count(db, sheet=sheet.id, task=task):
        MARKS.change(db, {"outdated": True}, sheet=sheet.id, task=task)
        regrade(db, assignment, sheet)


@work_added.connect
def regrade_person(db: Connection, person: str) -> None:
    for sheet in SHEETS.all(db, member=person, preview=False):
        regrade(db, homework.assignment_at(db, sheet.assignment), sheet)


def part_earned(tasks: list[Task], finished: Work) -> str | None:
    """The part that a finished game or exercise earns, if it earns one."""
    if isinstance(finished, Game):
        _, challenge = by_level(tasks)[finished.level]
        return challenge.slug if challenge.mark(finished).reached else None
    parts = (part.slug for task in tasks for part in task.parts if finished.exercise in part.names)
    return next(parts, None) if finished.share else None


def credit_stored_work(db: Connection, assignment: Assignment) -> None:
    """Make hand-ins from an assignment's stored work, all of which counts as on time."""
    tasks = tasks_of(db, assignment)
    finished: dict[str, Any] = {"venue": homework.VENUE, "venue_id": assignment.code, "over": True}
    works: list[Work] = [*games.matching(db, **finished), *ATTEMPTS.all(db, **finished)]
    earned = {(each.entrant, part_earned(tasks, each)) for each in works}
    HAND_INS.insert_all(db, (HandIn(sheet, part, 0) for sheet, part in earned if part))
    regrade(db, assignment)


def add_missing_totals(db: Connection) -> None:
    """Grades the sheets that a migration brought into a course. That needs the games' rules."""
    sheets = grades.sheets_without_totals(db)
    GRADES.insert_all(db, (Grade(each.id, each.assignment, each.member) for each in sheets))
    for code in {each.assignment for each in sheets}:
        credit_stored_work(db, homework.assignment_at(db, code))
