"""Marking one question across the class, without names, and what the class got wrong."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from flask import Blueprint, Response, abort, g, render_template, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import mistakes
from webapp.courses.forms import (
    MOST_POINTS,
    Line,
    Text,
    TrimmedForm,
    form_as,
    go,
    require_fresh,
    version_of,
    with_assignment,
)
from webapp.courses.grading import regrade
from webapp.courses.parts import Task
from webapp.courses.tasks import task_in
from webapp.people.staff import Rank
from webapp.storage import grades, homework
from webapp.storage.errors import Stale
from webapp.storage.grades import MARKS, RUBRIC_ITEMS, Mark, RubricItem
from webapp.storage.homework import Assignment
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
    comment: Text = Field("", max_length=2000, title="the comment")
    version: str = ""  # of the mark that the marker saw
    answer: str = ""  # likewise


class Pile(NamedTuple):
    """The answers to one question."""

    task: Task
    rubric: list[RubricItem]
    sheets: Sequence[tuple[str, bool, str | None]]  # each with whether it is marked, and its items

    @property
    def unmarked(self) -> list[str]:
        return [sheet for sheet, is_marked, _ in self.sheets if not is_marked]

    @property
    def uses(self) -> Counter[str]:
        return Counter(item for _, _, items in self.sheets for item in (items or "").split())


def question_in(db: Connection, assignment: Assignment, slug: str) -> Task:
    task = task_in(db, assignment, slug)
    return task if task.question else abort(404, "This task has no written question.")


def pile_of(db: Connection, assignment: Assignment, slug: str) -> Pile:
    rubric = RUBRIC_ITEMS.all(db, assignment=assignment.code, task=slug)
    return Pile(
        question_in(db, assignment, slug), rubric, grades.to_mark(db, assignment.code, slug)
    )


@blueprint.get("/marking/<slug>")
@open_to(Rank.ASSISTANT)
@with_assignment
def overview(db: Connection, assignment: Assignment, slug: str) -> str:
    pile = pile_of(db, assignment, slug)
    return render_template("courses/pile.html", assignment=assignment, pile=pile)


@blueprint.get("/answers/<slug>")
@open_to(Rank.ASSISTANT)
@with_assignment
def reading(db: Connection, assignment: Assignment, slug: str) -> str:
    """All the answers with their names, to read without marking."""
    pile, page = pile_of(db, assignment, slug), page_asked_for()
    answers = grades.answers_to(db, assignment.code, slug, PAGE, PAGE * (page - 1))
    return render_template(
        "courses/answers.html", assignment=assignment, pile=pile, answers=answers, page=page
    )


@blueprint.get("/marking/<slug>/next")
@open_to(Rank.ASSISTANT)
@with_assignment
def next_answer(db: Connection, assignment: Assignment, slug: str) -> Response:
    """Opens a random unmarked answer, so that markers seldom meet and nobody is always last."""
    last = request.args.get("last")
    others = [each for each in pile_of(db, assignment, slug).unmarked if each != last]
    return go(".answer", sheet=random.choice(others), last=last) if others else go(".overview")


@blueprint.get("/marking/<slug>/answers/<sheet>")
@open_to(Rank.ASSISTANT)
@with_assignment
def answer(db: Connection, assignment: Assignment, slug: str, sheet: str) -> str:
    pile, student = pile_of(db, assignment, slug), homework.sheet_called(db, assignment.code, sheet)
    if sheet not in (order := [each for each, *_ in pile.sheets]):
        abort(404, "That answer has been withdrawn.")
    return render_template(
        "courses/answer.html",
        pile=pile,
        order=order,
        sheet=student,
        text=homework.answer_of(db, student, slug).text,
        mark=MARKS.first(db, sheet=sheet, task=slug),
    )


def rubric_with_new_item(db: Connection, code: str, slug: str, item_id: str) -> list[RubricItem]:
    """The rubric, after adding any item in the form. A second click adds no second item."""
    rubric = RUBRIC_ITEMS.all(db, assignment=code, task=slug)
    fields = {name: request.form.get(f"new_{name}", "").strip() for name in Item.model_fields}
    if not any(fields.values()) or RUBRIC_ITEMS.count(db, id=item_id):
        return rubric
    if g.rank < Rank.INSTRUCTOR:
        abort(403, WHO_MAY[Rank.INSTRUCTOR])
    if len(rubric) >= MOST_ITEMS:
        raise Refusal(f"A rubric may have {MOST_ITEMS} items.")
    item, position = parsed(Item, fields), rubric[-1].position + 1 if rubric else 0
    RUBRIC_ITEMS.insert(
        db, new := RubricItem(item_id, code, slug, item.points, item.comment, position)
    )
    return [*rubric, new]


@blueprint.post("/marking/<slug>/answers/<sheet>")
@open_to(Rank.ASSISTANT)
@with_assignment
def mark(db: Connection, assignment: Assignment, slug: str, sheet: str) -> Response:
    asked, ticked, version = form_as(Marking), set(request.form.getlist("item")), submission_id()
    question_in(db, assignment, slug)
    student = homework.sheet_called(db, assignment.code, sheet)
    old = MARKS.first(db, sheet=sheet, task=slug)
    if old and old.version not in (asked.version, version):
        raise Stale(
            f"Not saved: {old.marker} has just marked this answer. Reload it to see how, or "
            "skip it."
        )
    if version_of(homework.answer_of(db, student, slug).text) != asked.answer:
        raise Stale("Not saved: the student has just changed this answer. Reload it.")
    rubric = [each.id for each in rubric_with_new_item(db, assignment.code, slug, version)]
    if not ticked.issubset(rubric):
        raise Stale("Not saved: an item that you ticked has left the rubric. Reload this page.")
    items = " ".join(each for each in rubric if each in ticked or each == version)
    if not items and not asked.comment:
        raise Refusal("Tick an item or write a comment, so that the student learns why.")
    marker = g.staff.name_in(assignment.course)
    MARKS.put(db, Mark(sheet, slug, items, asked.comment, marker, version))
    regrade(db, assignment, student)
    return go(".next_answer", last=sheet)


@blueprint.post("/marking/<slug>/rubric")
@open_to(Rank.INSTRUCTOR)
@with_assignment
def change_rubric(db: Connection, assignment: Assignment, slug: str) -> Response:
    form, rubric = request.form, RUBRIC_ITEMS.all(db, assignment=assignment.code, task=slug)
    question_in(db, assignment, slug)
    if RUBRIC_ITEMS.count(db, id=submission_id()):  # a second click
        return go(".overview", saved=1)
    require_fresh(form.get("seen", ""), rubric, None)
    for old in rubric:
        fields = {name: form.get(f"{name} {old.id}", "") for name in Item.model_fields}
        if old.id == form.get("remove"):
            grades.remove_item(db, old.id)
        else:
            RUBRIC_ITEMS.change(db, parsed(Item, fields).model_dump(), id=old.id)
    rubric_with_new_item(db, assignment.code, slug, submission_id())
    regrade(db, assignment)
    return go(".overview", saved=1)


@blueprint.get("/mistakes")
@open_to(Rank.ASSISTANT)
@with_assignment
def commonest(db: Connection, assignment: Assignment) -> str:
    report = mistakes.report_on(db, assignment)
    return render_template("courses/mistakes.html", assignment=assignment, report=report)
