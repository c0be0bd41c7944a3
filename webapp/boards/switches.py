from game.records import Move, Position, Round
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

    @property
    def cast(self) -> tuple[Character, ...]:
        return numbered("Switch", self.setup.experts)

    def goal(self) -> str:
        return (
            f"Make {self._opponent} guess wrong as often as you can. "
            "Some wiring must fit all your answers."
        )

    def instruction(self, move: Move) -> str:
        on = [str(number) for number, flag in enumerate(move.advice or (), 1) if flag]
        noun = "switches" if len(on) > 1 else "switch"
        flipped = f"turn on only {noun} {listed(on)}" if on else "leave every switch off"
        return f"{flipped}, and say the lamp is {self.choices[move.label or 0]}"

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        cleared = self.board.memory(before).sum() - self.board.memory(after).sum()
        return f"It guesses on and is wrong, and that clears only {counted(cleared, 'suspect')}."

    def dead_end(self, position: Position) -> str:
        return "No suspect is left in doubt."
