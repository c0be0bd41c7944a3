"""The two stories, one for each lecture."""

from typing import NamedTuple

from webapp.study.story.chapter import AnyChapter
from webapp.study.story.chapters import (
    claims,
    dice,
    fallible,
    perfect,
    square_root,
    uses,
    warm_up,
)


class Story(NamedTuple):
    number: int
    title: str
    chapters: list[AnyChapter]
    farewell: str  # the robot's
    encores: list[str]  # levels


STORIES = (
    Story(
        1,
        "Learning with no assumptions",
        [  # Each one breaks the winner of the one before.
            warm_up.Unpredictable(),
            warm_up.RegretChapter(),
            perfect.EliminationChapter(),
            perfect.HalvingChapter(),
            fallible.Iterated(),
            fallible.Weighted(),
            claims.ThirdSeat(),
            fallible.FactorOfTwo(),
            dice.Randomize(),
            dice.Tune(),
            claims.TemptingBound(),
        ],
        "Keep every advisor, and trust each one by its record. Change your mind gently, and "
        "roll dice. Then even an imp cannot leave you far behind the best advisor.",
        ["boss", "peek", "jam-dice", "commute-adaptive"],
    ),
    Story(
        2,
        "What no regret buys",
        [
            square_root.LowerBound(),
            square_root.DoublingTrick(),
            uses.WinnowChapter(),
            uses.MinimaxChapter(),
            uses.Boosting(),
        ],
        "Nobody beats √T, but that is enough. With one rule for weights I find the switches "
        "that matter, solve a game, and turn poor cuts into a perfect vote.",
        ["duel", "winnow-two", "boosting-island", "minimax"],
    ),
)
CHAPTERS = {chapter.slug: chapter for story in STORIES for chapter in story.chapters}
STORY_OF = {chapter: story for story in STORIES for chapter in story.chapters}
FIRST = STORIES[0].chapters[0]
