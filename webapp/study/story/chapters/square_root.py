"""The second lecture begins: √T cannot be beaten, and it can be had without knowing T."""

import math
from functools import cache

from game import Doubling, RandomizedWeightedMajority
from game.boards.coins import expected_regret
from game.experiments import duel
from game.quantities import epsilon_for
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted
from webapp.study.story.chapter import (
    Chapter,
    FromPuzzle,
    Reveal,
    RevealPage,
    Speech,
    Theorem,
    bet,
    comparison,
)
from webapp.study.story.chapter_games import FinishedGame, LevelPlay

LONG = 10_000


def only_luck(played: FinishedGame) -> Reveal:
    game = played.game
    advisors, tosses = game.setup.experts, game.played
    lengths = [tosses * 4**step for step in range(4)]
    regrets = [expected_regret(advisors, each) for each in lengths]
    growth = (
        Speech(
            "professor",
            f"Your regret was {amount(game.regret)}. Every learner expects {amount(regrets[0])}, "
            f"because the best advisor is the luckiest of {advisors}.",
        ),
        Speech("imp-happy", "Each time that I play four times as long, the regret doubles."),
    )
    moral = (
        Speech("robot-oops", "Could I not follow whoever has been lucky?"),
        Speech(
            "imp",
            "Follow whom you like. The next toss makes you wrong half the time, and somebody "
            "else will have been luckier.",
        ),
        Speech(
            "robot-happy",
            "Then no learner can promise less than about √T. My tuned dice already get that, so "
            "only the constant can be improved.",
        ),
    )
    bars = (
        Bar(f"{length:,}", regret, "adversary")
        for length, regret in zip(lengths, regrets, strict=True)
    )
    scenes = (
        RevealPage("Luck grows like √T", growth, comparison("Expected regret, by tosses", *bars)),
        RevealPage("Nobody does better", moral),
    )
    instance = (
        f"With n = {advisors} and T = {tosses}, the exact value is {amount(regrets[0])}. The "
        f"limit formula gives {amount(math.sqrt(tosses * math.log(advisors) / 2))}."
    )
    return Reveal(scenes, instance)


LOWER_BOUND = Chapter(
    "lower-bound",
    "Nobody beats √T",
    "A lower bound",
    "coin",
    (
        Speech(
            "robot-happy",
            "Last time I got my regret down to about √T in T rounds. Today I want even less.",
        ),
        Speech(
            "imp",
            "Then I will stop thinking. I toss a coin, and so does each of your eight advisors. "
            "Let your friend here try first.",
        ),
    ),
    "Call twelve tosses",
    LevelPlay("coin-flips", "Nobody knows anything, but somebody will be lucky. Call the toss."),
    bet(
        "imp",
        "Now I toss 48 coins, which is four times as many. What happens to the regret that "
        "the cleverest learner can expect?",
        {
            "It stays the same": "The luckiest advisor’s lead keeps growing.",
            "It doubles": "",
            "It grows fourfold": "Good and bad luck partly cancel.",
        },
    ),
    only_luck,
    Theorem(
        "The lower bound",
        "Against fair coins, any learner expects T/2 mistakes. With X for an advisor’s mistakes, "
        "its expected regret R is exactly",
        (
            r"R = \frac{T}{2} - \mathbb{E}\left[\min(X_1, \dots, X_n)\right]",
            r"R \approx \sqrt{T \cdot (\ln n)/2}",
        ),
        "Each X scatters by ½·√T around T/2, and the least of n lies about √(2 ln n) such steps "
        "below. The second line is only a limit, as n and T both grow.",
    ),
    ("drill-luck", "build-hedge", "fill-hedge", "break-hedge"),
)


@cache
def long_runs() -> list[Bar]:
    """The regret of three learners on the two-phase traffic."""
    learners = (
        ("ε = ½", RandomizedWeightedMajority(), "muted"),
        ("Doubling", Doubling(), "learner"),
        ("Told T", RandomizedWeightedMajority(epsilon_for(2, LONG)), "best"),
    )
    return [
        Bar(name, round(duel(each, "two-phase", rounds=LONG).result.regret), colour)
        for name, each, colour in learners
    ]


def doubled(played: FinishedGame) -> Reveal:
    game, bars = played.game, long_runs()
    fixed, own, told = (bar.height for bar in bars)
    price = (
        Speech(
            "robot-dice",
            f"I end with a regret of {own:.0f}. Had you told me the length, it would be "
            f"{told:.0f}. With my dial stuck on ½, it is {fixed:.0f}.",
        ),
        Speech(
            "professor",
            "That was one kind of traffic. The guarantee for all kinds grows by a factor of 3.5.",
        ),
    )
    why = (
        Speech(
            "imp-oops",
            "But it forgets everything, again and again! My friend forced a regret of "
            f"{amount(game.regret)} in {counted(game.played, 'round')}.",
        ),
        Speech(
            "professor",
            "It forgets ever more seldom. A million rounds have only 20 phases, and the last few "
            "outweigh all the rest.",
        ),
        Speech(
            "robot-happy",
            "So I need not know when the game will end. This is called the doubling trick.",
        ),
    )
    scenes = (
        RevealPage("A small price", price, comparison(f"Regret after {LONG:,} days", *bars)),
        RevealPage("Forgetting is cheap", why),
    )
    instance = (
        f"With n = {game.setup.experts} and T = {game.played}, the first line allows "
        f"{amount(played.bound - game.best)}. You forced {amount(game.regret)}."
    )
    return Reveal(scenes, instance)


DOUBLING = Chapter(
    "doubling",
    "No end in sight",
    "The doubling trick",
    "robot-dice",
    (
        Speech(
            "imp",
            "You tune your ε to the length of the game. So from now on, only my friend here will "
            "know when we stop.",
        ),
        Speech(
            "robot-dice",
            "Then I will guess one round. If we go on, I start afresh and guess two, then four, "
            "then eight. Each guess gets its own ε.",
        ),
    ),
    "Jam it",
    LevelPlay("jam-doubling", "The strip shows its phases. Where will you put the jam?"),
    bet(
        "imp",
        f"I jam two roads in turn, and then only one, for {LONG:,} days in all. How much more "
        "regret does this robot have than one that was told the length?",
        {
            "Within 3 times": "",
            "About 14 times": "There are 14 phases, but the early ones are tiny.",
            "About 100 times": "Each restart costs only about the square root of its phase.",
        },
    ),
    doubled,
    Theorem(
        "Square-root regret, without T",
        "A phase of L rounds is tuned for that length. Summed over the phases L = 1, 2, 4, …, "
        "the expected regret R obeys",
        FromPuzzle("doubling"),
    ),
    ("build-doubling", "drill-phases", "fill-doubling", "break-doubling"),
)
