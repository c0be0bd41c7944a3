"""Saves a written answer, of which several pages may each send many copies in any order.

Whatever goes wrong, what was typed stays on the screen.
"""

from flask import request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.deadlines import time_entered
from webapp.courses.grading import answer_part, regrade
from webapp.courses.pages import page, storable, version_of
from webapp.courses.tasks import task_in
from webapp.courses.visits import SignedOut, blueprint, signed_in
from webapp.storage.errors import Stale
from webapp.storage.grades import HAND_INS, MARKS, HandIn
from webapp.storage.homework import ANSWERS, answer_of
from webapp.web.pages import from_htmx, see_other, status_of
from webapp.web.submissions import current_arrival, delivery
from webapp.web.views import run

LONGEST_ANSWER = 10_000
LARGEST_PASTE = 500_000  # bytes


class Edited(Stale):
    """Raised when the answer was changed elsewhere. The student may go on to replace it."""

    def __init__(self, stored: str) -> None:
        super().__init__("Not saved: your answer was changed in another tab or on another device.")
        self.stored = stored


@blueprint.url_value_preprocessor
def allow_long_paste(endpoint: str | None, _: object) -> None:
    """Raises the size limit before the CSRF check, so that far too long a text is handed back."""
    if endpoint == "homework.answer":
        request.max_content_length = LARGEST_PASTE


@blueprint.post("/tasks/<slug>/answer")
def answer() -> ResponseReturnValue:
    """With JavaScript only the answer's receipt is redrawn, and not the text box."""
    form = request.form
    if "discard" in form:  # the queue forgets a text once it has been answered
        return see_other(".task")
    basis, text = form.get("replace") or form.get("basis", ""), storable(form.get("answer", ""))
    try:
        stored = run(save, text=text, basis=basis)
    except (Refusal, SignedOut) as error:
        status = status_of(error)
        name, words = "receipt" if from_htmx() else "unsaved", getattr(error, "description", error)
        return page(name, refusal=error, complaint=words, status=status, basis=basis), status
    if not from_htmx():
        return see_other(".task", _anchor="writing")
    if stored != text:  # a later copy came first
        return page("receipt", basis=basis)
    return page("receipt", basis=version_of(stored), stored=stored)


def save(db: Connection, code: str, slug: str, text: str, basis: str) -> str:
    """A write job: save the text, unless it was overtaken. Returns the text that is stored.

    `basis` is the stored version that the student last saw.
    """
    terms, sent = signed_in(db, code), delivery()
    if not task_in(db, terms.assignment, slug).question:
        raise Refusal("This task has no written question.")
    sheet, stamp = terms.sheet, sent.stamp or 0
    stored = answer_of(db, sheet, slug)
    same_page = bool(sent.sender) and sent.sender == stored.sender
    if same_page and stamp <= stored.stamp:
        return stored.text
    if text != stored.text:
        entered = time_entered(current_arrival())
        terms.require_open(entered)
        if len(text) > LONGEST_ANSWER:
            raise Refusal(
                f"Not saved: that is {len(text):,} characters, and the limit is {LONGEST_ANSWER:,}."
            )
        if not same_page and basis not in ("", version_of(stored.text)):
            raise Edited(stored.text)
        HAND_INS.put(db, HandIn(sheet.id, answer_part(slug), entered))
        # A mark stands until the next one.
        if MARKS.change(db, {"outdated": True}, sheet=sheet.id, task=slug):
            regrade(db, terms.assignment, sheet)
    ANSWERS.put(db, stored._replace(text=text, sender=sent.sender, stamp=stamp))
    return text
