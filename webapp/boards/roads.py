"""The words of boards on which the learner follows one expert, and pays that expert's cost."""

from game.records import Position
from webapp.boards.base import Ending, Presenter
from webapp.boards.cast import Character, numbered
from webapp.drawing.numbers import counted

ROADS = ("Lake Road", "Main Street", "Hill Pass", "Old Bridge", "Orchard Way", "Ring Road")


class RoadsPresenter(Presenter):
    noun = "road"
    headings = "Traffic", ""

    @property
    def cast(self) -> tuple[Character, ...]:
        """The roads, which have only numbers if there are more than the map has names for."""
        count = self.setup.experts
        if count > len(ROADS):
            return numbered("Route", count)
        return tuple(map(Character, ROADS[:count]))

    def promise(self, position: Position) -> str:
        """The usual words, unless the learner is a bandit, whose guarantee is only an average."""
        if not self.learner.bandit:
            return super().promise(position)
        regret = self.learner.average_bound(self.setup.experts, 0, self.setup.rounds) or 0
        said = (
            f"Over {counted(self.setup.rounds, 'round')} that allows an average regret of "
            f"{self.units.gap(regret)}. One run may pass it"
        )
        if self.board.seat == "adversary":
            return f"{said}, and it does not cover traffic that you set as you watch."
        return f"{said}."

    def ending(self, position: Position) -> Ending:
        ending, best, script = super().ending(position), position.switching, self.referee.script
        if best is not None:
            what = (
                f"{ending.what} The best plan with up to {counted(self.setup.switches, 'switch')} "
                f"cost {self.units.gap(best)}, "
                f"and against that the regret is {self.units.regret(position.cost, best)}."
            )
            why = "It keeps a little weight on every road, ready for a change that may never come."
            return ending._replace(what=what, why=script.idea if script else why)
        if self.learner.bandit:
            why = (
                "It learned only from the roads that it drew, so the same traffic "
                "could give it other odds, and you another score."
            )
            return ending._replace(why=why)
        return ending
