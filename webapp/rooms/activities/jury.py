"""The room votes on each of the adversary's moves, against one algorithm on the projector."""

from collections.abc import Mapping

from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards import board_of
from game.learners import LEARNERS
from game.levels import Level
from game.records import Round
from game.seats import verdict_of
from game.vocabulary import BadField
from webapp.play import actions
from webapp.rooms.activities.flow import LevelPlan
from webapp.rooms.activities.results import Outcome
from webapp.rooms.activities.rounds import RoundByRound, RoundResults, RoundsState

MOST_EXPERTS = 6  # as many as a phone's buttons and the projector's tally can name


class Vote(RoundsState):
    """The latest round's vote."""

    split: tuple[int, ...] = ()
    verdict: int = 0
    by_hands: bool = False


class Voter(BaseModel):
    played: int = 0
    carried: int = 0  # rounds in which the room did as they voted

    def after(self, carried: bool) -> "Voter":
        return Voter(played=self.played + 1, carried=self.carried + carried)


class Jury(RoundByRound[Vote, Voter]):
    kind = "jury"
    state_shape, standing_shape = Vote, Voter

    @classmethod
    def suits(cls, level: Level) -> bool:
        """One choice must make the whole move, and the learner must answer without a search."""
        return bool(board_of(level.setup).ballot) and level.setup.learner in LEARNERS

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

    def advance(self, db: Connection, hands: int | None = None) -> None:
        game, new = self.game(db), Voter()
        votes, before = self.chosen(db), self.standings(db)
        split = self.split_of(votes)
        verdict = verdict_of(split, actions.chance) if hands is None else hands
        self.play(db, game, {"adversary": board_of(game.setup).ballot[verdict]})
        self.save_standings(db, {s: before.get(s, new).after(votes[s] == verdict) for s in votes})
        self.state = Vote(
            played=game.played + 1, split=split, verdict=verdict, by_hands=hands is not None
        )


class JuryResults(RoundResults[Jury, Voter]):
    def __init__(self, activity: Jury) -> None:
        super().__init__(activity)
        self.took_hands = activity.state.by_hands

    def outcome(self, mine: Voter) -> Outcome:
        """The room wins or loses as one, so nobody is ranked."""
        return Outcome(mine.played)

    def charge(self, played: Round, choice: int | None) -> None:
        return None
