"""A course's grades and attendance as rows, for a spreadsheet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from webapp.courses import deadlines
from webapp.courses.grading import TaskGrade, grades_of
from webapp.courses.progress import progress_by_student
from webapp.courses.tasks import out_of, tasks_of
from webapp.drawing.numbers import rounded
from webapp.storage import attendance, courses, grades
from webapp.storage.courses import Course
from webapp.storage.homework import ANSWERS, SHEETS, Assignment, assignments_in
from webapp.storage.people import Person

Rows = Iterator[Sequence[object]]
EXCUSED = "EX"
WHO = ("name", "student_id", "user_name", "email", "section", "status")
SHORT_COLUMNS = ("student", "points", "out_of", "claims", "hints", "extended_to")
TASK_COLUMNS = ("points", "lost to lateness", "override", "answer", "feedback", "marker", "slips")


def who(member: Person) -> tuple[str, ...]:
    status = "dropped" if member.dropped else "enrolled"
    return member.name, member.number, member.login, member.email, member.section, status


def graded_in(db: Connection, course: str) -> list[Assignment]:
    """The course's assignments that have opened, oldest first."""
    return list(filter(deadlines.has_opened, assignments_in(db, course)))


def totals_of(
    member: Person, assignments: list[Assignment], points: grades.Points
) -> tuple[list[float | None], float, float]:
    """A student's points in each assignment, their total, and what that is out of."""
    own = [points[member.id, each.code] for each in assignments]
    most = (out_of(each) for each, got in zip(assignments, own, strict=True) if got is not None)
    return own, rounded(sum(filter(None, own))), rounded(sum(most))


def grade_rows(db: Connection, course: Course) -> Rows:
    assignments, points = graded_in(db, course.id), grades.points_in(db, course.id)
    titles = [f"{each.title} (out of {out_of(each):g})" for each in assignments]
    yield *WHO, *titles, "out_of", f"total (out of {sum(map(out_of, assignments)):g})"
    for member in courses.students_of(db, course.id):
        own, total, most = totals_of(member, assignments, points)
        yield *who(member), *(EXCUSED if each is None else each for each in own), most, total


def attendance_rows(db: Connection, course: Course) -> Rows:
    meetings = attendance.meetings_of(db, course.id)
    titles = (
        f"{deadlines.local(each.created, course.zone):%Y-%m-%d} {each.name or each.code}"
        for each in meetings
    )
    yield *WHO, *titles, "attended"
    for member in courses.students_of(db, course.id):
        own = [int(member.id in each.present) for each in meetings]
        yield *who(member), *own, sum(own)


def assignment_rows(db: Connection, assignment: Assignment, is_short: bool = False) -> Rows:
    """A row for each student, with each task's points, answer and feedback.

    The short table is for students who typed their own names. Its headings have the tasks' slugs.
    """
    code, tasks, zone = assignment.code, tasks_of(db, assignment), assignment.zone
    texts = {each[:2]: each.text for each in grades.of_sheets(db, ANSWERS, code, None)}
    sheets = {each.member: each for each in SHEETS.all(db, assignment=code)}
    progress = progress_by_student(db, code)
    found = grades_of(db, assignment, sheets.values(), progress)
    columns = [
        (at, heading, task.slug if is_short else f"{at + 1}. {task.title}")
        for heading in (("points", "answer", "slips") if is_short else TASK_COLUMNS)
        for at, task in enumerate(tasks)
        if heading in TASK_COLUMNS[:3] or (task.has_slips if heading == "slips" else task.question)
    ]
    first = SHORT_COLUMNS if is_short else (*WHO, "points", "out_of", "extended_to")
    yield *first, *(f"{heading}: {task}" for _, heading, task in columns)
    students = [
        each
        for each in courses.students_of(db, assignment.course)
        if each.id in sheets and not (is_short and each.dropped)  # it may be half deleted
    ]
    namesakes = Counter(each.name_key for each in students)
    for member in students:
        sheet = sheets[member.id]
        own, until = progress[sheet.id], deadlines.extension_of(assignment, sheet)
        total = rounded(sum(each.points for each in found[sheet.id]))
        points = EXCUSED if sheet.excused else total, out_of(assignment)
        by_task = [
            cells_of(grade, texts.get((sheet.id, task.slug), ""), own.slips_in(task))
            for task, grade in zip(tasks, found[sheet.id], strict=True)
        ]
        cells = [by_task[at][heading] for at, heading, _ in columns]
        if is_short:
            counts = namesakes[member.name_key], own.hints
            row = member.name, *points, *counts, until and deadlines.local(until, zone), *cells
            yield [f"{each:g}" if isinstance(each, float) else each for each in row]
        else:
            yield *who(member), *points, deadlines.as_field(until, zone), *cells


def cells_of(grade: TaskGrade, answer: str, slips: int) -> dict[str, object]:
    mark, comments = grade.mark, [each.comment for each in grade.items]
    return {
        "points": grade.points,
        "lost to lateness": rounded(grade.lost + grade.written_lost),
        "override": grade.override.reason if grade.override else "",
        "answer": answer,
        "feedback": "\n".join([*comments, mark.comment]).strip() if mark else "",
        "marker": mark.marker if mark else "",
        "slips": slips,
    }
