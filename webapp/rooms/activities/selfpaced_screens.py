"""What the phones and the projector show while each student is in a game of their own."""

from statistics import fmean

from flask import url_for
from markupsafe import Markup
from sqlalchemy import Connection

from game.records import Round
from game.seats import odds_of_choices
from webapp.boards.base import ShownScore
from webapp.boards.cast import STUDENT
from webapp.boards.data import credit_for
from webapp.boards.units import Units
from webapp.play.fog import in_fog, veiled
from webapp.play.scoring import score_of
from webapp.play.screen import screen_of
from webapp.play.view import replayed
from webapp.rooms.activities.results import count_placed
from webapp.rooms.activities.screens import PhoneDrawer, Screens
from webapp.rooms.activities.selfpaced import VENUE, SelfPaced
from webapp.rooms.distribution import histogram
from webapp.storage import games, rooms
from webapp.storage.rooms import Room, Student


class SelfPacedScreens(Screens[SelfPaced]):
    offer = "Self-paced", "Everyone in a game of their own"

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        level, card = self.activity.level, self.macro("phone")
        address = url_for("phone.play", code=room.code)
        if not self.activity.state.closed:
            return lambda student, pick: card(self.activity.id, level, address)
        outcomes = self.results.outcomes(db, rooms.students_of(db, room.code, removed=False))
        ended, among = self.macro("ended"), count_placed(outcomes)
        return lambda student, pick: ended(level, outcomes.get(student.id), among)

    def resumed(self, db: Connection, student: Student) -> Markup | None:
        activity = self.activity
        tries = [] if activity.state.closed else activity.tries(db, entrant=student.id, limit=1)
        return self.macro("own_game")(activity.id, screen_of(db, tries[0])) if tries else None

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        finished = list(self.activity.counted(db, students).values())
        presenter = self.activity.presenter
        referee, setup = presenter.referee, presenter.setup
        scores = [score_of(game) for game in finished]
        averages = None
        if finished and referee.board.has_regret and not referee.board.sealed:
            averages = fmean(g.cost for g in finished), fmean(g.best for g in finished)
        rivals = []
        if averages and referee.board.seat == "learner":
            ends = games.latest_positions(db, venue=VENUE, venue_id=self.activity.id, over=True)
            tallies = [ends[game.id].algorithms for game in finished]
            algorithms = referee.algorithms.items()
            rivals = [(a, fmean(t[name].expected for t in tallies)) for name, a in algorithms]
        return self.macro("projector")(
            self.activity.level,
            goal=presenter.goal(),
            noun=presenter.noun,
            who="The class" if referee.board.seat == "learner" else presenter.who,
            credit=credit_for(setup),
            units=presenter.units,
            rounds=setup.rounds,
            averages=averages,
            rivals=rivals,
            closed=self.activity.state.closed,
            spread=scores and spread_of(scores, presenter.units),
        )

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        """What the student's page would show of their latest game, and no more."""
        presenter, setup = self.activity.presenter, self.activity.plan.setup
        rules = {
            "level": self.activity.plan.level,
            "seat": presenter.board.seat,
            "fields": presenter.board.move_fields,
            "experts": [each.name for each in presenter.cast],
            "rounds": setup.rounds,
            "table": setup.table or None,
        }
        if not (tries := self.activity.tries(db, entrant=student.id, limit=1)):
            return rules | dict.fromkeys(("game", "advice", "odds", "score"))
        game, board = tries[0], presenter.board
        position = games.position_at(db, game, game.played)
        advice = None if game.over or board.sealed else position.deal.advice
        is_committed = (
            board.seat == "adversary" and (advice or not board.predicts) and not game.over
        )
        return rules | {
            "game": game.id,
            "round": game.played + 1,
            "advice": advice,
            "odds": odds_of_choices(board.learner, board.memory(position), advice)
            if is_committed
            else None,
            **({"draw": position.peeked} if setup.peek else {}),
            "history": [
                self.api_round(veiled(each) if in_fog(game) else each)
                for each in games.rounds_of(db, game, since)
            ],
            "score": dict(
                zip(("value", "name", "higher_is_better", "text"), score_of(game), strict=False)
            )
            if game.over
            else None,
        }

    def api_round(self, played: Round) -> dict[str, object]:
        """`choice` is the learner's, whichever seat the program has."""
        told: dict[str, object] = {"round": played.number, "choice": played.choice}
        told |= {} if played.label is None else {"outcome": played.label}
        if self.activity.presenter.board.sealed:  # how the mind reader works is a secret
            return told
        return told | {"costs": played.costs} | ({"advice": played.advice} if played.advice else {})

    def spotlight(self, db: Connection, student_id: str, at: int) -> Markup:
        return self.macro("spotlight")(
            replayed(db, self.activity.game_of(db, student_id), at, STUDENT)
        )


def spread_of(scores: list[ShownScore], units: Units) -> Markup:
    shares = scores[0].is_share
    values = [100 * score.value if shares else units.value(score.value) for score in scores]
    title = f"students, by {scores[0].name}{' (%)' * scores[0].text.endswith('%')}"
    return histogram(values, title, 260, places=0 if shares else 2)
