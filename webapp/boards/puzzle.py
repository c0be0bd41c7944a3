from typing import NamedTuple

from game.boards import puzzle
from game.records import Position, Totals
from webapp.boards.advice import AdvicePresenter
from webapp.boards.base import Ending, ShownScore
from webapp.boards.calls import CallsPresenter
from webapp.drawing.numbers import amount, counted
from webapp.drawing.words import unbroken


class Allowance(NamedTuple):
    formula: str
    allowed: float


class PuzzlePresenter(CallsPresenter):
    board: puzzle.PuzzleBoard
    opening = AdvicePresenter.opening

    def goal(self) -> str:
        claim = unbroken(self.board.claim.formula)
        return (
            f"Somebody claims “{claim}” for {self.learner.title}, "
            f"here with n = {self.setup.experts}. Prove them wrong."
        )

    def ending(self, position: Position) -> Ending:
        claim = self.board.claim
        what = (
            f"With OPT = {amount(position.best)}, the claim “{unbroken(claim.formula)}” allows "
            f"{counted(self.board.allowed(position.best), 'mistake')}. "
            f"You forced {amount(position.cost)}."
        )
        if self.board.exhausted(position):
            why = f"{claim.flaw} The true bound is {unbroken(self.learner.guarantee)}."
            return Ending("trophy", "You broke it", what, why)
        why = "It is false all the same. Remember that a tied vote says down."
        return Ending("imp-oops", "The claim survived this time", what, why)

    def details(self, position: Position) -> Allowance:
        return Allowance(self.board.claim.formula, self.board.allowed(position.best))

    def score(self, totals: Totals) -> ShownScore:
        excess = self.board.score(totals)
        return ShownScore(excess, "mistakes beyond the claim", True, amount(excess))
