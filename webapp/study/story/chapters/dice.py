"""Randomized Weighted Majority, and its one dial."""

import math
from functools import lru_cache

from game import WeightedMajority, simulate
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted
from webapp.exercises.tuning import STOPS, run, values_tried
from webapp.storage.answers import Answer
from webapp.study.story.chapter import (
    ExerciseChapter,
    FinishedGame,
    GameChapter,
    Reveal,
    comparison,
)


class Randomize(GameChapter):
    slug = "randomize"
    title = "Roll the dice"
    topic = "Randomized Weighted Majority"
    face = "robot-dice"
    opening = """
        @robot-oops You can make me worse than a coin, just because nobody can predict a coin. Oh!
            That gives me an idea.
        @robot-dice I will keep the weights, but take no vote. I will follow one advisor at random,
            and the heavier ones more often. You see my odds, but never my roll.
        @imp Bah! Try the same trick on it.
    """
    invitation = "Try the same trick"
    level = "optimist-pessimist-randomized"
    nudge = "The bar shows its odds. It rolls after you move."
    bet = """
        @imp Suppose I cheat, and see each roll before I move the market. How many mistakes can I
            force in 20 rounds?
        * 12 | That is about what a hidden roll allows.
        * 15 | A roll that is seen protects nothing.
        * 20
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        labels = [each.label or 0 for each in game.rounds]
        costs = [each.costs for each in game.rounds]
        voter = simulate(WeightedMajority(), costs, outcomes=labels).learner_cost
        gain = "Dice are like insurance, and today I did not need it."
        if voter > game.cost:
            gain = "A close call now costs only part of a mistake."
        luck = "bad luck" if game.paid > game.cost else "good luck"
        if amount(game.paid) == amount(game.cost):
            luck = "just the average"
        bars = comparison(
            "Mistakes on your moves",
            Bar("No dice", voter, "muted"),
            Bar("Dice, expected", game.cost),
            Bar("Best advisor", game.best, "best"),
        )
        return Reveal(
            f"""
            # One secret
            @imp-happy If I see the roll, I can do the opposite all 20 times.
            @robot-dice So I keep the roll secret. Moving the market up and down in turn fooled the
                old me every time. Now it costs me just 11.67 expected mistakes. The best advisor
                makes 10.

            # What dice buy
            @robot-dice On your moves the old me makes {counted(voter, "mistake")}, and I expect
                {amount(game.cost)}. {gain}
            @professor The rolls actually cost it {amount(game.paid)}. That was {luck}. The
                guarantee is about the average.
            """,
            game.within_bound("C"),
            {2: bars},
        )

    theorem = "The randomized guarantee"
    given = """Write ε (epsilon) for the share of its weight that a wrong advisor loses. So far it
        has been ½. With n advisors and a hidden roll, the expected cost C obeys"""
    puzzle = "randomized"
    stated = "sharp", "bound"
    remark = """Textbooks also call this algorithm Hedge, and give it the learning rate
        η = −ln(1 − ε)."""
    your_turn = "drill-odds"


@lru_cache(maxsize=256)
def regret_with(epsilon: float, rounds: int) -> float:
    return run(epsilon, rounds).regret


def best_stop(rounds: int) -> float:
    return min(STOPS, key=lambda epsilon: regret_with(epsilon, rounds))


class Tune(ExerciseChapter):
    slug = "tune"
    title = "Jumpy or sleepy"
    topic = "Tuning ε"
    face = "signpost"
    opening = """
        @imp So you have dice now. Then I will play for longer. Two roads take turns to jam for 500
            days. Then one stays jammed for 500 more.
        @robot-dice And I will chase every turn. Help! My dial is ε, the share of its weight that a
            jammed road loses. Textbooks call it the learning rate. It has been stuck on 0.5.
    """
    invitation = "Turn the dial"
    exercise = "epsilon-1000"
    cookie = "path-dial"
    bet = """
        @imp I play the same trick for 10,000 days, which is ten times as long. What is the best ε
            now?
        * Smaller
        * The same | The balance shifts with the length.
        * Larger | There are now ten times as many turns to chase.
    """

    def reveal(self, answers: list[Answer]) -> Reveal:
        mine, regret = min(values_tried(answers), key=lambda tried: tried[1])
        short, long = best_stop(1000), best_stop(10_000)
        least, later = regret_with(short, 1000), regret_with(long, 10_000)
        yours = f"Your best try was ε = {mine}, but {short} does better"
        if round(regret, 2) <= round(least, 2):
            yours = f"You found ε = {mine}, the best on the dial"
        bars = [
            Bar(f"ε = {each}", regret_with(each, 10_000), "best" if each == long else "adversary")
            for each in sorted({mine, short, long, 0.5})
        ]
        s = mine / (1 - mine)
        return Reveal(
            f"""
            # Slow down
            @robot-dice Reacting too much costs me every day. Reacting too slowly costs me only
                once.
            @professor {yours} for 1,000 days. For 10,000, it is {long} that wins.

            # No regrets
            @professor The game is ten times as long, but with a new ε the regret is only
                {later / least:.1f} times as large. With the right ε, regret grows no faster than
                the square root of the length.
            @robot-happy So my regret per day falls, from {least / 1000:.3f} to
                {later / 10_000:.3f}. In the long run I keep up with the best road, whatever the
                traffic is.
            @imp-oops Does that hold whatever I do? That is so unfair.
            """,
            f"""With ε = {mine}, n = 2 and T = 1,000, the first line allows
                {amount(s * 1000 + math.log(2) / s + math.log(2))}. The regret was
                {amount(regret)}.""",
            {1: comparison("Regret after 10,000 days", *bars)},
        )

    theorem = "Square-root regret"
    given = """Subtract OPT from the simpler guarantee, and write s for ε/(1 − ε). In T rounds
        OPT ≤ T, so the expected regret R obeys"""
    puzzle = "tuning"
    stated = "known", "bound"
    remark = "The second line is for the best s. With hindsight, you could use OPT in place of T."
    your_turn = "drill-epsilon"
