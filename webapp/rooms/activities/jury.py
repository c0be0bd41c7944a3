"""The room votes on each of the adversary's moves, against one algorithm on the projector."""

import random
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game.crowds.jury import front_runners, move_for, verdict_of
from game.learners import LEARNERS
from game.levels import Level
from game.records import Round
from game.vocabulary import BadField
from webapp.play import actions
from webapp.play.view import View, view_of
from webapp.rooms.activities.base import Outcome, PhoneDrawer
from webapp.rooms.activities.levelled import LevelPlan
from webapp.rooms.activities.lockstep import as_told, experts_told
from webapp.rooms.activities.round_charts import duel_chart
from webapp.rooms.activities.rounds import Played, RoundByRound
from webapp.storage import games
from webapp.storage.rooms import Room, Student

MOST_EXPERTS = 6  # as many as a phone's buttons and the projector's tally can name


class Sitting(Played):
    """The latest round's vote."""

    split: tuple[int, ...] = ()
    verdict: int = 0
    by_hands: bool = False


class Juror(BaseModel):
    played: int = 0
    carried: int = 0  # rounds in which the room did as they voted


class Jury(RoundByRound[Sitting, Juror]):
    kind = "jury"
    state_shape, standing_shape = Sitting, Juror
    offer = "The room is the adversary", "Vote on how to hurt one algorithm"

    @classmethod
    def suits(cls, level: Level) -> bool:
        """One choice must make the whole move, and the learner must answer without a search."""
        setup = level.setup
        one_choice = setup.board == "labels" or (setup.whole_costs and not setup.peek)
        return level.seat == "adversary" and one_choice and setup.learner in LEARNERS

    @classmethod
    def plan_in(cls, fields: Mapping[str, Any]) -> LevelPlan:
        plan = super().plan_in(fields)
        if plan.setup.experts > MOST_EXPERTS:
            raise BadField(
                f"A room can vote with up to {MOST_EXPERTS} roads or advisors.", "experts"
            )
        return plan

    @property
    def export_title(self) -> str:
        return f"The room is the adversary: {self.title}"

    @property
    def takes_hands(self) -> bool:
        return self.open_round is not None

    @property
    def took_hands(self) -> bool:
        return self.state.by_hands

    def advance(self, db: Connection, hands: int | None = None) -> None:
        game, new = self.game(db), Juror()
        votes, before = self.chosen(db, game.played + 1), self.standings(db)
        split = self.split_of(votes)
        verdict = verdict_of(split, actions.chance) if hands is None else hands
        position, move = games.position_at(db, game, game.played), move_for(game.setup, verdict)
        games.append(db, game, *actions.referee_of(game).play(position, move, actions.chance))
        jurors = {student: before.get(student, new) for student in votes}
        self.save_standings(
            db,
            {
                s: Juror(played=was.played + 1, carried=was.carried + (votes[s] == verdict))
                for s, was in jurors.items()
            },
        )
        self.state = Sitting(
            played=game.played + 1, split=split, verdict=verdict, by_hands=hands is not None
        )

    def ruling(self, view: View) -> str:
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
        verb = "jammed" if view.latest.label is None else "chose"
        return f"{how} {verb} {self.choices[state.verdict]}. {view.sentence}"

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        view = view_of(db, self.game(db))
        odds = view.odds or ()
        harm = odds[::-1] if view.setup.board == "labels" else odds
        # Most bots go where it hurts, and some vote anyhow.
        return lambda _: luck.choices(range(len(harm)), [0.1 + each**3 for each in harm])[0]

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        game, jurors, nobody = self.game(db), self.standings(db), Juror()
        view, phone = view_of(db, game), self.macro("phone")
        table = self.macro("table")(view, self.ruling(view))
        ledger = self.macro("ledger")(view, self.state.split)
        heading = cache(lambda *record: self.macro("heading")(view, self.status, *record))

        def draw(student: Student, pick: float | None) -> Markup:
            mine = jurors.get(student.id, nobody)
            top = heading(mine.played, mine.carried)
            return phone(view, self.ballot(room, pick), top, table, ledger)

        return draw

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        game = self.game(db)
        view = view_of(db, game)
        # Each row of the tally takes a little of the chart's room.
        chart = duel_chart(db, game, f"Best {view.noun}", 195 - 16 * len(self.choices))
        return self.macro("projector")(view, self.ruling(view), self.state.split, chart)

    def outcome(self, mine: Juror) -> Outcome:
        """The room wins or loses as one, so nobody is ranked."""
        return Outcome(mine.played)

    def charge(self, played: Round, choice: int | None) -> None:
        return None

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, Any]:
        def told(played: Round) -> dict[str, Any]:
            return as_told(played) | {"odds": played.odds, "learner_choice": played.choice}

        view = view_of(db, self.game(db))
        return self.api_rounds(db, student, since, told) | experts_told(view) | {"odds": view.odds}
