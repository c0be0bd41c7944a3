"""The room votes on each of the adversary's moves, against one algorithm on the projector."""

import random
from collections.abc import Callable, Mapping
from functools import partial

from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards import board_of
from game.boards.abilities import Votable
from game.boards.prediction import PredictionBoard
from game.levels import Level
from game.records import Round
from game.seats import front_runners, verdict_of
from game.vocabulary import BadField
from webapp.drawing import charts
from webapp.play import actions
from webapp.play.view import SeatView, view_of
from webapp.rooms.activities.base import PhoneDrawer
from webapp.rooms.activities.of_level import LevelPlan
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.round_charts import race_chart
from webapp.rooms.activities.rounds import RoundByRound, RoundsState
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

MOST_EXPERTS = 6  # as many as a phone's buttons and the projector's tally can name


class LatestVote(RoundsState):
    verdict: int = 0
    by_hands: bool = False


class Juror(BaseModel):
    played: int = 0
    carried: int = 0  # rounds in which the room did as they voted

    def after(self, carried: bool) -> "Juror":
        return Juror(played=self.played + 1, carried=self.carried + int(carried))


class Jury(RoundByRound[LatestVote, Juror]):
    kind = "jury"
    state_shape, standing_shape = LatestVote, Juror
    offer = "The room is the adversary", "Vote on how to hurt one algorithm"

    @classmethod
    def suits(cls, level: Level) -> bool:
        """Whether one choice is a whole move in this level, and its learner needs no search."""
        board = board_of(level.setup)
        return isinstance(board, Votable) and bool(board.ballot) and not board.learner.is_perfect

    @property
    def board(self) -> Votable:
        assert isinstance(self.presenter.board, Votable)
        return self.presenter.board

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> LevelPlan:
        plan = super().plan_in(fields)
        if plan.setup.experts > MOST_EXPERTS:
            raise BadField(
                f"A room can vote with up to {MOST_EXPERTS} roads or advisors.", "experts"
            )
        return plan

    @property
    def export_title(self) -> str:
        return f"The room is the adversary: {self.title}"

    def settle(
        self, db: Connection, chosen: dict[str, int], before: dict[str, Juror], hands: int | None
    ) -> dict[str, Juror]:
        verdict = verdict_of(self.state.split, actions.chance) if hands is None else hands
        self.play(db, self.game(db), {"adversary": self.board.ballot[verdict]})
        self.state.verdict, self.state.by_hands = verdict, hands is not None
        return {who: before[who].after(vote == verdict) for who, vote in chosen.items()}

    def strongest_attack(self, db: Connection) -> Game | None:
        """The class's own game, once it has begun."""
        return self.game(db) if self.state.played else None

    @property
    def took_hands(self) -> bool:
        return self.state.by_hands

    def outcome(self, mine: Juror) -> Outcome:
        # The room wins or loses as one, so nobody is ranked.
        return Outcome(mine.played)

    def charge(self, played: Round, choice: int | None) -> None:
        return None

    def ruling(self, view: SeatView) -> str:
        """How the latest round was decided, and what that did to the algorithm."""
        state = self.state
        if view.latest is None:
            return view.sentence
        if state.by_hands:
            how = "A show of hands"
        elif not any(state.split):
            how = "Nobody voted, so chance"
        else:
            how = "A tie, so chance" if len(front_runners(state.split)) > 1 else "Your votes"
        return f"{how} {self.board.verb} {self.choices[state.verdict]}. {view.sentence}"

    def facts(self, db: Connection, standings: dict[str, Juror]) -> dict[str, object]:
        game = self.game(db)
        view, curve = view_of(db, game), games.curve(db, game, game.played)
        lines = [
            charts.Line(f"Best {view.noun}", "best", [(each.number, each.best) for each in curve]),
            charts.Line(view.who, "learner", [(each.number, each.cost) for each in curve]),
        ]
        return {
            "view": view,
            "ruling": self.ruling(view),
            "chart": partial(race_chart, lines, game),
        }

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        (voters, screens, phone), nobody = self.phone_parts(db, room), Juror()

        def draw(student: Student, pick: float | None) -> Markup:
            mine = voters.get(student.id, nobody)
            return phone(pick)(screens.standing(mine.played, mine.carried))

        return draw

    def api_round(self, played: Round) -> dict[str, object]:
        return super().api_round(played) | {"odds": played.odds, "learner_choice": played.choice}

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        view = view_of(db, self.game(db))
        odds = view.odds or ()
        harm = odds[::-1] if isinstance(self.board, PredictionBoard) else odds
        # Most bots go where it hurts, and some vote anyhow.
        return lambda _: luck.choices(range(len(harm)), [0.1 + each**3 for each in harm])[0]
