"""Marking one question across the class, without names, and what the class got wrong."""

import random
from collections import Counter
from typing import Annotated, NamedTuple

import sqlalchemy as sa
from flask import Blueprint, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import mistakes, written_answers
from webapp.courses.forms import (
    MOST_POINTS,
    Line,
    Text,
    TrimmedForm,
    assignment_in,
    go,
    require_fresh,
)
from webapp.courses.grading import regrade
from webapp.courses.parts import Task
from webapp.courses.tasks import task_in
from webapp.people.staff import Rank
from webapp.storage import grades, homework, schema
from webapp.storage.errors import Stale
from webapp.storage.grades import MARKS, RUBRIC_ITEMS, Mark, RubricItem
from webapp.storage.homework import Assignment
from webapp.web.database import store
from webapp.web.pages import PAGE, page_asked_for
from webapp.web.parsing import parsed
from webapp.web.sign_in import WHO_MAY, open_to
from webapp.web.submissions import submission_id
from webapp.web.typed_numbers import TypedNumber

blueprint = Blueprint("marking", __name__, url_prefix="/<course>/assignments/<code:code>")

MOST_ITEMS = 30


class Item(TrimmedForm):
    points: Annotated[TypedNumber, Field(ge=-MOST_POINTS, le=MOST_POINTS, title="an item’s points")]
    comment: Line = Field(min_length=1, max_length=400, title="an item’s comment")


class Marking(TrimmedForm):
    items: list[str]
    comment: Text = Field("", max_length=2000, title="the comment")
    version: str = ""  # of the mark that the marker saw
    answer: str = ""  # likewise


class Pile(NamedTuple):
    """The answers to one question."""

    assignment: Assignment
    task: Task
    rubric: list[RubricItem]
    sheets: list[tuple[str, bool, str | None]]  # each with whether it is marked, and its items

    @property
    def unmarked(self) -> list[str]:
        return [sheet for sheet, is_marked, _ in self.sheets if not is_marked]

    @property
    def uses(self) -> Counter[str]:
        return Counter(item for _, _, items in self.sheets for item in (items or "").split())


def question_in(db: Connection, course: str, code: str, slug: str) -> tuple[Assignment, Task]:
    assignment = assignment_in(db, course, code)
    task = task_in(db, assignment, slug)
    return assignment, task if task.question else abort(404, "This task has no written question.")


def pile_of(db: Connection, course: str, code: str, slug: str) -> Pile:
    assignment, task = question_in(db, course, code, slug)
    rubric = RUBRIC_ITEMS.all(db, assignment=code, task=slug)
    return Pile(assignment, task, rubric, list(grades.to_mark(db, code, slug)))


@blueprint.get("/marking/<slug>")
@open_to(Rank.ASSISTANT)
def overview(course: str, code: str, slug: str) -> str:
    return render_template("courses/pile.html", pile=store().fetch(pile_of, course, code, slug))


@blueprint.get("/answers/<slug>")
@open_to(Rank.ASSISTANT)
def reading(course: str, code: str, slug: str) -> str:
    """All the answers with their names, to read without marking."""
    page = page_asked_for()
    with store().read() as db:
        assignment, task = question_in(db, course, code, slug)
        return render_template(
            "courses/answers.html",
            assignment=assignment,
            task=task,
            answers=grades.answers_to(db, code, slug, PAGE, PAGE * (page - 1)),
            page=page,
            total=len(grades.to_mark(db, code, slug)),
        )


@blueprint.get("/marking/<slug>/next")
@open_to(Rank.ASSISTANT)
def next_answer(course: str, code: str, slug: str, last: str | None = None) -> Response:
    """Opens a random unmarked answer, so that markers seldom meet and nobody is always last."""
    last = last or request.args.get("last")
    unmarked = store().fetch(pile_of, course, code, slug).unmarked
    if not (others := [each for each in unmarked if each != last]):
        return go(".overview", code=code, slug=slug)
    return go(".answer", code=code, slug=slug, sheet=random.choice(others), last=last)


@blueprint.get("/marking/<slug>/answers/<sheet>")
@open_to(Rank.ASSISTANT)
def answer(course: str, code: str, slug: str, sheet: str) -> ResponseReturnValue:
    with store().read() as db:
        pile, student = pile_of(db, course, code, slug), homework.sheet_called(db, code, sheet)
        if sheet not in (order := [each for each, *_ in pile.sheets]):
            abort(404, "That answer has been withdrawn.")
        text = homework.answer_of(db, student, slug).text
        return render_template(
            "courses/answer.html",
            pile=pile,
            number=order.index(sheet) + 1,
            sheet=sheet,
            lot=student.lot,
            text=text,
            text_version=written_answers.version_of(text),
            mark=MARKS.first(db, sheet=sheet, task=slug),
            last=request.args.get("last") if request.args.get("last") in order else None,
        )


def add_item(db: Connection, code: str, slug: str, item: Item, item_id: str) -> None:
    rubric = RUBRIC_ITEMS.all(db, assignment=code, task=slug)
    if item_id in (each.id for each in rubric):
        return
    if len(rubric) >= MOST_ITEMS:
        raise Refusal(f"A rubric may have {MOST_ITEMS} items.")
    position = rubric[-1].position + 1 if rubric else 0
    RUBRIC_ITEMS.insert(db, RubricItem(item_id, code, slug, item.points, item.comment, position))


def new_item() -> Item | None:
    fields = {name: request.form.get(f"new_{name}", "") for name in Item.model_fields}
    if not any(each.strip() for each in fields.values()):
        return None
    if g.rank < Rank.INSTRUCTOR:
        abort(403, WHO_MAY[Rank.INSTRUCTOR])
    return parsed(Item, fields)


@blueprint.post("/marking/<slug>/answers/<sheet>")
@open_to(Rank.ASSISTANT)
def mark(course: str, code: str, slug: str, sheet: str) -> Response:
    asked = parsed(Marking, request.form.to_dict() | {"items": request.form.getlist("item")})
    added, version, marker = new_item(), submission_id(), g.staff.name_in(course)

    def job(db: Connection) -> None:
        assignment, _ = question_in(db, course, code, slug)
        student = homework.sheet_called(db, code, sheet)
        old = MARKS.first(db, sheet=sheet, task=slug)
        if old and old.version not in (asked.version, version):
            raise Stale(
                f"Not saved: {old.marker} has just marked this answer. Reload it to see how, or "
                "skip it."
            )
        if written_answers.version_of(homework.answer_of(db, student, slug).text) != asked.answer:
            raise Stale("Not saved: the student has just changed this answer. Reload it.")
        if added:
            add_item(db, code, slug, added, version)
        rubric = RUBRIC_ITEMS.all(db, assignment=code, task=slug)
        if not set(asked.items) <= {each.id for each in rubric}:
            raise Stale("Not saved: an item that you ticked has left the rubric. Reload this page.")
        items = [
            each.id for each in rubric if each.id in asked.items or (added and each.id == version)
        ]
        if not items and not asked.comment:
            raise Refusal("Tick an item or write a comment, so that the student learns why.")
        MARKS.put(db, Mark(sheet, slug, " ".join(items), asked.comment, marker, version))
        regrade(db, assignment, student)

    store().write(job)
    return next_answer(course, code, slug, last=sheet)


@blueprint.post("/marking/<slug>/rubric")
@open_to(Rank.INSTRUCTOR)
def change_rubric(course: str, code: str, slug: str) -> Response:
    form, added, item_id = request.form.to_dict(), new_item(), submission_id()

    def job(db: Connection) -> None:
        assignment, _ = question_in(db, course, code, slug)
        if RUBRIC_ITEMS.count(db, id=item_id):  # a second click
            return
        rubric = RUBRIC_ITEMS.all(db, assignment=code, task=slug)
        require_fresh(form.get("seen", ""), rubric, None)
        for old in rubric:
            item = parsed(
                Item, {name: form.get(f"{name} {old.id}", "") for name in Item.model_fields}
            )
            RUBRIC_ITEMS.change(db, item.model_dump(), id=old.id)
        if (removed := form.get("remove", "")) in (each.id for each in rubric):
            RUBRIC_ITEMS.delete(db, id=removed)
            left = schema.marks.c["items"]
            without = sa.func.trim(sa.func.replace(left, removed, ""))
            used = schema.marks.update().where(left.contains(removed, autoescape=True))
            db.execute(
                used.values(items=without, outdated=schema.marks.c.outdated | (without == ""))
            )
        if added:
            add_item(db, code, slug, added, item_id)
        regrade(db, assignment)

    store().write(job)
    return go(".overview", code=code, slug=slug, saved=1)


@blueprint.get("/mistakes")
@open_to(Rank.ASSISTANT)
def commonest(course: str, code: str) -> str:
    with store().read() as db:
        assignment = assignment_in(db, course, code)
        found = mistakes.report_on(db, assignment)
    return render_template("courses/mistakes.html", assignment=assignment, report=found)
