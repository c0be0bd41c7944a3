"""Nobody is perfect: two ways to forgive, and the wall that every deterministic learner hits."""

import math

from game import IteratedMajority, WeightedMajority
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted, percent
from webapp.path.chapter import (
    Bet,
    Chapter,
    Line,
    Option,
    Reveal,
    RevealPage,
    Theorem,
    comparison,
    decline,
)
from webapp.path.chapter_games import Attempt, Played
from webapp.path.chapters.perfect import against_par

# Both learners bet on the same big game, so that the second can beat the first.
CROWD, SLIPS = 1024, 10
FORGETFUL, MINDFUL = (
    math.floor(learner.bound(CROWD, SLIPS, rounds=CROWD) or 0)
    for learner in (IteratedMajority(), WeightedMajority(0.5))
)
HALVINGS = round(math.log2(CROWD))


def within_bound(played: Played) -> str:
    game = played.game
    return (
        f"n = {game.setup.experts} and OPT = {amount(game.best)}, so the bound is "
        f"{amount(played.bound)}. You forced M = {amount(game.cost)}."
    )


def mistakes_by_run(played: Played) -> list[float]:
    """Iterated Majority's mistakes from each fresh start to the next."""
    runs = [0.0]
    for each, position in zip(played.rounds, played.positions[1:], strict=True):
        runs[-1] += each.paid
        if any(each.costs) and not any(played.memory(position)):
            runs.append(0.0)
    return runs


def forgotten(played: Played) -> Reveal:
    runs = mistakes_by_run(played)
    why = Line(
        "robot-oops",
        f"Each of those {SLIPS} slips can cost me {HALVINGS + 1} mistakes and a fresh start. "
        f"Then you get {HALVINGS} more.",
    )
    score = against_par(played, "Split the trusted evenly, right down to the last one.")
    bars = [Bar(f"Run {number}", mistakes) for number, mistakes in enumerate(runs, 1)]
    figure = comparison("Its mistakes between fresh starts", *bars) if played.game.cost else None
    if restarts := len(runs) - 1:
        amnesia = f"You forced {counted(restarts, 'fresh start')} on me. After one"
    else:
        amnesia = "You never made me start afresh. But after a fresh start"
    moral = (
        Line("robot-oops", f"{amnesia}, the worst fool in town gets the same vote as the sage."),
        Line(
            "barber",
            "One slip and we’re dead to you, then suddenly all is forgotten? There must be "
            "something in between.",
        ),
    )
    scenes = (RevealPage("The price of a slip", (why, score), figure), RevealPage("Amnesia", moral))
    by_run = " + ".join(map(amount, runs))
    return Reveal(1, scenes, f"{within_bound(played)} Run by run, that is {by_run}.")


ITERATED = Chapter(
    "iterated-majority",
    "Nobody is perfect",
    "Iterated Majority",
    "barber",
    (
        Line("imp", "A perfect advisor? Please. One slip from each, and Halving has nobody left."),
        Line("robot", "When nobody is left, I’ll forgive all and start again. Iterated Majority!"),
        Line(
            "imp-happy", "New rule: your best advisor may be wrong twice. Spend those slips well."
        ),
    ),
    "Test its patience",
    Attempt("iterated-majority", "Split the vote and go against it, until it trusts nobody."),
    Bet(
        Line(
            "robot",
            f"Take {CROWD:,} advisors, the best of whom slips {SLIPS} times. At most how many "
            "mistakes can you force?",
        ),
        (
            Option(str(SLIPS + HALVINGS), "The slips multiply the halvings."),
            Option(str(FORGETFUL), ""),
            Option(f"{CROWD:,}", "It still halves, so it is not that bad."),
        ),
    ),
    forgotten,
    Theorem(
        "Iterated Majority’s bound",
        "If the best of n advisors makes OPT mistakes, the learner’s mistakes M obey",
        (r"M \le (\lfloor \log_2\,n \rfloor + 1) \cdot \text{OPT} + \lfloor \log_2\,n \rfloor",),
        "A run ends only when everyone has slipped, so at most OPT runs end. Each costs Halving’s "
        "bound plus one, and the unfinished last run costs Halving’s bound at most.",
    ),
)


def squeezed(played: Played) -> Reveal:
    keep = 1 - played.game.setup.epsilon
    weights = played.at_mistakes(lambda position: sum(keep**total for total in position.totals))
    why = Line(
        "robot-happy",
        f"{MINDFUL}, down from {FORGETFUL}! Each slip of the best advisor now adds under 2.41 to "
        "my bound, however big the crowd.",
    )
    score = against_par(played, "Keep the seesaw nearly level, then go against it.")
    fall = (
        f"You took it from {amount(weights[0])} to {amount(weights[-1])}."
        if played.game.cost
        else "You never made that happen."
    )
    squeeze = (
        Line("robot", f"Each mistake of mine burns a quarter of the total weight, or more. {fall}"),
        Line(
            "professor",
            "But the total can’t sink below the best advisor’s own weight. So the robot can err "
            "often only if the best advisor does.",
        ),
    )
    scenes = (
        RevealPage("Memory pays", (why, score)),
        RevealPage("The squeeze", squeeze, decline("Total weight", weights)),
    )
    return Reveal(1, scenes, within_bound(played))


WEIGHTED = Chapter(
    "weighted-majority",
    "A long memory",
    "Weighted Majority",
    "professor",
    (
        Line("imp", "A robot that forgets can be robbed the same way for ever."),
        Line(
            "robot",
            "So I won’t forget, or banish. Every advisor gets a weight, halved at each slip. The "
            "heavier side wins: Weighted Majority.",
        ),
        Line("imp-happy", "Same four advisors, same two slips. Watch them shrink."),
    ),
    "Tip the scales",
    Attempt(
        "weighted-majority", "Seat the advisors so the seesaw barely tips. Then go against it."
    ),
    Bet(
        Line(
            "robot",
            f"Again {CROWD:,} advisors, and the best slips {SLIPS} times. Forgetting could cost me "
            f"{FORGETFUL} mistakes. What can I promise now?",
        ),
        (
            Option(f"At most {SLIPS}", "It still has to find the best advisor."),
            Option(f"At most {MINDFUL}", ""),
            Option(f"Nothing under {FORGETFUL}", "It no longer pays twice for one lesson."),
        ),
    ),
    squeezed,
    Theorem(
        "Weighted Majority’s bound",
        "If the best of n advisors makes OPT mistakes, and each slip halves a weight, then",
        (r"M \le 2.41 \cdot (\text{OPT} + \log_2\,n)",),
        "At a mistake, at least half the weight is halved. So the total, which starts at n, keeps "
        "at most ¾. Yet it always includes the best advisor’s weight, ½ to the power OPT.",
        by_weight=True,
    ),
)


def cornered(played: Played) -> Reveal:
    game, rounds = played.game, played.game.played
    coin, mistakes, best = rounds / 2, amount(game.cost), amount(game.best)
    if game.cost == rounds:
        score = Line("imp-happy", f"And you did it: wrong {rounds} times in {rounds}. My hero.")
    else:
        spared = counted(rounds - game.cost, "time")
        score = Line("imp", f"You let it be right {spared}. Go against its call every round.")
    trap = (
        Line("imp", "With no dice, I can work out its call, and do the opposite. Every round."),
        Line(
            "pessimist", "Yet one of us is wrong half the time at most. There’s your factor of two."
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
        Line(
            "professor",
            f"Call the best advisor’s mistakes OPT. If that is {percent(example)} of the rounds, "
            f"twice OPT is {percent(2 * example)}. Blind guessing averages only 50%.",
        ),
        Line("robot-oops", versus),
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
    instance = f"T = {rounds} and OPT = {best}. You forced {forced}."
    return Reveal(2, scenes, instance)


FACTOR_OF_TWO = Chapter(
    "factor-of-two",
    "Wrong every time",
    "The factor of two",
    "optimist",
    (
        Line("imp", "Weighted Majority looks smug. Two advisors are all I need to ruin it."),
        Line("optimist", "The market will go up! I say so every day."),
        Line("pessimist", "Down. Always down."),
        Line("imp-happy", "No limit on slips now. You only move the market."),
    ),
    "Ruin it",
    Attempt("optimist-pessimist", "It has shown you its call. What a pity if it were wrong."),
    Bet(
        Line(
            "robot",
            "Upgrade me, but no randomness. Could any such robot stay well under twice the best "
            "advisor’s mistakes, whatever you do?",
        ),
        (
            Option("Yes, with gentler weights", "Any weights still give one known call."),
            Option("Yes, by thinking ahead", "The imp can think the same thoughts."),
            Option("No, none could", ""),
        ),
    ),
    cornered,
    Theorem(
        "The factor of two",
        "For every deterministic learner and every T, some T rounds with two advisors give",
        (r"M = T \ge 2 \cdot \text{OPT}",),
        "Let the advisors always disagree, and make each outcome the opposite of the learner’s "
        "call. The advisors share T mistakes between them, so the better one makes at most T/2.",
    ),
)
