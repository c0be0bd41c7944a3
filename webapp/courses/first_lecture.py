"""The ready tasks of the first lecture."""

import math

from webapp.courses.parts import (
    MARGIN,
    PLACES,
    Challenge,
    FindingEpsilon,
    Written,
    asking,
    numbers,
    par,
    varied,
)
from webapp.exercises.catalogue import LONG_GAMES, SHORT_GAMES
from webapp.exercises.tuning import every_epsilon

WEIGHTED = Challenge(
    "weighted-majority",
    "Against Weighted Majority",
    "You write the advice of {setup.experts} advisors. The best of them has a mistake budget of "
    "{setup.budget}. Play a perfect game.",
    varied("weighted-majority", experts=(3, 4, 5), budget=(1, 2)),
)
LEADER = Challenge(
    "leader",
    "Against Follow the Leader",
    "There are two roads and {setup.rounds} rounds. Reach the target to see how Randomized "
    "Weighted Majority copes with the very same jams.",
    varied("jam-leader", rounds=(10, 15, 20)),
    lambda setup: 0.4 * setup.rounds,
)
FALSE_BOUND = Challenge(
    "false-bound",
    "A tempting claim",
    "Somebody claims that {learner} obeys {claim}. M counts its mistakes, OPT the best "
    "advisor’s, and n = {setup.experts}.",
    varied("break-iterated") + varied("break-weighted"),
    lambda setup: 10**-PLACES,  # any excess at all
)
LONG = FindingEpsilon("long", "A game that is 100 times as long", lengths=LONG_GAMES)


@asking(
    "elimination",
    "bulb-on",
    "One mistake a switch",
    "Force as many mistakes from Elimination as there are switches.",
    Challenge(
        "elimination",
        "Against Elimination",
        "Your lamp has {setup.experts} switches. Invent the wiring as you go.",
        varied("elimination", experts=(5, 6, 7, 8)),
    ),
)
def elimination(lot: str) -> Written:
    d, wired, least = numbers(lot, (30, 99), (2, 9), (2, 6))
    return Written(
        f"Your next lamp has {d} switches, of which {wired} are wired. In each round you must turn "
        f"on at least {least} suspects. How many mistakes can you force, and why no more?",
        f"Each mistake clears at least {least} of the {d - wired} unwired switches, so "
        f"M ≤ {(d - wired) // least}. Turning on {least} new unwired ones each round reaches it.",
    )


@asking(
    "halving",
    "psychic",
    "Halve and halve again",
    "Force ⌊log₂ n⌋ mistakes from Halving, with n advisors.",
    Challenge(
        "halving",
        "Against Halving",
        "You write the advice of {setup.experts} advisors. One of them must never be wrong.",
        varied("halving", experts=(10, 12, 14, 16, 20, 24)),
    ),
)
def halving(lot: str) -> Written:
    n, perfect, share = numbers(lot, (50, 400), (2, 7), (55, 80))
    most = math.log(n / perfect) / math.log(100 / share)
    return Written(
        f"Your own Halving says up only if more than {share}% of the trusted advisors do. Of its "
        f"{n} advisors, {perfect} are never wrong. Prove a bound on its mistakes.",
        f"A wrong “down” leaves at most {share}% of the trusted, and a wrong “up” fewer. So "
        f"{perfect} ≤ {n}·{share / 100}ᴹ, and M ≤ {most:.2f}.",
    )


@asking(
    "weighted-majority",
    "professor",
    "Tip the scales",
    "Force as many mistakes from Weighted Majority as anyone can. That number is par.",
    WEIGHTED,
)
def weights(lot: str) -> Written:
    setup, (first, kept) = WEIGHTED.variant_for(lot).setup, numbers(lot, (2, 30), (55, 90))
    start, factor = first + setup.experts - 1, (100 + kept) / 200
    most = math.log(first * (kept / 100) ** (setup.budget or 0) / start, factor)
    return Written(
        f"In your game, let one of the {setup.experts} advisors start with the weight {first} and "
        f"keep to the budget of {setup.budget}. The others start with 1. A wrong advisor keeps "
        f"{kept}% of its weight. Prove a bound on the learner’s mistakes.",
        f"The total starts at {start}. At a mistake at least half of it is cut, which leaves at "
        rf"most the share {factor}. So ${first} \cdot {kept / 100}^{setup.budget} \le {start} "
        rf"\cdot {factor}^M$, and M ≤ {most:.2f}.",
    )


@asking(
    "leader",
    "robot",
    "Lead the leader astray",
    "Give Follow the Leader a regret of 0.4 a round. Then see how dice do on the same jams.",
    LEADER,
)
def turns(lot: str) -> Written:
    pairs, epsilon = numbers(lot, (20, 100), (10, 90))
    leading = 1 / (2 - epsilon / 100)
    return Written(
        f"Jam the road that Follow the Leader takes, for {2 * pairs} rounds. Derive its regret, "
        f"and the expected regret of Randomized Weighted Majority with ε = {epsilon / 100} on the "
        "same jams.",
        f"The roads jam in turn, so each costs {pairs}, and the leader’s regret is {pairs}. The "
        f"dice pay ½ when the roads are level, and then 1/(2 − ε) = {leading:.4f}. That is a "
        f"regret of {pairs * (leading - 0.5):.2f}.",
    )


@asking(
    "dice",
    "robot-dice",
    "Beat the dice, then cheat",
    "Come within 10% of par against Randomized Weighted Majority. Then peek at its draw.",
    Challenge(
        "dice",
        "Playing fair",
        "There are three roads and {setup.rounds} rounds. You see its odds, but never its draw. "
        "A perfect game forces an expected regret of {par}.",
        varied("jam-dice", rounds=(8, 9, 10, 11, 12)),
        lambda setup: (1 - MARGIN) * par(setup),
    ),
    # Jamming just the drawn road costs the learner T and the best of n roads at most T/n, however
    # the dice fall. Merely passing the guarantee would be a target that luck can reach.
    Challenge(
        "peek",
        "Peeking",
        "There are four roads and {setup.rounds} rounds. Now you see each draw before you move. "
        "The right plan works however the dice fall.",
        varied("peek", rounds=(16, 20, 24)),
        lambda setup: setup.rounds * (1 - 1 / setup.experts),
    ),
)
def peeking(lot: str) -> Written:
    roads, rounds, epsilon = numbers(lot, (4, 9), (60, 200), (20, 50))
    allowed = 100 * rounds / roads / (100 - epsilon) + 100 * math.log(roads) / epsilon
    return Written(
        f"You peek for {rounds} rounds on {roads} roads, with ε = {epsilon / 100}. Prove that you "
        "can break the bound OPT/(1 − ε) + (ln n)/ε however the dice fall. Which step of its "
        "proof fails?",
        f"Jam just the drawn road. The learner pays {rounds}, but OPT ≤ {rounds}/{roads}, so the "
        f"bound is at most {allowed:.2f}. Its expected cost is odds × costs only if the costs "
        "are fixed before the draw.",
    )


@asking(
    "epsilon",
    "signpost",
    "How fast should it learn?",
    "Two roads take turns to jam for half the game, and then one stays jammed. Find a good "
    "learning rate ε for Randomized Weighted Majority.",
    FindingEpsilon("short", "A short game", lengths=SHORT_GAMES),
    LONG,
)
def epsilon(lot: str) -> Written:
    rounds, (times,) = LONG.rounds(lot), numbers(lot, (3, 99))
    best = every_epsilon(rounds).best_epsilon
    return Written(
        f"From your two games, predict the best ε for {times * rounds:,} rounds. Which two costs "
        "does it balance?",
        f"The best ε for {rounds:,} rounds is {best}, and it falls like 1/√T, to about "
        f"{best / math.sqrt(times):.2g}. Chasing the turns costs in proportion to ε·T, and "
        "noticing that they have stopped costs about (ln 2)/ε.",
    )


@asking(
    "false-bound",
    "pundit",
    "Too good to be true",
    "Play a game that breaks a tempting but false bound.",
    FALSE_BOUND,
)
def repairs(lot: str) -> Written:
    n, best = numbers(lot, (5, 200), (2, 12))
    log = n.bit_length() - 1
    repairs = {
        "iterated-majority": "It forgets the mistake that empties the pool. So M ≤ "
        f"(⌊log₂ n⌋ + 1)·OPT + ⌊log₂ n⌋ = {(log + 1) * best + log}.",
        "weighted-majority": "The factor, rounded up, belongs on both terms. So M ≤ "
        f"2.41·(OPT + log₂ n) = {2.41 * (best + math.log2(n)):.2f}.",
    }
    return Written(
        "Use your game to explain what the claim overlooks. Repair it, and work out the repaired "
        f"bound for n = {n} and OPT = {best}.",
        repairs[FALSE_BOUND.variant_for(lot).setup.learner],
    )


TASKS = elimination, halving, weights, turns, peeking, epsilon, repairs


USUAL = (
    *(task.slug for task in TASKS),
    "proof-weighted-majority",
    "rule-own",
    "proof-randomized",
    "drill-odds",
)
