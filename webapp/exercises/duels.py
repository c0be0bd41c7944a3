"""The three things to do with a rule: attack it, state a bound for it, and prove one."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.learners.base import NO_GUARANTEE
from webapp.exercises.problem import AnyQuestion, Problem
from webapp.exercises.theorist.attack import attack_on
from webapp.exercises.theorist.conjecture import conjecture_on
from webapp.exercises.theorist.proving import proof_of
from webapp.exercises.theorist.rules import DIALS, Rule, learner_of, rule_in_words, turned

OWN = "A rule of your own"
# Enough for each student in a hall to prove a rule that no other has.
MANY_PENALTIES = tuple(each / 100 for each in range(26, 75) if each != 50)


class Way(NamedTuple):
    summary: str
    ask: Callable[[Rule], Sequence[AnyQuestion]]
    dials: Sequence[str]  # of which a student's own rule has one turned
    penalties: Sequence[float] = DIALS["epsilon"].dealt

    def problem(self, rule: Rule | None, luck: random.Random) -> Problem:
        """The problem about this rule, or else about one that is dealt to the student."""
        if rule is None:
            dial, epsilon = luck.choice(self.dials), luck.choice(self.penalties)
            setup = turned(epsilon=epsilon, **{dial: luck.choice(DIALS[dial].dealt)})
            rule = Rule(OWN, setup, is_dealt=True)
        return Problem(given=rule_in_words(rule.setup), questions=[*self.ask(rule)])


# Par is slow to find with a floor. Each rule of a conjecture needs a search, and priors are many.
WAYS = {
    "attack": Way(
        "Fool a robot whose rule has been changed, as often as the imp can.",
        attack_on,
        ("threshold", "prior"),
    ),
    "conjecture": Way(
        "State a bound, and the imp looks for a game that breaks it.",
        conjecture_on,
        ("threshold", "floor"),
    ),
    "prove": Way(
        "Write the three lines of a proof. The imp attacks each one.",
        proof_of,
        ("threshold", "floor", "prior"),
        MANY_PENALTIES,
    ),
}


def ways_for(rule: Rule) -> list[str]:
    if rule.proved:
        return ["conjecture"]
    return list(WAYS) if learner_of(rule.setup).guarantee != NO_GUARANTEE else ["attack"]
