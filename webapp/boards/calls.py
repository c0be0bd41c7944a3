"""The words of boards on which advisors speak, and the learner then makes one of two calls."""

import math
from itertools import compress

from game.records import Move, Position, Round
from game.solver import OptimalDeterministic
from webapp.boards.base import Ending, Presenter
from webapp.boards.cast import ADVISORS, Character
from webapp.drawing.numbers import amount, counted, percent
from webapp.drawing.words import listed

TROUPES = {"optimist-and-pessimist": ("Optimist", "Pessimist")}
WHY_IT_STOPS = {
    "elimination": "Each mistake clears at least one switch for good, so {n} switches allow {n}.",
    "halving": "Each mistake removes half or more of those it trusts. "
    "Starting from {n}, that can happen only {bound}.",
    "iterated-majority": "Whenever it forgives everyone it forgets all it knew, "
    "and you can fool it all over again.",
    "weighted-majority": "At each mistake, half of the weight or more is cut down, "
    "until the advisor you must protect outweighs all the rest.",
    "optimal-deterministic": "It always makes the call that leaves you least if it is wrong. "
    "Nobody gets more than {most} from it, and no deterministic learner gives up fewer.",
}


class CallsPresenter(Presenter):
    noun = "advisor"
    outcomes = "down", "up"
    event = "the market went"

    @property
    def cast(self) -> tuple[Character, ...]:
        names = TROUPES.get(self.setup.script or "", ADVISORS)[: self.setup.experts]
        others = range(len(names) + 1, self.setup.experts + 1)
        crowd = (Character(f"Advisor {number}", "crowd") for number in others)
        return *(Character(name, name.lower()) for name in names), *crowd

    @property
    def choices(self) -> tuple[str, ...]:
        return self.outcomes

    def happened(self, latest: Round, position: Position) -> str:
        call, outcome = (
            self.outcomes[latest.choice],
            f"{self.event} {self.outcomes[latest.label or 0]}",
        )
        if self.board.seat == "learner":
            verdict = "That is a mistake" if latest.paid else "That is right"
            return f"{self.player.name.capitalize()} called {call} and {outcome}. {verdict}!"
        if self.learner.randomized:
            risk = f"Its chance of being wrong was {percent(latest.expected)}"
            return f"{outcome.capitalize()}. {risk}, and it drew {call}."
        verdict = "That is a mistake!" if latest.paid else "It was right."
        restarted = self.setup.learner == "iterated-majority" and any(latest.costs)
        if restarted and not self.board.memory(position).any():
            verdict += " Nobody is left, so all are forgiven."
        return f"It said {call} and {outcome}. {verdict}"

    def instruction(self, move: Move) -> str:
        names = [character.name for character in self.cast]
        up = list(compress(names, move.advice or ()))
        speakers = "everyone" if up == names else f"only {listed(up)}" if up else "nobody"
        return f"have {speakers} say up, and send the market {self.outcomes[move.label or 0]}"

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        if not latest.paid:
            return "That is no mistake yet, but it changes the weights so that more will follow."
        if self.setup.learner == OptimalDeterministic.name:
            return "Of the splits that fool it, this leaves you the most for later."
        weights = self.learner.weights(self.board.memory(before))
        share = float(weights @ latest.costs / weights.sum())
        if math.isclose(share, 0.5):
            return (
                "On a tie it says down, so it is wrong, although only half of the weight is wrong."
            )
        if math.isclose(share, 1):
            return "It must follow a unanimous vote, and your budget allows everyone to be wrong."
        return f"Then {percent(share)} of the weight is wrong, which is enough to win the vote."

    def ending(self, position: Position) -> Ending:
        if not self.board.counts_mistakes:
            return super().ending(position)
        bound, what = self.referee.bound(position) or 0, "The rounds have run out."
        if self.board.exhausted(position):
            what = f"{self.dead_end(position)} Nothing more can be forced.".lstrip()
        if position.cost >= int(bound):
            what += " Its guarantee allows no more than you got."
        why = WHY_IT_STOPS.get(self.setup.learner, self.learner.idea)
        why = why.format(n=self.setup.experts, bound=counted(bound, "time"), most=amount(bound))
        face = "imp-happy" if 2 * position.cost >= int(bound) else "imp"
        face = face if position.cost else "imp-oops"
        return Ending(face, f"You forced {counted(position.cost, 'mistake')}", what, why)

    def dead_end(self, position: Position) -> str:
        """Why a game for mistakes is over, which can be a surprise after one move."""
        return ""
