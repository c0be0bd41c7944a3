"""Works out points: credit less what lateness costs, marks, and overrides.

Whatever changes one of these calls `regrade` in the same write job.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection

from webapp.courses.deadlines import Terms
from webapp.courses.parts import Task
from webapp.courses.progress import SheetWork, work_in
from webapp.courses.tasks import by_level, tasks_of
from webapp.drawing.numbers import rounded
from webapp.people.progress import work_added
from webapp.play.venues import Work
from webapp.storage import games, schema
from webapp.storage.attempts import ATTEMPTS
from webapp.storage.grades import HAND_INS, SET_TOTAL, HandIn, RubricItem
from webapp.storage.homework import SHEETS, VENUE, Assignment, Sheet, assignment_at


class TaskGrade(NamedTuple):
    points: float
    earned: float  # in the parts that the server marks
    lost: float  # to lateness in those parts
    written_lost: float


@lru_cache(maxsize=4096)  # rounding is slow, and a class has few different totals
def shown_term(before: float, term: float) -> float:
    """Rounds each term so that the terms add up to their rounded total, and no point is lost.

    >>> shown_term(0, 1 / 3), shown_term(1 / 3, 1 / 3), shown_term(2 / 3, 1 / 3)
    (0.33, 0.34, 0.33)
    """
    return round(rounded(before + term) - rounded(before), 2)


def answer_part(task: str) -> str:
    """What a task's written answer is called among the hand-ins."""
    return f"answer {task}"


def points_for(items: Iterable[RubricItem], task: Task) -> float:
    return min(max(sum(item.points for item in items), 0), task.answer_points)


def grades_of(work: SheetWork) -> dict[str, TaskGrade]:
    found, total, total_earned = {}, 0.0, 0.0
    for task in work.tasks:
        earned = lost = written = written_lost = 0.0
        for part in task.parts:
            if hand_in := work.hand_ins.get(part.slug):
                on_time = task.points / len(task.parts) * work.share_earned(hand_in)
                earned += on_time
                lost += on_time * work.share_lost(hand_in.at)
        if task.slug in work.marks:
            written = points_for(work.marks[task.slug][1], task)
            if edit := work.hand_ins.get(answer_part(task.slug)):
                written_lost = written * work.share_lost(edit.at)
        points = earned - lost + written - written_lost
        if override := work.overrides.get(task.slug):
            points = min(override.points, task.out_of)
        shown = shown_term(total, points), shown_term(total_earned, earned - lost)
        found[task.slug] = TaskGrade(*shown, lost, written_lost)
        total += points
        total_earned += earned - lost
    return found


def regrade(db: Connection, assignment: Assignment, sheet: Sheet | None = None) -> None:
    """Stores the total of all the sheets, or of one that was read in this same job."""
    changed = []
    for work in work_in(db, assignment, sheet, with_tries=False).values():
        old, found = work.sheet, grades_of(work).values()
        points = rounded(sum(each.points for each in found))
        shown = points if assignment.released else rounded(sum(each.earned for each in found))
        if (points, shown) != (old.points, old.shown):
            changes = old.changes + (shown != old.shown)
            changed.append({"which": old.id, "points": points, "shown": shown, "changes": changes})
    if changed:
        db.execute(SET_TOTAL, changed)


def extended_in(db: Connection, assignment: Assignment) -> list[Sheet]:
    """The sheets whose extensions are still running."""
    sheets = SHEETS.all(db, schema.sheets.c.extension.is_not(None), assignment=assignment.code)
    return [each for each in sheets if Terms(assignment, each).is_extended]


def credit(db: Connection, terms: Terms, new: HandIn) -> None:
    """Record that a part has been reached, unless it had been already for as many points."""
    old = HAND_INS.first(db, sheet=new.sheet, part=new.part)
    if not old or terms.share_kept(new) > terms.share_kept(old):
        HAND_INS.put(db, new)
        regrade(db, terms.assignment, terms.sheet)


@work_added.connect
def regrade_person(db: Connection, person: str) -> None:
    for sheet in SHEETS.all(db, member=person, preview=False):
        regrade(db, assignment_at(db, sheet.assignment), sheet)


def part_earned(tasks: list[Task], finished: Work) -> str | None:
    """The part that a finished game or exercise earns, if it earns one."""
    if isinstance(finished, games.Game):
        _, challenge = by_level(tasks)[finished.level]
        return challenge.slug if challenge.mark(finished).reached else None
    parts = (part.slug for task in tasks for part in task.parts if finished.exercise in part.names)
    return next(parts, None) if finished.share else None


def credit_stored_work(db: Connection, assignment: Assignment) -> None:
    """Make hand-ins from an assignment's stored work, all of which counts as on time."""
    tasks = tasks_of(db, assignment)
    finished: dict[str, Any] = {"venue": VENUE, "venue_id": assignment.code, "over": True}
    works: list[Work] = [*games.matching(db, **finished), *ATTEMPTS.all(db, **finished)]
    earned = {(each.entrant, part_earned(tasks, each)) for each in works}
    HAND_INS.insert_all(db, (HandIn(sheet, part, 0) for sheet, part in earned if part))
    regrade(db, assignment)


def add_missing_totals(db: Connection) -> None:
    """Grades the sheets that a migration brought into a course. That needs the games' rules."""
    for code in {each.assignment for each in SHEETS.all(db, graded=False)}:
        credit_stored_work(db, assignment_at(db, code))
    SHEETS.change(db, {"graded": True}, graded=False)
