"""A course's grades and attendance as rows, for a spreadsheet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from webapp.courses import deadlines
from webapp.courses.grading import grades_of
from webapp.courses.progress import progress_by_student
from webapp.courses.tasks import out_of, tasks_of
from webapp.drawing.numbers import rounded
from webapp.storage import attendance, courses, grades, homework
from webapp.storage.courses import Course
from webapp.storage.homework import ASSIGNMENTS, SHEETS, Assignment
from webapp.storage.people import Person

Rows = Iterator[Sequence[object]]
EXCUSED = "EX"
WHO = ("name", "student_id", "user_name", "email", "section", "status")


def who(member: Person) -> tuple[str, ...]:
    status = "dropped" if member.dropped else "enrolled"
    return member.name, member.number, member.login, member.email, member.section, status


def graded_in(db: Connection, course: str) -> list[Assignment]:
    """The course's assignments that have opened, oldest first."""
    return list(filter(deadlines.has_opened, ASSIGNMENTS.all(db, course=course)[::-1]))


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


def assignment_rows(db: Connection, assignment: Assignment) -> Rows:
    """A row for each student, with each task's points, answer and feedback."""
    tasks, texts = tasks_of(db, assignment), homework.all_answers(db, assignment.code)
    sheets = {each.member: each for each in SHEETS.all(db, assignment=assignment.code)}
    progress = progress_by_student(db, assignment.code)
    found = grades_of(db, assignment, sheets.values(), progress)
    headings = ("points", "lost to lateness", "override", "answer", "feedback", "marker", "slips")
    columns = [
        (at, heading, f"{heading}: {at + 1}. {task.title}")
        for heading in headings
        for at, task in enumerate(tasks)
        if heading in headings[:3] or (task.has_slips if heading == "slips" else task.question)
    ]
    yield *WHO, "points", "out_of", "extended_to", *(title for *_, title in columns)
    for member in courses.students_of(db, assignment.course):
        sheet = sheets[member.id]
        own = found[sheet.id]
        cells = [
            {
                "points": grade.points,
                "lost to lateness": rounded(grade.lost + grade.written_lost),
                "override": grade.override.reason if grade.override else "",
                "answer": texts.get((sheet.id, task.slug), ""),
                "feedback": "\n".join(
                    [
                        *(each.comment for each in grade.items),
                        grade.mark.comment if grade.mark else "",
                    ]
                ).strip(),
                "marker": grade.mark.marker if grade.mark else "",
                "slips": progress[sheet.id].slips_in(task),
            }
            for task, grade in zip(tasks, own, strict=True)
        ]
        extension = deadlines.as_field(deadlines.extension_of(assignment, sheet), assignment.zone)
        points = EXCUSED if sheet.excused else rounded(sum(each.points for each in own))
        total = points, out_of(assignment), extension
        yield *who(member), *total, *(cells[at][heading] for at, heading, _ in columns)


def gradebook_rows(db: Connection, assignment: Assignment) -> Rows:
    """A short table for students who typed their own names, with columns named by the tasks."""
    code, tasks = assignment.code, tasks_of(db, assignment)
    sheets = {each.member: each for each in SHEETS.all(db, assignment=code)}
    progress, texts = progress_by_student(db, code), homework.all_answers(db, code)
    found = grades_of(db, assignment, sheets.values(), progress)
    enrolled = courses.students_of(db, assignment.course, dropped=False)
    students = [each for each in enrolled if each.id in sheets]  # it may be half deleted
    namesakes = Counter(each.name_key for each in students)
    written = [task.slug for task in tasks if task.question]
    yield (
        "student",
        "points",
        "out_of",
        "claims",
        "hints",
        "extended_to",
        *(f"points: {task.slug}" for task in tasks),
        *(f"answer: {slug}" for slug in written),
        *(f"slips: {task.slug}" for task in tasks if task.has_slips),
    )
    for member in sorted(students, key=lambda each: (each.name_key, each.joined)):
        sheet = sheets[member.id]
        points = [each.points for each in found[sheet.id]]
        until = deadlines.extension_of(assignment, sheet)
        yield (
            member.name,
            EXCUSED if sheet.excused else f"{sum(points):g}",
            f"{out_of(assignment):g}",
            namesakes[member.name_key],
            progress[sheet.id].hints,
            deadlines.local(until, assignment.zone) if until else "",
            *(f"{each:g}" for each in points),
            *(texts.get((sheet.id, slug), "") for slug in written),
            *(progress[sheet.id].slips_in(task) for task in tasks if task.has_slips),
        )
