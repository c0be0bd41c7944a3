"""The API for what a program plays at its own pace: a game of its own, or a competition's entry."""

from flask import request
from pydantic import BaseModel, FiniteFloat
from sqlalchemy import Connection

from game.records import Move
from webapp.play import actions
from webapp.rooms import attendance
from webapp.rooms.activities import AnyActivity, activity_of
from webapp.rooms.activities.competition import Competition
from webapp.rooms.activities.competition_screens import CompetitionScreens
from webapp.rooms.activities.results import Results
from webapp.rooms.activities.selfpaced import SelfPaced
from webapp.storage import rooms
from webapp.storage.errors import Stale
from webapp.storage.rooms import Room, Student
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.parsing import parsed
from webapp.web.submissions import Arrival, arrival_time


class NewGame(BaseModel, strict=True):
    again: bool = False


class Named(BaseModel, strict=True):
    round: int
    activity_id: str | None = None


class GameMove(Named):
    choice: int | None = None
    label: int | None = None
    advice: tuple[int, ...] | None = None
    costs: tuple[FiniteFloat, ...] | None = None
    point: int | None = None
    extra: tuple[FiniteFloat, ...] = ()
    game: str | None = None


class EntryMove(Named):
    entry: int | None = None
    odds: list[list[FiniteFloat]] | None = None
    costs: list[list[FiniteFloat]] | None = None


def running(
    db: Connection, code: str, player: str, wanted: str | None = None
) -> tuple[Room, Student, AnyActivity]:
    room, row, _ = situation = rooms.situation(db, code, player)
    student = attendance.seated(situation)
    if row is None or wanted not in (None, row.id):
        raise Stale("That activity is not running.")
    return room, student, activity_of(row)


def start(db: Connection, code: str, player: str, asked: NewGame) -> None:
    """A write job."""
    room, student, activity = running(db, code, player)
    if isinstance(activity, Competition):
        activity.enter(db, room, student)
    elif isinstance(activity, SelfPaced):
        activity.game_for(db, student, asked.again)
    else:
        raise Stale("The room is in neither a self-paced game nor a competition.")


def move_in_game(code: str, player: str) -> int:
    """Returns the round that it played. A copy of a move is played once, as on the pages."""
    asked, arrived = parsed(GameMove, request.get_data()), Arrival(arrival_time())
    with store().read() as db:
        _, student, activity = running(db, code, player, asked.activity_id)
        tries = (
            activity.tries(db, entrant=student.id, limit=1)
            if isinstance(activity, SelfPaced)
            else []
        )
        if not tries or asked.game not in (None, tries[0].id):
            raise Stale("You have no such game under way. Start one first.")
        game, moment = tries[0], actions.NamedPosition(round=min(max(asked.round, 0), 10**6))
        moves = [Move(**asked.model_dump(exclude={*Named.model_fields, "game"}))]
        is_due = moment.round == game.played + 1
        judged = actions.judged(db, game, moment, moves, arrived) if is_due else None
    quotas.charge_moves(quotas.size_of_rounds(game.setup), in_class=True, player=player)
    actions.store_moves(judged, game.id, moment, moves, arrived)
    return moment.round


def move_in_entry(code: str, player: str) -> dict[str, object]:
    asked = parsed(EntryMove, request.get_data())

    def job(db: Connection) -> dict[str, object]:
        room, student, activity = running(db, code, player, asked.activity_id)
        if not isinstance(activity, Competition):
            raise Stale("The competition is not running.")
        rows = asked.odds if activity.plan.rules.seat == "learner" else asked.costs
        mine = activity.move(db, room, student, asked.entry, asked.round, rows)
        return CompetitionScreens(Results(activity)).entry_view(mine)

    return store().write(job)
