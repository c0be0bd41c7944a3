"""The three things to do with a rule: attack it, state a bound for it, and prove one."""

import random
from collections.abc import Sequence

from game.boards.level import WM
from game.records import Setup
from game.solver.three_lines import multiplied, tight_lines
from webapp.exercises.problem import AnyQuestion, Problem
from webapp.exercises.theorist.attack import attack_on
from webapp.exercises.theorist.conjecture import conjecture_on
from webapp.exercises.theorist.proving import proof_of
from webapp.exercises.theorist.rules import OTHERS, learner_of, own_rule, rule_in_words

WAYS = {
    "attack": ("Attack", "Fool a robot whose rule has been changed, as often as the imp can."),
    "conjecture": ("Conjecture", "State a bound, and the imp looks for a game that breaks it."),
    "prove": ("Prove", "Write the three lines of a proof. The imp attacks each one."),
}
# Par is slow to find with a floor. Each rule of a conjecture needs a search, and priors are many.
DEALT_DIALS = {
    "attack": ("threshold", "prior"),
    "conjecture": ("threshold", "floor"),
    "prove": ("threshold", "floor", "prior"),
}


def ways_for(setup: Setup) -> list[str]:
    if setup.learner != WM:
        return ["conjecture"]
    has_bound = learner_of(setup).bound(setup.experts, 0, setup.rounds) is not None
    return list(WAYS) if has_bound else ["attack"]


def problem_on(way: str, title: str, setup: Setup | None, luck: random.Random) -> Problem:
    """The problem about this rule, or else about one that is dealt to the student."""
    setup = setup or own_rule(luck, DEALT_DIALS[way], needs_search=way != "prove")
    learner, proved = learner_of(setup), OTHERS.get(setup.learner)
    questions: Sequence[AnyQuestion]
    if way == "attack":
        questions = attack_on(setup)
    elif way == "prove":
        questions = proof_of(setup)
    else:
        proved = proved or multiplied(learner, **tight_lines(learner)).formula
        questions = conjecture_on(setup, proved)
    return Problem(title=title, face="imp", given=rule_in_words(setup), questions=[*questions])
