import math
from itertools import compress

from game.records import Move, Position, Round
from webapp.boards.base import Ending
from webapp.boards.calls import MistakePresenter
from webapp.drawing.numbers import counted, percent
from webapp.drawing.words import listed


class AdvicePresenter(MistakePresenter):
    opening = "Set what each advisor says and watch the vote. Then move the market."

    def goal(self) -> str:
        budget = self.setup.budget
        kept = f"within {counted(budget, 'mistake')}" if budget else "perfect"
        if self.setup.endless:
            return f"{self.learner.idea} Keep one advisor {kept}."
        return f"Fool {self._opponent} as often as you can, while one advisor stays {kept}."

    def ending(self, position: Position) -> Ending:
        if not position.state:
            return super().ending(position)
        what = f"You could repeat your moves from round {position.state} on, again and again."
        why = "They leave the weights in the same proportions, and one advisor is never wrong."
        return Ending("imp-happy", "You can fool it for ever", what, why)

    def instruction(self, move: Move) -> str:
        up = tuple(compress(self.names, move.advice or ()))
        speakers = "nobody"
        if up:
            speakers = "everyone" if up == self.names else f"only {listed(up)}"
        return f"have {speakers} say up, and send the market {self.choices[move.label or 0]}"

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        if not latest.paid:
            return "That is no mistake yet, but it changes the weights so that more will follow."
        if self.learner.is_perfect:
            return "Of the splits that fool it, this leaves you the most for later."
        weights = self.learner.weights(self.board.memory(before))
        share = float(weights @ latest.costs / weights.sum())
        if math.isclose(share, 0.5) and not self.setup.changes_a_rule:
            ignored = "" if weights.all() else "Dropped advisors have no vote. "
            return f"{ignored}It says down on a tie, so only half of the weight need be wrong."
        if math.isclose(share, 1):
            return "It must follow a unanimous vote, and your budget allows everyone to be wrong."
        return f"Then {percent(share)} of the weight is wrong, which is enough to win the vote."

    def dead_end(self, position: Position) -> str:
        return f"It now follows {self._best_name(position)}, who must stay right."
