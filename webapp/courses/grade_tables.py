"""A course's grades and attendance as rows, for a spreadsheet."""

from collections import Counter

from sqlalchemy import Connection

from webapp.courses import deadlines
from webapp.courses.grading import TaskGrade, grades_of
from webapp.courses.parts import Task
from webapp.courses.progress import SheetWork, work_in
from webapp.courses.tasks import tasks_of
from webapp.drawing.numbers import rounded
from webapp.rooms.export import Rows
from webapp.storage import attendance, grades
from webapp.storage.courses import Course, Person, students_of
from webapp.storage.homework import Assignment, assignments_in

EXCUSED = "EX"
WHO = ("name", "student_id", "user_name", "email", "section", "status")
SHORT_COLUMNS = ("student", "points", "out_of", "claims", "hints", "extended_to")
TASK_COLUMNS = ("points", "lost to lateness", "override", "answer", "feedback", "marker", "slips")


def who(member: Person) -> tuple[str, ...]:
    status = "dropped" if member.dropped else "enrolled"
    return member.name, member.number, member.login, member.email, member.section, status


def graded_in(db: Connection, course: str) -> list[Assignment]:
    """The course's assignments that have opened, oldest first."""
    return [each for each in assignments_in(db, course) if each.has_opened(deadlines.now())]


def worths_of(assignments: list[Assignment]) -> dict[str, float]:
    return {each.code: each.out_of for each in assignments}


def totals_of(
    member: Person, worths: dict[str, float], points: grades.Points
) -> tuple[list[float | None], float, float]:
    """A student's points in each assignment, their total, and what that is out of."""
    own = [points[member.id, code] for code in worths]
    most = (worth for worth, got in zip(worths.values(), own, strict=True) if got is not None)
    return own, rounded(sum(filter(None, own))), rounded(sum(most))


def grade_rows(db: Connection, course: Course) -> Rows:
    assignments = graded_in(db, course.id)
    titles = [f"{each.title} (out of {each.out_of:g})" for each in assignments]
    worths = worths_of(assignments)
    points = grades.points_in(db, assignment=[*worths])
    yield *WHO, *titles, "out_of", f"total (out of {sum(worths.values()):g})"
    for member in students_of(db, course.id):
        own, total, most = totals_of(member, worths, points)
        yield *who(member), *(EXCUSED if each is None else each for each in own), most, total


def attendance_rows(db: Connection, course: Course) -> Rows:
    meetings = attendance.meetings_of(db, course.id)
    titles = (
        f"{deadlines.local(each.created, course.zone):%Y-%m-%d} {each.name or each.code}"
        for each in meetings
    )
    yield *WHO, *titles, "attended"
    for member in students_of(db, course.id):
        own = [int(member.id in each.present) for each in meetings]
        yield *who(member), *own, sum(own)


def assignment_rows(db: Connection, assignment: Assignment, is_short: bool = False) -> Rows:
    """A row for each student, with each task's points, answer and feedback.

    The short table is for students who typed their own names. Its headings have the tasks' slugs.
    """
    tasks, zone = tasks_of(db, assignment), assignment.zone
    works = {each.sheet.member: each for each in work_in(db, assignment).values()}
    columns = [
        (heading, task, task.slug if is_short else f"{number}. {task.title}")
        for heading in (("points", "answer", "slips") if is_short else TASK_COLUMNS)
        for number, task in enumerate(tasks, 1)
        if heading in TASK_COLUMNS[:3] or (task.has_slips if heading == "slips" else task.question)
    ]
    first = SHORT_COLUMNS if is_short else (*WHO, "points", "out_of", "hints", "extended_to")
    yield *first, *(f"{heading}: {name}" for heading, _, name in columns)
    students = [
        each
        for each in students_of(db, assignment.course)
        if each.id in works and not (is_short and each.dropped)  # it may be half deleted
    ]
    namesakes = Counter(each.name_key for each in students)
    for member in students:
        graded = grades_of(work := works[member.id])
        total, until = rounded(sum(each.points for each in graded.values())), work.extension
        points = EXCUSED if work.sheet.excused else total, assignment.out_of
        cells = [cell_of(heading, work, task, graded[task.slug]) for heading, task, _ in columns]
        if is_short:
            counts = namesakes[member.name_key], work.hints
            row = member.name, *points, *counts, until and deadlines.local(until, zone), *cells
            yield [f"{each:g}" if isinstance(each, float) else each for each in row]
        else:
            yield *who(member), *points, work.hints, deadlines.as_field(until, zone), *cells


def cell_of(heading: str, work: SheetWork, task: Task, grade: TaskGrade) -> object:
    mark, items = work.marks.get(task.slug, (None, ()))
    match heading:
        case "points":
            return grade.points
        case "lost to lateness":
            return rounded(grade.lost + grade.written_lost)
        case "override" if task.slug in work.overrides:
            return work.overrides[task.slug].reason
        case "answer":
            return work.answers.get(task.slug, "")
        case "feedback" if mark:
            return "\n".join([*(each.comment for each in items), mark.comment]).strip()
        case "marker" if mark:
            return mark.marker
        case "slips":
            return sum(work.slips[part.slug] for part in task.parts)
    return ""
