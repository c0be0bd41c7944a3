"""A puzzle's lines on games: on the student's own, or on an example."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Connection

from game.boards import BOARDS
from game.boards.abilities import WithQuantities
from game.claims import is_assumed, verdict_on
from game.levels import LEVELS
from game.moments import moments_of
from game.notation import parse
from game.quantities import OF_ONE_ROUND, Moment, epsilon_for
from game.records import Claim, Round, Setup
from game.trials import trial_games
from webapp.exercises.lines import ProofLine
from webapp.exercises.puzzles import Puzzle
from webapp.storage import games

ROUNDS_SHOWN = 60  # of a longer game. Much later, a weight would be too small for a float
EXAMPLES, TRIALS = 8, 300


class Instance(NamedTuple):
    """A line at one moment of a game."""

    values: Moment
    where: str


class GameMoments(NamedTuple):
    moments: list[Moment]
    whose: str
    is_whole: bool = True


def moments_in(puzzle: Puzzle, setup: Setup, rounds: list[Round]) -> list[Moment]:
    """A game's start, and then each round for as long as the proof's assumption holds."""
    if puzzle.tuned:
        setup = replace(setup, rounds=len(rounds), epsilon=epsilon_for(setup.experts, len(rounds)))
    moments = moments_of(setup, rounds, puzzle.tuned)
    spoilt = (at for at in range(1, len(moments)) if not is_assumed(puzzle.assumes, moments[at]))
    return moments[: next(spoilt, None)]


def is_about(puzzle: Puzzle, setup: Setup) -> bool:
    """Whether the proof is for this set-up's learner and its ε."""
    model = puzzle.setup
    is_same = setup.learner == model.learner and not setup.changes_a_rule
    return is_same and (not puzzle.fixed or setup.epsilon == model.epsilon)


def suits(puzzle: Puzzle, setup: Setup) -> bool:
    """Whether a game with this set-up can supply the puzzle's numbers."""
    board, model = BOARDS[setup.board], puzzle.setup
    is_plain = board.seat == "adversary" and not (board.sealed or setup.peek or setup.claim)
    is_alike = model.script in (None, setup.script)
    if issubclass(board, WithQuantities) or issubclass(BOARDS[model.board], WithQuantities):
        is_alike &= board is BOARDS[model.board]
    return is_plain and is_alike and is_about(puzzle, setup)


def last_game(db: Connection, player: str, puzzle: Puzzle) -> GameMoments | None:
    levels = [slug for slug, each in LEVELS.items() if each.setup.learner == puzzle.setup.learner]
    for game in games.latest_on(db, player, *levels):
        if suits(puzzle, game.setup):
            rounds = games.rounds_of(db, game, last=ROUNDS_SHOWN)
            moments = moments_in(puzzle, game.setup, rounds)
            if len(moments) > 1:
                whose = "your last game" + (", replayed with the tuned ε" if puzzle.tuned else "")
                return GameMoments(moments, whose, len(moments) > game.played)
    return None


@lru_cache
def examples(puzzle: Puzzle) -> list[GameMoments]:
    played = filter(None, trial_games(replace(puzzle.setup, rounds=10), EXAMPLES))
    found = ((moments_in(puzzle, puzzle.setup, rounds), len(rounds)) for rounds in played)
    return [GameMoments(each, "an example game", len(each) > rounds) for each, rounds in found]


def instance_in(puzzle: Puzzle, line: ProofLine, played: GameMoments) -> Instance | None:
    """The moment at which to show a line.

    For one about a single round, that is an early round that changed a weight. For others it is the
    end.
    """
    claim = puzzle.claim_of(line)
    apt = [each for each in played.moments if verdict_on(claim, each)]
    if not apt:
        return None
    if line.when or parse(line.claim).symbols & OF_ONE_ROUND:
        telling = [each for each in apt if each.get("W_wrong")] or apt
        moment = telling[1] if len(telling) > 1 else telling[0]
        where = f"In round {moment['round']:.0f}" if moment["round"] else "At the start"
    else:
        moment = apt[-1]
        is_end = played.is_whole and moment is played.moments[-1]
        where = "At the end" if is_end else f"After round {moment['round']:.0f}"
    return Instance(moment, f"{where} of {played.whose}")


def instance_of(puzzle: Puzzle, line: ProofLine, own: GameMoments | None) -> Instance | None:
    """A moment to show a line at: in the student's game if it has one, or else in an example."""
    if not line.claim:
        return None
    found = (instance_in(puzzle, line, each) for each in (own, *examples(puzzle)) if each)
    return next(filter(None, found), None)


@lru_cache(maxsize=256)
def failure_of(setup: Setup, claim: Claim) -> Moment | None:
    """A moment of a trial game at which the claim is false."""
    games = trial_games(setup, TRIALS) if claim.formula else ()
    moments = (each for rounds in games for each in moments_of(setup, rounds, claim.planned))
    return next(
        (each for each in moments if each["round"] and verdict_on(claim, each) is False), None
    )
