"""Any level as a task. Students get slightly different settings, each with its own target."""

import math
from dataclasses import replace

from game import Refusal, solver
from game.boards import board_of
from game.boards.level import PLENTY
from game.levels import Level
from game.records import Setup
from webapp.boards import presenter_for
from webapp.drawing.numbers import amount, percent
from webapp.homework.parts import PLACES, Challenge, Variant
from webapp.play.scoring import is_starred
from webapp.play.solving import found_par
from webapp.storage.plans import Target

TOO_HARD = "Par cannot be worked out for those settings. Choose fewer experts or fewer rounds."


def measure_of(level: Level) -> tuple[str, int] | None:
    """What the instructor's percentage is of, and a usual one. A counterexample needs none."""
    board = board_of(level.setup)
    if board.refutes:
        return None
    if solver.has_par(level.setup):
        return "They must reach this percentage of par.", 100 if is_starred(level.setup) else 90
    if board.sealed:
        return "It may guess at most this percentage of their taps.", 55
    minutes = presenter_for(level.setup).units.minutes
    most = f"{minutes:g} minutes for each round" if minutes else "the number of rounds"
    if board.seat == "learner":
        return f"Their regret may be at most this percentage of {most}.", 15
    forced = "mistakes" if board.counts_mistakes else "regret"
    usual = 50 if board.counts_mistakes else 10
    return (
        f"The {forced} that they force must reach this percentage of the number of rounds.",
        usual,
    )


def variations(level: Level, setup: Setup) -> list[Setup]:
    """A learner's rounds are random already. A game of no fixed length varies in its experts."""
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
    """It may need the solver. A variation that is too hard for it is left out."""
    found = []
    for each in variations(level, setup):
        if solver.has_par(each):
            whole = found_par(each).value
        else:
            whole = 1 if board_of(each).sealed else each.rounds
        if whole is None:
            break
        score = 10**-PLACES if board_of(each).refutes else round(share * whole, PLACES)
        is_count = board_of(each).counts_mistakes and not board_of(each).refutes
        found.append(Target(each, math.ceil(score) if is_count else score))
    if not found:
        raise Refusal(TOO_HARD)
    return tuple(found)


def challenge_on(level: Level, targets: tuple[Target, ...]) -> Challenge:
    scores, first = {each.setup: each.score for each in targets}, targets[0].setup
    board, presenter = board_of(first), presenter_for(first)
    written = percent if board.sealed else amount if board.counts_mistakes else presenter.units.gap
    if board.refutes:
        aiming = "a counterexample"
    elif board.sealed:
        aiming = "at most {target} of your taps guessed"
    elif board.counts_mistakes:
        aiming = "{target} or more mistakes"
    else:
        unit = " minutes" if presenter.units.minutes else ""
        aiming = (
            f"a final regret of {{target}}{unit} or {'less' if board.seat == 'learner' else 'more'}"
        )
    briefing = (
        "Your game has up to {setup.rounds} rounds."
        if first.rounds < PLENTY or board.seat == "learner"
        else f"Your game has {{setup.experts}} {presenter.experts_title.lower()}."
    )
    variants = tuple(Variant(level.slug, setup) for setup in scores)
    slug = f"level-{level.slug}"
    return Challenge(slug, "Your game", variants, scores.__getitem__, briefing, aiming, written)
