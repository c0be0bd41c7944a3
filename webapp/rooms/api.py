"""The HTTP API, for bots and scripts. It shares its rules and views with the pages."""

import hashlib
import secrets
from typing import TypeVar

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, FiniteFloat
from sqlalchemy import Connection
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from webapp.people import browser, instructor
from webapp.people.codes import as_code
from webapp.rooms import attendance, controls, export
from webapp.rooms.activities.base import FOR_MEMBERS, NOT_RUNNING, AnyActivity
from webapp.rooms.activities.lockstep import LockStep
from webapp.rooms.kinds import KINDS, activity_of
from webapp.storage import people, picks, rooms
from webapp.storage.errors import Stale
from webapp.storage.rooms import ActivityRow
from webapp.web import addresses, csrf
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.parsing import parsed
from webapp.web.size_limit import for_a_class, saves
from webapp.web.submissions import arrival_time

blueprint = Blueprint("api", __name__, url_prefix="/api")
saves(for_a_class)(blueprint)
csrf.exempt(blueprint)  # it reads no cookies, so another site has nothing to borrow

TOKEN_BYTES = 24  # which makes a token longer than any personal code

Shape = TypeVar("Shape", bound=BaseModel)


class NewRoom(BaseModel, strict=True):
    activity: str
    rounds: int | None = None
    experts: int | None = None
    epsilon: FiniteFloat | None = None


class NewPlayer(BaseModel, strict=True):
    name: str | None = None
    personal_code: str | None = None
    token: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{32,200}$")  # so that a copy joins once


class NewGame(BaseModel, strict=True):
    again: bool = False


class NamedRound(BaseModel, strict=True):
    round: int
    activity_id: str | None = None


class SentPick(NamedRound):
    choice: FiniteFloat


class Since(BaseModel):
    since: int = Field(1, ge=1, le=1_000_000)


def body(shape: type[Shape]) -> Shape:
    return parsed(shape, request.get_data() or b"{}")


def bearer() -> str:
    given = request.authorization
    if given is None or given.type != "bearer" or not given.token:
        raise Unauthorized("Send “Authorization: Bearer …”.", None, WWWAuthenticate("bearer"))
    return given.token


def player_of(token: str) -> str:
    """The device that a token stands for. It is a hash, so a copied database lets nobody play."""
    return attendance.THROUGH_THE_API + hashlib.sha256(token.encode(errors="replace")).hexdigest()


def player_with(db: Connection, code: str, token: str) -> str:
    """Whom a token plays as. A personal code is one too, and plays in its holder's own seat."""
    if len(token) >= TOKEN_BYTES:
        return player_of(token)
    holder, course = people.with_code(db, as_code(token)), rooms.situation(db, code).room.course
    if holder and holder.role == "student" and holder.course == course and not holder.dropped:
        return holder.id
    if holder and holder.seat and rooms.STUDENTS.count(db, room=code, id=holder.seat, away=False):
        return holder.id
    return player_of(token)


def require_key() -> None:
    with store().read() as db:
        if not instructor.is_key(db, bearer()):
            abort(403, "Only the instructor’s key can do that.")


@blueprint.post("/rooms")
def open_room() -> ResponseReturnValue:
    require_key()
    asked = body(NewRoom)
    plan = LockStep.plan_in({"level": asked.activity, **asked.model_dump(exclude_none=True)})
    room = store().write(lambda db: controls.start(db, controls.open_room(db), LockStep.kind, plan))
    return {"code": room.code}, 201


@blueprint.post("/rooms/<code:code>/players")
@in_lane("arrivals")
def join(code: str) -> ResponseReturnValue:
    asked = body(NewPlayer)
    token = asked.token or secrets.token_urlsafe(TOKEN_BYTES)
    remote, origin = addresses.from_another_device(), attendance.THROUGH_THE_API + browser.origin()
    if asked.personal_code is not None:
        token = as_code(asked.personal_code)

    def job(db: Connection) -> dict[str, object]:
        player = player_with(db, code, token)
        if asked.personal_code is not None and player == player_of(token):
            abort(403, "Nobody in this room or its course has that personal code.")
        room, row, _ = now = rooms.situation(db, code, player)
        if room.course and asked.personal_code is None and row and activity_of(row).is_coursework:
            abort(403, FOR_MEMBERS)
        student = attendance.join(
            db, code, player, asked.name, origin=origin, remote=remote, situation=now
        )
        return {
            "token": token,
            "name": student.name,
            "alias": student.shown_in(room),
            "personal_code": student.personal_code,
            "guest": bool(room.course and not student.member),
        }

    return store().write(job), 201


@blueprint.get("/rooms/<code:code>")
@in_lane("arrivals")
def state(code: str, since: int | None = None) -> dict[str, object]:
    token, since = bearer(), since or parsed(Since, request.args.to_dict()).since
    with store().read() as db:
        room, row, _ = situation = rooms.situation(db, code, player_with(db, code, token))
        student = attendance.seated(situation)
        view: dict[str, object] = {"round": None, "experts": [], "choice": None, "history": []}
        if row is None:
            return view | {"kind": None, "activity_id": None, "open": False, "over": False}
        activity = activity_of(row)
        if number := activity.now.open_round:
            mine = picks.of_student(db, row.id, student.id, number).get(number)
            view["choice"] = int(mine) if activity.choices and mine is not None else mine
        view |= {"kind": row.kind, "activity_id": row.id, "over": activity.now.next_step is None}
        view |= activity.api_view(db, student, since)
        has_own_round = activity.at_own_pace and view["round"] and not view.get("score")
        is_open = bool(number or has_own_round) and not (room.paused or view["over"])
        return view | {"open": is_open}


def running(row: ActivityRow | None, wanted: str | None = None) -> AnyActivity:
    """The room's activity, if it is the one that the program means."""
    if row is None or wanted not in (None, row.id):
        raise Stale(NOT_RUNNING)
    return activity_of(row)


@blueprint.post("/rooms/<code:code>/games")
@in_lane("arrivals")
def start_game(code: str) -> ResponseReturnValue:
    token, again = bearer(), body(NewGame).again

    def job(db: Connection) -> None:
        room, row, _ = situation = rooms.situation(db, code, player_with(db, code, token))
        student = attendance.seated(situation)
        running(row).api_start(db, room, student, again)

    store().write(job)
    return state(code), 201


@blueprint.post("/rooms/<code:code>/moves")
@in_lane("moves")
def move(code: str) -> dict[str, object]:
    token = bearer()
    with store().read() as db:
        player = player_with(db, code, token)
        _, row, _ = situation = rooms.situation(db, code, player)
    if row and KINDS[row.kind].at_own_pace:
        named, student = body(NamedRound), attendance.seated(situation)
        answer = running(row, named.activity_id).api_move(student, request.get_data())
        return answer or state(code, since=named.round)
    pick = body(SentPick)
    made = attendance.Pick(pick.activity_id, pick.round, pick.choice, arrival_time())
    store().write(attendance.pick, code, player, made)
    return {
        "round": pick.round,
        "choice": int(pick.choice) if pick.choice % 1 == 0 else pick.choice,
    }


@blueprint.post("/rooms/<code:code>/reveal")
@in_lane("staff")
def reveal(code: str) -> dict[str, object]:
    require_key()
    number = body(NamedRound).round

    def job(db: Connection) -> None:
        room, row, _ = rooms.situation(db, code)
        activity = activity_of(row) if row else None
        if activity is None or activity.now.open_round != number:
            raise Stale("That round is not open.")
        controls.advance(db, room, activity)

    store().write(job)
    return {"revealed": number}


@blueprint.get("/rooms/<code:code>/export.csv", defaults={"table": "moves"})
@blueprint.get("/rooms/<code:code>/summary.csv", defaults={"table": "summary"})
def download(code: str, table: str) -> Response:
    require_key()
    return export.download(code, table)
