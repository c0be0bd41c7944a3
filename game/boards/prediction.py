"""Games in which each expert advises one of two calls, and a label then says what happened."""

from collections.abc import Iterable
from typing import ClassVar

from game.adversaries import Scene, Script
from game.boards.abilities import Solvable
from game.boards.base import Board, History, check_costs
from game.claims import allowed_by
from game.learners import Learner, Voter
from game.records import RIGHT_OR_WRONG, Bits, Deal, Move, Numbers, Position, Round, Totals
from game.search.plans import Examples, ones
from game.vocabulary import DECIMALS, DOWN, UP, Refusal


class PredictionBoard(Board):
    """The learner makes one of the two calls. An expert pays for the call that it advised."""

    losses: ClassVar[tuple[Numbers, Numbers]] = RIGHT_OR_WRONG  # by label, and then by call
    choices = 2

    @property
    def move_fields(self) -> tuple[str, ...]:
        if self.seat == "learner":
            return ("choice",)
        return ("label",) if self.setup.script else ("advice", "label")

    def check(self, algorithms: Iterable[Learner]) -> None:
        check_costs(*self.losses)
        for each in algorithms:
            if isinstance(each, Voter) and self.losses != RIGHT_OR_WRONG:
                raise Refusal(f"{each.title} can play only where every mistake costs 1.")

    def deal(self, script: Script, scene: Scene) -> Deal:
        return script.market(scene)

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        advice = position.deal.advice or move.advice or ()
        if len(advice) != self.setup.experts or not set(advice) <= {DOWN, UP}:
            raise Refusal(f"Give each of the {self.setup.experts} experts a 0 or a 1.")
        return Deal(advice=advice, label=checked_label(move))

    def choice_costs(self, deal: Deal) -> Numbers:
        return self.losses[deal.label or 0]

    def move_in(self, played: Round) -> Move:
        return Move(label=played.label, advice=played.advice)

    def drafted(self, draft: Move | None, latest: Round | None) -> Bits:
        """The advice on the board, where the player writes it and has not yet moved."""
        return (draft and draft.advice) or (DOWN,) * self.setup.experts


class MistakeBoard(PredictionBoard, Solvable):
    """The adversary writes the advice and the label, and scores the learner's mistakes."""

    seat = "adversary"

    def score(self, totals: Totals) -> float:
        claim = self.setup.claim
        if claim and claim.scored:
            return round(totals.cost - allowed_by(claim, self.setup.experts, totals.best), DECIMALS)
        return totals.cost


class DisjunctionBoard(MistakeBoard):
    """The advice is a row of switches, and an OR of some of them must fit every label."""

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        deal = super().judge(position, move, history)
        if deal.label == UP and not ones(deal.advice):
            raise Refusal("With every switch off, no wiring can light the lamp.")
        return deal

    def examples(self, history: Iterable[Round | Deal]) -> Examples:
        return frozenset((ones(each.advice), each.label) for each in history)


def checked_label(move: Move) -> int:
    if move.label not in (DOWN, UP):
        raise Refusal("Choose one of the two outcomes.")
    return move.label
