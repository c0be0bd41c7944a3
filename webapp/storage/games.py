"""Stored games. No query on the path of a move reads more rounds as the game grows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from game.recordings import Recording
from game.records import Position, Round
from webapp.storage import snapshots
from webapp.storage.board_types import typed_detail, typed_position
from webapp.storage.errors import Stale
from webapp.storage.prepared import Prepared
from webapp.storage.rows import On, Rows, fetch
from webapp.storage.schema import Condition, Excerpt, Game, StoredRound, games, rounds

CHART_POINTS, GAMES_SEARCHED = 60, 20
MOVED_ON = "This game has changed since you saw it. Here it is as it stands."


class Point(NamedTuple):
    number: int
    cost: float
    best: float
    switching: float | None = None


GAMES, ROUNDS = Rows[Any](games, Game, games.c.created.desc()), Rows(rounds, StoredRound)
_ENTRANTS = sa.select(games.c.entrant).distinct()
_PROGRESS = ("played", "over", "cost", "paid", "best")

count = GAMES.count


def matching(db: sa.Connection, /, *where: Condition, **columns: Any) -> list[Game]:
    """As `GAMES.all`, newest first, each with any recording that it is dealt from."""
    return [_whole(db, game) for game in GAMES.all(db, *where, **columns)]


def by_id(db: sa.Connection, game_id: str, **columns: object) -> Game | None:
    return next(iter(matching(db, id=game_id, **columns)), None)


def results(db: sa.Connection, player: str, levels: Collection[str], but_not_in: str) -> list[Game]:
    """This player's finished games on these levels: one for each distinct result."""
    result = (games.c.level, games.c.setup, games.c.cost, games.c.best, games.c.hints > 0)
    theirs = GAMES.keys(games.c.venue != but_not_in, player=On(player), over=True, level=[*levels])
    return matching(db, id=theirs.with_only_columns(sa.func.min(games.c.id)).group_by(*result))


@cache
def _begun_on(*levels: str) -> sa.Select[Any]:
    is_on = sa.or_(sa.false(), *(games.c.level == each for each in levels))
    return GAMES.query.where(games.c.played > 0, is_on).limit(GAMES_SEARCHED)


def latest_on(db: sa.Connection, player: str, *levels: str) -> list[Game]:
    """This player's latest games on these levels that have a round, newest first."""
    return [_whole(db, Game(*row)) for row in fetch(db, _begun_on(*levels), player=On(player))]


def entrants(db: sa.Connection, **columns: object) -> set[str]:
    return {entrant for (entrant,) in fetch(db, _ENTRANTS, **columns)}


def latest_positions(db: sa.Connection, **columns: object) -> dict[str, Position]:
    """The latest position of each matching game, by the game's id."""
    latest = (rounds.c.game_id == games.c.id) & (rounds.c.number == games.c.played)
    query = sa.select(games.c.id, games.c.setup, rounds.c.position).select_from(games)
    rows = db.execute(query.filter_by(**columns).join(rounds, latest))
    return {game_id: typed_position(setup, position) for game_id, setup, position in rows}


@cache
def _spaced(*columns: str) -> Prepared:
    """These columns of a game's rounds from `first` to `last`: of each `step`th, and the last."""
    number, last = rounds.c.number, sa.bindparam("last", type_=sa.Integer)
    query = sa.select(*rounds.c[columns]).filter_by(game_id=sa.bindparam("game")).order_by(number)
    is_wanted = (number % sa.bindparam("step") == 0) | (number == last)
    return Prepared(query.where(number.between(sa.bindparam("first"), last), is_wanted))


def _read(
    db: sa.Connection, game: Game, first: int, last: int, *columns: str, step: int = 1
) -> list[Any]:
    if first > last:
        return []
    return _spaced(*columns).rows(db, game=game.id, first=first, last=last, step=step)


def position_at(db: sa.Connection, game: Game, number: int) -> Position:
    if not (rows := _read(db, game, number, number, "position")):
        raise Stale(MOVED_ON)
    return typed_position(game.setup, *rows[0])


def rounds_of(
    db: sa.Connection, game: Game, first: int = 1, last: int | None = None
) -> list[Round]:
    rows = _read(db, game, max(first, 1), game.played if last is None else last, "round")
    return [typed_detail(game.setup, *row) for row in rows]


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
    return [typed_position(game.setup, *row) for row in _read(db, game, 0, game.played, "position")]


def thinned(db: sa.Connection, game: Game, most: int) -> list[tuple[Round | None, Position]]:
    """The opening, the latest round and a few between, so that a late chart costs no more."""
    rows = _read(db, game, 0, game.played, "round", "position", step=game.played // (most + 1) + 1)
    return [
        (played and typed_detail(game.setup, played), typed_position(game.setup, after))
        for played, after in rows
    ]


def curve(db: sa.Connection, game: Game, last: int) -> list[Point]:
    """The running totals up to round `last`, thinned for a chart."""
    read = partial(_read, db, game, 0, last, step=last // CHART_POINTS + 1)
    if game.setup.switches:
        return [Point(at.played, at.cost, at.best, at.switching) for (at,) in read("position")]
    return [Point(*row) for row in read("number", "cost", "best")]


def with_recording(db: sa.Connection, game: Game, dealt: Excerpt) -> Game:
    assert game.setup.source
    snapshot = snapshots.by_id(db, dealt.snapshot_id)
    return replace(game, recording=Recording(game.setup.source, snapshot, dealt.start))


def insert(db: sa.Connection, game: Game, opening: Position, dealt: Excerpt | None = None) -> None:
    GAMES.insert(db, game)
    if dealt:
        snapshots.keep(db, dealt, game_id=game.id)
    _add_round(db, game, None, opening)


def append(db: sa.Connection, game: Game, *played: tuple[Round, Position]) -> None:
    """Store more rounds, unless another request has moved the game on since it was read."""
    _change(db, game, **progress_at(played[-1][1]))
    for latest, position in played:
        _add_round(db, game, latest, position)


def progress_at(position: Position) -> dict[str, Any]:
    """The columns that a game has in this position."""
    return {name: getattr(position, name) for name in _PROGRESS} | {"hint_shown": False}


def take_back(db: sa.Connection, game: Game, earlier: Position) -> None:
    _change(db, game, **progress_at(earlier), undos=game.undos + 1)
    ROUNDS.delete(db, rounds.c.number > earlier.played, game_id=game.id)


def count_hint(db: sa.Connection, game: Game) -> None:
    """Count a hint, unless one has been shown in this position already."""
    now = by_id(db, game.id) or game
    _change(db, game, hints=now.hints + (not now.hint_shown), hint_shown=True)


def copy_opening(db: sa.Connection, source: Game, fresh: Game, last: int) -> Game:
    """Give a game that has just begun the first rounds of another."""
    if by_id(db, source.id) != source:
        raise Stale("That game has been deleted.")
    ROUNDS.delete(db, game_id=fresh.id)
    kept = sa.select(sa.literal(fresh.id), *rounds.c[1:]).where(rounds.c.number <= last)
    db.execute(
        rounds.insert().from_select(rounds.c.keys(), kept.where(rounds.c.game_id == source.id))
    )
    progress = progress_at(position_at(db, source, last))
    _change(db, fresh, **progress)
    return replace(fresh, **progress)


def _whole(db: sa.Connection, game: Game) -> Game:
    dealt = snapshots.excerpt_of(db, game_id=game.id) if game.setup.source else None
    return with_recording(db, game, dealt) if dealt else game


def _add_round(db: sa.Connection, game: Game, latest: Round | None, after: Position) -> None:
    ROUNDS.insert(db, StoredRound(game.id, after.played, after.cost, after.best, latest, after))


def _change(db: sa.Connection, game: Game, **changes: Any) -> None:
    """Change a game's row, unless another request has moved it on since it was read."""
    if not GAMES.change(db, changes, id=game.id, played=game.played, undos=game.undos):
        raise Stale(MOVED_ON)
