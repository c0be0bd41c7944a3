"""One set of pages for every chapter. A page that is not due yet sends the player to what is."""

from typing import Any, NoReturn

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from game.levels import LEVELS
from webapp.drawing.chord import chord_chart
from webapp.exercises import catalogue, work
from webapp.exercises.illustration import illustration_of, proof_moments
from webapp.exercises.instances import instance_of, last_game
from webapp.exercises.puzzles import ready_puzzle
from webapp.exercises.questions import positions_in
from webapp.people.browser import current_device
from webapp.storage import attempts
from webapp.storage.rows import On
from webapp.study.story import progress
from webapp.study.story.chapter import (
    FIGURE_HEIGHT,
    AnyChapter,
    GameChapter,
    Reveal,
    prose,
    speeches,
)
from webapp.study.story.chapters import CHAPTERS, FIRST, STORIES, STORY_OF
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.pages import go_to, page_or_block, round_asked_for, see_other

blueprint = Blueprint("path", __name__, url_prefix="/learn")
in_lane("study")(blueprint)
blueprint.add_app_template_filter(prose)
blueprint.add_app_template_filter(speeches)


@blueprint.url_value_preprocessor
def find_chapter(_: str | None, values: Any) -> None:
    """Give a view its chapter in place of the slug."""
    if slug := values.pop("slug", None):
        values["chapter"] = CHAPTERS.get(slug) or abort(404, "There is no such chapter.")


@blueprint.context_processor
def shared_context() -> dict[str, object]:
    known: dict[str, object] = {"stories": STORIES, "bets": progress.bets()}
    if chapter := (request.view_args or {}).get("chapter"):
        chapters, onward = STORY_OF[chapter].chapters, progress.onward(chapter)
        known.update(chapters=chapters, onward=onward, place=chapters.index(chapter) + 1)
    return known


def send_back(chapter: AnyChapter) -> NoReturn:
    abort(go_to(progress.unfinished_step(chapter) or chapter.url("opening")))


def revealed(chapter: AnyChapter) -> Reveal | None:
    record = chapter.record()
    return chapter.reveal(record) if record else None


@blueprint.get("", strict_slashes=False)
def contents() -> str:
    return render_template("study/story/contents.html", first=FIRST, resume=progress.resume())


@blueprint.get("/free-play", defaults={"number": 1})
@blueprint.get("/free-play/<int(min=2, max=2):number>")
def finale(number: int) -> str:
    story = STORIES[number - 1]
    placed = [bet for slug, bet in progress.bets().items() if CHAPTERS[slug] in story.chapters]
    return render_template("study/story/finale.html", story=story, placed=placed, levels=LEVELS)


@blueprint.get("/<slug>")
def opening(chapter: AnyChapter) -> str:
    return render_template("study/story/opening.html", unfinished=progress.unfinished_step(chapter))


@blueprint.post("/<slug>")
def begin(chapter: AnyChapter) -> ResponseReturnValue:
    current_device()  # which also makes the cookie outlast the browser's session
    chapter.begin()
    progress.bookmark(chapter.slug)
    return go_to(chapter.url("play"))


@blueprint.get("/<slug>/play")
def play(chapter: AnyChapter) -> str:
    return chapter.page() or send_back(chapter)


@blueprint.route("/<slug>/bet", methods=["GET", "POST"])
def bet(chapter: AnyChapter) -> ResponseReturnValue:
    found = revealed(chapter) or send_back(chapter)
    if request.method != "POST":
        return render_template("study/story/bet.html")
    [option] = positions_in((request.form.get("option", ""),), len(chapter.options))
    progress.bookmark(chapter.slug, progress.Wager(option, option == chapter.answer_after(found)))
    return go_to(chapter.url("reveal", 1))


@blueprint.get("/<slug>/reveal/<int(min=1):number>")
def reveal(chapter: AnyChapter, number: int) -> str:
    found = (chapter.slug in progress.bets() and revealed(chapter)) or send_back(chapter)
    if number > len(found.pages):
        abort(404, "This chapter has no such page.")
    return render_template("study/story/reveal.html", reveal=found)


@blueprint.get("/<slug>/theorem")
def theorem(chapter: AnyChapter) -> str:
    return render_template("study/story/theorem.html", reveal=revealed(chapter))


@blueprint.get("/<slug>/theorem/<int(min=1):number>")
def step(chapter: AnyChapter, number: int) -> str:
    """One line of the theorem's proof, with the numbers of the player's game."""
    if number > len(chapter.steps):
        abort(404, "This proof has no such step.")
    puzzle, line = ready_puzzle(chapter.puzzle), chapter.steps[number - 1]
    return render_template(
        "study/story/step.html",
        puzzle=puzzle,
        line=line,
        instance=instance_of(puzzle, line, store().fetch(last_game, current_device(), puzzle)),
        picture=line.figure and chord_chart(FIGURE_HEIGHT),
    )


@blueprint.get("/<slug>/proof")
def proved(chapter: GameChapter) -> ResponseReturnValue:
    if not chapter.by_weight:
        return go_to(chapter.url("theorem"))
    game = chapter.record() or send_back(chapter)
    moments = proof_moments(game.setup, game.rounds)
    shown = illustration_of(game.setup, moments, round_asked_for(len(moments) - 1))
    return page_or_block("study/story/proof.html", "frame", shown=shown)


@blueprint.get("/<slug>/your-turn")
def your_turn(chapter: AnyChapter) -> str:
    own = On(current_device())
    tries = store().fetch(attempts.SUMMARIES.all, player=own, limit=attempts.REMEMBERED, over=True)
    return render_template(
        "study/story/your_turn.html",
        exercises=list(map(catalogue.ready, chapter.practice)),
        solved={each.exercise for each in tries if not each.helped},
    )


@blueprint.post("/<slug>/your-turn/<exercise>")
def practise(chapter: AnyChapter, exercise: str) -> ResponseReturnValue:
    if exercise not in chapter.practice:
        abort(404, "This chapter has no such exercise.")
    attempt = work.start(chapter.blank_attempt(exercise))
    return see_other("exercises.show", attempt_id=attempt.id)
