"""Randomized Weighted Majority, and its one dial."""

from game import RandomizedWeightedMajority, WeightedMajority
from game.experiments import duel
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted
from webapp.path.chapter import Bet, Chapter, Line, Option, Reveal, RevealPage, Theorem, comparison
from webapp.path.chapter_games import Attempt, Played
from webapp.path.dial import ROUNDS, Dial, Tries, best_stop, run

LONGER = 10 * ROUNDS


def hedged(played: Played) -> Reveal:
    game, epsilon = played.game, played.game.setup.epsilon
    attacked = duel(RandomizedWeightedMajority(epsilon), "alternating", rounds=game.played).result
    secret = (
        Line("imp-happy", f"Show me the roll and I do the opposite, all {game.played} times."),
        Line(
            "robot-dice",
            "So the roll stays secret. Then up, down, up, down, which fooled the old me every "
            f"time, costs just {amount(attacked.learner_cost)} expected mistakes. The best advisor "
            f"makes {amount(attacked.best_cost)}.",
        ),
    )
    voter, expected = played.cost_to(WeightedMajority(epsilon)), amount(game.cost)
    old = f"On your moves the old me makes {counted(voter, 'mistake')}; I expect {expected}."
    if voter > game.cost:
        old += " A close call now costs only part of a mistake."
    else:
        old += " Dice are insurance, and today it did not pay."
    luck = f"The rolls actually cost it {amount(game.paid)}. "
    if amount(game.paid) == expected:
        luck += "That is exactly the average, which is what the guarantee is about."
    else:
        luck += f"That was {'bad' if game.paid > game.cost else 'good'} luck: "
        luck += "the guarantee is about the average."
    bars = comparison(
        "Mistakes on your moves",
        Bar("No dice", voter, "muted"),
        Bar("Dice, expected", game.cost),
        Bar("Best advisor", game.best, "best"),
    )
    scenes = (
        RevealPage("One secret", secret),
        RevealPage("What dice buy", (Line("robot-dice", old), Line("professor", luck)), bars),
    )
    instance = (
        f"n = {game.setup.experts}, ε = {epsilon} and OPT = {amount(game.best)}, so the bound is "
        f"{amount(played.bound)}. You forced an expected {expected}."
    )
    return Reveal(2, scenes, instance)


RANDOMIZE = Chapter(
    "randomize",
    "Roll the dice",
    "Randomized Weighted Majority",
    "robot-dice",
    (
        Line(
            "robot-oops",
            "You can make me worse than a coin! Just because nobody can predict a… oh. Oh!",
        ),
        Line(
            "robot-dice",
            "Same weights, no vote. I’ll follow one advisor at random, and the heavier ones more "
            "often. You see my odds, but never my roll.",
        ),
        Line("imp", "Bah. Try the same trick."),
    ),
    "Try the same trick",
    Attempt("optimist-pessimist-randomized", "The bar shows its odds. It rolls after you move."),
    Bet(
        Line(
            "imp",
            "Suppose I cheat, and see each roll before I move the market. How many mistakes can I "
            "force in 20 rounds?",
        ),
        (
            Option("12", "That is about what a hidden roll allows."),
            Option("15", "A roll that is seen protects nothing."),
            Option("20", ""),
        ),
    ),
    hedged,
    Theorem(
        "The randomized guarantee",
        "Let a cost c, from 0 to 1, multiply a weight by (1 − ε) to the power c. So far ε has been "
        "½. With n advisors and a hidden roll, the expected cost C obeys",
        (r"C \le \frac{\text{OPT}}{1-\varepsilon} + \frac{\ln\,n}{\varepsilon}",),
        "The total weight now shrinks in step with the expected cost, not only at a mistake, and "
        "the same squeeze applies. A small ε brings the factor on OPT close to 1.",
        by_weight=True,
    ),
)


def retuned(tried: Tries) -> Reveal:
    mine = min(tried, key=lambda epsilon: run(epsilon).regret)
    short, long = best_stop(), best_stop(LONGER)
    least, later = run(short).regret, run(long, LONGER).regret
    if mine == short:
        yours = f"You found ε = {short}, the best on the dial for {ROUNDS:,} days."
    else:
        yours = f"Your best try was ε = {mine}; for {ROUNDS:,} days, {short} does better."
    why = Line("robot-dice", "Jumpiness costs me every day. Sleepiness costs me only once.")
    verdict = Line("professor", f"{yours} For {LONGER:,}, it is {long} that wins.")
    compared = sorted({mine, short, long, 0.5})
    bars = [
        Bar(f"ε = {each}", run(each, LONGER).regret, "best" if each == long else "adversary")
        for each in compared
    ]
    growth = (
        Line(
            "professor",
            f"Ten times the days, but retuned, only {later / least:.1f} times the regret. With the "
            "right ε, regret grows no faster than the square root of time.",
        ),
        Line(
            "robot-happy",
            f"So my regret per day melts away: {least / ROUNDS:.3f}, then {later / LONGER:.3f}. "
            "In the long run I keep up with the best road, whatever the traffic.",
        ),
        Line("imp-oops", "Whatever I do? That is so unfair."),
    )
    figure = comparison(f"Regret after {LONGER:,} days", *bars)
    scenes = (RevealPage("Slow down", (why, verdict), figure), RevealPage("No regrets", growth))
    result = run(mine)
    room = (result.bound or 0) - result.best_cost
    instance = (
        f"With ε = {mine}, n = 2 and OPT = {amount(result.best_cost)}, the first line allows "
        f"{amount(room)}. The regret was {amount(result.regret)}."
    )
    return Reveal(0 if long < short else 1 if long == short else 2, scenes, instance)


TUNE = Chapter(
    "tune",
    "Jumpy or sleepy",
    "Tuning ε",
    "signpost",
    (
        Line(
            "imp",
            "Dice, eh? I’ll just play longer. Two roads take turns to jam for 500 days. Then one "
            "stays jammed for 500 more.",
        ),
        Line(
            "robot-dice",
            "And I’ll chase every turn. Help! My dial, ε (epsilon), is the share of "
            "weight that a jammed road loses. It’s been stuck on 0.5.",
        ),
    ),
    "Turn the dial",
    Dial(),
    Bet(
        Line("imp", f"The same plot, but ten times as long: {LONGER:,} days. The best ε is now…"),
        (
            Option("Smaller", ""),
            Option("The same", "The balance shifts with the length."),
            Option("Larger", "That would chase ten times the turns."),
        ),
    ),
    retuned,
    Theorem(
        "Square-root regret",
        "With n choices, expected regret R obeys the first line. It is least at ε = s/(1 + s), "
        "where s = √(ln n / OPT), and there it becomes the second.",
        (
            r"R \le \frac{\varepsilon \cdot \text{OPT}}{1-\varepsilon}"
            r" + \frac{\ln\,n}{\varepsilon}",
            r"R \le 2 \sqrt{\text{OPT} \cdot \ln\,n} + \ln\,n",
        ),
        "The first line is the randomized guarantee minus OPT: jumpiness plus sleepiness. In T "
        "rounds OPT ≤ T, so R grows no faster than √T. This tunes the bound, not any one game.",
    ),
)
