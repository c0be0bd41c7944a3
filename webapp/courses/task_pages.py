"""A student at work on one task: its page, its games and its exercises."""

from functools import partial

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines, tries, written_answers
from webapp.courses.entrance import shown_grades, to_the_entrance
from webapp.courses.first_lecture import LEADER
from webapp.courses.parts import Challenge, FindingEpsilon, Part, Solving
from webapp.courses.progress import progress_of
from webapp.courses.second_lecture import scores_needed
from webapp.courses.tasks import part_in, task_in, tasks_of
from webapp.courses.tries import rematch, tries_at
from webapp.courses.venue import may_study
from webapp.courses.visits import SignedOut, Visit, current_visit, entrance_to
from webapp.exercises.work import answer_all, start
from webapp.play import actions
from webapp.play.screen import screen_of
from webapp.storage import games, homework
from webapp.storage.attempts import Attempt
from webapp.web.caller import use_course_of
from webapp.web.database import store
from webapp.web.pages import go_to, see_other, status_of
from webapp.web.submissions import submission_id

blueprint = Blueprint("task_pages", __name__, url_prefix="/homework/<code:code>")


@blueprint.errorhandler(SignedOut)
def ask_for_code(error: SignedOut) -> ResponseReturnValue:
    """Sends the student to enter their code, and then back to the task."""
    assert request.view_args
    code, slug = request.view_args["code"], request.view_args["slug"]
    if request.method == "POST":
        slug = store().fetch(part_in, code, slug)[0].slug
    return go_to(entrance_to(code, url_for(".show", code=code, slug=slug)), 403)


@blueprint.get("/tasks/<slug>")
def show(code: str, slug: str, complaint: str | None = None) -> str:
    visit = current_visit(code)
    with store().read() as db:
        assignment, student = visit.signed_in(db)
        use_course_of(student.member)
        task, progress = task_in(db, assignment, slug), progress_of(db, student)
        has_rematch = LEADER in task.parts and progress.reached(LEADER)
        stored = homework.answers_of(db, student).get(slug, "")
        return render_template(
            "courses/task.html",
            assignment=assignment,
            student=student,
            owner=visit.owner(db, student),
            tasks=tasks_of(db, assignment),
            task=task,
            progress=progress,
            grades=shown_grades(db, assignment, student, progress),
            tries={each.slug: tries_at(db, student, each) for each in task.parts},
            rematch=rematch(db, student, LEADER) if has_rematch else None,
            scores_needed=partial(scores_needed, db, assignment.course),
            stored=stored,
            basis=written_answers.version_of(stored),
            closed=deadlines.is_closed(assignment, student),
            may_study=may_study(assignment, student),
            complaint=complaint,
            most_tries=tries.MOST_TRIES,
            longest=written_answers.LONGEST_ANSWER,
        )


@blueprint.post("/parts/<slug>/play")
def play(code: str, slug: str) -> ResponseReturnValue:
    visit, afresh = current_visit(code), "afresh" in request.form
    task, part = store().fetch(part_in, code, slug)

    def job(db: Connection, challenge: Challenge) -> str:
        return tries.game_to_play(db, visit.at_work(db), challenge, afresh=afresh).id

    try:
        if isinstance(part, Challenge):
            return see_other(".game", code=code, game_id=store().write(job, part))
        return see_other("exercises.show", attempt_id=start(blank_attempt(visit, part)).id)
    except Refusal as refusal:
        return show(code, task.slug, str(refusal)), status_of(refusal)


@blueprint.get("/games/<game_id>")
def game(code: str, game_id: str) -> ResponseReturnValue:
    with store().read() as db:
        if not games.count(db, id=game_id):  # it went with its sheet
            return to_the_entrance(code)
        found = actions.own_game(db, game_id)
        if (found.venue, found.venue_id) != (homework.VENUE, code):
            abort(404, "That game is not part of this homework.")
        owner = current_visit(code).owner(db, homework.sheet_called(db, code, found.entrant))
        return render_template("courses/game.html", screen=screen_of(db, found), owner=owner)


@blueprint.post("/parts/<slug>/try")
def try_epsilon(code: str, slug: str) -> ResponseReturnValue:
    """Takes an ε from a page of version 0.5 or earlier, which may have waited offline."""
    visit = current_visit(code)
    _, part = store().fetch(part_in, code, slug)
    if not isinstance(part, FindingEpsilon):
        abort(404, "That part has no ε to find.")
    attempt = answer_all(blank_attempt(visit, part), [(request.form.get("epsilon", ""),)])
    return go_to(url_for("exercises.show", attempt_id=attempt.id))


def blank_attempt(visit: Visit, part: Part) -> Attempt:
    if not isinstance(part, Solving):
        abort(404, "That part has no game or exercise.")
    sheet = store().fetch(visit.at_work)
    exercise, place = part.exercise_for(sheet.lot), (homework.VENUE, sheet.assignment)
    return Attempt(submission_id(), sheet.member, exercise, *place, sheet_id=sheet.id)
