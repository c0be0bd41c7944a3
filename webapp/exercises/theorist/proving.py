"""Prove: the student writes a proof's three lines, and the imp attacks each."""

import random
from collections.abc import Sequence
from typing import Literal

from markupsafe import Markup

from game import ChangedMajority
from game.learners.weighted_majority import exact
from game.notation import term_of, value_of
from game.solver.three_lines import LINES, judge_line, multiplied, tight_lines
from webapp.drawing.notation import figure
from webapp.drawing.numbers import percent
from webapp.exercises.questions import Given
from webapp.exercises.rounding import is_near
from webapp.exercises.theorist.imp import Reply, Stating, frames_of
from webapp.exercises.theorist.rules import Rule, learner_of
from webapp.storage.answers import Answer, Slip

CLAIMS = {
    "At the start": "W ≤ {}",
    "At a mistake": "W_new ≤ ({})·W_old",
    "At the end": "W_best ≥ {}",
}
EXPONENT = r"{\text{OPT}}"
AS_GOOD = 0.98  # the strength of a line that was only rounded
OPENING = "Three lines make a proof. Write them, and I will attack each one."


class Proving(Stating):
    """Asks for one of the three lines. A true but weak one earns part of the credit."""

    longest = 32  # so that all three fit in one formula

    kind: Literal["proving"] = "proving"
    line: str

    def mark(self, given: Given) -> Answer:
        term, learner = self.read(given), learner_of(self.setup)
        found = judge_line(self.line, term, learner)
        if found.verdict == "unproved":
            return Answer(given, f"**I cannot break that, but it does not follow.** {found.why}")
        if found.verdict == "false":
            mine, tight = (value_of(term_of(each), {}) for each in (term, self.model))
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
        if not answers:
            return Reply("imp", OPENING).drawn(0)
        learner, last = learner_of(self.setup), answers[-1]
        terms = [self.read(each.given) for each in answers if each.settles]
        lines = [(at, CLAIMS[at].format(term)) for at, term in zip(CLAIMS, terms, strict=False)]
        reply = Reply("imp-oops" if last.right else "imp", last.words)
        if last.slip and not last.shown:
            term, claim = self.read(last.given), [*CLAIMS.values()][last.question]
            found = judge_line(LINES[last.question], term, learner).counterexample
            reply = Reply("imp-happy", last.words, frames_of(found, claim.format(term)))
        elif len(terms) == len(LINES):
            theorem = multiplied(learner, *terms)
            lines += theorem.steps
            words = f"**That is a theorem: {theorem.formula}.** No game of mine can ever break it."
            if theorem.strength < AS_GOOD:
                words += f" It has {percent(theorem.strength)} of the strength that it could have."
            reply = Reply("imp-oops", words)
        return reply.drawn(len(answers), lines)

    def guess(self, luck: random.Random) -> Given:
        usual = {"start": ("n", "1"), "factor": ("1/2", "3/4"), "least": ("1", "(1/2)^OPT")}
        return (luck.choice(usual[self.line]),)


def proof_of(dealt: Rule) -> list[Proving]:
    """The three questions. The first step of each solution is also its last hint."""
    rule = ChangedMajority(**vars(learner_of(dealt.setup)))
    tight, lost, floor = tight_lines(rule), exact(rule.epsilon), exact(rule.floor)
    cut = rule.smaller_side - floor
    start = (
        "What is the total weight W of the n advisors at the start?",
        "Add up the starting weights.",
        f"The weights start at {', '.join(map(figure, rule.prior)) or '1 each'}.",
        f"Together they weigh {tight['start']}.",
    )
    factor = (
        "At most what share of W is left after the robot makes a mistake?",
        "How little of the weight can mislead the vote? How much of that is sure to be lost?",
        f"A mistake can happen only if at least {rule.smaller_side} of W is wrong."
        + f" Those who are spared hold less than {floor} of W." * bool(floor),
        f"""So at least {cut} of W is cut, and that part loses {lost} of its weight. At most
        1 − ({cut})·({lost}) = {rule.factor} of W is left.""",
    )
    least = (
        "What is the least that the best advisor, with OPT mistakes, can weigh?",
        "It may have started as the lightest, and have been cut at each of its mistakes.",
        f"Each of its mistakes leaves at least {1 - lost} of its weight.",
        f"""It starts with at least {min(rule.prior, default=1):g}, so it ends with at least
        ${tight["least"].replace("OPT", EXPONENT)}$.""",
    )
    return [
        Proving(
            prompt=prompt,
            nudges=[hint, first],
            solution=f"{first} {rest}",
            setup=dealt.setup,
            claim=claim,
            model=tight[line],
            line=line,
        )
        for line, claim, (prompt, hint, first, rest) in zip(
            LINES, CLAIMS.values(), (start, factor, least), strict=True
        )
    ]
