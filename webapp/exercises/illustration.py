"""A proof by total weight, shown on one round of a game. Its lines are those of a ready puzzle.

Such a puzzle has the lines about one round first, then those named “ceiling” and “floor”, and
then those that solve for the bound.
"""

import math
from typing import NamedTuple

from markupsafe import Markup

from game.claims import is_assumed
from game.learners import LEARNERS
from game.notation import Term, parse, value_of
from game.proof import key_rounds
from game.quantities import Moment
from game.records import Round, Setup
from webapp.drawing import charts
from webapp.drawing.numbers import from_log
from webapp.exercises.instances import is_about, moments_in
from webapp.exercises.lines import ProofLine
from webapp.exercises.puzzles import Puzzle, ready_puzzle

BY_WEIGHT = ("halving", "weighted-majority", "weighted-majority-any-epsilon", "randomized")
CHART_POINTS = 120
SMALLEST_LOG = math.log(1e-300)  # of a weight that a float can hold


class Illustration(NamedTuple):
    """What templates/exercises/illustration.html draws."""

    learner: str
    given: str
    number: int
    last: int
    values: Moment
    too_small: bool  # the weights are, so the lines about them show no numbers
    chart: Markup
    of_round: list[ProofLine]
    ceiling: ProofLine
    floor: ProofLine
    derivation: list[ProofLine]
    stops: dict[int, str]


def puzzle_for(setup: Setup) -> Puzzle:
    return next(each for each in map(ready_puzzle, BY_WEIGHT) if is_about(each, setup))


def proof_moments(setup: Setup, rounds: list[Round]) -> list[Moment]:
    """The moments for a game's proof. The algorithm is replayed, so it holds even after peeking."""
    return moments_in(puzzle_for(setup), setup, rounds)


def illustration_of(setup: Setup, moments: list[Moment], number: int) -> Illustration:
    """The proof as it stands after round `number`, where 0 is the start."""
    puzzle = puzzle_for(setup)
    lines, now = puzzle.proof, moments[number]
    at = [line.name for line in lines].index("ceiling")
    ceiling, floor, *derivation = lines[at:]
    # A line about this kind of round says more than those about every round.
    special = [line for line in lines[:at] if line.when and is_assumed(line.when, now)]
    return Illustration(
        LEARNERS[setup.learner].title,
        puzzle.given,
        number,
        len(moments) - 1,
        now,
        log_of_limit(floor, now) < SMALLEST_LOG,
        squeeze_chart(ceiling, floor, moments, number),
        special or [line for line in lines[:at] if not line.when],
        ceiling,
        floor,
        derivation,
        key_rounds(setup, moments),
    )


def log_of_limit(line: ProofLine, moment: Moment) -> float:
    """The natural log of a limit on W, which in a long game is itself too small for a float."""

    def log_of(term: Term) -> float:
        if term.kind == "·":
            return sum(map(log_of, term.parts))
        if term.kind == "^":
            return log_of(term.parts[0]) * (value_of(term.parts[1], moment) or 0)
        return math.log(value_of(term, moment) or 1)

    return log_of(parse(line.claim).sides[1])


def squeeze_chart(
    ceiling: ProofLine, floor: ProofLine, moments: list[Moment], number: int
) -> Markup:
    """Chart the total weight between its floor and its ceiling, up to round `number`.

    The axes are those of the whole game, so that scrubbing only draws the lines on.
    """
    last, bits = len(moments) - 1, 1 / math.log(2)
    shown = [*range(0, number, last // CHART_POINTS + 1), number]
    tops, floors = ({at: log_of_limit(e, moments[at]) for at in shown} for e in (ceiling, floor))
    totals = {at: floors[at] + math.log(moments[at]["W_over_best"]) for at in shown}
    lines = [
        charts.Line(label, colour, [(at, logs[at] * bits) for at in shown], logs is not totals)
        for label, colour, logs in (
            ("Ceiling", "adversary", tops),
            ("Floor", "best", floors),
            ("Total W", "learner", totals),
        )
    ]
    low = log_of_limit(floor, moments[last]) * bits
    high = totals[0] * bits + 1e-6
    axis = charts.Axis(low, high, "weight, on a log scale", write=power_of_two, least_step=1)
    summary = (
        f"After round {number} the total weight is {from_log(totals[number])}, between a floor "
        f"of {from_log(floors[number])} and a ceiling of {from_log(tops[number])}."
    )
    return charts.line_chart(lines, charts.rounds_axis(max(last, 1)), axis, summary, 220)


def power_of_two(exponent: float) -> str:
    """The label for 2 to this power.

    >>> power_of_two(3), power_of_two(-2), power_of_two(-40)
    ('8', '1/4', '2⁻⁴⁰')
    """
    whole = round(exponent)
    if whole < -10:
        return "2" + str(whole).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return str(1 << whole) if whole >= 0 else f"1/{1 << -whole}"
