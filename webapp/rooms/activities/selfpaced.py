"""Any solo level, each student in a game of their own with its own seed."""

import random
import time
from contextlib import suppress
from statistics import fmean
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel, FiniteFloat
from sqlalchemy import Connection

from game import Refusal
from game.boards.prediction import PredictionBoard
from game.levels import LEVELS
from game.records import Move, Round
from game.referee import Referee
from game.seats import odds_of_choices
from game.trials import moves_by_bot
from webapp.boards.base import ShownScore
from webapp.boards.cast import STUDENT
from webapp.boards.data import credit_for
from webapp.boards.units import Units
from webapp.drawing import numbers
from webapp.play import actions, dealing
from webapp.play.fog import in_fog, veiled
from webapp.play.scoring import score_of
from webapp.play.screen import screen_of
from webapp.play.venues import venue_of
from webapp.play.view import SeatView, replayed
from webapp.rooms.activities.base import MovesOf, PhoneDrawer, Progress, to_all
from webapp.rooms.activities.of_level import OfLevel
from webapp.rooms.activities.results import (
    MoveRow,
    Outcome,
    OwnResults,
    by_student,
    count_placed,
)
from webapp.rooms.counted_games import counted_games, is_ranked, rank_key
from webapp.rooms.distribution import histogram
from webapp.storage import games
from webapp.storage.errors import Stale
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.pages import macro
from webapp.web.parsing import parsed
from webapp.web.submissions import Arrival, arrival_time

VENUE, MOST_TRIES = "room", 50


class GamesClosed(BaseModel):
    closed: bool = False
    closed_at: float = 0


class GameMove(BaseModel, strict=True):
    """A program's move, with the fields of a `Move`."""

    round: int
    game: str | None = None
    choice: int | None = None
    label: int | None = None
    advice: tuple[int, ...] | None = None
    costs: tuple[FiniteFloat, ...] | None = None
    point: int | None = None
    extra: tuple[FiniteFloat, ...] = ()


class SelfPaced(OfLevel[GamesClosed]):
    kind = "selfpaced"
    state_shape = GamesClosed
    replays = at_own_pace = True
    offer = "Self-paced", "Everyone in a game of their own"

    @property
    def title(self) -> str:
        """The level's title, with any unusual length, since a lesson may compare two lengths."""
        rounds, usual = self.plan.setup.rounds, LEVELS.get(self.plan.level, self.level).setup.rounds
        length = "" if rounds == usual else f", {numbers.counted(rounds, 'round')}"
        return self.level.title + length

    @property
    def export_title(self) -> str:
        return self.level.title

    @property
    def now(self) -> Progress:
        if self.state.closed:
            return Progress("Ended", back_step="Reopen the games", awaits="finished")
        return Progress("At your own pace", "End the games", awaits="finished")

    @property
    def ended_at(self) -> float | None:
        return self.state.closed_at if self.state.closed else self.row.ended

    def begin(self, db: Connection) -> None:
        if self.plan.setup.source:
            dealing.reserved(db, self.row, self.plan.setup)

    def advance(self, db: Connection, hands: int | None = None) -> None:
        self.state = GamesClosed(closed=True, closed_at=time.time())

    def go_back(self) -> None:
        self.state.closed = False

    def tries(self, db: Connection, **columns: Any) -> list[Game]:
        return games.matching(db, venue=VENUE, venue_id=self.id, **columns)

    def counted(self, db: Connection) -> dict[str, Game]:
        """The game that counts, of each student who is still in the room and has finished one."""
        counted, removed = counted_games(self.tries(db, over=True)), self.removed(db)
        return {who: game for who, game in counted.items() if who not in removed}

    def game_for(self, db: Connection, student: Student, again: bool = False) -> Game:
        """A write job: the student's latest game. `again` starts another once that is over."""
        tries = self.tries(db, entrant=student.id)
        if tries and not (again and tries[0].over):
            return tries[0]
        if len(tries) >= MOST_TRIES:
            raise Refusal(f"{MOST_TRIES} tries is the most in one activity.")
        level, setup = self.plan.level, self.plan.setup
        game = Game(student.player, level, setup, VENUE, self.id, student.id)
        venue_of(game).admit(db, game, Arrival(time.time()))
        return actions.begin(db, game)

    def done(self, db: Connection) -> set[str]:
        return games.entrants(db, venue=VENUE, venue_id=self.id, over=True)

    def game_of(self, db: Connection, student_id: str) -> Game:
        return counted_games(self.tries(db, entrant=student_id))[student_id]

    def strongest_attack(self, db: Connection) -> Game | None:
        """The best game that counts and, among equals, the shortest."""
        counted = self.counted(db).values()
        return min(counted, key=lambda game: (rank_key(game), game.played), default=None)

    def replay_length(self, db: Connection, student_id: str) -> int:
        return self.game_of(db, student_id).played

    def check_replay(self) -> None:
        if self.plan.setup.source and not self.state.closed:
            raise Refusal("Everyone has the same rounds here, so end the games first.")

    def outcomes(self, db: Connection) -> dict[str, Outcome]:
        """Each student's counted game or, if they finished none, their longest, with no place."""
        tries = self.tries(db)
        counted, begun = counted_games(tries), sorted(tries, key=lambda game: game.played)
        shown = {game.entrant: game for game in begun if game.played} | counted
        return self.placed(db, {who: self.outcome(game) for who, game in shown.items()})

    def outcome(self, game: Game) -> Outcome:
        presenter = self.presenter
        outcome, exported = Outcome(game.played, finished=game.over), presenter.units.exported
        if presenter.board.has_regret:
            regret = None if in_fog(game) else exported(game.regret)
            outcome = outcome._replace(cost=exported(game.cost, game.played), regret=regret)
        if not game.over:
            return outcome
        score = score_of(game)
        return outcome._replace(
            score=exported(score.exported),
            merit=rank_key(game) if is_ranked(game.setup) else None,
            words=f"{score.name} {score.text}",
        )

    def own_results(self, db: Connection, student: Student, version: int) -> OwnResults:
        game_ids = tuple(game.id for game in self.tries(db, entrant=student.id))
        return super().own_results(db, student, version)._replace(game_ids=game_ids)

    def moves(self, db: Connection) -> MovesOf:
        tries = by_student((game.entrant, game) for game in reversed(self.tries(db)))
        referee, exported = Referee(self.plan.setup), self.presenter.units.exported
        return lambda who: (
            MoveRow(each.number, move_made(referee, each), exported(each.expected, 1), game=number)
            for number, game in enumerate(tries[who], 1)
            for each in games.rounds_of(db, game)
        )

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        if not self.state.closed:
            return to_all(self.screens().phone(self.id, room.code))
        outcomes = self.outcomes(db)
        ended = self.screens(among=count_placed(outcomes)).ended
        return lambda student, pick: ended(outcomes.get(student.id))

    def drawn(self, db: Connection, game: Game) -> Markup:
        return macro("rooms/own_work.html", "own_game")(self.id, screen_of(db, game))

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        tries = [] if self.state.closed else self.tries(db, entrant=student.id, limit=1)
        return self.drawn(db, tries[0]) if tries else None

    def open_work(self, student: Student, again: bool) -> Markup:
        return store().fetch(self.drawn, store().write(self.game_for, student, again))

    def projector(self, db: Connection) -> Markup:
        finished, presenter = list(self.counted(db).values()), self.presenter
        board, averages, rivals = presenter.board, None, []
        if finished and board.has_regret and not board.sealed:
            averages = fmean(g.cost for g in finished), fmean(g.best for g in finished)
        if averages and board.seat == "learner":
            ends = games.latest_positions(db, venue=VENUE, venue_id=self.id, over=True)
            tallies = [ends[game.id].algorithms for game in finished]
            algorithms = presenter.referee.algorithms.items()
            rivals = [(a, fmean(t[name].expected for t in tallies)) for name, a in algorithms]
        return self.screens(
            presenter=presenter,
            credit=credit_for(presenter.setup),
            averages=averages,
            rivals=rivals,
            closed=self.state.closed,
            spread=finished and spread_of([*map(score_of, finished)], presenter.units),
        ).projector()

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        """What the student's page would show of their latest game, and no more."""
        presenter, setup = self.presenter, self.plan.setup
        rules = {
            "level": self.plan.level,
            "seat": presenter.board.seat,
            "fields": presenter.board.move_fields,
            "experts": [each.name for each in presenter.cast],
            "rounds": setup.rounds,
            "table": setup.table or None,
        }
        if not (tries := self.tries(db, entrant=student.id, limit=1)):
            return rules | dict.fromkeys(("game", "advice", "odds", "score"))
        game, board = tries[0], presenter.board
        position = games.position_at(db, game, game.played)
        advice = None if game.over or board.sealed else position.deal.advice
        odds = score = None
        if game.over:
            fields = "value", "name", "higher_is_better", "text"
            score = dict(zip(fields, score_of(game), strict=False))
        elif board.seat == "adversary" and (advice or not isinstance(board, PredictionBoard)):
            odds = odds_of_choices(board.learner, board.memory(position), advice)
        rounds = games.rounds_of(db, game, since)
        return rules | {
            "game": game.id,
            "round": game.played + 1,
            "advice": advice,
            "odds": odds,
            **({"draw": position.peeked} if setup.peek else {}),
            "history": [self.api_round(veiled(each) if in_fog(game) else each) for each in rounds],
            "score": score,
        }

    def api_round(self, played: Round) -> dict[str, object]:
        """A round of the history. `choice` is the learner's, whichever seat the program has."""
        told: dict[str, object] = {"round": played.number, "choice": played.choice}
        if played.label is not None:
            told["outcome"] = played.label
        if self.presenter.board.sealed:  # how the mind reader works is a secret
            return told
        return told | {"costs": played.costs} | ({"advice": played.advice} if played.advice else {})

    def api_start(self, db: Connection, room: Room, student: Student, again: bool) -> None:
        self.game_for(db, student, again)

    def api_move(self, student: Student, sent: bytes) -> None:
        """Play a round of the student's latest game. A copy is played once, as on the pages."""
        asked, arrived = parsed(GameMove, sent), Arrival(arrival_time())
        moment = actions.NamedPosition(round=min(max(asked.round, 0), 10**6))
        moves = [Move(**asked.model_dump(exclude={"round", "game"}))]
        with store().read() as db:
            tries = self.tries(db, entrant=student.id, limit=1)
            if not tries or asked.game not in (None, tries[0].id):
                raise Stale("You have no such game under way. Start one first.")
            game = tries[0]
            judged = actions.judged(db, game, moment, moves, arrived)
        quotas.charge_moves(quotas.size_of_rounds(game.setup), in_class=True, player=student.player)
        judged.store()

    def move_bot(self, bot: Student, luck: random.Random) -> None:
        """Play a round of the bot's game, with a skill of its own."""
        game, skill = store().write(self.game_for, bot), random.Random(bot.id).random()
        moment, arrived = actions.NamedPosition(round=game.played + 1), Arrival(time.time())
        with suppress(Stale):
            with store().read() as db:
                position, history = actions.current_position(db, game), games.History(db, game)
                moves = moves_by_bot(self.presenter.board, position, history, luck, skill)
                if not moves:
                    raise Refusal("The bots can find no legal move in this game.")
                judged = actions.judged(db, game, moment, moves, arrived)
            store().write(judged.commit)

    def replay(self, db: Connection, student_id: str, at: int) -> SeatView:
        return replayed(db, self.game_of(db, student_id), at, STUDENT)


def move_made(referee: Referee, played: Round) -> int | str | None:
    """The part of a round that the student supplied."""
    if referee.board.seat == "learner":
        return played.choice
    if played.label is None:
        return str(referee.board.move_in(played).extra or played.costs)
    return played.label if referee.script else f"{played.advice} → {played.label}"


def spread_of(scores: list[ShownScore], units: Units) -> Markup:
    shares = scores[0].is_share
    values = [100 * score.value if shares else units.value(score.value) for score in scores]
    title = f"students, by {scores[0].name}" + (" (%)" if scores[0].text.endswith("%") else "")
    return histogram(values, title, 260, places=0 if shares else 2)
