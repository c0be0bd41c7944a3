"""A student at work on one task: its page, its games and its exercises."""

from functools import partial

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import tries, written_answers
from webapp.courses.entrance import sheet_page
from webapp.courses.first_lecture import LEADER
from webapp.courses.pages import page
from webapp.courses.parts import Challenge, FindingEpsilon, Part, Solving
from webapp.courses.second_lecture import scores_needed
from webapp.courses.tasks import part_in, task_in
from webapp.courses.visits import SignedOut, at_work, blueprint, owner_of, signed_in
from webapp.exercises.work import answer_all, start
from webapp.play import actions
from webapp.play.screen import screen_of
from webapp.storage import games, homework
from webapp.storage.attempts import Attempt
from webapp.web.database import store
from webapp.web.pages import go_to, see_other, status_of
from webapp.web.submissions import submission_id
from webapp.web.views import run


@blueprint.errorhandler(SignedOut)
def ask_for_code(error: SignedOut) -> ResponseReturnValue:
    """Sends the student to enter their code, and then back to the task."""
    named = request.view_args or {}
    slug = named.get("slug") or store().fetch(part_in, **named)[0].slug
    return go_to(url_for(".entrance", next=url_for(".task", slug=slug)), 403)


@blueprint.get("/tasks/<slug>")
def task(db: Connection, code: str, slug: str) -> str:
    terms = signed_in(db, code)
    task, sheet = task_in(db, terms.assignment, slug), terms.sheet
    return sheet_page(
        "task",
        db,
        terms,
        task=task,
        tries_at=partial(tries.tries_at, db, sheet),
        rematch=LEADER in task.parts and tries.rematch(db, sheet, LEADER),
        scores_needed=partial(scores_needed, db, terms.assignment.course),
        stored=homework.answer_of(db, sheet, slug).text,
        most_tries=tries.MOST_TRIES,
        longest=written_answers.LONGEST_ANSWER,
    )


@blueprint.post("/parts/<name>/play")
def play(code: str, name: str) -> ResponseReturnValue:
    its_task, part = store().fetch(part_in, code, name)

    def job(db: Connection, challenge: Challenge) -> str:
        afresh = "afresh" in request.form
        return tries.game_to_play(db, at_work(db, code), challenge, afresh=afresh).id

    try:
        if isinstance(part, Challenge):
            return see_other(".game", game_id=run(job, challenge=part))
        return see_other("exercises.show", attempt_id=start(blank_attempt(code, part)).id)
    except Refusal as refusal:
        return run(task, slug=its_task.slug, complaint=refusal), status_of(refusal)


@blueprint.get("/games/<game_id>")
def game(db: Connection, code: str, game_id: str) -> ResponseReturnValue:
    if not games.count(db, id=game_id):  # it went with its sheet
        return see_other(".entrance")
    found = actions.own_game(db, game_id)
    if (found.venue, found.venue_id) != (homework.VENUE, code):
        abort(404, "That game is not part of this homework.")
    owner = owner_of(db, homework.sheet_called(db, code, found.entrant))
    return page("game", screen=screen_of(db, found), owner=owner)


@blueprint.post("/parts/<name>/try")
def try_epsilon(code: str, name: str) -> ResponseReturnValue:
    """Takes an ε from a page of version 0.5 or earlier, which may have waited offline."""
    _, part = store().fetch(part_in, code, name)
    if not isinstance(part, FindingEpsilon):
        abort(404, "That part has no ε to find.")
    attempt = answer_all(blank_attempt(code, part), [(request.form.get("epsilon", ""),)])
    return see_other("exercises.show", attempt_id=attempt.id)


def blank_attempt(code: str, part: Part) -> Attempt:
    if not isinstance(part, Solving):
        abort(404, "That part has no game or exercise.")
    sheet = store().fetch(at_work, code)
    exercise = part.exercise_for(sheet.lot)
    return Attempt(submission_id(), sheet.member, exercise, homework.VENUE, code, sheet_id=sheet.id)
