from dataclasses import replace

from game.boards.base import Board, History
from game.boards.level import FTL, NO_EPSILON, RWM, Level
from game.records import Position, Round, Setup


def commute(opponent: str, rounds: int) -> Setup:
    return Setup("routes", RWM, 4, rounds, script=opponent, rivals=(FTL,))


class RoutesBoard(Board):
    """The learner picks a road, whose traffic is fixed already."""

    seat = "learner"
    predicts = False
    levels = (
        Level(
            "commute",
            "driver",
            "The morning commute",
            "Pick a road to campus each day. One of them is usually quicker.",
            commute("steady", 10),
        ),
        Level(
            "commute-shifting",
            "signpost",
            "Roadworks ahead",
            "The best road will not stay the best. When do you give up on it?",
            commute("shifting", 20),
        ),
        Level(
            "commute-crowded",
            "neighbour",
            "Everyone has a satnav",
            "The other drivers also know which road has been best. Where will you go?",
            commute("satnav", 12),
        ),
        Level(
            "commute-adaptive",
            "cabbie",
            "The town is watching",
            "The traffic studies your habits, and waits where it expects you.",
            commute("adaptive", 20),
        ),
        Level(
            "commute-adahedge",
            "robot-happy",
            "No dial to set",
            "Commute beside AdaHedge, which chooses its own learning rate as it goes.",
            Setup("routes", "adahedge", 4, 15, script="steady", rivals=(RWM, FTL)),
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
        ),
        Level(
            "fog",
            "driver",
            "Fog",
            "You see only the road you take, and so does Exp3. Will you explore, or stay?",
            Setup("routes", "exp3", 3, 20, script="steady", rivals=(RWM,), fog=True),
            settings=NO_EPSILON,
        ),
    )

    def settle(self, position: Position, latest: Round, history: History) -> Position:
        if not self.setup.fog:
            return position
        tried = list(position.tried or [(0, 0.0)] * self.setup.experts)
        times, paid = tried[latest.choice]
        tried[latest.choice] = times + 1, paid + latest.paid
        return replace(position, tried=tuple(tried))
