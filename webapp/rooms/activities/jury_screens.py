"""What the phones and the projector show when the room is the adversary."""

import random
from collections.abc import Callable
from functools import cache

from markupsafe import Markup
from sqlalchemy import Connection

from game.records import Round
from game.seats import front_runners
from webapp.play.view import SeatView, view_of
from webapp.rooms.activities.jury import Jury, Voter
from webapp.rooms.activities.round_charts import duel_chart
from webapp.rooms.activities.rounds import RoundScreens
from webapp.rooms.activities.screens import PhoneDrawer
from webapp.storage.rooms import Room, Student


class JuryScreens(RoundScreens[Jury]):
    offer = "The room is the adversary", "Vote on how to hurt one algorithm"

    def ruling(self, view: SeatView) -> str:
        """How the latest round was decided, and what that did to the algorithm."""
        state = self.activity.state
        if view.latest is None:
            return view.sentence
        if state.by_hands:
            how = "A show of hands"
        elif not any(state.split):
            how = "Nobody voted, so chance"
        else:
            how = "A tie, so chance" if len(front_runners(state.split)) > 1 else "Your votes"
        verb = "jammed" if view.presenter.board.move_fields == ("costs",) else "chose"
        return f"{how} {verb} {self.activity.choices[state.verdict]}. {view.sentence}"

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        game, voters, nobody = self.activity.game(db), self.activity.standings(db), Voter()
        view = view_of(db, game)
        table = self.macro("table")(view, self.ruling(view))
        sidebar = self.macro("sidebar")(view, self.activity.state.split)
        screen = self.phone_stencils(room, view, table, sidebar, holes=1)
        heading = cache(
            lambda *record: self.macro("heading")(view, self.activity.now.status, *record)
        )

        def draw(student: Student, pick: float | None) -> Markup:
            mine = voters.get(student.id, nobody)
            return screen(pick)(heading(mine.played, mine.carried))

        return draw

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        game = self.activity.game(db)
        view = view_of(db, game)
        # Each row of the tally takes a little of the chart's room.
        chart = duel_chart(db, game, f"Best {view.noun}", 195 - 16 * len(self.activity.choices))
        return self.macro("projector")(view, self.ruling(view), self.activity.state.split, chart)

    def api_round(self, played: Round) -> dict[str, object]:
        return super().api_round(played) | {"odds": played.odds, "learner_choice": played.choice}

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        view = view_of(db, self.activity.game(db))
        odds = view.odds or ()
        harm = odds[::-1] if view.presenter.board.predicts else odds
        # Most bots go where it hurts, and some vote anyhow.
        return lambda _: luck.choices(range(len(harm)), [0.1 + each**3 for each in harm])[0]
