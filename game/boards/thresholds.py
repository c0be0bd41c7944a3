from typing import ClassVar

from game.boards.base import History
from game.boards.level import NO_EPSILON, PLENTY, Level
from game.boards.prediction import MistakeBoard, checked_label
from game.records import Bits, Deal, Move, Position, Round, Setup
from game.search.closed_forms import on_a_number_line
from game.vocabulary import UP, Refusal


class ThresholdsBoard(MistakeBoard):
    """The adversary picks a point from 1 to n − 1 and its label. Some threshold must fit them all.

    Expert k is the threshold between k and k + 1, and says 1 at every point above it.
    """

    move_fields = "point", "label"
    searches: ClassVar = {"halving": on_a_number_line}
    levels = (
        Level(
            "thresholds",
            "cat",
            "The fussy cat",
            "It goes out only when it is warm enough. Keep Halving guessing how warm.",
            Setup("thresholds", "halving", 16, PLENTY, budget=0),
            NO_EPSILON,
        ),
    )

    @property
    def points(self) -> range:
        return range(1, self.setup.experts)

    def advice_at(self, point: int) -> Bits:
        return tuple(int(point > threshold) for threshold in range(self.setup.experts))

    def drafted(self, draft: Move | None, latest: Round | None) -> Bits:
        if draft and draft.point is not None and draft.point in self.points:
            return self.advice_at(draft.point)
        return (latest and latest.advice) or self.advice_at(1)

    def judge(self, position: Position, move: Move, history: History) -> Deal:
        if move.point is None or move.point not in self.points:
            raise Refusal(f"Choose a temperature from 1° to {self.points[-1]}°.")
        label, fitting = checked_label(move), fitting_thresholds(position)
        if label == UP and move.point <= fitting[0]:
            raise Refusal(
                f"The cat stayed in at {fitting[0]}°, so it cannot go out at {move.point}°."
            )
        if label != UP and move.point > fitting[-1]:
            raise Refusal(
                f"The cat went out at {fitting[-1] + 1}°, so it cannot stay in at {move.point}°."
            )
        return Deal(advice=self.advice_at(move.point), label=label)

    def move_in(self, played: Round) -> Move:
        return Move(label=played.label, point=sum(played.advice or ()))

    def exhausted(self, position: Position) -> bool:
        return len(fitting_thresholds(position)) == 1


def fitting_thresholds(position: Position) -> list[int]:
    return [threshold for threshold, total in enumerate(position.totals) if total == 0]
