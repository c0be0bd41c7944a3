"""Judges what a student puts in a proof's gap by its meaning, under the proof's assumptions."""

import math
import random
from dataclasses import replace
from functools import lru_cache

from game.claims import verdict_on
from game.levels import LEVELS
from game.notation import ROUNDINGS, Formula, Term, parse, rewritten, value_of, within
from game.quantities import Moment
from game.records import Claim
from game.trials import SKILLS, trial_games
from webapp.exercises.instances import moments_in
from webapp.exercises.puzzles import Puzzle

# What textbooks, and our own pages, also call a symbol.
OTHER_NAMES = {"e": ("ε", "error"), "ε": ("error",), "R": ("wired",), "K": ("phases",), "n": ("d",)}
SHARES = ("ε", "η", "F", "s", "error", "α")
COUNTS = ("n", "d", "T", "L", "M", "runs", "missed", "alarms", "wired", "phases", "wrong")
SIZES = (2, 3, 4, 7, 8, 16, 31)  # powers of two and their neighbours tell roundings apart
EPSILONS = (0.1, 0.5, 0.9)
ROUNDS, PROBES = 12, 60


def renamed(term: Term, symbols: list[str]) -> Term:
    """The term with the proof's own names. As the base of a power, e is always Euler's number."""

    def own_name(part: Term) -> Term | None:
        if part.kind == "^" and part.parts[0].text == "e":
            return part._replace(parts=(part.parts[0], renamed(part.parts[1], symbols)))
        meant = (each for each in (part.text, *OTHER_NAMES.get(part.text, ())) if each in symbols)
        return part._replace(text=next(meant, part.text)) if part.kind == "symbol" else None

    return rewritten(term, own_name)


def filled(claim: Claim, term: Term) -> Formula:
    """The claim's formula with the term in its gap."""

    def in_gap(part: Term) -> Term | None:
        return Term("(", (term,)) if part.kind == "[" else None

    formula = parse(claim.formula)
    return formula._replace(sides=tuple(rewritten(side, in_gap) for side in formula.sides))


def rounded_gap(claim: Claim) -> Term | None:
    """The floor or the ceiling around the gap, if the line has one there."""
    for term in parse(claim.formula).terms:
        if term.kind in ROUNDINGS.values():
            inner = next(each for each in within(term.parts[0]) if each.kind != "(")
            if inner.kind == "[":
                return term
    return None


@lru_cache
def sample_moments(puzzle: Puzzle) -> list[Moment]:
    """The moments of short games, with the sizes and the values of ε that the proof is about."""
    level, setups = LEVELS[puzzle.level], [puzzle.setup]
    allowed = level.limits["experts"]
    for at, size in enumerate(SIZES):
        setup = replace(puzzle.setup, rounds=ROUNDS)
        if "experts" in level.settings and allowed.low <= size <= allowed.high:
            setup = replace(setup, experts=size)
        if "epsilon" in level.settings and not puzzle.fixed:
            setup = replace(setup, epsilon=EPSILONS[at % len(EPSILONS)])
        setups.append(setup)
    games = ((setup, rounds) for setup in setups for rounds in trial_games(setup, len(SKILLS)))
    return [each for setup, rounds in games if rounds for each in moments_in(puzzle, setup, rounds)]


@lru_cache(maxsize=256)
def moments_about(puzzle: Puzzle, claim: Claim) -> list[Moment]:
    """The sample's moments of which the claim speaks."""
    return [each for each in sample_moments(puzzle) if verdict_on(claim, each)]


@lru_cache(maxsize=256)
def probes_for(puzzle: Puzzle, claim: Claim) -> list[Moment]:
    """Unrelated values for the symbols. Those that the claim assumes things of come from games.

    If all came from games, a line would fill its own gap, since it is true of them.
    """
    luck, moments = random.Random(0), moments_about(puzzle, claim)
    tied = {name for each in (claim.assumes, claim.when) if each for name in parse(each).symbols}

    def value_for(name: str) -> float:
        if name in COUNTS:
            return luck.choice(SIZES)
        return luck.uniform(0.2, 0.8) if name in SHARES else luck.uniform(2, 40)

    return [
        {name: value_for(name) for name in puzzle.symbols}
        | {name: moment[name] for name in tied if name in moment}
        | puzzle.constants
        for moment in luck.choices(moments or [{}], k=PROBES)
    ]


@lru_cache(maxsize=1024)
def is_same_line(puzzle: Puzzle, claim: Claim, mine: Term, other: Term) -> bool:
    """Whether the line says the same with either term in its gap."""
    pairs = zip(filled(claim, mine).sides, filled(claim, other).sides, strict=True)
    sides = [pair for pair in pairs if pair[0] != pair[1]]
    values = (
        (value_of(first, probe), value_of(second, probe))
        for probe in probes_for(puzzle, claim)
        for first, second in sides
    )
    return all(b is None or (a is not None and math.isclose(a, b, rel_tol=1e-6)) for a, b in values)


@lru_cache(maxsize=1024)
def verdict_with(puzzle: Puzzle, claim: Claim, term: Term) -> tuple[bool, Moment | None]:
    """Whether the line, with this term in its gap, holds in the sample, and where it fails."""
    formula, has_held = filled(claim, term), False
    for moment in moments_about(puzzle, claim):
        if (holds := formula.holds(moment)) is False:
            return False, moment
        has_held |= bool(holds)
    return has_held, None
