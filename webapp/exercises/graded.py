"""Deals exercises so that the answers to a graded one cannot be copied.

Half of a drill's deals are kept for graded work. A proof's lines are the same for everyone, so a
graded proof also asks what they come to with numbers that this student alone is given.
"""

import hashlib
import random
import re
from itertools import count, islice

from sqlalchemy import Connection

from game.notation import parse
from webapp.exercises import dealing
from webapp.exercises.catalogue import Exercise, exercise_called
from webapp.exercises.instances import Instance, last_game
from webapp.exercises.lines import ProofLine
from webapp.exercises.problem import Problem
from webapp.exercises.puzzles import Puzzle
from webapp.exercises.typed import Typed, Usual
from webapp.storage.attempts import ATTEMPTS, Attempt

NUMBERS_ASKED = 2  # after a proof has been built or broken
MOST_DEALS = 16  # in search of one that nobody has had
DRAWS = 12  # of numbers for a line, in search of some that a game could have
ONLY_THE_GAP = "That is the gap alone. Now work out the whole side that it is on."
SMALL, SHARES = range(2, 10), [each / 100 for each in range(11, 50)]
VALUES = {
    "n": range(70, 1000),
    "d": [2**power for power in range(6, 15)],
    **dict.fromkeys(("T", "L", "W_old", "K_old"), range(20, 64)),
    **dict.fromkeys(("ε", "η", "F", "s", "error", "product"), SHARES),
    "C": [each / 10 for each in range(91, 200)],
}


def fingerprint(problem: Problem) -> str:
    """What tells one deal from another. The order of a pile does not."""
    worked = [problem.given, *(each.solution for each in problem.questions)]
    return hashlib.sha256(repr(worked).encode()).hexdigest()[:16]


def is_kept_for_credit(problem: Problem) -> bool:
    return int(fingerprint(problem), 16) % 2 == 1


def problem_for(db: Connection, attempt: Attempt) -> Problem:
    """Deal a try. A graded one avoids the deals of classmates and of earlier tries."""
    exercise, is_graded = exercise_called(db, attempt.exercise), bool(attempt.checks)
    deals = (deal(db, attempt, exercise) for _ in count())
    allowed = (d for d in deals if not exercise.varies or is_kept_for_credit(d) == is_graded)
    for problem in islice(allowed, MOST_DEALS if is_graded else 1):
        if not ATTEMPTS.count(db, deal=fingerprint(problem), venue_id=attempt.venue_id):
            break
    problem.title, problem.face = exercise.title, exercise.face
    return problem


def deal(db: Connection, attempt: Attempt, exercise: Exercise) -> Problem:
    luck = random.Random()
    if puzzle := exercise.puzzle:
        if attempt.checks:
            return graded_proof(exercise, puzzle, luck)
        if exercise.is_personal:
            return dealing.to_fill(puzzle, luck, last_game(db, attempt.player, puzzle))
    return exercise.make(luck)


def graded_proof(exercise: Exercise, puzzle: Puzzle, luck: random.Random) -> Problem:
    if exercise.is_personal:
        return dealing.every_blank(puzzle, lambda line: side_in_numbers(puzzle, line, luck))
    blanks = dealing.blanks_in(puzzle)
    # A side with one symbol is a number in the table, which could be guessed.
    hardest = sorted(blanks, key=lambda e: (len(parse(side_of(e)).symbols) < 2, luck.random()))
    problem, asked = exercise.make(luck), sorted(hardest[:NUMBERS_ASKED], key=blanks.index)
    problem.questions += [side_in_numbers(puzzle, line, luck) for line in asked]
    return problem


def side_of(line: ProofLine) -> str:
    """The side of a line that has its gap, with the gap filled."""
    side = next(each for each in re.split("[≤≥=<>]", line.claim) if "[" in each)
    return re.sub(r"\(\[(.*)\]\)|\[(\w+)\]|\[(.*)\]", lambda m: m[2] or f"({m[1] or m[3]})", side)


def side_in_numbers(puzzle: Puzzle, line: ProofLine, luck: random.Random) -> Typed:
    """Asks what the side with the gap comes to. The other side stays in symbols."""
    whole = line.model_copy(update={"claim": f"[{side_of(line)}]"})
    hidden = parse(line.claim).symbols - parse(whole.claim).symbols
    told = sorted(dealing.told_with(puzzle, whole) - hidden)
    draws = (
        {e: luck.choice(VALUES.get(e, SMALL)) for e in told} | puzzle.constants
        for _ in range(DRAWS)
    )

    wanted = [each.claim for each in puzzle.proof if each.claim and not each.when]
    wanted.append(f"{side_of(line)} > 0.01")  # or three decimal places would be too few
    values = min(draws, key=lambda draw: [parse(each).holds(draw) for each in wanted].count(False))
    question = dealing.in_numbers(puzzle, whole, Instance(values, "Suppose these values"))
    question.claim, question.labels = line.claim, ["The whole side"]
    question.prompt = "Think what belongs in the gap. Which number does that whole side come to?"
    question.usual = [Usual(answers=[dealing.blank_of(line)], slip="", why=ONLY_THE_GAP)]
    question.signs += ["e"] if "e^" in line.claim else []
    question.solution = question.solution.replace("The gap is", "That side is")
    return question
