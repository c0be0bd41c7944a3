"""Your own tables: sending one, seeing what was understood, playing it and deleting it."""

import io

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge, TooManyRequests

from game import Refusal
from game.levels import TABLE
from webapp.drawing.words import clipped
from webapp.identity import instructor
from webapp.identity.browser import current_player
from webapp.lab.importing import import_table
from webapp.play import actions
from webapp.play.table_rows import MOST_EXPERTS, MOST_ROUNDS, Rows, rows_to_play
from webapp.storage import lab_jobs, rooms, snapshots, tables
from webapp.storage.games import Game
from webapp.tables import MAX_BYTES
from webapp.tables.limits import LIMITS
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.pages import from_htmx, see_other
from webapp.web.parsing import parsed
from webapp.web.security import MAX_BODY, csrf
from webapp.web.submissions import submission_id

blueprint = Blueprint("tables", __name__, url_prefix="/tables")

MOST_PASTED = 2_000_000  # bytes
SHOWN_ROUNDS, SHOWN_EXPERTS = 5, 12
TOO_LARGE = (
    f"That is too large. A file may be {MAX_BYTES // 10**6} MB, "
    f"and pasted text {MOST_PASTED // 10**6} MB."
)


@blueprint.get("")
def index(complaint: str | None = None, pasted: str = "", title: str = "") -> str:
    return render_template(
        "lab/tables.html",
        tables=store().fetch(tables.of_player, current_player()),
        complaint=complaint,
        pasted=pasted,
        title=title,
        limits=LIMITS,
        allowance=tables.PER_BROWSER,
        most={"file": MAX_BYTES, "text": MOST_PASTED, "complaint": TOO_LARGE},
    )


@blueprint.post("")
@csrf.exempt  # type: ignore[untyped-decorator]  # checked below, once the limits are raised
def upload() -> ResponseReturnValue:
    pasted = title = ""
    try:
        pasted, title = read_form()
        csrf.protect()
        sent = file_or(pasted)
        name = clipped(title.strip() or sent.filename or "Pasted table", 80)
        stored = import_table(store(), sent, current_player(), name)
    except Refusal as refusal:
        return refused(str(refusal), pasted, title), 422
    except TooManyRequests as over_quota:
        return refused(str(over_quota.description), pasted, title), 429
    address = url_for(".show", token=stored.token)
    return ("", {"HX-Redirect": address}) if from_htmx() else redirect(address, 303)


def refused(complaint: str, pasted: str, title: str) -> str:
    if from_htmx():
        return render_template("lab/complaint.html", complaint=complaint)
    return index(complaint, pasted, title)


def read_form() -> tuple[str, str]:
    """The pasted text and the title."""
    request.max_content_length = MAX_BYTES + MOST_PASTED + MAX_BODY
    request.max_form_memory_size = MOST_PASTED
    try:
        return request.form.get("text", ""), request.form.get("title", "")
    except RequestEntityTooLarge:
        raise Refusal(TOO_LARGE) from None


def file_or(pasted: str) -> FileStorage:
    file = request.files.get("file")
    if file and pasted.strip():
        raise Refusal("There is both a file and pasted text. Send one or the other.")
    if not file and not pasted.strip():
        raise Refusal("Choose a file, or paste a table.")
    return file or FileStorage(io.BytesIO(pasted.encode("utf-8-sig")))


def stored_table(db: Connection, token: str) -> tables.Stored:
    return tables.by_token(db, token) or abort(404, tables.GONE)


@blueprint.get("/<token>")
def show(token: str) -> str:
    with store().read() as db:
        stored = stored_table(db, token)
        outline = tables.outline(db, stored)
        head = tables.window(db, stored, 0, SHOWN_ROUNDS)
        # The last round is where a row of totals or a cut-off file would show.
        last = max(head.rounds, stored.rounds - 1)
        tail = [tables.window(db, stored, last, 1)] if last < stored.rounds else []
        teaching = instructor.is_signed_in(db)
        open_rooms = rooms.ROOMS.all(db) if teaching else None
    return render_template(
        "lab/table.html",
        stored=stored,
        outline=outline,
        parts=[head, *tail],
        shown=min(stored.experts, SHOWN_EXPERTS),
        owned=stored.player == current_player(),
        most={"experts": MOST_EXPERTS, "rounds": MOST_ROUNDS},
        rooms=open_rooms,
    )


@blueprint.post("/<token>/delete")
def delete(token: str) -> ResponseReturnValue:
    if store().fetch(stored_table, token).player != current_player():
        abort(403, "Only the browser that sent a table can delete it.")
    tables.delete(store(), token)
    store().erase(lab_jobs.forget, f"table:{token}")
    return see_other(".index")


@blueprint.post("/<token>/play")
def play(token: str) -> ResponseReturnValue:
    asked = parsed(Rows, request.form.to_dict())
    setup, snapshot = rows_to_play(token, asked, asked.rounds)
    game = Game(current_player(), TABLE, setup, id=submission_id())
    # A class that plays the same rows stores them once.
    if not store().fetch(snapshots.is_stored, snapshot):
        quotas.charge_upload(len(snapshot.text))
    quotas.charge_moves(quotas.size_of_rounds(setup, 2))

    def job(db: Connection) -> None:
        snapshots.save(db, snapshot)
        actions.begin(db, game)

    store().write(job)
    return see_other("games.show", game_id=game.id)
