"""What a class got wrong in an assignment. It names nobody, so it can go on the projector."""

from collections import Counter, defaultdict
from typing import NamedTuple

from sqlalchemy import Connection

from webapp.courses.grading import points_for
from webapp.courses.parts import Task
from webapp.courses.progress import progress_by_student
from webapp.courses.tasks import tasks_of
from webapp.storage import attempts, grades, homework
from webapp.storage.answers import Slip
from webapp.storage.grades import MARKS, RUBRIC_ITEMS, RubricItem
from webapp.storage.homework import Assignment

SHOWN = 10


class Mistakes(NamedTuple):
    """What a class got wrong. Every count is of students."""

    students: int
    slips: list[tuple[Slip, int]]
    comments: list[tuple[RubricItem, int]]  # on answers that lost points
    parts: list[tuple[str, int, int]]  # each title, how many began it, and how many reached it
    tasks: dict[str, Task]


def report_on(db: Connection, assignment: Assignment) -> Mistakes:
    code, tasks = assignment.code, {each.slug: each for each in tasks_of(db, assignment)}
    enrolled = grades.enrolled_sheets(db, code)
    makers: defaultdict[Slip, set[str]] = defaultdict(set)
    for slips, sheets in attempts.slips_made(db, homework.VENUE, code):
        for slip in slips:
            makers[slip].update(enrolled.intersection(sheets.split()))
    common = Counter({slip: len(some) for slip, some in makers.items() if some})

    rubric = {each.id: each for each in RUBRIC_ITEMS.all(db, assignment=code)}
    comments: Counter[RubricItem] = Counter()
    for mark in grades.of_sheets(db, MARKS, code, None):
        items = [rubric[each] for each in mark.items.split() if each in rubric]
        task = tasks.get(mark.task)
        if task and mark.sheet in enrolled and points_for(items, task) < task.answer_points:
            comments.update(each for each in items if each.points < task.answer_points)

    begun, reached = Counter[str](), Counter[str]()
    for sheet, own in progress_by_student(db, code).items():
        if sheet in enrolled:
            begun.update(own.begun)
            reached.update(own.done)
    parts = [
        (f"{t.title}: {p.title}" if t.parts[1:] else t.title, begun[p.slug], reached[p.slug])
        for t in tasks.values()
        for p in t.parts
    ]
    parts.sort(key=lambda each: each[2] - each[1])
    return Mistakes(
        len(enrolled), common.most_common(SHOWN), comments.most_common(SHOWN), parts, tasks
    )
