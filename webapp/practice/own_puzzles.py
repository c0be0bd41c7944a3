"""Where an instructor loads puzzles of their own, and finds the name of every exercise."""

import time

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp.exercises import catalogue
from webapp.exercises.instances import TRIALS, check_on_games
from webapp.exercises.puzzles import Puzzle, name_for, read_puzzle
from webapp.storage.attempts import PUZZLES, StoredPuzzle, is_set
from webapp.web.database import store
from webapp.web.downloads import attachment
from webapp.web.pages import see_other
from webapp.web.sign_in import require_instructor
from webapp.web.step_files import text_of

blueprint = Blueprint("puzzles", __name__, url_prefix="/teach/puzzles")
blueprint.before_request(require_instructor)

MOST_PUZZLES = 100


@blueprint.get("")
def index(complaint: str | None = None) -> str:
    return render_template(
        "practice/puzzles.html",
        own=store().fetch(catalogue.own_topics, listed=True),
        proofs=catalogue.proofs(),
        drills=catalogue.drills(),
        trials=TRIALS,
        complaint=complaint,
        loaded=request.args.get("loaded"),
    )


@blueprint.post("")
def load() -> ResponseReturnValue:
    try:
        if not (upload := request.files.get("file")):
            raise Refusal("Choose a puzzle file first.")
        puzzle = check_on_games(text := text_of(upload.read()))
        name = store().write(keep, puzzle, text)
    except Refusal as refusal:
        return index(str(refusal)), 422
    return see_other(".index", loaded=name)


def keep(db: Connection, puzzle: Puzzle, text: str) -> str:
    """A file with the title of an earlier one replaces it, wherever that has been set."""
    name = name_for(puzzle.title)
    if earlier := PUZZLES.first(db, name=name):
        was = read_puzzle(earlier.text)
        before, after = (catalogue.topic_of(name, each).exercises for each in (was, puzzle))
        if [each.slug for each in before] != [each.slug for each in after] and is_set(db, name):
            raise Refusal(
                f"This would replace “{was.title}”, which has other exercises and has been set "
                "already. Give the new puzzle another title."
            )
        PUZZLES.change(db, {"text": text, "listed": True}, name=name)
    elif PUZZLES.count(db, listed=True) >= MOST_PUZZLES:
        raise Refusal(f"A server keeps {MOST_PUZZLES} puzzles. Remove one first.")
    else:
        PUZZLES.insert(db, StoredPuzzle(name, text, True, time.time()))
    return name


@blueprint.get("/<name>.toml")
def download(name: str) -> Response:
    if name in catalogue.PROOFS:
        return attachment(f"{name}.toml", catalogue.ready_text(name), "text/plain")
    stored = store().fetch(PUZZLES.first, name=name) or abort(404, "There is no such puzzle.")
    return attachment(f"{name}.toml", stored.text, "text/plain")


@blueprint.post("/<name>/remove")
def remove(name: str) -> ResponseReturnValue:
    store().write(PUZZLES.change, {"listed": False}, name=name)
    return see_other(".index")
