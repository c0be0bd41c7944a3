from game.boards.thresholds import fitting_thresholds
from game.records import Move, Position, Round
from webapp.boards.calls import MistakePresenter
from webapp.boards.cast import Character
from webapp.drawing.numbers import counted

DOINGS = ("stay in", "go out")
DEEDS = ("stayed in", "went out")


class ThresholdsPresenter(MistakePresenter):
    """Presents the points as temperatures, and the label as whether a cat goes out."""

    noun = "threshold"
    opening = "Pick a temperature and hear its guess. Then decide what the cat does."
    choices = "in", "out"
    headings = "Temperature", "Cat"

    @property
    def cast(self) -> tuple[Character, ...]:
        return tuple(Character(f"{each + 0.5}°") for each in range(self.setup.experts))

    def goal(self) -> str:
        return "You are the cat, and go out only above some temperature. Keep Halving guessing."

    def given(self, played: Round) -> str:
        return f"{self.board.move_in(played).point}°"

    def happened(self, latest: Round, position: Position) -> str:
        verdict = "That is a mistake!" if latest.paid else "It was right."
        left = counted(len(fitting_thresholds(position)), "threshold")
        deed = DEEDS[latest.label or 0]
        return f"At {self.given(latest)} the cat {deed}. {verdict} That leaves {left}."

    def instruction(self, move: Move) -> str:
        return f"pick {move.point}° and {DOINGS[move.label or 0]}"

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        were, left = (len(fitting_thresholds(each)) for each in (before, after))
        return f"It is wrong, and {left} of the {were} thresholds still fit for later rounds."

    def dead_end(self, position: Position) -> str:
        return f"It now knows that the threshold is {fitting_thresholds(position)[0]}.5°."
