from itertools import groupby
from typing import NamedTuple

from pydantic import BaseModel, Field
from werkzeug.datastructures import MultiDict

from game import Elimination
from game.boards import wall
from game.learners.winnow import doublings
from game.records import Move, Position, Round
from game.vocabulary import DOWN
from webapp.boards.base import Ending
from webapp.boards.switches import SwitchesPresenter
from webapp.drawing.numbers import amount, counted
from webapp.drawing.words import listed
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
        alone = (tuple(int(each == switch) for each in range(d)) for switch in switches)
        return [Move(label=DOWN, advice=each) for each in alone] or super().moves_in(form)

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

    def instruction(self, move: Move) -> str:
        return (
            f"turn on only {runs_in(move.advice or ())}, and say the lamp is "
            f"{self.choices[move.label or 0]}"
        )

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
        what = (
            "Nothing more can be forced."
            if self.board.exhausted(position)
            else "The rounds have run out."
        )
        what += f" On the same rounds, Elimination made {rivals}."
        why = (
            f"A wired weight can double only {counted(doublings(d), 'time')}, so Winnow makes at "
            f"most {amount(self.board.bound(0, position.played))} mistakes. "
            f"Elimination can be made wrong {d - r} times."
        )
        return super().ending(position)._replace(what=what, why=why)

    def cells(self, played: Round) -> dict[str, object]:
        return {"on": runs_in(played.advice or ())}


def runs_in(example: tuple[int, ...]) -> str:
    """The switches that are on, in words.

    >>> runs_in((1, 1, 1, 0, 1)), runs_in((0, 1)), runs_in((0, 0))
    ('switches 1–3 and 5', 'switch 2', 'no switch')
    """
    runs = (list(run) for is_on, run in groupby(enumerate(example, 1), lambda s: s[1]) if is_on)
    words = ["–".join(map(str, sorted({run[0][0], run[-1][0]}))) for run in runs]
    noun = "switches" if sum(example) > 1 else "switch"
    return f"{noun} {listed(words)}" if words else "no switch"
