"""The duel's words. They are about a `Bout`, so a room's duels have them too."""

from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from game.boards.duel import Bout, DuelBoard, DuelTurn
from game.records import Position, Round, Totals
from webapp.boards.base import Aim, Ending, ShownScore
from webapp.boards.cast import PlayerWords
from webapp.boards.roads import ROADS, RoadsPresenter
from webapp.drawing import charts
from webapp.drawing.numbers import amount, counted


class DuelSoFar(NamedTuple):
    bout: Bout
    drives: bool  # in the coming round


class DuelPresenter(RoadsPresenter):
    board: DuelBoard

    def goal(self) -> str:
        return (
            "Get stuck in fewer jams than your opponent. You both choose unseen, and swap seats "
            "halfway."
        )

    def sentence(self, latest: Round | None, position: Position) -> str:
        bout, drives = self.details(position)
        return told(bout.latest, None if position.over else drives)

    def details(self, position: Position) -> DuelSoFar:
        return DuelSoFar(self.board.bout(position), self.board.is_first_half(position.played + 1))

    def chart(self, position: Position) -> Markup:
        turns, lines = self.board.bout(position).turns, []
        for label, colour, drives in ("Robot", "adversary", False), (self.who, "learner", True):
            jams = accumulate((t.is_caught and t.drives == drives for t in turns), initial=0)
            lines.append(charts.Line(label, colour, list(enumerate(jams))))
        return charts.over_rounds(lines, self.setup.rounds)

    def score(self, totals: Totals) -> ShownScore:
        lead = self.board.score(totals)
        return ShownScore(lead, "lead in jams", True, amount(lead))

    def aim(self) -> Aim:
        asks = "Their lead over the robot, in jams, must reach this percentage of the rounds."
        return Aim(asks, 5, self.setup.rounds, "a final lead of {target} or more", is_count=True)

    def ending(self, position: Position) -> Ending:
        return ending_of(self.board.bout(position))

    def history(self, played: Round, player: PlayerWords) -> dict[str, object]:
        return {
            "Seat": self.cells(played)["seat"],
            "Your road": ROADS[played.choice],
            "The robot’s road": ROADS[played.detail.road],
        }

    def cells(self, played: Round) -> dict[str, object]:
        seat = "driver" if self.board.is_first_half(played.number) else "jammer"
        return {"seat": seat, "robots_road": played.detail.road}


def told(turn: DuelTurn | None, drives: bool | None) -> str:
    """A sentence on the last round, and on the seat in the coming one if that is new."""
    seat = "You drive. Which road will be clear?" if drives else "You jam. Where will they drive?"
    if turn is None:
        return seat
    mine, theirs = ROADS[turn.mine], ROADS[turn.theirs]
    they = "The robot" if turn.robot_for_them else "They"
    if turn.drives:
        result = "drove into it!" if turn.is_caught else f"got by on {mine}."
        said = f"{they} jammed {theirs}, and you {result}"
    elif turn.is_caught:
        said = f"{they} drove into your jam on {mine}!"
    else:
        said = f"{they} got by on {theirs}."
    if turn.robot_for_me:
        said = f"The robot moved for you. {said}"
    return said if drives in (None, turn.drives) else f"{said} Now you swap seats."


def ending_of(bout: Bout) -> Ending:
    mine, theirs = bout.jams
    what = f"You got stuck in {counted(mine, 'jam')}, and your opponent in {theirs}."
    if mine == theirs:
        return Ending("signpost", "It is a draw", what)
    return (
        Ending("trophy", "You win", what)
        if mine < theirs
        else Ending("imp-happy", "You lose", what)
    )
