"""The form for a written answer. Whatever goes wrong, what was typed stays on the screen."""

from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import written_answers
from webapp.courses.tasks import task_in
from webapp.courses.visits import SignedOut, current_visit, entrance_to
from webapp.storage.errors import Stale
from webapp.web.database import store
from webapp.web.pages import from_htmx, go_to, status_of
from webapp.web.submissions import delivery

blueprint = Blueprint("writing", __name__, url_prefix="/homework/<code:code>")

LARGEST_PASTE = 500_000  # bytes


class Unsaved(NamedTuple):
    """Why an answer was not saved, and what the student can do about it."""

    words: str
    entrance: str | None = None
    can_discard: bool = False
    rival: str | None = None  # the stored text that it could replace
    rival_version: str = ""


@blueprint.url_value_preprocessor
def allow_long_paste(endpoint: str | None, values: dict[str, object] | None) -> None:
    """Raise the size limit, so that an answer that is far too long can be read and handed back.

    The CSRF check reads the form before any `before_request` of ours could raise the limit.
    """
    request.max_content_length = LARGEST_PASTE


@blueprint.post("/tasks/<slug>/answer")
def answer(code: str, slug: str) -> ResponseReturnValue:
    """Saves an answer. With JavaScript only its receipt is redrawn, and not the text box."""
    form, sent, visit = request.form, delivery(), current_visit(code)
    page = url_for("homework.task_pages.show", code=code, slug=slug)
    if "discard" in form:  # the queue forgets a text once it has been answered
        return go_to(page)
    basis = form.get("replace") or form.get("basis", "")
    typed = form.get("answer", "")
    draft = written_answers.TypedAnswer(
        slug, typed, basis, sent.sender, sent.stamp or 0, visit.entered
    )

    def job(db: Connection) -> str:
        assignment, student = visit.signed_in(db)
        if not task_in(db, assignment, slug).question:
            raise Refusal("This task has no written question.")
        return written_answers.save(db, assignment, student, draft)

    try:
        stored = store().write(job)
    except (Refusal, SignedOut) as error:
        template = "courses/receipt.html" if from_htmx() else "courses/unsaved.html"
        refusal = unsaved(error, entrance_to(code, page))
        drawn = render_template(template, refusal=refusal, basis=basis, typed=typed, page=page)
        return drawn, status_of(error) if isinstance(error, Refusal) else 403
    if not from_htmx():
        return redirect(f"{page}#writing", 303)
    if stored != draft.text:  # a later copy came first
        return render_template("courses/receipt.html", refusal=None, basis=basis, stored=None)
    basis = written_answers.version_of(stored)
    return render_template("courses/receipt.html", refusal=None, basis=basis, stored=stored)


def unsaved(error: Refusal | SignedOut, entrance: str) -> Unsaved:
    if isinstance(error, SignedOut):
        return Unsaved(f"Not saved: {error.description}", entrance)
    if isinstance(error, written_answers.Edited):
        return Unsaved(
            str(error), None, True, error.stored, written_answers.version_of(error.stored)
        )
    return Unsaved(str(error), can_discard=isinstance(error, Stale))
