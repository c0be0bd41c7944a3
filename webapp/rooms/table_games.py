"""Giving a table from the lab to a room."""

from typing import Literal

from flask import Blueprint, abort, g, render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from game.levels import TABLE
from webapp.people.staff import Rank
from webapp.play.table_rows import MOST_ROUNDS, RowsAsked, rows_to_play
from webapp.rooms import controls
from webapp.rooms.activities.of_level import LevelPlan
from webapp.rooms.kinds import current
from webapp.storage import rooms, snapshots
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.parsing import form_as
from webapp.web.sign_in import open_to, require_staff
from webapp.web.submissions import submission_id

blueprint = Blueprint("table_games", __name__)


class Gift(RowsAsked):
    room: str = ""  # empty for a new one
    kind: Literal["lockstep", "selfpaced"]
    ending: str = ""  # the activity that the instructor has agreed to end


class InProgress(Exception):
    """Raised with the id and the title of a room's unfinished game."""


@blueprint.post("/lab/tables/<token>/give")
@open_to(Rank.ASSISTANT)
def give(token: str) -> ResponseReturnValue:
    if refused := require_staff():
        return refused
    asked = form_as(Gift)
    if store().fetch(g.staff.rank_in_room, asked.room) < Rank.ASSISTANT:
        abort(403, "Choose a room of one of your courses.")
    setup, snapshot = rows_to_play(token, asked, MOST_ROUNDS)  # the spare rows are for restarts
    activity_id = submission_id()

    def job(db: Connection) -> str:
        if started := rooms.ACTIVITIES.first(db, id=activity_id):  # a second click
            return started.room
        running = current(db, asked.room or controls.open_room(db).code)
        if running.unfinished and running.id != asked.ending:
            raise InProgress(running.id, running.export_title)
        snapshots.save(db, snapshot)
        controls.start(running, asked.kind, LevelPlan(level=TABLE, setup=setup), activity_id)
        return running.room.code

    try:
        return see_other("console.show", code=store().write(job))
    except InProgress as found:  # the server asks, since the table's page may be an hour old
        ending, title = found.args
        gift = asked.model_copy(update={"ending": ending})
        return render_template("rooms/ending.html", gift=gift, running=title), 409
