"""One set of pages for every chapter. A page that is not due yet sends the player to what is."""

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from game.levels import LEVELS
from webapp.drawing.chord import chord_chart
from webapp.exercises import catalogue, work
from webapp.exercises.illustration import illustration_of, proof_moments
from webapp.exercises.instances import instance_of, last_game
from webapp.exercises.puzzles import ready_puzzle
from webapp.people.browser import current_device
from webapp.storage import attempts
from webapp.study.story import progress
from webapp.study.story.chapter import FIGURE_HEIGHT, AnyChapter, FromPuzzle
from webapp.study.story.chapter_games import FinishedGame
from webapp.study.story.chapters import CHAPTERS, FIRST, STORIES, story_of
from webapp.study.story.venue import OnThePath
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.pages import go_to, page_or_block, round_asked_for, see_other
from webapp.web.submissions import submission_id

blueprint = Blueprint("path", __name__, url_prefix="/learn")


@blueprint.context_processor
def shared_context() -> dict[str, object]:
    known: dict[str, object] = {"stories": STORIES, "bets": progress.bets()}
    if (chapter := CHAPTERS.get((request.view_args or {}).get("slug", ""))) is None:
        return known
    chapters = story_of(chapter).chapters
    return {**known, "chapter": chapter, "chapters": chapters, "onward": progress.onward(chapter)}


def chapter_called(slug: str) -> AnyChapter:
    return CHAPTERS.get(slug) or abort(404, "There is no such chapter.")


def sent_back(chapter: AnyChapter) -> ResponseReturnValue:
    step = progress.unfinished_step(chapter)
    return go_to(step or url_for(".opening", slug=chapter.slug))


@blueprint.get("", strict_slashes=False)
def contents() -> str:
    return render_template("study/story/contents.html", first=FIRST, resume=progress.resume())


@blueprint.get("/free-play", defaults={"number": 1})
@blueprint.get("/free-play/<int(min=2, max=2):number>")
def finale(number: int) -> str:
    story = STORIES[number - 1]
    levels = [LEVELS[slug] for slug in story.encores]
    return render_template("study/story/finale.html", story=story, levels=levels)


@blueprint.get("/<slug>")
def opening(slug: str) -> str:
    unfinished = progress.unfinished_step(chapter_called(slug))
    return render_template("study/story/opening.html", unfinished=unfinished)


@blueprint.post("/<slug>")
def begin(slug: str) -> ResponseReturnValue:
    current_device()  # which also makes the cookie outlast the browser's session
    chapter_called(slug).exercise.begin(slug)
    progress.bookmark(slug)
    return see_other(".play", slug=slug)


@blueprint.get("/<slug>/play")
def play(slug: str) -> ResponseReturnValue:
    chapter = chapter_called(slug)
    return chapter.exercise.page(slug) or sent_back(chapter)


@blueprint.route("/<slug>/bet", methods=["GET", "POST"])
def bet(slug: str) -> ResponseReturnValue:
    chapter = chapter_called(slug)
    record = chapter.exercise.record(slug)
    if record is None:
        return sent_back(chapter)
    if request.method != "POST":
        return render_template("study/story/bet.html", placed=progress.bets().get(slug))
    option = request.form.get("option", "")
    verdict = chapter.bet_after(chapter.reveal(record)).mark((option,))
    progress.bookmark(slug, progress.Wager(int(option), verdict.right))
    return go_to(url_for(".reveal", slug=slug, number=1))


@blueprint.get("/<slug>/reveal/<int:number>")
def reveal(slug: str, number: int) -> ResponseReturnValue:
    chapter = chapter_called(slug)
    record = chapter.exercise.record(slug)
    if record is None or slug not in progress.bets():
        return sent_back(chapter)
    found = chapter.reveal(record)
    if not 1 <= number <= len(found.scenes):
        abort(404, "This chapter has no such page.")
    return render_template(
        "study/story/reveal.html", reveal=found, bet=chapter.bet_after(found), number=number
    )


@blueprint.get("/<slug>/theorem")
def theorem(slug: str) -> str:
    chapter = chapter_called(slug)
    record = chapter.exercise.record(slug)
    found = None if record is None else chapter.reveal(record)
    figures = [scene.figure for scene in found.scenes if scene.figure] if found else []
    return render_template(
        "study/story/theorem.html",
        picture=figures[-1] if figures else None,
        reveal=found,
    )


@blueprint.get("/<slug>/theorem/<int(min=1):number>")
def step(slug: str, number: int) -> str:
    """One line of the theorem's proof, with the numbers of the player's game."""
    theorem = chapter_called(slug).theorem
    if number > len(theorem.steps) or not isinstance(theorem.formulas, FromPuzzle):
        abort(404, "This proof has no such step.")
    puzzle, line = ready_puzzle(theorem.formulas.puzzle), theorem.steps[number - 1]
    own = store().fetch(last_game, current_device(), puzzle)
    return render_template(
        "study/story/step.html",
        number=number,
        puzzle=puzzle,
        line=line,
        instance=instance_of(puzzle, line, own),
        picture=line.figure and chord_chart(FIGURE_HEIGHT),
    )


@blueprint.get("/<slug>/proof")
def proved(slug: str) -> ResponseReturnValue:
    chapter = chapter_called(slug)
    if not chapter.theorem.by_weight:
        return see_other(".theorem", slug=slug)
    played: FinishedGame | None = chapter.exercise.record(slug)
    if played is None:
        return sent_back(chapter)
    setup = played.game.setup
    moments = proof_moments(setup, played.rounds)
    shown = illustration_of(setup, moments, round_asked_for(len(moments) - 1))
    return page_or_block("study/story/proof.html", "frame", shown=shown)


@blueprint.get("/<slug>/your-turn")
def your_turn(slug: str) -> str:
    exercises = [catalogue.built_in()[each] for each in chapter_called(slug).practice]
    tries = store().fetch(
        attempts.summaries, attempts.on(current_device()), most=attempts.REMEMBERED, over=True
    )
    solved = {each.exercise for each in tries if not each.helped}
    return render_template("study/story/your_turn.html", exercises=exercises, solved=solved)


@blueprint.post("/<slug>/your-turn/<exercise>")
def practise(slug: str, exercise: str) -> ResponseReturnValue:
    if exercise not in chapter_called(slug).practice:
        abort(404, "This chapter has no such exercise.")
    blank = attempts.Attempt(submission_id(), current_person(), exercise, OnThePath.name, slug)
    return go_to(url_for("exercises.show", attempt_id=work.start(blank).id))
