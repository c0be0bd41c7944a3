"""Stored games. No query on the path of a move reads more rows as the game grows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from game.recordings import Recording
from game.records import Position, Round
from webapp.storage import schema, snapshots
from webapp.storage.board_types import typed_detail, typed_position
from webapp.storage.deleting import remaining
from webapp.storage.errors import Stale
from webapp.storage.people import DEVICE, held_by
from webapp.storage.prepared import Prepared
from webapp.storage.rows import fetch
from webapp.storage.schema import Game, excerpts, games, rounds
from webapp.storage.snapshots import Excerpt

CHART_POINTS = 60
MOVED_ON = "This game has changed since you saw it. Here it is as it stands."


class Point(NamedTuple):
    number: int
    cost: float
    best: float
    switching: float | None = None


_OF_GAME = rounds.c.game_id == sa.bindparam("game")
_COLUMNS = [games.c[each.name] for each in fields(Game) if each.name in games.c]
_DEALT = [
    sa.select(each).filter_by(game_id=games.c.id).scalar_subquery()
    for each in (excerpts.c.snapshot_id, excerpts.c.start)
]
_GAMES = sa.select(*_COLUMNS, *_DEALT).select_from(games)
_BY_ID = Prepared(_GAMES.where(games.c.id == sa.bindparam("game")))
_HELD = Prepared(_GAMES.where(games.c.id == sa.bindparam("game"), held_by(games.c.player, DEVICE)))
_POSITION = Prepared(
    sa.select(rounds.c.position).where(_OF_GAME, rounds.c.number == sa.bindparam("at"))
)
_ROUNDS = Prepared(
    sa.select(rounds.c.round)
    .where(_OF_GAME, rounds.c.number.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(rounds.c.number)
)
_SNAPSHOT_OF_GAME = sa.select(excerpts.c.snapshot_id).filter_by(game_id=sa.bindparam("game"))
_DELETE = games.delete().filter_by(id=sa.bindparam("game"))
_ADD_ROUND = Prepared(rounds.insert(), rounds.c.keys())
_UNCHANGED = games.update().where(
    games.c.id == sa.bindparam("game"),
    games.c.played == sa.bindparam("was_played"),
    games.c.undos == sa.bindparam("was_undos"),
)
_PROGRESS = ("played", "over", "cost", "paid", "best")
_MOVE_ON = Prepared(_UNCHANGED, (*_PROGRESS, "undos", "hint_shown"))


def by_id(db: sa.Connection, game_id: str) -> Game | None:
    rows = _BY_ID.rows(db, game=game_id)
    return _game_in(db, rows[0]) if rows else None


def held(db: sa.Connection, game_id: str, device: str) -> Game | None:
    """The game, if the device may open it."""
    rows = _HELD.rows(db, game=game_id, device=device)
    return _game_in(db, rows[0]) if rows else None


def on(device: str) -> schema.Condition:
    return held_by(games.c.player, device)


def matching(
    db: sa.Connection,
    /,
    *where: schema.Condition,
    limit: int | None = None,
    offset: int = 0,
    **columns: object,
) -> list[Game]:
    """The games with these column values, newest first."""
    return [_game_in(db, row) for row in fetch(db, _newest(limit, offset), *where, **columns)]


@lru_cache(maxsize=64)
def _newest(limit: int | None, offset: int) -> Any:
    return _GAMES.order_by(games.c.created.desc()).limit(limit).offset(offset)


def results(db: sa.Connection, player: str, levels: Collection[str], but_not_in: str) -> list[Game]:
    """This player's finished games on these levels: one for each distinct result."""
    result = (games.c.level, games.c.setup, games.c.cost, games.c.best, games.c.hints > 0)
    samples = (
        sa.select(sa.func.min(games.c.id))
        .where(on(player), games.c.over, games.c.level.in_(list(levels)))
        .where(games.c.venue != but_not_in)
        .group_by(*result)
    )
    return matching(db, games.c.id.in_(samples))


def latest_on(db: sa.Connection, player: str, levels: Collection[str], most: int) -> list[Game]:
    """This player's games on these levels that have a round, newest first."""
    return matching(db, on(player), games.c.level.in_(list(levels)), games.c.played > 0, limit=most)


def count(db: sa.Connection, **columns: object) -> int:
    return schema.count(db, games, **columns)


def entrants(db: sa.Connection, **columns: object) -> set[str]:
    return set(db.scalars(sa.select(games.c.entrant).filter_by(**columns).distinct()).all())


def latest_positions(db: sa.Connection, **columns: object) -> dict[str, Position]:
    """The latest position of each matching game, by the game's id."""
    latest = (rounds.c.game_id == games.c.id) & (rounds.c.number == games.c.played)
    query = sa.select(games.c.id, games.c.setup, rounds.c.position).select_from(games)
    rows = db.execute(query.filter_by(**columns).join(rounds, latest))
    return {game_id: typed_position(setup, position) for game_id, setup, position in rows}


def position_at(db: sa.Connection, game: Game, number: int) -> Position:
    return typed_position(game.setup, *_POSITION.rows(db, game=game.id, at=number)[0])


def rounds_of(
    db: sa.Connection, game: Game, first: int = 1, last: int | None = None
) -> list[Round]:
    last = game.played if last is None else last
    stored = _ROUNDS.rows(db, game=game.id, first=max(first, 1), last=last)
    return [typed_detail(game.setup, each) for (each,) in stored]


def latest_round(db: sa.Connection, game: Game) -> Round | None:
    return next(iter(rounds_of(db, game, game.played)), None)


@dataclass(frozen=True)
class History:
    """A game's rounds, read only when somebody goes through them."""

    db: sa.Connection
    game: Game
    unsaved: Sequence[Round] = ()  # the earlier moves of a burst

    def __iter__(self) -> Iterator[Round]:
        return iter([*rounds_of(self.db, self.game), *self.unsaved])


def positions_of(db: sa.Connection, game: Game) -> list[Position]:
    """The opening position, then the one after each round."""
    query = sa.select(rounds.c.position).where(_OF_GAME).order_by(rounds.c.number)
    return [typed_position(game.setup, each) for each in db.scalars(query, {"game": game.id})]


def thinned(db: sa.Connection, game: Game, most: int) -> list[tuple[Round | None, Position]]:
    """The opening, the latest round and a few between, so that a late chart costs no more."""
    rows = _spaced(db, game, game.played, game.played // (most + 1) + 1, "round", "position")
    return [
        (played and typed_detail(game.setup, played), typed_position(game.setup, after))
        for played, after in rows
    ]


def curve(db: sa.Connection, game: Game, last: int) -> list[Point]:
    """The running totals up to round `last`, thinned for a chart."""
    step = last // CHART_POINTS + 1
    if game.setup.switches:
        positions = _spaced(db, game, last, step, "position")
        return [Point(each.played, each.cost, each.best, each.switching) for (each,) in positions]
    return [Point(*row) for row in _spaced(db, game, last, step, "number", "cost", "best")]


def _spaced(db: sa.Connection, game: Game, last: int, step: int, *columns: str) -> list[Any]:
    at = {f"at{place}": number for place, number in enumerate([*range(0, last, step), last])}
    return _some_rounds(len(at), columns).rows(db, game=game.id, **at)


@cache
def _some_rounds(count: int, columns: tuple[str, ...]) -> Prepared:
    wanted = rounds.c.number.in_([sa.bindparam(f"at{place}") for place in range(count)])
    return Prepared(sa.select(*rounds.c[columns]).where(_OF_GAME, wanted).order_by(rounds.c.number))


def with_recording(db: sa.Connection, game: Game, snapshot_id: str, start: int) -> Game:
    assert game.setup.source
    return replace(
        game, recording=Recording(game.setup.source, snapshots.by_id(db, snapshot_id), start)
    )


def insert(db: sa.Connection, game: Game, opening: Position, dealt: Excerpt | None = None) -> None:
    db.execute(games.insert(), {column.name: getattr(game, column.name) for column in games.c})
    if dealt:
        snapshots.keep(db, dealt, game_id=game.id)
    _add_round(db, game, None, opening)


def append(db: sa.Connection, game: Game, *played: tuple[Round, Position]) -> Game:
    """Store more rounds, unless another request has moved the game on since it was read."""
    moved = _move_on(db, game, played[-1][1], game.undos)
    for latest, position in played:
        _add_round(db, game, latest, position)
    return moved


def at_position(game: Game, position: Position, undos: int) -> Game:
    now = {name: getattr(position, name) for name in _PROGRESS}
    return replace(game, **now, undos=undos, hint_shown=False)


def take_back(db: sa.Connection, game: Game, earlier: Position) -> Game:
    moved = _move_on(db, game, earlier, game.undos + 1)
    db.execute(rounds.delete().where(_OF_GAME, rounds.c.number > earlier.played), {"game": game.id})
    return moved


def count_hint(db: sa.Connection, game: Game) -> None:
    """Count a hint, unless one has been shown in this position already."""
    hints = games.c.hints + sa.case((games.c.hint_shown, 0), else_=1)
    if not db.execute(_UNCHANGED.values(hints=hints, hint_shown=True), _as_read(game)).rowcount:
        raise Stale(MOVED_ON)


def copy_opening(db: sa.Connection, source: Game, fresh: Game, last: int) -> Game:
    """Give a game that has just begun the first rounds of another."""
    if by_id(db, source.id) != source:
        raise Stale("That game has been deleted.")
    db.execute(rounds.delete().where(_OF_GAME), {"game": fresh.id})
    kept = [column for column in rounds.c if column is not rounds.c.game_id]
    opening = sa.select(sa.literal(fresh.id), *kept).where(
        rounds.c.game_id == source.id, rounds.c.number <= last
    )
    db.execute(rounds.insert().from_select([rounds.c.game_id, *kept], opening))
    return _move_on(db, fresh, position_at(db, source, last), fresh.undos)


def delete(db: sa.Connection, id: str) -> None:
    snapshot_id = db.scalar(_SNAPSHOT_OF_GAME, {"game": id})
    db.execute(_DELETE, {"game": id})
    if snapshot_id:
        snapshots.delete_if_unused(db, snapshot_id)


def delete_each(db: sa.Connection, *conditions: schema.Condition) -> Iterator[None]:
    """Delete the matching games, yielding after each for `deleting.in_portions`."""
    for game_id in remaining(db, games.c.id, *conditions):
        delete(db, game_id)
        yield


def delete_all(db: sa.Connection, *conditions: schema.Condition) -> None:
    for _ in delete_each(db, *conditions):
        pass


def _game_in(db: sa.Connection, row: Sequence[Any]) -> Game:
    *columns, snapshot_id, start = row
    return with_recording(db, Game(*columns), snapshot_id, start) if snapshot_id else Game(*columns)


def _add_round(db: sa.Connection, game: Game, latest: Round | None, position: Position) -> None:
    row = {"game_id": game.id, "number": position.played, "round": latest, "position": position}
    _ADD_ROUND.change(db, **row, cost=position.cost, best=position.best)


def _move_on(db: sa.Connection, game: Game, position: Position, undos: int) -> Game:
    moved = at_position(game, position, undos)
    if not _MOVE_ON.change(db, **vars(moved), **_as_read(game)):
        raise Stale(MOVED_ON)
    return moved


def _as_read(game: Game) -> dict[str, object]:
    """The parameters of `_UNCHANGED`."""
    return {"game": game.id, "was_played": game.played, "was_undos": game.undos}
