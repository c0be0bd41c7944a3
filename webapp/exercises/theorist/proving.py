"""Prove: the student writes a proof's three lines, and the imp attacks each."""

import random
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

from markupsafe import Markup

from game import ChangedMajority
from game.learners.weighted_majority import exact
from game.notation import value_of
from game.records import Setup
from game.solver.three_lines import LINES, judge_line, multiplied, tight_lines
from webapp.drawing.notation import in_symbols
from webapp.drawing.numbers import percent
from webapp.exercises.questions import Given
from webapp.exercises.rounding import is_near
from webapp.exercises.theorist.imp import Reply, Stating, frames_of
from webapp.exercises.theorist.rules import learner_of
from webapp.exercises.typed import term_in
from webapp.storage.answers import Answer, Slip


class LineWords(NamedTuple):
    claim: str
    when: str
    prompt: str
    hint: str


WORDS = {
    "start": LineWords(
        "W ≤ {}",
        "At the start",
        "What is the total weight W of the n advisors at the start?",
        "Add up the starting weights. Unless the rule gives them, each is 1.",
    ),
    "factor": LineWords(
        "W_new ≤ ({})·W_old",
        "At a mistake",
        "At most what share of W is left after the robot makes a mistake?",
        "How little of the weight can mislead the vote? How much of that is sure to be lost?",
    ),
    "least": LineWords(
        "W_best ≥ {}",
        "At the end",
        "What is the least that the best advisor, with OPT mistakes, can weigh?",
        "It may have started as the lightest, and have been cut at each of its mistakes.",
    ),
}
OPT = r"{\text{OPT}}"  # as an exponent in LaTeX
AS_GOOD = 0.98  # the strength of a line that was only rounded
OPENING = "Three lines make a proof. Write them, and I will attack each one."


class Proving(Stating):
    """Asks for one of the three lines. A true but weak one earns part of the credit."""

    longest: ClassVar[int] = 32  # so that all three fit in one formula

    kind: Literal["proving"] = "proving"
    line: str

    def mark(self, given: Given) -> Answer:
        term, learner = self.read(given), learner_of(self.setup)
        found = judge_line(self.line, term, learner)
        if found.verdict == "unproved":
            return Answer(given, f"**I cannot break that, but it does not follow.** {found.why}")
        if found.verdict == "false":
            mine, tight = (value_of(term_in(each), {}) for each in (term, self.model))
            if mine and tight and is_near(mine, tight):
                return Answer(given, "**So close!** You rounded the wrong way. Try a fraction.")
            slip = Slip("Wrote a false line", self.prompt)
            return Answer(given, f"**False!** {found.why}", slip=slip)
        strength = 1.0
        if found.verdict == "weak":
            strength = multiplied(learner, **tight_lines(learner) | {self.line: term}).strength
        if not strength:
            return Answer(given, "**That is true, but no bound follows from it.** Be bolder.")
        if strength >= AS_GOOD:
            return Answer(given, "**That line stands,** and I cannot get round it.", right=True)
        words = (
            f"**That line stands, but it is weak.** It leaves {percent(strength)} of the "
            "theorem’s strength."
        )
        return Answer(given, words, right=True, share=round(strength, 2))

    def scene(self, answers: Sequence[Answer]) -> Markup:
        terms = [self.read(each.given) for each in answers if each.settles]
        lines = [
            (words.when, in_symbols(words.claim.format(term)))
            for words, term in zip(WORDS.values(), terms, strict=False)
        ]
        if not answers:
            return Reply("imp", OPENING).drawn(0)
        last = answers[-1]
        reply = Reply("imp-oops" if last.right else "imp", last.words)
        if last.slip and not last.shown:
            line, term = LINES[last.question], self.read(last.given)
            found = judge_line(line, term, learner_of(self.setup)).counterexample
            reply = Reply("imp-happy", last.words, frames_of(found, WORDS[line].claim.format(term)))
        elif len(terms) == len(LINES):
            theorem = multiplied(learner_of(self.setup), *terms)
            lines += [(why, in_symbols(formula)) for why, formula in theorem.steps]
            words = "**That is a theorem.** No game of mine can ever break it."
            if theorem.strength < AS_GOOD:
                words += f" It has {percent(theorem.strength)} of the strength that it could have."
            reply = Reply("imp-oops", words)
        return reply.drawn(len(answers), lines)

    def guess(self, luck: random.Random) -> Given:
        usual = {"start": ("n", "1"), "factor": ("1/2", "3/4"), "least": ("1", "(1/2)^OPT")}
        return (luck.choice(usual[self.line]),)


def reasons_for(rule: ChangedMajority) -> dict[str, tuple[str, str]]:
    """Why each line is true: a first step, which is also the last hint, and the rest."""
    tight, lost, cut = tight_lines(rule), exact(rule.epsilon), rule.smaller_side - exact(rule.floor)
    misled = f"A mistake can happen only if at least {rule.smaller_side} of W is wrong."
    if rule.floor:
        misled += f" Those who are spared hold less than {exact(rule.floor)} of W."
    return {
        "start": (
            f"The weights start at {', '.join(f'{each:g}' for each in rule.prior) or '1 each'}.",
            f"Together they weigh {tight['start']}.",
        ),
        "factor": (
            misled,
            f"So at least {cut} of W is cut, and that part loses {lost} of its weight. At most "
            f"1 − ({cut})·({lost}) = {rule.factor} of W is left.",
        ),
        "least": (
            f"Each of its mistakes leaves at least {1 - lost} of its weight.",
            f"It starts with at least {min(rule.prior, default=1):g}, so it ends with at least "
            f"${tight['least'].replace('OPT', OPT)}$.",
        ),
    }


def proof_of(setup: Setup) -> list[Proving]:
    rule = ChangedMajority(**vars(learner_of(setup)))
    return [
        Proving(
            claim=WORDS[line].claim,
            prompt=WORDS[line].prompt,
            nudges=[WORDS[line].hint, first],
            solution=f"{first} {rest}",
            setup=setup,
            model=tight_lines(rule)[line],
            line=line,
        )
        for line, (first, rest) in reasons_for(rule).items()
    ]
