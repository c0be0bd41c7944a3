"""Marking one question across the class, without names."""

import random
from typing import Any

from flask import Response, abort, g, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.grading import regrade
from webapp.courses.pages import (
    ASSIGNMENT,
    MOST_POINTS,
    Form,
    Line,
    Text,
    assistants,
    instructors,
    page,
    require_fresh,
    version_of,
)
from webapp.courses.parts import Task
from webapp.storage import homework
from webapp.storage.errors import Stale
from webapp.storage.grades import (
    MARKS,
    RUBRIC_ITEMS,
    Assignment,
    Mark,
    RubricItem,
    answers_to,
    remove_item,
    to_mark,
)
from webapp.web.pages import PAGE, page_asked_for, see_other
from webapp.web.parsing import form_as, parsed
from webapp.web.sign_in import WHO_MAY
from webapp.web.submissions import submission_id
from webapp.web.typed_numbers import TypedNumber

PILE = ASSIGNMENT + "/marking/<slug>"
MOST_ITEMS = 30


class Item(Form):
    points: TypedNumber = Field(ge=-MOST_POINTS, le=MOST_POINTS, title="an item’s points")
    comment: Line = Field(min_length=1, max_length=400, title="an item’s comment")


class Marking(Form):
    comment: Text = Field("", max_length=2000, title="the comment")
    version: str = ""  # of the mark that the marker saw
    answer: str = ""  # likewise


def rubric_of(db: Connection, code: str, task: Task) -> list[RubricItem]:
    if not task.question:
        abort(404, "This task has no written question.")
    return RUBRIC_ITEMS.all(db, assignment=code, task=task.slug)


def pile_of(db: Connection, code: str, task: Task) -> dict[str, Any]:
    """A question's rubric, and its answers as `grades.to_mark` gives them."""
    return {"rubric": rubric_of(db, code, task), "pile": to_mark(db, code, task.slug)}


@assistants.get(PILE)
def pile(db: Connection, code: str, task: Task) -> str:
    return page("pile", **pile_of(db, code, task))


@assistants.get(ASSIGNMENT + "/answers/<slug>")
def answers(db: Connection, code: str, task: Task) -> str:
    """All the answers with their names, to read without marking."""
    shown = answers_to(db, code, task.slug, PAGE, PAGE * (page_asked_for() - 1))
    return page("answers", shown=shown, **pile_of(db, code, task))


@assistants.get(PILE + "/next")
def next_answer(db: Connection, code: str, task: Task) -> Response:
    """Opens a random unmarked answer, so that markers seldom meet and nobody is always last."""
    last = request.args.get("last")
    left = {each.id for each in to_mark(db, code, task.slug) if not each.is_marked} - {last}
    if not left:
        return see_other(".pile")
    return see_other(".answer", sheet=random.choice([*left]), last=last)


@assistants.get(PILE + "/answers/<sheet>")
def answer(db: Connection, code: str, task: Task, sheet: str) -> str:
    found, own = pile_of(db, code, task), homework.sheet_called(db, code, sheet)
    if sheet not in (order := [each.id for each in found["pile"]]):
        abort(404, "That answer has been withdrawn.")
    text = homework.answer_of(db, own, task.slug).text
    mark = MARKS.first(db, sheet=sheet, task=task.slug)
    return page("answer", order=order, lot=own.lot, text=text, mark=mark, **found)


def add_new_item(db: Connection, code: str, task: Task, item_id: str) -> None:
    """Adds any new item in the form to the rubric. A second click adds no second item."""
    rubric = rubric_of(db, code, task)
    fields = {name: request.form.get(f"new_{name}", "").strip() for name in Item.model_fields}
    if not any(fields.values()) or RUBRIC_ITEMS.count(db, id=item_id):
        return
    if g.rank < instructors.rank:
        abort(403, WHO_MAY[instructors.rank])
    if len(rubric) >= MOST_ITEMS:
        raise Refusal(f"A rubric may have {MOST_ITEMS} items.")
    item, position = parsed(Item, fields), rubric[-1].position + 1 if rubric else 0
    RUBRIC_ITEMS.insert(db, RubricItem(item_id, code, task.slug, position=position, **dict(item)))


@assistants.post(PILE + "/answers/<sheet>")
def mark(db: Connection, code: str, assignment: Assignment, task: Task, sheet: str) -> Response:
    asked, ticked, version = form_as(Marking), set(request.form.getlist("item")), submission_id()
    own, old = homework.sheet_called(db, code, sheet), MARKS.first(db, sheet=sheet, task=task.slug)
    if old and old.version not in (asked.version, version):
        raise Stale(f"Not saved: {old.marker} has just marked this answer. Reload it, or skip it.")
    if version_of(homework.answer_of(db, own, task.slug).text) != asked.answer:
        raise Stale("Not saved: the student has just changed this answer. Reload it.")
    add_new_item(db, code, task, version)
    rubric = [each.id for each in rubric_of(db, code, task)]
    if not ticked.issubset(rubric):
        raise Stale("Not saved: an item that you ticked has left the rubric. Reload this page.")
    items = " ".join(each for each in rubric if each in ticked or each == version)
    if not items and not asked.comment:
        raise Refusal("Tick an item or write a comment, so that the student learns why.")
    marker = g.staff.name_in(assignment.course)
    MARKS.put(db, Mark(sheet, task.slug, items, asked.comment, marker, version))
    regrade(db, assignment, own)
    return see_other(".next_answer", last=sheet)


@instructors.post(PILE + "/rubric")
def change_rubric(db: Connection, code: str, assignment: Assignment, task: Task) -> Response:
    if not RUBRIC_ITEMS.count(db, id=submission_id()):  # or else it is a second click
        require_fresh(rubric := rubric_of(db, code, task))
        for old in rubric:
            fields = {name: request.form.get(f"{name} {old.id}", "") for name in Item.model_fields}
            if old.id == request.form.get("remove"):
                remove_item(db, old.id)
            else:
                RUBRIC_ITEMS.change(db, dict(parsed(Item, fields)), id=old.id)
        add_new_item(db, code, task, submission_id())
        regrade(db, assignment)
    return see_other(".pile", saved=1)
