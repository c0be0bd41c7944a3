"""Any level as a task. Students get slightly different settings, each with its own target."""

import math
from dataclasses import replace

from game import Refusal, solver
from game.boards.level import PLENTY
from game.levels import Level
from game.records import Setup
from webapp.boards import presenter_for
from webapp.courses.parts import PLACES, Challenge, Variant
from webapp.play.scoring import is_starred
from webapp.play.solving import found_par
from webapp.storage.plans import Target


def measure_of(level: Level) -> tuple[str, int] | None:
    """What the instructor's percentage is of, and a usual one. A counterexample needs none."""
    if level.setup.claim:
        return None
    if solver.has_par(level.setup):
        return "They must reach this percentage of par.", 100 if is_starred(level.setup) else 90
    return presenter_for(level.setup).aim()[:2]


def variations(level: Level, setup: Setup) -> list[Setup]:
    """The set-ups that students are dealt. A learner needs one, as its rounds are random."""
    if level.seat == "learner":
        return [setup]
    name, count = ("rounds", 5) if setup.rounds < PLENTY else ("experts", 3)
    if name not in level.settings:
        return [setup]
    first = getattr(setup, name)
    values = range(first, min(first + count, int(level.limits[name].high) + 1))
    return [
        replace(setup, rounds=v) if name == "rounds" else replace(setup, experts=v) for v in values
    ]


def targets_for(level: Level, setup: Setup, share: float) -> tuple[Target, ...]:
    """A target for each variation, leaving out any that is too hard for the solver."""
    found = []
    for each in variations(level, setup):
        aim = presenter_for(each).aim()
        if (whole := found_par(each).value if solver.has_par(each) else aim.whole) is None:
            break
        score = 10**-PLACES if each.claim else round(share * whole, PLACES)
        found.append(Target(each, math.ceil(score) if aim.is_count else score))
    if not found:
        raise Refusal(
            "Par cannot be worked out for those settings. Choose fewer experts or fewer rounds."
        )
    return tuple(found)


def challenge_on(level: Level, targets: tuple[Target, ...]) -> Challenge:
    scores, first = {each.setup: each.score for each in targets}, targets[0].setup
    briefing = (
        "Your game has up to {setup.rounds} rounds."
        if first.rounds < PLENTY or level.seat == "learner"
        else f"Your game has {{setup.experts}} {presenter_for(first).experts_title.lower()}."
    )
    variants = tuple(Variant(level.slug, setup) for setup in scores)
    return Challenge(f"level-{level.slug}", "Your game", briefing, variants, scores.__getitem__)
