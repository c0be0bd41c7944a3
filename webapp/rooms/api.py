"""The HTTP API, for bots and scripts. It shares its rules and views with the pages."""

import hashlib
import secrets
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, FiniteFloat
from sqlalchemy import Connection
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from webapp.people import browser, instructor
from webapp.people.codes import as_code
from webapp.rooms import attendance, controls, export
from webapp.rooms.activities.base import FOR_MEMBERS, NOT_RUNNING, Activity
from webapp.rooms.activities.lockstep import LockStep
from webapp.rooms.kinds import current, write_in
from webapp.storage import people, picks, rooms
from webapp.storage.errors import Stale
from webapp.storage.schema import Student
from webapp.web import addresses, csrf
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.parsing import Shape, parsed
from webapp.web.size_limit import for_a_class, saves
from webapp.web.submissions import arrival_time
from webapp.web.views import run

blueprint = Blueprint("api", __name__, url_prefix="/api")
saves(for_a_class)(blueprint)
csrf.exempt(blueprint)  # it reads no cookies, so another site has nothing to borrow

TOKEN_BYTES = 24  # which makes a token longer than any personal code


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
    if not store().fetch(instructor.is_key, bearer()):
        abort(403, "Only the instructor’s key can do that.")


@blueprint.post("/rooms")
def open_room() -> ResponseReturnValue:
    require_key()
    asked = body(NewRoom)
    plan = LockStep.plan_in({"level": asked.activity, **asked.model_dump(exclude_none=True)})
    code = store().write(controls.open_room).code
    write_in(code, controls.start, LockStep.kind, plan)
    return {"code": code}, 201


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
        room = (activity := current(db, code)).room
        if room.course and asked.personal_code is None and activity.is_coursework:
            abort(403, FOR_MEMBERS)
        student = attendance.join(db, code, player, asked.name, origin=origin, remote=remote)
        return {
            "token": token,
            "name": student.name,
            "alias": student.shown_in(room),
            "personal_code": student.personal_code,
            "guest": bool(room.course and not student.member),
        }

    return store().write(job), 201


def seated(db: Connection, code: str, token: str) -> tuple[Activity, Student]:
    return attendance.seated(db, code, player_with(db, code, token))


@blueprint.get("/rooms/<code:code>")
@in_lane("arrivals")
def state(code: str, since: int | None = None) -> dict[str, object]:
    token, since = bearer(), since or parsed(Since, request.args.to_dict()).since
    with store().read() as db:
        activity, student = seated(db, code, token)
        number, over = activity.now.open_round, bool(activity.id and not activity.now.next_step)
        mine = picks.of_student(db, activity.id, student.id, number).get(number) if number else None
        view = {
            "kind": activity.kind or None,
            "activity_id": activity.id or None,
            "over": over,
            "round": None,
            "experts": [],
            "choice": int(mine) if activity.choices and mine is not None else mine,
            "history": [],
        } | activity.api_view(student, since)
    has_own_round = activity.at_own_pace and view["round"] and not view.get("score")
    return view | {"open": bool(number or has_own_round) and not (activity.room.paused or over)}


@blueprint.post("/rooms/<code:code>/games")
@in_lane("arrivals")
def start_game(code: str) -> ResponseReturnValue:
    token, again = bearer(), body(NewGame).again

    def job(db: Connection) -> None:
        activity, student = seated(db, code, token)
        activity.api_start(student, again)

    store().write(job)
    return state(code), 201


@blueprint.post("/rooms/<code:code>/moves")
@in_lane("moves")
def move(code: str) -> dict[str, object]:
    activity, student = store().fetch(seated, code, bearer())
    if activity.at_own_pace:
        if (named := body(NamedRound)).activity_id not in (None, activity.id):
            raise Stale(NOT_RUNNING)
        return activity.api_move(student, request.get_data()) or state(code, since=named.round)
    pick = body(SentPick)
    made = attendance.TimedPick(pick.activity_id, pick.round, pick.choice, arrival_time())
    store().write(attendance.pick, code, student.player, made)
    return {"round": pick.round, "choice": pick.choice if pick.choice % 1 else int(pick.choice)}


@blueprint.post("/rooms/<code:code>/reveal")
@in_lane("staff")
def reveal(code: str) -> dict[str, object]:
    require_key()
    number = body(NamedRound).round

    def job(activity: Activity) -> None:
        if activity.now.open_round != number:
            raise Stale("That round is not open.")
        controls.advance(activity)

    write_in(code, job)
    return {"revealed": number}


@blueprint.get("/rooms/<code:code>/export.csv", defaults={"table": "moves"})
@blueprint.get("/rooms/<code:code>/summary.csv", defaults={"table": "summary"})
def download() -> Any:
    require_key()
    return run(export.download)
