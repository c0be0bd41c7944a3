"""The room votes on each of the adversary's moves, against one algorithm on the projector."""

import random
from collections.abc import Mapping

from pydantic import BaseModel

from game.boards import board_of
from game.boards.abilities import Votable
from game.boards.prediction import PredictionBoard
from game.levels import Level
from game.records import Round
from game.seats import front_runners, verdict_of
from game.vocabulary import BadField
from webapp.play import actions
from webapp.rooms.activities.of_level import LevelAsked, LevelPlan, levels_where
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.rounds import RoundByRound, RoundsState
from webapp.rooms.activities.screens import Screens
from webapp.storage.games import Game
from webapp.storage.schema import Student

MOST_EXPERTS = 6  # as many as a phone's buttons and the projector's tally can name


class LatestVote(RoundsState):
    verdict: int = 0
    by_hands: bool = False


class Juror(BaseModel, frozen=True):
    played: int = 0
    carried: int = 0  # rounds in which the room did as they voted

    def after(self, carried: bool) -> "Juror":
        return Juror(played=self.played + 1, carried=self.carried + carried)


def is_votable(level: Level) -> bool:
    """Whether one choice is a whole move in this level, and its learner needs no search."""
    board = board_of(level.setup)
    return isinstance(board, Votable) and bool(board.ballot) and not board.learner.is_perfect


class Jury(RoundByRound[Juror]):
    state: LatestVote
    kind = "jury"
    offer = "The room is the adversary", "Vote on how to hurt one algorithm"
    nobody = Juror()
    form_shape, options = LevelAsked, levels_where(is_votable)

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

    def settle(self, chosen: dict[str, int], hands: int | None) -> dict[str, Juror]:
        verdict = verdict_of(self.state.split, actions.chance) if hands is None else hands
        self.play(self.game, adversary=self.board.ballot[verdict])
        self.state.verdict, self.state.by_hands = verdict, hands is not None
        return {who: self.mine(who).after(vote == verdict) for who, vote in chosen.items()}

    def strongest_attack(self) -> Game | None:
        return self.game if self.state.played else None

    @property
    def took_hands(self) -> bool:
        return self.state.by_hands

    def outcome(self, mine: Juror) -> Outcome:
        # The room wins or loses as one, so nobody is ranked.
        return Outcome(mine.played)

    def charge(self, played: Round, choice: int | None) -> None:
        return None

    def shown(self) -> Screens:
        state, view = self.state, self.view
        if state.by_hands:
            how = "A show of hands"
        elif not any(state.split):
            how = "Nobody voted, so chance"
        else:
            how = "A tie, so chance" if len(front_runners(state.split)) > 1 else "Your votes"
        ruling = f"{how} {self.board.verb} {self.choices[state.verdict]}. " if state.played else ""
        best = self.line(f"Best {view.noun}", "best", lambda at: at.best)
        chart = self.race(best, self.line(view.who, "learner", lambda at: at.cost))
        return self.screens(view=view, ruling=ruling + view.sentence, chart=chart)

    def api_round(self, played: Round) -> dict[str, object]:
        return super().api_round(played) | {"odds": played.odds, "learner_choice": played.choice}

    def bot_pick(self, bot: Student) -> float:
        odds = self.view.odds or ()
        harm = odds[::-1] if isinstance(self.board, PredictionBoard) else odds
        # Most bots go where it hurts, and some vote anyhow.
        return random.choices(range(len(harm)), [0.1 + each**3 for each in harm])[0]
