"""The three things to do with a proof: build it, fill it and break it."""

import math
import random
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from game.notation import LONGEST, parse, term_of, value_of
from webapp.drawing.notation import as_text, equation, figure, latex_of, with_numbers
from webapp.exercises.instances import GameMoments, Instance, examples, instance_in
from webapp.exercises.lines import Ordering, ProofLine, Refuting, Spotting
from webapp.exercises.problem import AnyQuestion, Problem
from webapp.exercises.puzzles import Puzzle
from webapp.exercises.questions import FactTable
from webapp.exercises.rounding import is_near, slack_of
from webapp.exercises.typed import Typed, Usual

SIGNS = ("^", "ln", "log₂", "√", "⌊", "⌋", "⌈", "⌉")
LONGEST_STAGE, MOST_FALSE = 5, 3  # true and false lines in one pile
ALWAYS_TOLD = ("n", "d", "T", "ε", "M", "C", "OPT")  # so that the right number has to be picked out


def to_build(puzzle: Puzzle, luck: random.Random) -> Problem:
    """Asks for the proof in stages, so that each pile fits on a phone."""
    proof, count = puzzle.proof, math.ceil(len(puzzle.proof) / LONGEST_STAGE)
    cuts = [math.ceil(len(proof) * each / count) for each in range(count + 1)]
    stages: list[AnyQuestion] = [stage_of(puzzle, proof[a:b], luck) for a, b in pairwise(cuts)]
    return problem_of(puzzle, stages, goal=proof[-1].claim)


def stage_of(puzzle: Puzzle, lines: list[ProofLine], luck: random.Random) -> Ordering:
    """A pile of these lines and some false ones. One that replaces no line comes at the end."""
    names, last = {line.name for line in lines}, puzzle.proof[-1].name
    false = [line for line in puzzle.lines if line.false and (line.instead_of or last) in names]
    pile = [each.model_copy(update={"needs": sorted(names & {*each.needs})}) for each in lines]
    pile += luck.sample(false, min(len(false), MOST_FALSE))
    luck.shuffle(pile)
    prompt = "Choose lines from the pile, so that each follows from those above it."
    prompt += " Leave out any that are false." if false else ""
    earlier = {name for line in lines for name in line.needs} - names
    return Ordering(prompt=prompt, lines=pile, before=puzzle.recalled(earlier), aim=lines[-1].claim)


def to_break(puzzle: Puzzle, luck: random.Random) -> Problem:
    false = luck.choice(impostors_in(puzzle))
    lines = [false if line.name == false.instead_of else line for line in puzzle.proof]
    prompt = "Exactly one line of this proof is false. Choose it."
    solution = f"Line {lines.index(false) + 1} is the false one."
    questions: list[AnyQuestion] = [Spotting(prompt=prompt, lines=lines, solution=solution)]
    if false.claim:
        prompt = "Now play a game in which this line fails."
        questions.append(Refuting(prompt=prompt, line=false, solution=false.because))
    else:
        questions[0].solution += f" {false.because}"
    return problem_of(puzzle, questions)


def to_fill(puzzle: Puzzle, luck: random.Random, own: GameMoments | None = None) -> Problem:
    """Takes its numbers from the student's game, or else an example that exposes wrong ideas."""

    def on_a_game(line: ProofLine) -> Typed | None:
        mine = own and instance_in(puzzle, line, own)
        instances = [mine] if mine else telling_examples(puzzle, line.name)
        return in_numbers(puzzle, line, luck.choice(instances)) if instances else None

    return every_blank(puzzle, on_a_game)


def every_blank(puzzle: Puzzle, ask_numbers: Callable[[ProofLine], Typed | None]) -> Problem:
    """Asks for each blank in numbers and then in symbols, before a later line leans on it."""
    questions: list[AnyQuestion] = []
    for line in blanks_in(puzzle):
        if question := ask_numbers(line):
            questions.append(question)
        if parse(blank_of(line)).symbols or not question:
            questions.append(in_symbols(puzzle, line))
    return problem_of(puzzle, questions)


@lru_cache(maxsize=256)
def telling_examples(puzzle: Puzzle, name: str) -> list[Instance]:
    line = next(each for each in puzzle.proof if each.name == name)
    parts = (part for game in examples(puzzle) for part in parts_of(game))
    found = [each for part in parts if (each := instance_in(puzzle, line, part))]
    symbols = parse(line.claim).symbols

    def flaws(instance: Instance) -> tuple[int, int]:
        zeros = sum(instance.values[name] == 0 for name in symbols)  # which make any answer true
        return zeros, coincidences(puzzle, line, instance)

    least = min(map(flaws, found), default=None)
    return [each for each in found if flaws(each) == least]


def parts_of(game: GameMoments) -> list[GameMoments]:
    """The game from each of its first moments on, and its first two rounds alone."""
    opening = game._replace(moments=game.moments[:3], is_whole=False)
    return [opening, *(game._replace(moments=game.moments[at:]) for at in range(3))]


def coincidences(puzzle: Puzzle, line: ProofLine, instance: Instance) -> int:
    """How many usual answers, and numbers in the table, happen to equal the right answer."""
    rivals = {*line.usual, *told_with(puzzle, line)} - {blank_of(line)}
    right, *others = (
        value_of(term_of(each), instance.values) for each in (blank_of(line), *rivals)
    )
    return sum(is_near(each, right or 0) for each in others if each is not None)


def told_with(puzzle: Puzzle, line: ProofLine) -> frozenset[str]:
    return parse(line.claim).symbols | set(ALWAYS_TOLD).intersection(puzzle.symbols)


def impostors_in(puzzle: Puzzle) -> list[ProofLine]:
    return [line for line in puzzle.lines if line.instead_of]


def blanks_in(puzzle: Puzzle) -> list[ProofLine]:
    return [line for line in puzzle.proof if "[" in line.claim]


def problem_of(puzzle: Puzzle, questions: list[AnyQuestion], goal: str = "") -> Problem:
    meanings = puzzle.meanings
    return Problem(
        given=puzzle.given,
        goal=goal,
        reminder="\n".join(f"- ${latex_of(name)}$ is {meanings[name]}." for name in puzzle.symbols),
        questions=questions,
        puzzle=puzzle,
    )


def blank_of(line: ProofLine) -> str:
    return re.split(r"[\[\]]", line.claim)[1]


def gap_question(puzzle: Puzzle, line: ProofLine, **fields: Any) -> Typed:
    usual = [
        Usual(answers=[wrong], slip=f"Filled the gap with {wrong}", why=why)
        for wrong, why in line.usual.items()
    ]
    return Typed(
        line=line.says,
        claim=line.claim,
        before=puzzle.recalled(line.needs),
        labels=["The gap"],
        answers=[blank_of(line)],
        usual=usual,
        slip="Filled the gap wrongly",
        advice=f"**Why this step holds:** {line.because}",
        **fields,
    )


def in_numbers(puzzle: Puzzle, line: ProofLine, instance: Instance) -> Typed:
    blank, values, told = blank_of(line), instance.values, told_with(puzzle, line)
    facts = [
        [f"${latex_of(name)}$, {meaning}", figure(values[name])]
        for name, meaning in puzzle.meanings.items()
        if name in told and name in values
    ]
    term, used = term_of(blank), sorted(parse(blank).symbols)
    calculation, value = as_text(with_numbers(term, values)), value_of(term, values) or 0
    is_plain = calculation.strip("()") == figure(value) or len(calculation) > LONGEST

    def gap_with(*numbers: float) -> float:
        return value_of(term, dict(zip(used, numbers, strict=True))) or 0

    return gap_question(
        puzzle,
        line,
        prompt="Which number does this step put in the gap?",
        table=FactTable(caption=instance.where, rows=facts),
        values=values,
        slack=slack_of(gap_with, *(values[name] for name in used)),
        signs=[each for each in SIGNS if each in blank],
        solution=f"The gap is {figure(value) if is_plain else equation(calculation, value)}.",
    )


def in_symbols(puzzle: Puzzle, line: ProofLine) -> Typed:
    return gap_question(
        puzzle,
        line,
        prompt="Now fill the gap in symbols, so that the line is true of every game.",
        symbols=puzzle.symbols,
        signs=[each for each in SIGNS if any(each in other.claim for other in puzzle.proof)],
        values=puzzle.constants,
        solution=f"The gap is {blank_of(line)}.",
    )
