"""An uploaded table as a level: played alone, or given to a room."""

import hashlib
from collections import Counter
from typing import Literal

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game import Refusal
from game.levels import LIMITS
from game.levels.real import TABLE, recorded
from game.records import Setup, Source
from game.simulation.table import scale_of
from webapp import quotas
from webapp.instructor import require_instructor
from webapp.lab.drawing import clipped
from webapp.parsing import parsed
from webapp.play import actions
from webapp.play.dealing import tape_of
from webapp.rooms import commands
from webapp.rooms.activities import activity_of
from webapp.rooms.activities.levelled import LevelPlan
from webapp.rooms.screens import stage_of
from webapp.security import current_player
from webapp.storage import rooms, store, tables, tapes
from webapp.storage.games import Game
from webapp.submissions import submission_id
from webapp.tables.table import Form
from webapp.typed import TypedWholeNumber

blueprint = Blueprint("playing", __name__, url_prefix="/tables/<token>")

MOST_EXPERTS, MOST_ROUNDS = int(LIMITS["experts"].high), int(LIMITS["rounds"].high)
LONGEST_NAME, LONGEST_TITLE = 20, 32  # characters that a phone's board can show


class Rows(BaseModel):
    first: TypedWholeNumber = Field(1, ge=1, title="the first round")
    rounds: TypedWholeNumber = Field(ge=1, le=MOST_ROUNDS)


class Gift(Rows):
    room: str = ""  # empty for a new one
    kind: Literal["lockstep", "selfpaced"]
    ending: str = ""  # the activity that the instructor has agreed to end


class InProgress(Exception):
    """The id and the title of a room's unfinished game."""


def short_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Names that fit a button. Those that clipping would confuse get their column's number.

    >>> short_names(("Bus", "The very long way round, north", "The very long way round, south"))
    ('Bus', 'The very long wa… #2', 'The very long wa… #3')
    """
    short = [clipped(name, LONGEST_NAME) for name in names]
    alike = Counter(short)
    return tuple(
        f"{clipped(name, LONGEST_NAME - 3)} #{number}" if alike[name] > 1 else name
        for number, name in enumerate(short, 1)
    )


def cut(token: str, asked: Rows, length: int) -> tuple[Setup, tapes.Packed]:
    """The rules of a game on these rows, and a tape of up to `length` rows from the first."""
    with store().read() as db:
        stored = tables.by_token(db, token) or abort(404, tables.GONE)
        if asked.first + asked.rounds - 1 > stored.rounds:
            raise Refusal(
                f"This table ends at round {stored.rounds:,}. Start earlier, or play fewer."
            )
        if stored.experts < LIMITS["experts"].low:
            raise Refusal("A game needs two experts to choose between.")
        outline = tables.outline(db, stored)
        table = tables.window(db, stored, asked.first - 1, length)
    # By content, so that a room is not dealt the same rows from a second upload.
    origin = hashlib.sha256(repr((stored.rounds, outline.totals)).encode()).hexdigest()
    tape = tape_of(table, origin, asked.first - 1, MOST_EXPERTS)
    low, span = scale_of(outline.low, outline.high)
    names = short_names(outline.experts[:MOST_EXPERTS])
    source = Source(tape.id, clipped(stored.title, LONGEST_TITLE), names, low=low, span=span)
    board = "market" if outline.form is Form.CALLS else "columns"
    return recorded(board, source, asked.rounds), tape


@blueprint.post("/play")
def play(token: str) -> ResponseReturnValue:
    asked = parsed(Rows, request.form.to_dict())
    setup, tape = cut(token, asked, asked.rounds)
    game = Game(current_player(), TABLE, setup, id=submission_id())
    with store().read() as db:
        shared = tapes.is_stored(db, tape)  # a class that plays the same rows stores them once
    if not shared:
        quotas.charge_upload(len(tape.text))
    quotas.charge_moves(quotas.size_of_rounds(setup, 2))

    def job(db: Connection) -> None:
        tapes.save(db, tape)
        actions.begin(db, game)

    store().write(job)
    return redirect(url_for("games.show", game_id=game.id), 303)


@blueprint.post("/give")
def give(token: str) -> ResponseReturnValue:
    if refused := require_instructor():
        return refused
    asked = parsed(Gift, request.form.to_dict())
    setup, tape = cut(token, asked, MOST_ROUNDS)  # the spare rows are for restarts
    activity_id = submission_id()

    def job(db: Connection) -> str:
        if started := rooms.activities_of(db, id=activity_id):  # a second click
            return started[0].room
        room, row, _ = rooms.situation(db, asked.room or commands.open_room(db).code)
        if row and row.id != asked.ending:
            stage = stage_of(db, room, activity_of(row), None)
            if stage.unfinished:
                raise InProgress(row.id, stage.full_title)
        tapes.save(db, tape)
        commands.start(db, room, asked.kind, LevelPlan(level=TABLE, setup=setup), activity_id)
        return room.code

    try:
        return redirect(url_for("console.show", code=store().write(job)), 303)
    except InProgress as running:  # the server asks, since the table's page may be an hour old
        ending, title = running.args
        gift = asked.model_copy(update={"ending": ending})
        return render_template("lab/ending.html", gift=gift, running=title, token=token), 409
