from game.boards.abilities import Attackable, Repeatable, Votable
from game.boards.level import FIXED_EXPERTS, RWM, WITH_EPSILON, WM, Level
from game.boards.prediction import PredictionBoard
from game.records import Move, Position, Setup
from game.seats import odds_of_choices
from game.vocabulary import DOWN, UP


class LabelsBoard(PredictionBoard, Attackable, Votable, Repeatable):
    """The advisors speak for themselves, and the adversary says what the market did."""

    seat = "adversary"
    ballot = Move(label=DOWN), Move(label=UP)
    levels = (
        Level(
            "optimist-pessimist",
            "optimist",
            "The optimist and the pessimist",
            "They never agree. Can Weighted Majority do as well as either?",
            Setup("labels", WM, 2, 20, script="optimist-and-pessimist"),
            FIXED_EXPERTS,
        ),
        Level(
            "optimist-pessimist-randomized",
            "pessimist",
            "Now it rolls dice",
            "The same two advisors now face Randomized Weighted Majority. "
            "Does your trick still work?",
            Setup("labels", RWM, 2, 20, script="optimist-and-pessimist"),
            FIXED_EXPERTS,
        ),
        Level(
            "market-maker",
            "imp",
            "Move the market",
            "The advisors speak for themselves. You decide who was right.",
            Setup("labels", WM, 4, 12, script="townsfolk"),
            WITH_EPSILON,
        ),
    )

    def attack(self, position: Position) -> Move:
        advice = position.deal.advice
        if advice and position.peeked is not None:
            return Move(label=1 - advice[position.peeked])
        down, up = odds_of_choices(self.learner, self.memory(position), advice)
        return Move(label=DOWN if up > down else UP)
