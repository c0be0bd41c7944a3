"""Returns to an earlier bet and marks it, once the class has played the game that answers it."""

from markupsafe import Markup
from sqlalchemy import Connection

from webapp.rooms.activities.base import Activity, PhoneDrawer, Progress, earlier
from webapp.rooms.activities.bet import Bet
from webapp.rooms.activities.question import BetPlan
from webapp.rooms.activities.slide import Still
from webapp.storage.rooms import Room, Student


class BetAnswer(Activity[BetPlan, Still]):
    """Shows an earlier bet's answer. Its plan is that bet's, which the lesson's reader finds."""

    kind = "answer"
    plan_shape, state_shape = BetPlan, Still
    asks = ("bet",)
    scored = False
    title = "Back to your bet"
    now = Progress("The answer")

    def bets(self, db: Connection) -> list[Bet]:
        return [each for each in earlier(db, self.row, Bet) if each.plan == self.plan]

    def begin(self, db: Connection) -> None:
        for bet in self.bets(db):
            bet.reveal(db)
            bet.save(db)

    def bet(self, db: Connection) -> Bet:
        """The latest such bet with any votes. If the bet was skipped, one that nobody voted in."""
        skipped = Bet(self.row._replace(state='{"stage": "answer"}'))
        return next((each for each in self.bets(db) if each.votes_in(db)), skipped)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        return self.bet(db).phones(db, room)

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        return self.bet(db).projector(db, students)
