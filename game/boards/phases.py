import math
from collections.abc import Iterator, Sequence

import numpy as np

from game.boards.abilities import WithQuantities
from game.boards.level import NO_EPSILON, Level
from game.boards.traffic import TrafficBoard
from game.learners.doubling import lengths_in
from game.quantities import Moment
from game.records import Round, Setup


class PhasesBoard(TrafficBoard, WithQuantities):
    """Traffic, against a learner that is never told how long the game will be."""

    levels = (
        Level(
            "jam-doubling",
            "robot-dice",
            "No end in sight",
            "It is never told how long the game is, so it keeps doubling its guess. Jam it.",
            Setup("phases", "doubling", 2, 15, whole_costs=True),
            NO_EPSILON,
        ),
    )

    def quantities(self, rounds: Sequence[Round]) -> Iterator[Moment]:
        for played in range(len(rounds) + 1):
            lengths = lengths_in(played)
            phases = [rounds[length - 1 : min(2 * length - 1, played)] for length in lengths]
            bests = [float(np.sum([r.costs for r in each], axis=0).min()) for each in phases]
            paid = [sum(r.expected for r in each) for each in phases]
            latest = {"L": lengths[-1], "R_phase": paid[-1] - bests[-1]} if played else {}
            yield latest | {
                "phases": len(lengths),
                "roots": sum(map(math.sqrt, lengths)),
                "OPT_sum": sum(bests),
                "R_sum": sum(paid) - sum(bests),
            }
