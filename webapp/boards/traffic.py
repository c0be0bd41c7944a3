from itertools import compress

from game.records import Move, Position, Round
from webapp.boards.base import Ending, SolvablePresenter
from webapp.boards.roads import RoadsPresenter
from webapp.drawing.numbers import amount
from webapp.drawing.words import listed


class TrafficPresenter(RoadsPresenter, SolvablePresenter):
    opening = "Set the traffic on each road, then let it drive."

    def sentence(self, latest: Round | None, position: Position) -> str:
        if latest or not self.setup.whole_costs:
            return super().sentence(latest, position)
        return "A jammed road costs 1, and a clear one 0. Where will you put the jam?"

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        pays = "expects to pay" if self.learner.randomized else "pays"
        said = f"It {pays} {amount(latest.expected)}"
        if after.best == before.best:
            return f"{said}, and the best road’s total does not rise."
        return f"{said}. The best road pays too, but the race stays close for later rounds."

    def instruction(self, move: Move) -> str:
        costs = move.costs or ()
        if not set(costs) <= {0, 1}:
            return f"set the traffic to {listed([amount(cost) for cost in costs])}"
        jammed = list(compress(self.choices, costs))
        return f"jam {listed(jammed)}" if jammed else "leave every road clear"

    def ending(self, position: Position) -> Ending:
        if not self.learner.is_perfect or self.setup.experts > 2:
            return super().ending(position)
        plans = f"{2**position.played:,}" if position.played <= 20 else "the"
        why = (
            f"Here is the joke: all {plans} ways to jam one road a round score exactly par. "
            "Its odds make your two moves equally good, so nothing you try matters."
        )
        return super().ending(position)._replace(face="robot-dice", why=why)


class PeekingPresenter(TrafficPresenter):
    """The words of a game whose adversary sees the draw.

    The drawn cost is the score here, since odds × costs obeys the bound on every sequence.
    """

    only_with = "peek"
    who = "Learner"

    def goal(self) -> str:
        return "You see its draw before you move. Make it pay more than its guarantee allows."

    def sentence(self, latest: Round | None, position: Position) -> str:
        roads = self.choices
        past = f"It paid {amount(latest.paid)} on {roads[latest.choice]}. " if latest else ""
        if position.peeked is None:
            return past.strip()
        return f"{past}Psst: it has drawn {roads[position.peeked]}{' next' if latest else ''}."

    def promise(self, position: Position) -> str:
        return f"That needs a hidden draw. Its limit would then be {amount(self._cap(position))}."

    def ending(self, position: Position) -> Ending:
        cap = self._cap(position)
        what = (
            f"It paid {amount(position.cost)}, and {self._benchmark(position)}. "
            f"Without peeking, its expected cost is at most {amount(cap)}."
        )
        if position.cost > cap:
            why = (
                "The proof assumes that the costs are set before the draw. Dice that you can see "
                "protect nothing."
            )
            return Ending("imp-happy", "You broke the guarantee", what, why)
        why = "Jam the road that it has drawn, every round. A short game may still be too short."
        return Ending("imp-oops", "It stayed within the guarantee", what, why)

    def details(self, position: Position) -> int | None:
        return position.peeked

    def _cap(self, position: Position) -> float:
        return self.referee.bound(position) or 0.0
