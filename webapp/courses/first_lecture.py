"""The ready tasks of the first lecture."""

from webapp.courses.parts import (
    MARGIN,
    PLACES,
    Challenge,
    FindingEpsilon,
    Task,
    par,
    varied,
)
from webapp.exercises.catalogue import LONG_GAMES, SHORT_GAMES

ELIMINATION = Challenge(
    "elimination",
    "Against Elimination",
    varied("elimination", experts=(5, 6, 7, 8)),
    par,
    "Your lamp has {setup.experts} switches. Invent the wiring as you go.",
    "{target} mistakes",
)
HALVING = Challenge(
    "halving",
    "Against Halving",
    varied("halving", experts=(10, 12, 14, 16, 20, 24)),
    par,
    "You write the advice of {setup.experts} advisors. One of them must never be wrong.",
    "{target} mistakes",
)
WEIGHTED = Challenge(
    "weighted-majority",
    "Against Weighted Majority",
    varied("weighted-majority", experts=(3, 4, 5), budget=(1, 2)),
    par,
    "You write the advice of {setup.experts} advisors. The best of them has a mistake budget of "
    "{setup.budget}. Play a perfect game.",
    "{target} mistakes",
)
LEADER = Challenge(
    "leader",
    "Against Follow the Leader",
    varied("jam-leader", rounds=(10, 15, 20)),
    lambda setup: 0.4 * setup.rounds,
    "There are two roads and {setup.rounds} rounds. Reach the target to see how Randomized "
    "Weighted Majority copes with the very same jams.",
    "a final regret of {target} or more",
)
DICE = Challenge(
    "dice",
    "Playing fair",
    varied("jam-dice", rounds=(8, 9, 10, 11, 12)),
    lambda setup: (1 - MARGIN) * par(setup),
    "There are three roads and {setup.rounds} rounds. You see its odds, but never its draw. "
    "A perfect game forces an expected regret of {par}.",
    "a final regret of {target} or more",
)
# Jamming just the drawn road costs the learner T and the best of n roads at most T/n, however
# the dice fall. Merely passing the guarantee would be a target that luck can reach.
PEEK = Challenge(
    "peek",
    "Peeking",
    varied("peek", rounds=(16, 20, 24)),
    lambda setup: setup.rounds * (1 - 1 / setup.experts),
    "There are four roads and {setup.rounds} rounds, and now you see each draw before you move. "
    "The right plan works however the dice fall.",
    "a final regret of {target} or more",
)
FALSE_BOUND = Challenge(
    "false-bound",
    "A tempting claim",
    varied("break-iterated") + varied("break-weighted"),
    lambda setup: 10**-PLACES,  # any excess at all
    "Somebody claims that {learner} obeys {claim}. M counts its mistakes, OPT the best "
    "advisor’s, and n = {setup.experts}.",
    "a counterexample",
)

TASKS = (
    Task(
        "elimination",
        "bulb-on",
        "One mistake a switch",
        "Force as many mistakes from Elimination as there are switches.",
        (ELIMINATION,),
        "What was your plan, and why can no plan force more?",
        "Turn on one new switch at a time and say that the lamp is off. Every mistake drops at "
        "least one switch for good, so d switches allow d mistakes.",
    ),
    Task(
        "halving",
        "psychic",
        "Halve and halve again",
        "Force ⌊log₂ n⌋ mistakes from Halving, with n advisors.",
        (HALVING,),
        "Why is one more mistake impossible?",
        "A mistake removes at least half of the advisors still trusted, and the perfect one "
        "always stays. So 1 ≤ n/2ᴹ, and M ≤ ⌊log₂ n⌋.",
    ),
    Task(
        "weighted-majority",
        "professor",
        "Tip the scales",
        "Force as many mistakes from Weighted Majority as anyone can. That number is par.",
        (WEIGHTED,),
        "Why can every deterministic learner be made wrong twice as often as the best advisor?",
        "Take two advisors who always disagree, and make the outcome the opposite of the "
        "learner’s call. It errs T times. Their mistakes add up to T, so OPT ≤ T/2.",
    ),
    Task(
        "leader",
        "robot",
        "Lead the leader astray",
        "Give Follow the Leader a regret of 0.4 a round. Then see how dice do on the same jams.",
        (LEADER,),
        "Why do the same jams hurt Randomized Weighted Majority less?",
        "Follow the Leader stakes everything on a lead of at most one, so jamming its road costs "
        "it 1 a round. With totals that close the odds stay near even, and a jam costs little "
        "more than the ½ a round that the best road pays.",
    ),
    Task(
        "dice",
        "robot-dice",
        "Beat the dice, then cheat",
        "Come within 10% of par against Randomized Weighted Majority. Then peek at its draw.",
        (DICE, PEEK),
        "Which assumption of the guarantee did peeking break?",
        "That a round’s costs are fixed before its draw. Only then is the expected cost "
        "odds × costs. A learner whose draw is seen is as predictable as a deterministic one.",
    ),
    Task(
        "epsilon",
        "signpost",
        "How fast should it learn?",
        "Two roads take turns to jam for half the game, and then one stays jammed. Find a good "
        "learning rate ε for Randomized Weighted Majority.",
        (
            FindingEpsilon("short", "A short game", lengths=SHORT_GAMES),
            FindingEpsilon("long", "A game that is 100 times as long", lengths=LONG_GAMES),
        ),
        "How did the best ε change with the length of the game, and why?",
        "It falls nearly tenfold for a hundred times the rounds, like 1/√T. Chasing the turns "
        "costs in proportion to ε·T, and noticing that they have stopped costs about (ln 2)/ε.",
    ),
    Task(
        "false-bound",
        "pundit",
        "Too good to be true",
        "Play a game that breaks a tempting but false bound.",
        (FALSE_BOUND,),
        "How would you repair the bound? Check the repair against the game that you played.",
        "Iterated Majority: count the mistake that empties the pool, for "
        "M ≤ (⌊log₂ n⌋ + 1)·OPT + ⌊log₂ n⌋. Weighted Majority: put the factor on both terms "
        "and round it up, for M ≤ 2.41·(OPT + log₂ n).",
    ),
)


USUAL = *(task.slug for task in TASKS), "proof-weighted-majority", "proof-randomized", "drill-odds"
