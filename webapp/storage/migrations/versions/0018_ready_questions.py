"""Ready tasks now ask each student their own question. Those already set keep the one they had."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

QUESTIONS = {
    "elimination": (
        "What was your plan, and why can no plan force more?",
        "Turn on one new switch at a time and say that the lamp is off. Every mistake drops at "
        "least one switch for good, so d switches allow d mistakes.",
    ),
    "halving": (
        "Why is one more mistake impossible?",
        "A mistake removes at least half of the advisors still trusted, and the perfect one "
        "always stays. So 1 ≤ n/2ᴹ, and M ≤ ⌊log₂ n⌋.",
    ),
    "weighted-majority": (
        "Why can every deterministic learner be made wrong twice as often as the best advisor?",
        "Take two advisors who always disagree, and make the outcome the opposite of the "
        "learner’s call. It errs T times. Their mistakes add up to T, so OPT ≤ T/2.",
    ),
    "leader": (
        "Why do the same jams hurt Randomized Weighted Majority less?",
        "Follow the Leader stakes everything on a lead of at most one, so jamming its road "
        "costs it 1 a round. With totals that close the odds stay near even, and a jam costs "
        "little more than the ½ a round that the best road pays.",
    ),
    "dice": (
        "Which assumption of the guarantee did peeking break?",
        "That a round’s costs are fixed before its draw. Only then is the expected cost odds × "
        "costs. A learner whose draw is seen is as predictable as a deterministic one.",
    ),
    "epsilon": (
        "How did the best ε change with the length of the game, and why?",
        "It falls nearly tenfold for a hundred times the rounds, like 1/√T. Chasing the turns "
        "costs in proportion to ε·T, and noticing that they have stopped costs about (ln 2)/ε.",
    ),
    "false-bound": (
        "How would you repair the bound? Check the repair against the game that you played.",
        "Iterated Majority: count the mistake that empties the pool, for M ≤ (⌊log₂ n⌋ + 1)·OPT"
        " + ⌊log₂ n⌋. Weighted Majority: put the factor on both terms and round it up, for M ≤ "
        "2.41·(OPT + log₂ n).",
    ),
    "coins": (
        "Why can no learner expect less regret here, and how does it grow with the tosses?",
        "Each call is wrong with the chance ½, whatever came before, so every learner expects "
        "T/2 mistakes. The luckiest advisor is below T/2 by a few standard deviations, and one "
        "of those is ½·√T.",
    ),
    "doubling": (
        "It starts afresh about log₂ T times. Why is its bound not log₂ T times as large?",
        "A phase of L rounds has a regret of about √L, and not √T. The lengths double, so the "
        "roots make a geometric sum that is less than 3.5 times its last term.",
    ),
    "winnow": (
        "Why can Winnow never give more false alarms than it has misses?",
        "The total weight starts at d and stays above 0. A miss adds less than d to it, and a "
        "false alarm removes d or more.",
    ),
    "penalties": (
        "The value is 79.6%. Why could you beat it, and what limits your gain?",
        "Against any odds, the better kick has at least the value. But the keeper’s total "
        "exceeds his best dive’s by only his regret, and that dive lets in at most the value. "
        "So the gain is at most his regret divided by T, which nears 0 if he tunes ε to T.",
    ),
    "boosting": (
        "After the weights change, what is the error of the cut that you have just made, and "
        "why does that help?",
        "It is exactly ½, because the points that it got wrong now hold half of the weight. So "
        "the next cut must tell the vote something new.",
    ),
}


def upgrade() -> None:
    db, assignments = op.get_bind(), sa.table("assignments", sa.column("code"), sa.column("plans"))
    for code, text in db.execute(sa.select(assignments)).all():
        plans = json.loads(text)
        for slug in plans.keys() & QUESTIONS.keys():
            plans[slug]["question"], plans[slug]["model_answer"] = QUESTIONS[slug]
        db.execute(assignments.update().filter_by(code=code).values(plans=json.dumps(plans)))
