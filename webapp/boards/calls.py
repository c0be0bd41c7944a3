"""The words of boards on which advisors speak, and the learner then makes one of two calls."""

from game.records import Position, Round, Totals
from webapp.boards.base import Aim, Ending, Presenter, ShownScore, SolvablePresenter
from webapp.boards.cast import ADVISORS, Character
from webapp.drawing.numbers import amount, counted, percent

TROUPES = {"optimist-and-pessimist": ("Optimist", "Pessimist")}


class CallsPresenter(Presenter):
    noun = "advisor"
    choices = "down", "up"
    event = "the market went"
    headings = "Advice", "Market"
    _incurred = "made"

    @property
    def cast(self) -> tuple[Character, ...]:
        names = TROUPES.get(self.setup.script or "", ADVISORS)[: self.setup.experts]
        return *(Character(name, name.lower()) for name in names), *super().cast[len(names) :]

    def happened(self, latest: Round, position: Position) -> str:
        call = self.choices[latest.choice]
        outcome = f"{self.event} {self.choices[latest.label or 0]}"
        if self.board.seat == "learner":
            verdict = "That is a mistake" if latest.paid else "That is right"
            return f"{self.player.name.capitalize()} called {call} and {outcome}. {verdict}!"
        if self.learner.randomized:
            risk = f"Its chance of being wrong was {percent(latest.expected)}"
            return f"{outcome.capitalize()}. {risk}, and it drew {call}."
        verdict = "That is a mistake!" if latest.paid else "It was right."
        is_wiped = any(latest.costs) and not self.board.memory(position).any()
        remark = self.learner.fresh_start if is_wiped else ""
        return f"It said {call} and {outcome}. {verdict} {remark}".rstrip()

    def _spent(self, position: Position) -> str:
        return f"made {counted(position.cost, 'mistake')}"


class MistakePresenter(CallsPresenter, SolvablePresenter):
    """The words of boards on which the player forces mistakes."""

    def score(self, totals: Totals) -> ShownScore:
        value, claim = self.board.score(totals), self.setup.claim
        name = "mistakes beyond the claim" if claim and claim.scored else "mistakes forced"
        return ShownScore(value, name, True, amount(value))

    def aim(self) -> Aim:
        asks = "The mistakes that they force must reach this percentage of the number of rounds."
        return Aim(asks, 50, self.setup.rounds, "{target} or more mistakes", is_count=True)

    def ending(self, position: Position) -> Ending:
        bound, what = self.referee.bound(position) or 0, "The rounds have run out."
        if self.board.exhausted(position):
            what = f"{self.dead_end(position)} Nothing more can be forced.".lstrip()
        if position.cost >= int(bound):
            what += " Its guarantee allows no more than you got."
        why = self.learner.limit or self.learner.idea
        why = why.format(n=self.setup.experts, times=counted(bound, "time"), bound=amount(bound))
        face = "imp-happy" if 2 * position.cost >= int(bound) else "imp"
        face = face if position.cost else "imp-oops"
        return Ending(face, f"You forced {counted(position.cost, 'mistake')}", what, why)

    def dead_end(self, position: Position) -> str:
        """Why a game for mistakes is over, which can be a surprise after one move."""
        return ""
