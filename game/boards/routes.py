from dataclasses import replace
from typing import NamedTuple

from game.boards.base import Board, History
from game.boards.level import FTL, NO_EPSILON, RWM, WITH_EPSILON, Level
from game.records import Position, Round, Setup


class Tried(NamedTuple):
    """What a driver in fog has found out about one road."""

    times: int = 0
    paid: float = 0.0


def commute(opponent: str, rounds: int) -> Setup:
    return Setup("routes", RWM, 4, rounds, script=opponent, rivals=(FTL,))


class RoutesBoard(Board):
    """The learner picks a road, whose traffic is fixed already."""

    seat = "learner"
    State = tuple[Tried, ...]  # only in fog
    levels = (
        Level(
            "commute",
            "driver",
            "The morning commute",
            "Pick a road to campus each day. One of them is usually quicker.",
            commute("steady", 10),
            WITH_EPSILON,
            opponent="Steady",
        ),
        Level(
            "commute-shifting",
            "signpost",
            "Roadworks ahead",
            "The best road will not stay the best. When do you give up on it?",
            commute("shifting", 20),
            WITH_EPSILON,
            opponent="Roadworks",
        ),
        Level(
            "commute-crowded",
            "neighbour",
            "Everyone has a satnav",
            "The other drivers also know which road has been best. Where will you go?",
            commute("satnav", 12),
            WITH_EPSILON,
            opponent="Satnavs",
        ),
        Level(
            "commute-adaptive",
            "cabbie",
            "The town is watching",
            "The traffic studies your habits, and waits where it expects you.",
            commute("adaptive", 20),
            WITH_EPSILON,
            opponent="Watching",
        ),
        Level(
            "commute-adahedge",
            "robot-happy",
            "No dial to set",
            "Commute beside AdaHedge, which chooses its own learning rate as it goes.",
            Setup("routes", "adahedge", 4, 15, script="steady", rivals=(RWM, FTL)),
            WITH_EPSILON,
            opponent="AdaHedge",
        ),
        Level(
            "commute-switching",
            "neighbour",
            "A moving target",
            "Commute beside Fixed Share, and compare yourself with a plan that may change roads.",
            Setup(
                "routes",
                "fixed-share",
                4,
                20,
                script="shifting",
                rivals=(RWM,),
                alpha=0.05,
                switches=1,
            ),
            WITH_EPSILON,
            opponent="Fixed Share",
        ),
        Level(
            "fog",
            "driver",
            "Fog",
            "You see only the road you take, and so does Exp3. Will you explore, or stay?",
            Setup("routes", "exp3", 3, 20, script="steady", rivals=(RWM,), fog=True),
            NO_EPSILON,
        ),
    )

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        if not self.setup.fog:
            return position
        tried = list(tried_in(position))
        times, paid = tried[latest.choice]
        tried[latest.choice] = Tried(times + 1, paid + latest.paid)
        return replace(position, state=tuple(tried))


def tried_in(position: Position) -> tuple[Tried, ...]:
    return position.state or (Tried(),) * len(position.totals)
