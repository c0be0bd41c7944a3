"""Your own tables: sending one, correcting how it was read, playing it and deleting it."""

import io

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge, TooManyRequests

from game import Refusal
from game.levels import TABLE
from webapp.drawing.charts import tick
from webapp.drawing.numbers import counted
from webapp.drawing.words import clipped
from webapp.lab import reading_form
from webapp.lab.importing import MOST_COLUMNS, READING, blank_entry, import_table
from webapp.lab.reader.choices import Choices
from webapp.lab.reader.reading import Reading
from webapp.people import staff
from webapp.people.browser import current_device
from webapp.play import actions
from webapp.play.table_rows import MOST_EXPERTS, MOST_ROUNDS, RowsAsked, rows_to_play
from webapp.spreadsheets.limits import LIMITS, MAX_BYTES
from webapp.storage import snapshots, tables
from webapp.storage.games import Game
from webapp.storage.people import holds
from webapp.storage.schema import TableRow
from webapp.web import csrf, quotas
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.pages import page_or_block, see_other
from webapp.web.parsing import form_as
from webapp.web.security import MAX_BODY
from webapp.web.size_limit import always, saves
from webapp.web.submissions import submission_id

blueprint = Blueprint("tables", __name__, url_prefix="/tables")

MOST_PASTED = 2_000_000  # bytes
SHOWN_ROUNDS, SHOWN_EXPERTS = 5, 12
NO_FILE = "This table was stored without its file. To change how it is read, send the file again."
TOO_LARGE = (
    f"That is too large. A file may be up to {MAX_BYTES // 10**6} MB, "
    f"and pasted text up to {MOST_PASTED // 10**6} MB."
)


@blueprint.get("")
def index(complaint: object = "", typed: object = None, has_columns: bool = False) -> str:
    return page_or_block(
        "lab/tables.html",
        "verdict",
        tables=store().fetch(tables.of_player, current_device()),
        complaint=complaint,
        has_columns=has_columns,
        typed=typed or {},
        limits=f"{LIMITS} {tables.ALLOWANCE}",
        most={"file": MAX_BYTES, "text": MOST_PASTED, "complaint": TOO_LARGE},
    )


@blueprint.post("")
@csrf.exempt  # checked below, once the limits are raised
def upload() -> ResponseReturnValue:
    request.max_content_length = MAX_BYTES + MOST_PASTED + MAX_BODY
    request.max_form_memory_size = MOST_PASTED
    try:
        form = request.form
        csrf.protect()
        sent = file_or(form.get("text", ""))
        name = clipped(form.get("title", "").strip() or sent.filename or "Pasted table", 80)
        stored = blank_entry(current_person(), name)
        if unread := import_table(stored, Choices(), sent, "anyway" in form):
            return index(unread.complaint, form, has_columns=bool(unread.columns)), 422
    except RequestEntityTooLarge:
        return index(TOO_LARGE), 422
    except TooManyRequests as error:
        return index(error.description, form), 429
    except Refusal as error:
        return index(error, form), 422
    return see_other(".show", token=stored.link)


def file_or(pasted: str) -> FileStorage:
    file = request.files.get("file")
    if file and pasted.strip():
        raise Refusal("There is both a file and pasted text. Send one or the other.")
    if not file and not pasted.strip():
        raise Refusal("Choose a file, or paste a table.")
    return file or FileStorage(io.BytesIO(pasted.encode("utf-8-sig")))


def stored_table(db: Connection, token: str) -> TableRow:
    return tables.by_link(db, token) or abort(404, tables.GONE)


def own_table(token: str) -> TableRow:
    stored = store().fetch(stored_table, token)
    if not store().fetch(holds, current_device(), stored.player):
        abort(403, "Only the browser that sent a table can change or delete it.")
    return stored


@blueprint.get("/<token>")
def show(token: str, tried: Reading | None = None) -> str:
    """A table's page. `tried` is a reading that gave no table, shown in place of the stored one."""
    with store().read() as db:
        stored, who = stored_table(db, token), staff.current(db)
        owned = holds(db, current_device(), stored.player)
        rounds = rounds_shown(db, stored) if stored.rounds and not tried else []
        rooms = {room.code: room.code for room in who.rooms(db)} if who.highest else {}
    return page_or_block(
        "lab/table.html",
        "main",
        stored=stored,
        # The file may hold more than was played, so only its sender sees its columns.
        reading=owned and stored.reading and (tried or READING.validate_json(stored.reading)),
        form=reading_form,
        rounds=rounds,
        owned=owned,
        no_file=NO_FILE,
        most={
            "experts": MOST_EXPERTS,
            "rounds": MOST_ROUNDS,
            "columns": MOST_COLUMNS,
            "shown": SHOWN_EXPERTS,
        },
        rooms=rooms | {"": "A new room"} if who.has_key else rooms,
    )


def rounds_shown(db: Connection, stored: TableRow) -> list[list[str]]:
    """The first rounds and the last, where a cut-off file would show: a label, then the cells."""
    rows: list[list[str]] = []
    for index in sorted({*range(stored.rounds)[:SHOWN_ROUNDS], stored.rounds - 1}):
        if index > len(rows):
            rows.append([f"⋮ {counted(index - len(rows), 'more round')}"])
        one = tables.window(db, stored, index, 1)
        costs = one.costs[0, :SHOWN_EXPERTS]
        cells = list(map(tick, costs))
        if one.outcomes is not None:
            cells = ["down" if wrong == one.outcomes[0] else "up" for wrong in (0, *costs)]
        rows.append([one.labels[0] or "–", *cells])
    return rows


@blueprint.post("/<token>")
def correct(token: str) -> ResponseReturnValue:
    stored, then = own_table(token), request.form.get("then")
    if not stored.reading:
        raise Refusal(NO_FILE)
    choices = Choices() if then == "propose" else reading_form.choices_sent()
    must_read = choices != READING.validate_json(stored.reading).choices or not stored.rounds
    if must_read and (unread := import_table(stored, choices, None)):
        return show(token, unread), 422
    if then == "run":
        return see_other("lab.index", source=f"table:{token}")
    return see_other(".show")


@blueprint.post("/<token>/delete")
@saves(always)
def delete(token: str) -> ResponseReturnValue:
    tables.delete(store(), own_table(token).token)
    return see_other(".index")


@blueprint.post("/<token>/play")
def play(token: str) -> ResponseReturnValue:
    asked = form_as(RowsAsked)
    setup, snapshot = rows_to_play(token, asked, asked.rounds)
    game = Game(current_person(), TABLE, setup, id=submission_id())
    # A class that plays the same rows stores them once.
    if not store().fetch(snapshots.is_stored, snapshot):
        quotas.charge_upload(snapshot.size)
    quotas.charge_moves(quotas.size_of_rounds(setup, 2))

    def job(db: Connection) -> None:
        snapshots.save(db, snapshot)
        actions.begin(db, game)

    store().write(job)
    return see_other("games.show", game_id=game.id)
