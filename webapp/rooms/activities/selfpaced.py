"""Any solo level, each student in a game of their own with its own seed."""

import random
import time
from contextlib import suppress
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import BaseModel, FiniteFloat
from werkzeug.utils import cached_property

from game import Refusal
from game.boards.abilities import WithChance
from game.boards.prediction import PredictionBoard
from game.levels import LEVELS
from game.records import Move, Position, Round, Setup
from game.referee import Referee
from game.seats import odds_of_choices
from game.trials import moves_by_bot
from webapp.boards.cast import STUDENT
from webapp.drawing import numbers
from webapp.play import actions, dealing
from webapp.play.scoring import has_hidden_sequence, score_of
from webapp.play.screen import screen_of
from webapp.play.venues import venue_of
from webapp.play.view import SeatView, in_fog, replayed, veiled
from webapp.rooms.activities.base import Activity, MovesOf, Progress
from webapp.rooms.activities.of_level import LevelAsked, OfLevel, levels_where
from webapp.rooms.activities.results import MoveRow, Outcome, OwnResults, by_student
from webapp.rooms.distribution import histogram
from webapp.storage import games
from webapp.storage.errors import Stale
from webapp.storage.games import Game
from webapp.storage.schema import Student
from webapp.web import quotas
from webapp.web.database import store
from webapp.web.pages import macro
from webapp.web.parsing import parsed
from webapp.web.submissions import Arrival, arrival_time

VENUE, MOST_TRIES = "room", 50


class Closing(BaseModel):
    closed: bool = False
    closed_at: float = 0


class OpenUntilClosed(Activity):
    """Students play at their own pace, until the instructor closes it."""

    state: Closing
    stages: tuple[Progress, Progress]  # while it is open, and then
    at_own_pace = True

    @property
    def now(self) -> Progress:
        return self.stages[self.state.closed]

    @property
    def ended_at(self) -> float | None:
        return self.state.closed_at if self.state.closed else self.row.ended

    def advance(self, hands: int | None) -> None:
        self.state = Closing(closed=True, closed_at=time.time())

    def go_back(self) -> None:
        self.state.closed = False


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


class SelfPaced(OpenUntilClosed, OfLevel):
    kind = "selfpaced"
    offer = "Self-paced", "Everyone in a game of their own"
    replays = True
    form_shape, options = LevelAsked, levels_where(lambda level: True)
    stages = (
        Progress("At your own pace", "End the games", awaits="finished"),
        Progress("Ended", back_step="Reopen the games", awaits="finished"),
    )

    @property
    def title(self) -> str:
        """The level's title, with any unusual length, since a lesson may compare two lengths."""
        rounds, usual = self.plan.setup.rounds, LEVELS.get(self.plan.level, self.level).setup.rounds
        length = "" if rounds == usual else f", {numbers.counted(rounds, 'round')}"
        return self.level.title + length

    @property
    def export_title(self) -> str:
        return self.level.title

    def begin(self) -> None:
        if self.plan.setup.source:
            dealing.reserved(self.db, self.row, self.plan.setup)

    def tries(self, **columns: Any) -> list[Game]:
        return games.matching(self.db, venue=VENUE, venue_id=self.id, **columns)

    def latest(self, student: Student) -> Game | None:
        return next(iter(self.tries(entrant=student.id, limit=1)), None)

    @cached_property
    def counted(self) -> list[Game]:
        """The game that counts, of each student who is still in the room and has finished one."""
        counted = counted_games(self.tries(over=True))
        return [game for who, game in counted.items() if who not in self.removed]

    @cached_property
    def furthest(self) -> dict[str, Game]:
        """Each student's counted game or, if they finished none, their longest."""
        tries = self.tries()
        begun = sorted(tries, key=lambda game: game.played)
        return {game.entrant: game for game in begun if game.played} | counted_games(tries)

    @cached_property
    def charted(self) -> list[Game]:
        """The games in the class's results, with any that the instructor cut short.

        A total of fewer rounds would flatter, so it is not set beside those of finished games.
        """
        if self.ended_at is None or (self.counted and not score_of(self.counted[0]).is_share):
            return self.counted
        return [game for who, game in self.furthest.items() if who not in self.removed]

    def endings(self) -> dict[str, Position]:
        """The last position of each of those games, by student."""
        ends = games.latest_positions(self.db, venue=VENUE, venue_id=self.id)
        return {game.entrant: ends[game.id] for game in self.charted}

    def game_of(self, student_id: str) -> Game:
        return counted_games(self.tries(entrant=student_id))[student_id]

    def api_start(self, student: Student, again: bool = False) -> Game:
        """A write job: the student's latest game. `again` starts another once that is over."""
        tries = self.tries(entrant=student.id)
        if tries and not (again and tries[0].over):
            return tries[0]
        if len(tries) >= MOST_TRIES:
            raise Refusal(f"{MOST_TRIES} tries is the most in one activity.")
        game = Game(student.player, self.plan.level, self.plan.setup, VENUE, self.id, student.id)
        venue_of(game).admit(self.db, game, Arrival(time.time()))
        return actions.begin(self.db, game)

    def open_work(self, student: Student, again: bool) -> None:
        self.write_for(student, SelfPaced.api_start, again)

    def own_work(self, student: Student) -> Markup | None:
        game = None if self.state.closed else self.latest(student)
        return macro("play/game.html", "game")(screen_of(self.db, game)) if game else None

    def done(self) -> set[str]:
        return games.entrants(self.db, venue=VENUE, venue_id=self.id, over=True)

    def strongest_attack(self) -> Game | None:
        """The best game that counts and, among equals, the shortest."""
        return min(self.counted, key=lambda game: (rank_key(game), game.played), default=None)

    def replay_length(self, student_id: str) -> int:
        return self.game_of(student_id).played

    def replay(self, student_id: str, at: int) -> SeatView:
        return replayed(self.db, self.game_of(student_id), at, STUDENT)

    def check_replay(self) -> None:
        if self.plan.setup.source and not self.state.closed:
            raise Refusal("Everyone has the same rounds here, so end the games first.")

    def results(self) -> dict[str, Outcome]:
        return {who: self.outcome(game) for who, game in self.furthest.items()}

    def outcome(self, game: Game) -> Outcome:
        outcome, exported = Outcome(game.played, finished=game.over), self.presenter.units.exported
        if self.presenter.board.has_regret:
            regret = None if in_fog(game) else exported(game.regret)
            outcome = outcome._replace(cost=exported(game.cost, game.played), regret=regret)
        score = score_of(game)
        words = f"{score.name} {score.text}"
        if not game.over:
            return outcome._replace(words=words if score.is_share else None)
        # Recorded rounds have no places, since whoever finishes could tell the rest.
        merit = None if game.setup.source else rank_key(game)
        return outcome._replace(score=exported(score.exported), merit=merit, words=words)

    def own_results(self, student: Student) -> OwnResults:
        game_ids = tuple(game.id for game in self.tries(entrant=student.id, over=True))
        return super().own_results(student)._replace(game_ids=game_ids)

    def moves(self) -> MovesOf:
        tries = by_student((game.entrant, game) for game in reversed(self.tries()))
        referee, exported = Referee(self.plan.setup), self.presenter.units.exported
        return lambda who: (
            MoveRow(each.number, move_made(referee, each), exported(each.expected, 1), game=number)
            for number, game in enumerate(tries[who], 1)
            for each in games.rounds_of(self.db, game)
        )

    def projector(self) -> Markup:
        charted, presenter = self.charted, self.presenter
        board, averages, rivals, spread = presenter.board, None, [], None
        if scores := [*map(score_of, charted)]:
            first, value = scores[0], presenter.units.value
            values = [100 * each.value if each.is_share else value(each.value) for each in scores]
            title = f"students, by {first.name}" + (" (%)" if first.text.endswith("%") else "")
            spread = histogram(values, title, 260, places=0 if first.is_share else 2)
        if charted and board.has_regret and not board.sealed:
            averages = np.mean([(g.cost, g.best, g.played) for g in charted], 0).tolist()
        if averages and board.seat == "learner":
            ends = self.endings()
            rivals = [
                (rival, fmean(end.algorithms[name].expected for end in ends.values()))
                for name, rival in presenter.referee.algorithms.items()
            ]
        return self.screens(
            presenter=presenter, averages=averages, rivals=rivals, spread=spread, games=charted
        ).projector()

    def api_view(self, student: Student, since: int) -> dict[str, object]:
        """What the student's page would show of their latest game, and no more."""
        board, setup = self.presenter.board, self.plan.setup
        rules = {
            "level": self.plan.level,
            "seat": board.seat,
            "fields": board.move_fields,
            "experts": self.presenter.names,
            "rounds": setup.rounds,
            "table": setup.table or None,
        }
        if not (game := self.latest(student)):
            return rules | dict.fromkeys(("game", "advice", "odds", "score"))
        position = games.position_at(self.db, game, game.played)
        advice = None if game.over or board.sealed else position.deal.advice
        odds = score = None
        if game.over:
            fields = "value", "name", "higher_is_better", "text"
            score = dict(zip(fields, score_of(game), strict=False))
        elif board.seat == "adversary" and (advice or not isinstance(board, PredictionBoard)):
            odds = odds_of_choices(board.learner, board.memory(position), advice)
        rounds = games.rounds_of(self.db, game, since)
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

    def api_move(self, student: Student, sent: bytes) -> None:
        """Play a round of the student's latest game. A copy is played once, as on the pages."""
        asked, arrived = parsed(GameMove, sent), Arrival(arrival_time())
        moment = actions.NamedPosition(round=min(max(asked.round, 0), 10**6))
        moves = [Move(**asked.model_dump(exclude={"round", "game"}))]
        with store().read() as db:
            game = SelfPaced(db, self.room, self.row).latest(student)
            if not game or asked.game not in (None, game.id):
                raise Stale("You have no such game under way. Start one first.")
            judged = actions.judged(db, game, moment, moves, arrived)
        quotas.charge_moves(quotas.size_of_rounds(game.setup), in_class=True, player=student.player)
        judged.store()

    def move_bot(self, bot: Student) -> None:
        """Play a round of the bot's game, with a skill of its own."""
        game, skill = self.write_for(bot, SelfPaced.api_start), random.Random(bot.id).random()
        moment, arrived = actions.NamedPosition(round=game.played + 1), Arrival(time.time())
        with suppress(Stale):
            with store().read() as db:
                position, history = actions.current_position(db, game), games.History(db, game)
                moves = moves_by_bot(
                    self.presenter.board, position, history, random.Random(), skill
                )
                if not moves:
                    raise Refusal("The bots can find no legal move in this game.")
                judged = actions.judged(db, game, moment, moves, arrived)
            store().write(judged.commit)


def move_made(referee: Referee, played: Round) -> int | str | None:
    """The part of a round that the student supplied."""
    if referee.board.seat == "learner":
        return played.choice
    if played.label is None:
        return str(referee.board.move_in(played).extra or played.costs)
    return played.label if referee.script else f"{played.advice} → {played.label}"


@lru_cache(maxsize=64)
def has_chance(setup: Setup) -> bool:
    """Whether a score depends on anything but the player's moves."""
    referee = Referee(setup)
    board, is_blind = referee.board, referee.learner.bandit
    is_drawn = setup.peek or board.sealed or isinstance(board, WithChance) or is_blind
    return is_drawn or has_hidden_sequence(setup)


def rank_key(game: Game) -> float:
    """The score that a game is ranked on, where lower is better."""
    score = score_of(game)
    return round(-score.value if score.higher_is_better else score.value, 6)


def counted_games(tries: list[Game]) -> dict[str, Game]:
    """The finished game that each student is ranked on, from all the class's, newest first.

    With chance in a level, trying again would be fishing for luck, so the first game counts.
    With none there is nothing to have seen, and the best game counts.
    """
    counted: dict[str, Game] = {}
    for game in reversed(tries):
        if game.over:
            earlier = counted.setdefault(game.entrant, game)
            if not has_chance(game.setup) and rank_key(game) < rank_key(earlier):
                counted[game.entrant] = game
    return counted
