"""Nobody is perfect: two ways to forgive, and the wall that every deterministic learner hits."""

import math

from game import IteratedMajority, WeightedMajority
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted, percent
from webapp.study.story.chapter import (
    Chapter,
    FromPuzzle,
    Reveal,
    RevealPage,
    Speech,
    Theorem,
    bet,
    comparison,
    decline,
)
from webapp.study.story.chapter_games import FinishedGame, LevelPlay
from webapp.study.story.chapters.perfect import against_par

# Both learners bet on the same big game, so that the second can beat the first.
CROWD, SLIPS = 1024, 10
FORGETFUL, MINDFUL = (
    math.floor(learner.bound(CROWD, SLIPS, rounds=CROWD) or 0)
    for learner in (IteratedMajority(), WeightedMajority(0.5))
)
HALVINGS = round(math.log2(CROWD))


def within_bound(played: FinishedGame) -> str:
    game = played.game
    return (
        f"You had n = {game.setup.experts} and OPT = {amount(game.best)}, so the bound is "
        f"{amount(played.bound)}. You forced M = {amount(game.cost)}."
    )


def mistakes_by_run(played: FinishedGame) -> list[float]:
    """Iterated Majority's mistakes from each fresh start to the next."""
    runs = [0.0]
    for each, position in zip(played.rounds, played.positions[1:], strict=True):
        runs[-1] += each.paid
        if any(each.costs) and not any(played.memory(position)):
            runs.append(0.0)
    return runs


def forgotten(played: FinishedGame) -> Reveal:
    runs = mistakes_by_run(played)
    why = Speech(
        "robot-oops",
        f"Each of its {SLIPS} mistakes can cost me {HALVINGS + 1} of my own, and a fresh start. "
        f"Then you get {HALVINGS} more.",
    )
    score = against_par(played, "Split the trusted advisors evenly, down to the last one.")
    bars = [Bar(f"Run {number}", mistakes) for number, mistakes in enumerate(runs, 1)]
    figure = comparison("Its mistakes between fresh starts", *bars) if played.game.cost else None
    if restarts := len(runs) - 1:
        amnesia = f"You forced {counted(restarts, 'fresh start')} on me. After one"
    else:
        amnesia = "You never made me start afresh. But after a fresh start"
    moral = (
        Speech(
            "robot-oops", f"{amnesia}, the worst advisor in town has the same vote as the best."
        ),
        Speech(
            "barber",
            "After one mistake you ignore us, and then suddenly you forget everything. There "
            "must be something in between.",
        ),
    )
    scenes = (
        RevealPage("The price of one mistake", (why, score), figure),
        RevealPage("It forgets everything", moral),
    )
    by_run = " + ".join(map(amount, runs))
    return Reveal(scenes, f"{within_bound(played)} Run by run, that is {by_run}.")


ITERATED = Chapter(
    "iterated-majority",
    "Nobody is perfect",
    "Iterated Majority",
    "barber",
    (
        Speech(
            "imp", "No real advisor is perfect. Once each has been wrong, Halving has nobody left."
        ),
        Speech(
            "robot",
            "When nobody is left, I will forgive them all and start again. This is called "
            "Iterated Majority.",
        ),
        Speech(
            "imp-happy",
            "This time your best advisor may be wrong twice. Use those two mistakes well.",
        ),
    ),
    "Test its patience",
    LevelPlay("iterated-majority", "Split the vote and go against it, until it trusts nobody."),
    bet(
        "robot",
        f"Take {CROWD:,} advisors, of whom the best is wrong {SLIPS} times. At most how many "
        "mistakes can you force?",
        {
            str(
                SLIPS + HALVINGS
            ): "Each of those mistakes can cost a whole new series of halvings.",
            str(FORGETFUL): "",
            f"{CROWD:,}": "It still halves, so it is not that bad.",
        },
    ),
    forgotten,
    Theorem(
        "Iterated Majority’s bound",
        "Write OPT for the number of mistakes that the best of the n advisors makes. Then the "
        "number M of the learner’s mistakes obeys",
        FromPuzzle("iterated-majority"),
    ),
    ("break-iterated-majority", "build-iterated-majority", "fill-iterated-majority"),
)


def squeezed(played: FinishedGame) -> Reveal:
    keep = 1 - played.game.setup.epsilon
    weights = played.at_mistakes(lambda position: sum(keep**total for total in position.totals))
    why = Speech(
        "robot-happy",
        f"It is {MINDFUL}, and not {FORGETFUL}! Each mistake of the best advisor now adds less "
        "than 2.41 to my bound, however many advisors there are.",
    )
    score = against_par(played, "Keep the seesaw nearly level, then go against it.")
    fall = (
        f"You took it from {amount(weights[0])} to {amount(weights[-1])}."
        if played.game.cost
        else "You never made that happen."
    )
    squeeze = (
        Speech(
            "robot", f"Each mistake of mine removes a quarter of the total weight, or more. {fall}"
        ),
        Speech(
            "professor",
            "But the total cannot fall below the best advisor’s own weight. So the robot can be "
            "wrong often only if the best advisor is too.",
        ),
    )
    scenes = (
        RevealPage("Memory pays", (why, score)),
        RevealPage("The squeeze", squeeze, decline("Total weight", weights)),
    )
    return Reveal(scenes, within_bound(played))


WEIGHTED = Chapter(
    "weighted-majority",
    "A long memory",
    "Weighted Majority",
    "professor",
    (
        Speech("imp", "A robot that forgets can be fooled in the same way for ever."),
        Speech(
            "robot",
            "Then I will remember. I give every advisor a weight, and halve it at each of their "
            "mistakes. The heavier side wins the vote. This is Weighted Majority.",
        ),
        Speech(
            "imp-happy",
            "You have the same four advisors, and the best may again be wrong twice. Watch them "
            "shrink.",
        ),
    ),
    "Tip the scales",
    LevelPlay(
        "weighted-majority", "Split the weight as evenly as you can. Then go against the vote."
    ),
    bet(
        "robot",
        f"Take {CROWD:,} advisors again, of whom the best is wrong {SLIPS} times. Forgetting "
        f"could cost me {FORGETFUL} mistakes. What can I promise now?",
        {
            f"At most {SLIPS}": "It still has to find the best advisor.",
            f"At most {MINDFUL}": "",
            f"Nothing under {FORGETFUL}": "It no longer has to learn the same thing twice.",
        },
    ),
    squeezed,
    Theorem(
        "Weighted Majority’s bound",
        "The best of n advisors makes OPT mistakes, and each mistake halves an advisor’s weight. "
        "Then the learner’s mistakes M obey",
        FromPuzzle("weighted-majority"),
    ),
    ("build-weighted-majority", "fill-weighted-majority", "drill-vote"),
)


def cornered(played: FinishedGame) -> Reveal:
    game, rounds = played.game, played.game.played
    coin, mistakes, best = rounds / 2, amount(game.cost), amount(game.best)
    if game.cost == rounds:
        score = Speech(
            "imp-happy", f"And you made it wrong in all {rounds} rounds. You are my hero."
        )
    else:
        spared = counted(rounds - game.cost, "time")
        score = Speech("imp", f"You let it be right {spared}. Go against its call every round.")
    trap = (
        Speech(
            "imp",
            "It has no randomness, so I can work out its call in every round, and do the opposite.",
        ),
        Speech(
            "pessimist",
            "Yet one of us is wrong at most half the time. So the robot makes twice as many "
            "mistakes.",
        ),
        score,
    )
    if game.cost > coin:
        versus = f"I made {mistakes} mistakes. A coin expects {amount(coin)}. I lost to a coin!"
    elif game.cost == coin:
        versus = f"I made {mistakes} mistakes, just what a coin expects. And you were gentle."
    else:
        versus = f"I beat a coin today, {mistakes} to {amount(coin)}, but only because you let me."
    example = 0.3
    guessing = (
        Speech(
            "professor",
            f"If the best advisor is wrong in {percent(example)} of the rounds, then twice that "
            f"is {percent(2 * example)}. Blind guessing averages only 50%.",
        ),
        Speech("robot-oops", versus),
    )
    bars = comparison(
        "Mistakes in your game",
        Bar("Robot", game.cost),
        Bar("Best advisor", game.best, "best"),
        Bar("Coin, expected", coin, "muted"),
    )
    scenes = (RevealPage("No way out", trap), RevealPage("Worse than guessing", guessing, bars))
    reached = "exactly" if game.cost == 2 * game.best else "more than"
    reached = "less than" if game.cost < 2 * game.best else reached
    forced = f"M = {mistakes}, {reached} twice OPT" if game.cost else "no mistake at all"
    instance = f"You had T = {rounds} and OPT = {best}. You forced {forced}."
    return Reveal(scenes, instance)


FACTOR_OF_TWO = Chapter(
    "factor-of-two",
    "Wrong every time",
    "The factor of two",
    "optimist",
    (
        Speech("imp", "Weighted Majority looks smug. Two advisors are all I need to ruin it."),
        Speech("optimist", "The market will go up! I say so every day."),
        Speech("pessimist", "The market will go down. I always say so."),
        Speech("imp-happy", "They may be wrong as often as you like. You only move the market."),
    ),
    "Ruin it",
    LevelPlay("optimist-pessimist", "It has shown you its call. What a pity if it were wrong."),
    bet(
        "robot",
        "Suppose that you improve me, but give me no randomness. Could I then always stay "
        "well under twice the best advisor’s mistakes?",
        {
            "Yes, with gentler weights": "Any weights still give one known call.",
            "Yes, by thinking ahead": "The imp can think the same thoughts.",
            "No, none could": "",
        },
    ),
    cornered,
    Theorem(
        "The factor of two",
        "A learner without randomness is called deterministic. For every such learner and every "
        "number of rounds T, some game with two advisors gives",
        FromPuzzle("factor-of-two", ("always", "bound")),
    ),
    ("build-factor-of-two", "fill-factor-of-two", "break-factor-of-two"),
)
