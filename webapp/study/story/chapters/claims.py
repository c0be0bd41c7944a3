"""The last lesson: a bound is about every game, so one game can break it."""

from functools import cache

import numpy as np

from game import WeightedMajority
from game.boards.advice import TOO_GOOD as CLAIM
from game.claims import allowed_by
from game.learners.weighted_majority import CLEAR_MARGIN
from game.levels import LEVELS
from webapp.drawing.numbers import amount, counted
from webapp.study.story.chapter import (
    Chapter,
    FromPuzzle,
    Reveal,
    RevealPage,
    Speech,
    Theorem,
    bet,
)
from webapp.study.story.chapter_games import FinishedGame, LevelPlay
from webapp.study.story.chapters.fallible import within_bound

LEVEL = "break-weighted"
SETUP = LEVELS[LEVEL].setup
TRIALS = 1000


@cache
def broken_by_chance() -> int:
    """In how many of the trials coin-flip advice and outcomes break the claim, at any round."""
    chance, learner = np.random.default_rng(0), WeightedMajority(SETUP.epsilon)
    totals, mistakes = np.zeros((TRIALS, SETUP.experts)), np.zeros(TRIALS)
    broken = np.zeros(TRIALS, dtype=bool)
    caps = np.array([allowed_by(CLAIM, SETUP.experts, best) for best in range(SETUP.rounds + 1)])
    for _ in range(SETUP.rounds):
        advice, labels = chance.integers(2, size=totals.shape), chance.integers(2, size=TRIALS)
        # In so short a game, a margin is either a tie or far from one.
        mistakes += (learner.margin(totals, advice.astype(float)) > CLEAR_MARGIN) != labels
        totals += advice != labels[:, None]
        broken |= mistakes > caps[totals.min(axis=1).astype(int)]
    return int(broken.sum())


def refuted(played: FinishedGame) -> Reveal:
    game, broken = played.game, broken_by_chance()
    allowed = allowed_by(CLAIM, SETUP.experts, game.best)
    tested = Speech(
        "pundit", f"Only {broken} of the {TRIALS:,} broke it! So my bound is practically true."
    )
    if game.cost > allowed:
        reply = Speech(
            "imp-happy",
            f"My friend here broke it in {counted(game.played, 'round')}, with M = "
            f"{amount(game.cost)} where you allowed {amount(allowed)}. We do not play at random.",
        )
    else:
        reply = Speech(
            "imp",
            "It survived you, but try this. Send the market up three times. First let Newspaper "
            "and Pundit say up, then Newspaper and Psychic, and then Newspaper alone.",
        )
    moral = (
        Speech(
            "professor",
            "A test on random data shows what usually happens. A bound speaks of every sequence, "
            "so a single game can refute it.",
        ),
        Speech(
            "robot-happy",
            "My real bound is 2.41·(OPT + log₂ n), with the factor on both terms. That one has a "
            "proof, so you can attack it as much as you like.",
        ),
    )
    scenes = (
        RevealPage("Practically true", (tested, reply)),
        RevealPage("A bound is about every game", moral),
    )
    return Reveal(scenes, f"{within_bound(played)} The claim allowed {amount(allowed)}.")


TEMPTING_BOUND = Chapter(
    "tempting-bound",
    "Too good to be true",
    "Breaking a bound",
    "pundit",
    (
        Speech(
            "pundit",
            f"Who needs dice? I have improved plain Weighted Majority’s bound to {CLAIM.formula}. "
            "You can trust me, because I am on television.",
        ),
        Speech(
            "imp",
            "Take n = 4 advisors, one of them perfect, so that OPT = 0. Then you say that it "
            "makes at most 2 mistakes. I think we can get a third.",
        ),
    ),
    "Prove the pundit wrong",
    LevelPlay(
        LEVEL, "Keep one advisor perfect and fool the robot three times. A tied vote says down."
    ),
    bet(
        "pundit",
        f"I tested my bound on {TRIALS:,} games of {SETUP.rounds} rounds, tossing coins for "
        "the advice and the market. How many broke it?",
        {
            "Hardly any": "",
            "About a quarter": "Chance is a very weak adversary.",
            "Most of them": "Chance is a very weak adversary.",
        },
    ),
    refuted,
    Theorem(
        "The bound, repaired",
        "After M mistakes, Weighted Majority’s total weight lies between the two sides of the "
        "first line. Take log₂ to get the second, and solve for M.",
        FromPuzzle("weighted-majority", ("squeeze", "logs", "bound"), known=5),
        "The division applies to both terms. And 1/log₂(4/3) is 2.4094…, so it must be rounded up "
        "to 2.41, never down to 2.4.",
    ),
    (
        "break-weighted-majority",
        "drill-bound",
        *(f"{way}-weighted-majority-any-epsilon" for way in ("build", "fill", "break")),
    ),
)
