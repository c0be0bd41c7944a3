"""Tries the formulas of a puzzle's file on games, before the puzzle may be used."""

from game.claims import is_assumed, verdict_on
from game.quantities import Moment
from game.trials import trial_games
from game.vocabulary import BadField
from webapp.drawing.notation import in_words
from webapp.exercises.instances import TRIALS, moments_in
from webapp.exercises.lines import ProofLine
from webapp.exercises.puzzles import Puzzle, read_puzzle
from webapp.web.step_files import located


def check_on_games(text: str) -> Puzzle:
    """Refuse a file unless bots break every false line that has a claim, and no true one."""
    puzzle = read_puzzle(text)
    games = filter(None, trial_games(puzzle.setup, TRIALS))
    moments = [each for rounds in games for each in moments_in(puzzle, puzzle.setup, rounds)]
    if not any(each["round"] for each in moments):
        fault = f"The formula in “assumes” was not true of any of {TRIALS} trial games."
        raise located(text, 0, BadField(fault, "assumes"))
    for number, line in enumerate(puzzle.lines, 1):
        if line.claim and (found := fault_in(puzzle, line, moments)):
            raise located(text, number, found)
    return puzzle


def fault_in(puzzle: Puzzle, line: ProofLine, moments: list[Moment]) -> BadField | None:
    """What the trial games show to be wrong with a line.

    A false line must fail after a round, since a student has to play its counterexample.
    """
    claim = puzzle.claim_of(line)
    picked = [
        each
        for each in moments
        if is_assumed(claim.when, each) and (each["round"] or not line.false)
    ]
    if not picked:
        when = "after a round of" if line.false else "in"
        return BadField(f"This “when” was never true {when} {TRIALS} trial games.", "when")
    if all(verdict_on(claim, each) is None for each in picked):
        fault = f"This claim had a value in none of {TRIALS} trial games. Check its symbols."
        return BadField(fault, "claim")
    broken = next((each for each in picked if verdict_on(claim, each) is False), None)
    if broken and not line.false:
        said = f"after round {broken['round']:.0f} of a trial game it says"
        return BadField(f"This step is not true: {said} {in_words(line.claim, broken)}.", "claim")
    if line.false and not broken:
        return BadField(
            f"None of {TRIALS} trial games broke this claim, so it may be true. "
            "If it is false, change the level’s settings, or leave the claim out.",
            "claim",
        )
    return None
