"""Where an instructor loads puzzles of their own, and finds the name of every exercise."""

import time
from itertools import count

from flask import Blueprint, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game import Refusal
from webapp import jobs
from webapp.exercises import catalogue
from webapp.exercises.checking import check_on_games
from webapp.exercises.instances import TRIALS
from webapp.exercises.puzzles import Puzzle, name_for, read_puzzle, ready_text
from webapp.people.staff import Rank, Staff
from webapp.play.solving import DEADLINE, TOO_LONG, own_queue
from webapp.storage.attempts import PUZZLES, StoredPuzzle, is_set
from webapp.web.database import store
from webapp.web.downloads import attachment
from webapp.web.pages import see_other
from webapp.web.sign_in import open_to, require_staff
from webapp.web.step_files import text_of
from webapp.web.views import complains_on

blueprint = Blueprint("puzzles", __name__, url_prefix="/teach/puzzles")
blueprint.before_request(require_staff)

MOST_PUZZLES = 100


@blueprint.get("")
@open_to(Rank.ASSISTANT)
def index(db: Connection) -> str:
    return render_template(
        "study/practice/puzzles.html",
        own=catalogue.own_topics(db, listed=True),
        catalogue=catalogue,
        trials=TRIALS,
    )


@blueprint.post("")
@open_to(Rank.INSTRUCTOR)
@complains_on(index)
def load() -> ResponseReturnValue:
    if not (upload := request.files.get("file")):
        raise Refusal("Choose a puzzle file first.")
    text = text_of(upload.read())
    puzzle = jobs.answer_of(jobs.start(own_queue(), check_on_games, text), TOO_LONG, DEADLINE)
    name, earlier = store().fetch(place_for, puzzle.title)
    store().write(keep, name, earlier, puzzle, text, g.staff)
    return see_other(".index", loaded=name, replaced=1 if earlier else None)


def place_for(db: Connection, title: str) -> tuple[str, Puzzle | None]:
    """The name for a puzzle, and the one with the very same title, which it replaces.

    A name keeps only a title's letters and digits, so other titles may have taken it.
    """
    for number in count(1):
        name = name_for(title) + (f"-{number}" if number > 1 else "")
        stored = PUZZLES.first(db, name=name)
        if not stored or read_puzzle(stored.text).title == title:
            break
    return name, stored and read_puzzle(stored.text)


def require_own(stored: StoredPuzzle, who: Staff) -> None:
    # Every course can set a puzzle, so only whoever loaded it may change it.
    if not who.has_key and stored.added_by not in (each.id for each in who.members):
        abort(403, "Somebody else loaded the puzzle with that title, so you cannot change it.")


def keep(
    db: Connection, name: str, was: Puzzle | None, puzzle: Puzzle, text: str, who: Staff
) -> None:
    """Store the puzzle, in place of the one that `was` there, wherever that has been set."""
    if earlier := PUZZLES.first(db, name=name):
        require_own(earlier, who)
        if not was:
            raise Refusal("A puzzle with a title like this one has just been loaded. Try again.")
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
        adder = "" if who.has_key else who.members[0].id
        PUZZLES.insert(db, StoredPuzzle(name, text, True, time.time(), adder))


@blueprint.get("/<name>.toml")
@open_to(Rank.ASSISTANT)
def download(db: Connection, name: str) -> Response:
    if name in catalogue.PROOFS:
        text = ready_text(name)
    else:
        text = PUZZLES.one(db, "There is no such puzzle.", name=name).text
    return attachment(f"{name}.toml", text, "text/plain")


@blueprint.post("/<name>/remove")
@open_to(Rank.INSTRUCTOR)
def remove(db: Connection, name: str) -> ResponseReturnValue:
    if stored := PUZZLES.first(db, name=name):
        require_own(stored, g.staff)
        PUZZLES.change(db, {"listed": False}, name=name)
    return see_other(".index")
