"""What a class got wrong in an assignment. It names nobody, so it can go on the projector."""

from collections import Counter

from sqlalchemy import Connection

from webapp.courses.grading import points_for
from webapp.courses.pages import ASSIGNMENT, assistants, page
from webapp.courses.progress import work_in
from webapp.courses.tasks import tasks_of
from webapp.storage import homework, people
from webapp.web.database import store

SHOWN = 10


@assistants.get(ASSIGNMENT + "/mistakes")
def mistakes(db: Connection, assignment: homework.Assignment) -> str:
    """Every count is of enrolled students."""
    tasks = {each.slug: each for each in tasks_of(db, assignment)}
    enrolled = set(db.scalars(people.PEOPLE.keys(course=assignment.course, dropped=False)))
    with store().backend.bulk_work(db):
        works = [own for own in work_in(db, assignment).values() if own.sheet.member in enrolled]
    slips = Counter(slip for own in works for slip in dict.fromkeys(own.mistakes))
    comments = Counter(
        item
        for own in works
        for slug, (_, items) in own.marks.items()
        if points_for(items, tasks[slug]) < tasks[slug].answer_points
        for item in items
        if item.points < tasks[slug].answer_points
    )
    begun = Counter(part for own in works for part in own.begun)
    reached = Counter(part for own in works for part in own.hand_ins)
    parts = [
        (f"{t.title}: {p.title}" if t.parts[1:] else t.title, begun[p.slug], reached[p.slug])
        for t in tasks.values()
        for p in t.parts
    ]
    return page(
        "mistakes",
        students=len(works),
        slips=slips.most_common(SHOWN),
        comments=comments.most_common(SHOWN),
        parts=sorted(parts, key=lambda each: each[2] - each[1]),
        tasks=tasks,
    )
