"""The second lecture begins: √T cannot be beaten, and it can be had without knowing T."""

import math
from functools import cache

from game import Doubling, RandomizedWeightedMajority
from game.boards.coins import expected_regret
from game.experiments import duel
from game.quantities import epsilon_for
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted
from webapp.study.story.chapter import FinishedGame, GameChapter, Reveal, comparison


class LowerBound(GameChapter):
    slug = "lower-bound"
    title = "Nobody beats √T"
    topic = "A lower bound"
    opening = """
        @robot-happy Last time I got my regret down to about √T in T rounds. Today I want even less.
        @imp Then I will stop thinking. I toss a coin, and so does each of your eight advisors. Let
            your friend here try first.
    """
    invitation = "Call twelve tosses"
    level = "coin-flips"
    bet = """
        @imp Now I toss 48 coins, which is four times as many. What happens to the regret that the
            cleverest learner can expect?
        * It stays the same | The luckiest advisor’s lead keeps growing.
        * It doubles
        * It grows fourfold | Good and bad luck partly cancel.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        bars = [Bar(str(T), expected_regret(8, T), "adversary") for T in (12, 48, 192, 768)]
        exact = amount(bars[0].height)
        return Reveal(
            f"""
            # Luck grows like √T
            @professor Your regret was {amount(game.regret)}. Every learner expects {exact},
                because the best advisor is the luckiest of 8.
            @imp-happy Each time that I play four times as long, the regret doubles.

            # Nobody does better
            @robot-oops Could I not follow whoever has been lucky?
            @imp Follow whom you like. The next toss makes you wrong half the time, and somebody
                else will have been luckier.
            @robot-happy Then no learner can promise less than about √T. My tuned dice already get
                that, so only the constant can be improved.
            """,
            f"""With n = 8 and T = 12, the exact value is {exact}. The limit formula gives
                {amount(math.sqrt(12 * math.log(8) / 2))}.""",
            {1: comparison("Expected regret, by tosses", *bars)},
        )

    theorem = "The lower bound"
    given = """Against fair coins, any learner expects T/2 mistakes. With X for an advisor’s
        mistakes, its expected regret R is exactly"""
    stated = r"R = \frac T2 - E[\min(X_1, \dots, X_n)]", r"R \approx \sqrt{T \cdot (\ln n)/2}"
    remark = """Each X scatters by ½·√T around T/2, and the least of n lies about √(2 ln n) such
        steps below. The second line is only a limit, as n and T both grow."""
    your_turn = "drill-luck build-hedge fill-hedge break-hedge"


@cache
def long_runs() -> list[Bar]:
    """The regret of three learners on the two-phase traffic."""
    learners = (
        ("ε = ½", RandomizedWeightedMajority(), "muted"),
        ("Doubling", Doubling(), "learner"),
        ("Told T", RandomizedWeightedMajority(epsilon_for(2, 10_000)), "best"),
    )
    return [
        Bar(name, round(duel(each, "two-phase", rounds=10_000).result.regret), colour)
        for name, each, colour in learners
    ]


class DoublingTrick(GameChapter):
    slug = puzzle = "doubling"
    topic = "The doubling trick"
    opening = """
        @imp You tune your ε to the length of the game. So from now on, only my friend here will
            know when we stop.
        @robot-dice Then I will guess one round. If we go on, I start afresh and guess two, then
            four, then eight. Each guess gets its own ε.
    """
    invitation = "Jam it"
    level = "jam-doubling"
    bet = """
        @imp I jam two roads in turn, and then only one, for 10,000 days in all. How much more
            regret does this robot have than one that was told the length?
        * Within 3 times
        * About 14 times | There are 14 phases, but the early ones are tiny.
        * About 100 times | Each restart costs only about the square root of its phase.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        fixed, own, told = (bar.height for bar in long_runs())
        return Reveal(
            f"""
            # A small price
            @robot-dice I end with a regret of {own}. Had you told me the length, it would be
                {told}. With my dial stuck on ½, it is {fixed}.
            @professor That was one kind of traffic. The guarantee for all kinds grows by a factor
                of 3.5.

            # Forgetting is cheap
            @imp-oops But it forgets everything, again and again! My friend forced a regret of
                {amount(game.regret)} in {counted(game.played, "round")}.
            @professor It forgets ever more seldom. A million rounds have only 20 phases, and the
                last few outweigh all the rest.
            @robot-happy So I need not know when the game will end. This is called the doubling
                trick.
            """,
            f"""With n = {game.setup.experts} and T = {game.played}, the first line allows
                {amount(game.bound - game.best)}. You forced {amount(game.regret)}.""",
            {1: comparison("Regret after 10,000 days", *long_runs())},
        )

    theorem = "Square-root regret, without T"
    given = """A phase of L rounds is tuned for that length. Summed over the phases L = 1, 2, 4, …,
        the expected regret R obeys"""
    your_turn = "build-doubling drill-phases"
