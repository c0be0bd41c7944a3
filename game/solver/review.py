"""After an adversary's game: what each move gave away, and the stars that the game earned."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from game.boards import BOARDS
from game.boards.prediction import MistakeBoard
from game.records import Move, Position, Round, Setup
from game.search.plans import Plan
from game.search.work import LIMIT, TooHard
from game.solver.solutions import has_par, solve

# Far above the rounding of a thousand sums, and far below anything that a player is shown.
SLACK = 1e-7


@dataclass(frozen=True)
class Verdict:
    """One move, judged by the final score that perfect play could reach before it and after."""

    number: int
    before: float
    after: float
    better: Move | None  # only where something was given away

    @property
    def given_away(self) -> float:
        return self.before - self.after if self.before > self.after + SLACK else 0.0

    @property
    def gained(self) -> float:
        """How far the move beat par, as traffic between clear and jammed can."""
        return self.after - self.before if self.after > self.before + SLACK else 0.0


@dataclass(frozen=True)
class Review:
    """A whole game's verdicts: score = par − given away + gained − left unplayed."""

    par: float
    score: float
    verdicts: tuple[Verdict, ...]
    unplayed: float = 0.0  # still to be had when the player stopped

    @property
    def slips(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.verdicts if verdict.given_away)


def review(setup: Setup, rounds: Sequence[Round], positions: Sequence[Position]) -> Review | None:
    """Judge every move, or answer None if the game has no par, or an infinite one.

    `positions` has the one before each round. Add the one after the last round for a game that
    was abandoned, or that round will be blamed for all that was never played.
    """
    if not has_par(setup):
        return None
    if len(positions) - len(rounds) not in (0, 1) or not positions:
        raise ValueError("A review needs the position before each round.")
    solutions: list[Plan] = []
    steps = 0.0
    for played, position in enumerate(positions):
        solution = solve(setup, position, rounds[:played])
        assert solution is not None
        if solution.value == math.inf:
            return None
        solutions.append(solution)
        steps += solution.steps
        if steps > LIMIT and played + 1 < len(positions):
            raise TooHard("This game is too long to review exactly.")

    score = sum(each.expected for each in rounds)
    if rounds and not issubclass(BOARDS[setup.board], MistakeBoard):
        score -= min(map(sum, zip(*(each.costs for each in rounds), strict=True)))
    values = [solution.value for solution in solutions] + [score]
    verdicts = tuple(
        Verdict(
            each.number, before.value, after, before.move if before.value > after + SLACK else None
        )
        for each, before, after in zip(rounds, solutions, values[1:], strict=False)
    )
    unplayed = values[len(rounds)] - score
    return Review(values[0], score, verdicts, unplayed if unplayed > SLACK else 0.0)


def stars(score: float, par: float, hinted: bool = False) -> int:
    """The stars earned: one for half of par, two for three quarters, three for par with no hint.

    >>> [stars(score, par=8) for score in (3, 4, 6, 8)], stars(8, par=8, hinted=True)
    ([0, 1, 2, 3], 2)
    """
    earned = sum(score >= share * par - SLACK for share in (0.5, 0.75, 1))
    return min(earned, 2) if hinted else earned
