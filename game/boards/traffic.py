from functools import partial
from typing import ClassVar

import numpy as np

from game.boards.abilities import Attackable, Repeatable, Solvable, Votable
from game.boards.level import FTL, NO_EPSILON, RWM, WITH_EPSILON, Level
from game.learners import Chooser
from game.records import Move, Position, Round, Setup
from game.search.closed_forms import against_the_leader
from game.search.optimal import Minimax
from game.search.plans import jamming, ones
from game.search.roads import against_randomized, minimax_play

jams = partial(Setup, "traffic", whole_costs=True)


class TrafficBoard(Solvable, Attackable, Votable, Repeatable):
    """The adversary sets the cost of every road."""

    seat = "adversary"
    verb = "jammed"
    searches: ClassVar = {
        RWM: against_randomized,
        FTL: against_the_leader,
        Minimax.name: lambda rest, work: minimax_play(rest.totals, rest.left, work),
    }
    levels: ClassVar[tuple[Level, ...]] = (
        Level(
            "jam-leader",
            "robot",
            "Jam the leader",
            "Follow the Leader takes the best road so far. You choose which road jams.",
            jams(FTL, 2, 10),
            NO_EPSILON,
            opponent="The leader",
        ),
        Level(
            "jam-dice",
            "robot-dice",
            "Jam the dice",
            "You see the odds of Randomized Weighted Majority, but never its draw.",
            jams(RWM, 3, 10),
            WITH_EPSILON,
            opponent="The dice",
        ),
        Level(
            "peek",
            "imp-happy",
            "Peek at the dice",
            "You may cheat, and see the draw before you jam a road. What is the guarantee worth "
            "now?",
            jams(RWM, 4, 20, peek=True),
            WITH_EPSILON,
        ),
        Level(
            "minimax",
            "robot-dice",
            "The last word",
            "The minimax learner has dice and a plan. Try anything. Then try something else.",
            jams("minimax", 2, 10),  # with more roads, a move would wait for its search
        ),
        Level(
            "jam-adahedge",
            "imp",
            "Jam AdaHedge",
            "It follows the leader until that hurts. Each trap makes it more careful.",
            jams("adahedge", 3, 15),
            NO_EPSILON,
            opponent="AdaHedge",
        ),
        Level(
            "jam-fixed-share",
            "imp-happy",
            "Jam Fixed Share",
            "It never quite gives up on a road. Make it pay for forgiving.",
            jams("fixed-share", 3, 20, alpha=0.1, switches=2),
            WITH_EPSILON,
            opponent="Fixed Share",
        ),
        Level(
            "jam-exp3",
            "robot-dice",
            "Jam Exp3",
            "It learns only from the road it takes. What can you hide from it?",
            jams("exp3", 3, 20),
            NO_EPSILON,
            opponent="Exp3",
        ),
        Level(
            "traffic-leader",
            "cabbie",
            "Any traffic: the leader",
            "Set each road anywhere from clear to jammed, against Follow the Leader.",
            Setup("traffic", FTL, 2, 10),
            NO_EPSILON,
            opponent="The leader",
        ),
        Level(
            "traffic-randomized",
            "signpost",
            "Any traffic: the dice",
            "Set each road anywhere from clear to jammed, against Randomized Weighted Majority.",
            Setup("traffic", RWM, 3, 10),
            WITH_EPSILON,
            opponent="The dice",
        ),
    )

    @property
    def has_routines(self) -> bool:
        return self.setup.whole_costs and not (self.setup.peek or self.setup.claim)

    def number_of(self, played: Round) -> int:
        # One bit for each road, set if it was jammed.
        return sum(1 << road for road in ones(played.costs))

    def move_numbered(self, number: int) -> Move:
        return Move(costs=tuple(float(number >> road & 1) for road in range(self.choices)))

    @property
    def ballot(self) -> tuple[Move, ...]:
        """The moves that jam one road and leave the others clear."""
        by_vote = self.setup.whole_costs and not self.setup.peek
        return tuple(jamming([road], self.choices) for road in range(self.choices) if by_vote)

    def attack(self, position: Position) -> Move:
        """Jam the likeliest roads until they hold half the odds, or the drawn one if known."""
        assert isinstance(self.learner, Chooser)
        odds = self.learner.odds(self.memory(position))
        likeliest = np.argsort(-odds, kind="stable")
        enough = int(odds[likeliest].cumsum().searchsorted(0.5 - 1e-9)) + 1
        roads = likeliest[:enough] if position.peeked is None else [position.peeked]
        return jamming(roads, self.choices)
