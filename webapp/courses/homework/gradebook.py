"""Marking: the gradebook as CSV, and one task's written answers."""

from collections.abc import Iterator, Sequence

from flask import Blueprint, Response, abort, render_template

from webapp.courses.homework import deadlines
from webapp.courses.homework.progress import Entry, entries_of, progress_by_student
from webapp.courses.homework.tasks import TASKS, task_in, tasks_of
from webapp.storage import homework
from webapp.storage.homework import Assignment
from webapp.web.database import store
from webapp.web.downloads import csv_download
from webapp.web.pages import PAGE, page_asked_for

blueprint = Blueprint("gradebook", __name__, url_prefix="/<code:code>")


@blueprint.get("/gradebook.csv")
def download(code: str) -> Response:
    with store().read() as db:
        assignment = homework.assignment_at(db, code)
        entries, texts = (
            entries_of(db, code, tasks_of(db, assignment)),
            homework.all_answers(db, code),
        )
    return csv_download(f"gradebook-{code}.csv", rows(assignment, entries, texts))


def rows(
    assignment: Assignment, entries: list[Entry], texts: dict[tuple[str, str], str]
) -> Iterator[Sequence[object]]:
    tasks = assignment.tasks
    written = [task for task in tasks if task in TASKS]
    yield [
        *("student", "points", "out_of", "claims", "hints", "extended_to"),
        *(f"points: {task}" for task in tasks),
        *(f"answer: {task}" for task in written),
    ]
    for entry in entries:
        student, progress, credits, claims = entry
        extension = deadlines.extension_of(assignment, student)
        extended = deadlines.local(extension, assignment.zone) if extension else ""
        yield [
            *(
                student.name,
                f"{round(entry.points, 2):g}",
                len(tasks),
                claims,
                progress.hints,
                extended,
            ),
            *(f"{round(credit, 2):g}" for credit in credits),
            *(texts.get((student.id, task), "") for task in written),
        ]


@blueprint.get("/answers/<slug>")
def answers(code: str, slug: str) -> str:
    page = page_asked_for()
    with store().read() as db:
        assignment = homework.assignment_at(db, code)
        task = task_in(db, assignment, slug)
        shown = homework.answers_to(db, code, slug, limit=PAGE, offset=PAGE * (page - 1))
        return render_template(
            "courses/homework/answers.html",
            assignment=assignment,
            tasks=tasks_of(db, assignment),
            task=task if task.question else abort(404, "This task has no written question."),
            answers=shown,
            progress=progress_by_student(db, code, [student_id for student_id, *_ in shown]),
            page=page,
            total=homework.count_answers(db, code, slug),
        )
