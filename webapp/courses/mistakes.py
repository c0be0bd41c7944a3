"""What a class got wrong in an assignment. It names nobody, so it can go on the projector."""

from collections import Counter

from sqlalchemy import Connection

from webapp.courses.grading import points_for
from webapp.courses.pages import ASSIGNMENT, assistants, page
from webapp.courses.progress import progress_by_student
from webapp.courses.tasks import tasks_of
from webapp.storage import attempts, grades, homework

SHOWN = 10


@assistants.get(ASSIGNMENT + "/mistakes")
def mistakes(db: Connection, code: str, assignment: homework.Assignment) -> str:
    """Every count is of enrolled students."""
    tasks = {each.slug: each for each in tasks_of(db, assignment)}
    enrolled = grades.enrolled_sheets(db, code)
    made = {
        (slip, sheet)
        for slips, sheets in attempts.slips_made(db, homework.VENUE, code)
        for slip in slips
        for sheet in enrolled.intersection(sheets.split())
    }

    rubric = grades.RUBRIC_ITEMS.all(db, assignment=code)
    comments = Counter[grades.RubricItem]()  # on answers that lost points
    for mark in grades.of_sheets(db, grades.MARKS, code, None):
        items = [each for each in rubric if each.id in mark.items]
        task = tasks.get(mark.task)
        if task and mark.sheet in enrolled and points_for(items, task) < task.answer_points:
            comments.update(each for each in items if each.points < task.answer_points)

    progress = [own for sheet, own in progress_by_student(db, code).items() if sheet in enrolled]
    begun = Counter(part for own in progress for part in own.begun)
    reached = Counter(part for own in progress for part in own.done)
    parts = [
        (f"{t.title}: {p.title}" if t.parts[1:] else t.title, begun[p.slug], reached[p.slug])
        for t in tasks.values()
        for p in t.parts
    ]
    return page(
        "mistakes",
        students=len(enrolled),
        slips=Counter(slip for slip, _ in sorted(made, key=repr)).most_common(SHOWN),
        comments=comments.most_common(SHOWN),
        parts=sorted(parts, key=lambda each: each[2] - each[1]),
        tasks=tasks,
    )
