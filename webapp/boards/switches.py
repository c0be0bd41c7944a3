from itertools import groupby

from game.records import Bits, Move, Position, Round
from webapp.boards.calls import MistakePresenter
from webapp.boards.cast import Character, numbered
from webapp.drawing.numbers import counted
from webapp.drawing.words import listed


class SwitchesPresenter(MistakePresenter):
    noun = "rule"
    opening = "Flip some switches and hear its guess. Then say what the lamp does."
    choices = "off", "on"
    event = "the lamp was"
    experts_title = "Switches"
    headings = "Switches on", "Lamp"

    @property
    def cast(self) -> tuple[Character, ...]:
        return numbered("Switch", self.setup.experts)

    def goal(self) -> str:
        return (
            f"Make {self._opponent} guess wrong as often as you can. "
            "Some wiring must fit all your answers."
        )

    def given(self, played: Round) -> str:
        return runs_in(played.advice or ())

    def instruction(self, move: Move) -> str:
        on = move.advice or ()
        flipped = f"turn on only {runs_in(on)}" if any(on) else "leave every switch off"
        return f"{flipped}, and say the lamp is {self.choices[move.label or 0]}"

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        cleared = self.board.memory(before).sum() - self.board.memory(after).sum()
        return f"It guesses on and is wrong, and that clears only {counted(cleared, 'suspect')}."

    def dead_end(self, position: Position) -> str:
        return "No suspect is left in doubt."


def runs_in(example: Bits) -> str:
    """The switches that are on, in words.

    >>> runs_in((1, 1, 1, 0, 1)), runs_in((0, 1)), runs_in((0, 0))
    ('switches 1–3 and 5', 'switch 2', 'no switch')
    """
    runs = (list(run) for is_on, run in groupby(enumerate(example, 1), lambda s: s[1]) if is_on)
    words = ["–".join(map(str, sorted({run[0][0], run[-1][0]}))) for run in runs]
    noun = "switches" if sum(example) > 1 else "switch"
    return f"{noun} {listed(words)}" if words else "no switch"
