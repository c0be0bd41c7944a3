"""The two stories, one for each lecture."""

from itertools import pairwise
from typing import NamedTuple

from webapp.study.story.chapter import AnyChapter, Speech
from webapp.study.story.chapters import (
    claims,
    dice,
    fallible,
    perfect,
    square_root,
    theorist,
    uses,
    warm_up,
)


class Story(NamedTuple):
    number: int
    title: str
    chapters: tuple[AnyChapter, ...]
    farewell: Speech
    encores: tuple[str, ...]  # levels


STORIES = (
    Story(
        1,
        "Learning with no assumptions",
        (  # Each one breaks the winner of the one before.
            warm_up.UNPREDICTABLE,
            warm_up.REGRET,
            perfect.ELIMINATION,
            perfect.HALVING,
            fallible.ITERATED,
            fallible.WEIGHTED,
            theorist.THIRD_SEAT,
            fallible.FACTOR_OF_TWO,
            dice.RANDOMIZE,
            dice.TUNE,
            claims.TEMPTING_BOUND,
        ),
        Speech(
            "robot-happy",
            "Keep every advisor, and trust each one by its record. Change your mind gently, and "
            "roll dice. Then even an imp cannot leave you far behind the best advisor.",
        ),
        ("boss", "peek", "jam-dice", "commute-adaptive"),
    ),
    Story(
        2,
        "What no regret buys",
        (square_root.LOWER_BOUND, square_root.DOUBLING, uses.WINNOW, uses.MINIMAX, uses.BOOSTING),
        Speech(
            "robot-happy",
            "Nobody beats √T, but that is enough. With one rule for weights I find the switches "
            "that matter, solve a game, and turn poor cuts into a perfect vote.",
        ),
        ("duel", "winnow-two", "boosting-island", "minimax"),
    ),
)
CHAPTERS = {chapter.slug: chapter for story in STORIES for chapter in story.chapters}
FIRST = STORIES[0].chapters[0]


def story_of(chapter: AnyChapter) -> Story:
    return next(story for story in STORIES if any(each is chapter for each in story.chapters))


def after(chapter: AnyChapter) -> AnyChapter | None:
    """The next chapter of the same story."""
    chapters = story_of(chapter).chapters
    pairs = pairwise(chapters)
    return next((following for each, following in pairs if each is chapter), None)
