"""An exercise's own page and its answers, wherever it is done."""

from itertools import pairwise

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.boards.forms import Count
from webapp.exercises import counterexamples, work
from webapp.exercises.questions import Given
from webapp.exercises.view import view_of
from webapp.people.browser import current_device
from webapp.play.venues import venue_of
from webapp.storage import attempts
from webapp.storage.answers import Answer
from webapp.storage.attempts import Attempt
from webapp.storage.errors import Stale
from webapp.storage.keys import new_token
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.pages import from_htmx, go_to, page_or_block, status_of
from webapp.web.parsing import parsed
from webapp.web.size_limit import by_venue, saves
from webapp.web.submissions import current_arrival, submission_id

blueprint = Blueprint("exercises", __name__, url_prefix="/exercises/<attempt_id>")
saves(by_venue(attempts.by_id))(blueprint)
in_lane("study")(blueprint)

ANSWER_BYTES, BOARD_BYTES = 1000, 3000  # about what each takes in the database


class AnswerForm(BaseModel):
    turn: Count
    given: list[str] = Field(max_length=30)
    show: bool = False
    # Without JavaScript, these rearrange a proof that is not yet to be marked.
    toggle: str | None = None
    lift: str | None = None
    lower: str | None = None

    @property
    def rearranged(self) -> Given | None:
        order = list(self.given)
        if self.toggle is not None:
            others = [each for each in order if each != self.toggle]
            return tuple(others if others != order else [*order, self.toggle])
        for at, (upper, lower) in enumerate(pairwise(self.given)):
            if lower == self.lift or upper == self.lower:
                order[at : at + 2] = lower, upper
        return tuple(order) if self.lift or self.lower else None


def page_of(attempt_id: str, draft: Given | None = None, complaint: str | None = None) -> str:
    with store().read() as db:
        attempt = work.own_attempt(db, attempt_id, current_device())
        view = view_of(db, attempt, current_device(), draft, complaint)
    return page_or_block("exercises/page.html", "exercise", view=view)


def own_attempt(attempt_id: str) -> Attempt:
    return store().fetch(work.own_attempt, attempt_id, current_device())


def to_its_page(attempt: Attempt) -> ResponseReturnValue:
    return go_to(store().fetch(counterexamples.address_of, attempt))


def changed(attempt: Attempt) -> ResponseReturnValue:
    return page_of(attempt.id) if from_htmx() else to_its_page(attempt)


@blueprint.get("")
def show(attempt_id: str) -> ResponseReturnValue:
    attempt = own_attempt(attempt_id)
    elsewhere = store().fetch(venue_of(attempt).address, attempt)
    return redirect(elsewhere) if elsewhere and not from_htmx() else page_of(attempt_id)


@blueprint.post("/moves")
def answer(attempt_id: str) -> ResponseReturnValue:
    boxes = [request.form[name] for name in sorted(request.form) if name.startswith("box")]
    form = parsed(
        AnswerForm, request.form.to_dict() | {"given": request.form.getlist("given") + boxes}
    )
    if form.rearranged is not None:
        return page_of(attempt_id, form.rearranged)
    arrived, given, seen = current_arrival(), tuple(form.given), own_attempt(attempt_id)
    quotas.charge_moves(ANSWER_BYTES, in_class=True)

    def job(db: Connection, marked: Answer) -> None:
        before = attempts.ATTEMPTS.one(db, "This exercise has been deleted.", id=attempt_id)
        after = work.store_answer(db, before, form.turn, marked, arrived)
        is_found = after != before and after.answers[-1].settles
        if is_found and counterexamples.board_to_play(after):
            counterexamples.open_board(db, after, new_token())

    try:
        said = None if form.show else given
        if not work.is_copy(seen, form.turn, said):
            store().write(job, work.marked(seen, said))
        return changed(seen)
    except Refusal as refusal:
        draft = None if isinstance(refusal, Stale) else given
        return page_of(attempt_id, draft, str(refusal)), status_of(refusal)


@blueprint.post("/board")
def board(attempt_id: str) -> ResponseReturnValue:
    """Opens a new board for a counterexample, or with `close` goes back to the proof."""
    game_id, closing, known = submission_id(), "close" in request.form, own_attempt(attempt_id)
    quotas.charge_moves(BOARD_BYTES, in_class=bool(known.student_id or known.sheet_id))

    def job(db: Connection) -> None:
        attempt = attempts.by_id(db, attempt_id) or known
        if closing:
            attempts.save(db, attempt._replace(game_id=None))
        else:
            counterexamples.open_board(db, attempt, game_id)

    store().write(job)
    return changed(known)


@blueprint.post("/again")
def again(attempt_id: str) -> ResponseReturnValue:
    old = own_attempt(attempt_id)
    place = old.exercise, old.venue, old.venue_id, old.student_id, old.sheet_id
    return to_its_page(work.start(Attempt(submission_id(), old.player, *place), resume=False))
