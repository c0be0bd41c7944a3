from typing import NamedTuple

from pydantic import BaseModel, Field
from werkzeug.datastructures import MultiDict

from game import Elimination
from game.boards import wall
from game.learners.winnow import doublings
from game.records import Move, Position, Round
from game.search.plans import misleading
from game.vocabulary import DOWN
from webapp.boards.base import Ending
from webapp.boards.switches import SwitchesPresenter
from webapp.drawing.numbers import amount, counted
from webapp.web.parsing import parsed


class OneByOne(BaseModel):
    """Switches to turn on one at a time, with the lamp off."""

    sweep: str = Field("", pattern=r"^([0-9]{1,2}( [0-9]{1,2}){0,63})?$")


class Wiring(NamedTuple):
    weights: list[int]
    suspects: set[int]  # that may still be wired
    kept: set[int]  # by Elimination
    eliminations_mistakes: float
    spare: list[int]  # those that it keeps, and that could all be ruled out

    def weight_of(self, switches: list[int]) -> int:
        return sum(self.weights[each] for each in switches)


class WallPresenter(SwitchesPresenter):
    board: wall.WallBoard
    opening = "Turn on some switches and hear both guesses. Then say what the lamp does."

    def moves_in(self, form: MultiDict[str, str]) -> list[Move]:
        switches, d = map(int, parsed(OneByOne, form.to_dict()).sweep.split()), self.setup.experts
        return [misleading([each], d, DOWN) for each in switches] or super().moves_in(form)

    def goal(self) -> str:
        wired = "one switch is" if self.setup.relevant == 1 else "two switches are"
        return f"Fool Winnow as often as you can. Only {wired} wired."

    def happened(self, latest: Round, position: Position) -> str:
        if not latest.paid:
            return (
                f"Winnow was right that the lamp was {self.choices[latest.choice]}, so no weight "
                "changes."
            )
        weights = counted(sum(latest.advice or ()), "weight")
        if latest.label == DOWN:
            return f"Winnow gave a false alarm! It sets {weights} to 0."
        return f"Winnow missed the lamp! It doubles {weights}."

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        weight = amount(float(self.board.memory(before) @ (latest.advice or ())))
        if latest.label == DOWN:
            return f"They weigh {weight}, which is enough for a false alarm."
        return f"They weigh only {weight}, so it misses the lamp."

    def details(self, position: Position) -> Wiring:
        rival = position.algorithms[Elimination.name]
        wiring, others = self.board.suspects(position)
        kept = [switch for switch, is_kept in enumerate(rival.memory) if is_kept]
        return Wiring(
            list(map(int, self.board.weights(position))),
            {*wiring, *others},
            set(kept),
            rival.expected,
            [each for each in kept if each not in wiring and not self.setup.claim],
        )

    def ending(self, position: Position) -> Ending:
        d, r = self.setup.experts, self.setup.relevant
        rivals = counted(self.details(position).eliminations_mistakes, "mistake")
        ending = super().ending(position)
        why = (
            f"A wired weight can double only {counted(doublings(d), 'time')}, so Winnow makes at "
            f"most {amount(self.board.bound(0, position.played))} mistakes. "
            f"Elimination can be made wrong {d - r} times."
        )
        what = f"{ending.what} On the same rounds, Elimination made {rivals}."
        return ending._replace(what=what, why=why)

    def dead_end(self, position: Position) -> str:
        return ""

    def cells(self, played: Round) -> dict[str, object]:
        return {"on": self.given(played)}
