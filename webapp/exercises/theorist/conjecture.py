"""Conjecture: the student states a bound, and the imp looks for a game that breaks it."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from markupsafe import Markup
from werkzeug.exceptions import ServiceUnavailable

from game import refute
from game.boards.level import WM
from game.notation import term_of, value_of
from game.records import Setup
from game.solver.frontier import Frontier, frontier_of
from game.solver.refuting import Refutation, term_in
from game.solver.three_lines import multiplied, tight_lines
from webapp import jobs
from webapp.drawing.notation import figure
from webapp.drawing.numbers import counted
from webapp.exercises.questions import Given
from webapp.exercises.theorist.imp import Reply, Stating, bound_chart, frames_of
from webapp.exercises.theorist.rules import USUAL, Rule, learner_of
from webapp.storage.answers import Answer, Slip

SEARCHES = jobs.Queue("imp", seconds=30, places=200)
LEEWAY = 1.25  # times what the proved bound allows, which is still tight enough
ROUNDING = 0.995  # the proved bound's numbers are rounded up
LARGE_GAMES = {"n": {"n": 2**20, "OPT": 0}, "OPT": {"n": 2, "OPT": 1000}}  # by what is large
OPENING = "Name a limit. If I find a game that breaks it, I will play it before your eyes."
FIRST_HINT = "With OPT = 0 it must find the perfect advisor among n, at a cost like log₂ n."


class StillSearching(ServiceUnavailable):
    description = "The imp is still thinking."


def search_for(setup: Setup) -> jobs.Job[Frontier]:
    """A worker's one search for the imp's worst games. Unchanged rules get longer."""
    is_thorough = replace(setup, learner=WM) == USUAL
    return jobs.start_once(setup, SEARCHES, frontier_of, learner_of(setup), is_thorough)


@lru_cache(maxsize=4096)
def attacked(claim: str, setup: Setup) -> Refutation:
    """A request never waits for the imp's search: the browser sends it again."""
    if not (search := search_for(setup)).done():
        raise StillSearching(retry_after=1)
    return refute(claim, learner_of(setup), search.result())


def times_par(found: Refutation) -> float:
    """How loose a bound is, over all the sizes whose par is known."""
    return sum(each.allowed for each in found.sizes) / sum(each.par for each in found.sizes)


def downfall(found: Refutation) -> str:
    """The numbers of the game that breaks a bound."""
    game = found.counterexample
    assert game
    return (
        f"With n = {game.setup.experts:,} and OPT = {figure(game.best)}, it allows "
        f"{figure(game.allowed or 0)}, but I force {figure(game.cost)} in "
        f"{counted(len(game.moves), 'round')}."
    )


def chart_of(found: Refutation) -> Markup:
    """A bound against exact par, as OPT grows, or as n does where one expert is perfect."""
    top = max(found.sizes, key=lambda each: (each.best, each.experts))
    points: Sequence[tuple[float, float, float]]
    points, title = [(each.experts, each.allowed, each.par) for each in found.sizes], "n"
    if top.best:
        points = [(e.best, e.allowed, e.par) for e in found.sizes if e.experts == top.experts]
        title = f"OPT, with n = {top.experts}"
    summary = f"The bound allows {times_par(found):.2f} times what the imp can force."
    return bound_chart(points, title, summary, "Forced" if top.rounds else "Par")


class Conjecturing(Stating):
    """Asks for a bound that the imp cannot break, and that is nearly as tight as the proved one."""

    kind: Literal["conjecturing"] = "conjecturing"
    needs_proof: bool = False  # as in graded work, where surviving the search could be a guess

    def terms_to_change(self, given: Given) -> str:
        """How the bound strays from the proved one, in games too large to search."""
        ratio, rate = term_of(f"({self.read(given)})/({self.model})"), {"ε": self.setup.epsilon}
        times = {
            name: value_of(ratio, size | rate) or math.inf for name, size in LARGE_GAMES.items()
        }
        low = [name for name in times if times[name] < ROUNDING]
        high = [name for name in times if times[name] > LEEWAY]
        return " ".join(
            [f"Its term in {name} is lower than can be proved, so raise it." for name in low]
            + [f"Its term in {name} allows too much in large games, so lower it." for name in high]
        )

    def bound_in(self, given: Given) -> str:
        term_in(text := self.read(given), {"n", "OPT", "ε"})
        return self.claim.format(text)

    def mark(self, given: Given) -> Answer:
        found = attacked(self.bound_in(given), self.setup)
        if found.refuted:
            slip = Slip("Stated a bound that a game breaks")
            return Answer(given, f"**Broken!** {downfall(found)}", slip=slip)
        target = round(LEEWAY * times_par(attacked(self.bound_in(self.key()), self.setup)), 2)
        looseness = round(times_par(found), 2)
        if self.needs_proof and (advice := self.terms_to_change(given)):
            words = f"**I found nothing.** {advice}"
        elif looseness > target:
            words = (
                f"**I found nothing, and no wonder:** it allows {looseness:g} times what I can "
                f"force. Dare to go down to {target:g} times."
            )
        else:
            words = "**I cannot break it, and it is tight enough.** That is not a proof, mind you."
            return Answer(given, words, right=True, slack=found.slack)
        return Answer(given, words, slack=found.slack)

    def scene(self, answers: Sequence[Answer]) -> Markup:
        if not (search_for(self.setup).done() and answers):  # it searches while the student reads
            return Reply("imp", answers[-1].words if answers else OPENING).drawn(0)
        last = answers[-1]
        bound = self.bound_in(last.given)
        found = attacked(bound, self.setup)
        if found.refuted:
            reply = Reply("imp-happy", last.words, frames_of(found.counterexample, bound))
        else:
            face = "imp-oops" if last.settles else "imp"
            reply = Reply(face, last.words, chart=chart_of(found), looked=found.looked)
        return reply.drawn(len(answers), [("You claim", bound)])

    def guess(self, luck: random.Random) -> Given:
        forms = ("{}·OPT + log₂ n", "{}·(OPT + log₂ n)", "{}·OPT + n", "OPT + {}")
        return (luck.choice(forms).format(luck.choice((2, 2, 3, 3, 4, 5, 10))),)


def conjecture_on(rule: Rule) -> list[Conjecturing]:
    learner = learner_of(rule.setup)
    proved = rule.proved or multiplied(learner, **tight_lines(learner)).formula
    total, _, model = proved.partition(" ≤ ")
    what = "mistakes C can it expect" if total == "C" else "mistakes M can it make"
    best = "the best of n advisors makes OPT" if "OPT" in model else "one of n advisors is perfect"
    question = Conjecturing(
        prompt=f"At most how many {what}, if {best}?"
        + " Give the bound that you could prove, with its own factor for each term."
        * rule.is_dealt,
        needs_proof=rule.is_dealt,
        solution=f"It can be proved that {proved}.",
        setup=rule.setup,
        claim=f"{total} ≤ {{}}",
        model=model,
        nudges=[FIRST_HINT, *rule.hints],
    )
    return [question]
