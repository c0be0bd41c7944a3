"""Randomized Weighted Majority, and its one dial."""

import math
from functools import lru_cache

from game import RandomizedWeightedMajority, WeightedMajority
from game.experiments import duel
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted
from webapp.exercises.tuning import STOPS, run, values_tried
from webapp.storage.answers import Answer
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
from webapp.study.story.chapter_exercises import ExercisePlay
from webapp.study.story.chapter_games import FinishedGame, LevelPlay

ROUNDS, LONGER = 1000, 10_000


def hedged(played: FinishedGame) -> Reveal:
    game, epsilon = played.game, played.game.setup.epsilon
    attacked = duel(RandomizedWeightedMajority(epsilon), "alternating", rounds=game.played).result
    secret = (
        Speech("imp-happy", f"If I see the roll, I can do the opposite all {game.played} times."),
        Speech(
            "robot-dice",
            "So I keep the roll secret. Moving the market up and down in turn fooled the old me "
            f"every time. Now it costs me just {amount(attacked.learner_cost)} expected mistakes. "
            "The best advisor "
            f"makes {amount(attacked.best_cost)}.",
        ),
    )
    voter, expected = played.cost_to(WeightedMajority(epsilon)), amount(game.cost)
    old = f"On your moves the old me makes {counted(voter, 'mistake')}, and I expect {expected}."
    if voter > game.cost:
        old += " A close call now costs only part of a mistake."
    else:
        old += " Dice are like insurance, and today I did not need it."
    luck = f"The rolls actually cost it {amount(game.paid)}. "
    if amount(game.paid) == expected:
        luck += "That is exactly the average, which is what the guarantee is about."
    else:
        luck += f"That was {'bad' if game.paid > game.cost else 'good'} luck. "
        luck += "The guarantee is about the average."
    bars = comparison(
        "Mistakes on your moves",
        Bar("No dice", voter, "muted"),
        Bar("Dice, expected", game.cost),
        Bar("Best advisor", game.best, "best"),
    )
    scenes = (
        RevealPage("One secret", secret),
        RevealPage("What dice buy", (Speech("robot-dice", old), Speech("professor", luck)), bars),
    )
    instance = (
        f"You had n = {game.setup.experts}, ε = {epsilon} and OPT = {amount(game.best)}, so the "
        f"bound is {amount(played.bound)}. You forced C = {expected}."
    )
    return Reveal(scenes, instance)


RANDOMIZE = Chapter(
    "randomize",
    "Roll the dice",
    "Randomized Weighted Majority",
    "robot-dice",
    (
        Speech(
            "robot-oops",
            "You can make me worse than a coin, just because nobody can predict a coin. Oh! That "
            "gives me an idea.",
        ),
        Speech(
            "robot-dice",
            "I will keep the weights, but take no vote. I will follow one advisor at random, and "
            "the heavier ones more often. You see my odds, but never my roll.",
        ),
        Speech("imp", "Bah! Try the same trick on it."),
    ),
    "Try the same trick",
    LevelPlay("optimist-pessimist-randomized", "The bar shows its odds. It rolls after you move."),
    bet(
        "imp",
        "Suppose I cheat, and see each roll before I move the market. How many mistakes can I "
        "force in 20 rounds?",
        {
            "12": "That is about what a hidden roll allows.",
            "15": "A roll that is seen protects nothing.",
            "20": "",
        },
    ),
    hedged,
    Theorem(
        "The randomized guarantee",
        "Write ε (epsilon) for the share of its weight that a wrong advisor loses. So far it has "
        "been ½. With n advisors and a hidden roll, the expected cost C obeys",
        FromPuzzle("randomized", ("sharp", "bound")),
        "Textbooks also call this algorithm Hedge, and give it the learning rate η = −ln(1 − ε).",
    ),
    ("drill-odds", "build-randomized", "fill-randomized", "break-randomized"),
)


@lru_cache(maxsize=256)
def regret_with(epsilon: float, rounds: int) -> float:
    return run(epsilon, rounds).regret


def best_stop(rounds: int) -> float:
    return min(STOPS, key=lambda epsilon: regret_with(epsilon, rounds))


def retuned(answers: list[Answer]) -> Reveal:
    tried = dict(values_tried(answers))
    mine = min(tried, key=tried.__getitem__)
    short, long = best_stop(ROUNDS), best_stop(LONGER)
    least, later = regret_with(short, ROUNDS), regret_with(long, LONGER)
    if round(tried[mine], 2) <= round(least, 2):
        yours = f"You found ε = {mine}, the best on the dial for {ROUNDS:,} days."
    else:
        yours = f"Your best try was ε = {mine}, but {short} does better for {ROUNDS:,} days."
    why = Speech(
        "robot-dice",
        "Reacting too much costs me every day. Reacting too slowly costs me only once.",
    )
    verdict = Speech("professor", f"{yours} For {LONGER:,}, it is {long} that wins.")
    compared = sorted({mine, short, long, 0.5})
    bars = [
        Bar(f"ε = {each}", regret_with(each, LONGER), "best" if each == long else "adversary")
        for each in compared
    ]
    growth = (
        Speech(
            "professor",
            "The game is ten times as long, but with a new ε the regret is only "
            f"{later / least:.1f} times as large. With the right ε, regret grows no faster than "
            "the square root of the length.",
        ),
        Speech(
            "robot-happy",
            f"So my regret per day falls, from {least / ROUNDS:.3f} to {later / LONGER:.3f}. "
            "In the long run I keep up with the best road, whatever the traffic is.",
        ),
        Speech("imp-oops", "Does that hold whatever I do? That is so unfair."),
    )
    figure = comparison(f"Regret after {LONGER:,} days", *bars)
    scenes = (RevealPage("Slow down", (why, verdict), figure), RevealPage("No regrets", growth))
    s = mine / (1 - mine)
    room = s * ROUNDS + math.log(2) / s + math.log(2)
    instance = (
        f"With ε = {mine}, n = 2 and T = {ROUNDS:,}, the first line allows "
        f"{amount(room)}. The regret was {amount(tried[mine])}."
    )
    return Reveal(scenes, instance)


TUNE = Chapter(
    "tune",
    "Jumpy or sleepy",
    "Tuning ε",
    "signpost",
    (
        Speech(
            "imp",
            "So you have dice now. Then I will play for longer. Two roads take turns to jam for "
            "500 days. Then one stays jammed for 500 more.",
        ),
        Speech(
            "robot-dice",
            "And I will chase every turn. Help! My dial is ε, the share of its weight that a "
            "jammed road loses. Textbooks call it the learning rate. It has been stuck on 0.5.",
        ),
    ),
    "Turn the dial",
    ExercisePlay(f"epsilon-{ROUNDS}", cookie="path-dial"),
    bet(
        "imp",
        f"I play the same trick for {LONGER:,} days, which is ten times as long. What is the "
        "best ε now?",
        {
            "Smaller": "",
            "The same": "The balance shifts with the length.",
            "Larger": "There are now ten times as many turns to chase.",
        },
    ),
    retuned,
    Theorem(
        "Square-root regret",
        "Subtract OPT from the simpler guarantee, and write s for ε/(1 − ε). In T rounds OPT ≤ "
        "T, so the expected regret R obeys",
        FromPuzzle("tuning", ("known", "bound")),
        "The second line is for the best s. With hindsight, you could use OPT in place of T.",
    ),
    ("drill-epsilon", "build-tuning", "fill-tuning", "break-tuning"),
)
