"""Par and a best move: which games have them, and which method finds them."""

import math
from contextlib import suppress
from functools import lru_cache
from inspect import getmodule

from game.boards import BOARDS, Board, History, board_of
from game.boards.abilities import Solvable
from game.boards.prediction import MistakeBoard
from game.learners import Learner
from game.records import Move, Position, Round, Setup
from game.referee import Playthrough
from game.search import closed_forms
from game.search.plans import LIMIT, TOLERANCE, Plan, RestOfGame, Search, TooHard, Work
from game.vocabulary import Refusal

# Past these, even writing down a position or a bound is too much work.
MOST_EXPERTS, MOST_BUDGET, MOST_ROUNDS = 2**20, 10_000, 10**9


def search_for(setup: Setup) -> Search | None:
    """What finds perfect play in this game, if it has a par."""
    searches: dict[str, Search] = getattr(BOARDS[setup.board], "searches", {})
    return None if setup.peek or setup.claim else searches.get(setup.learner)


def has_par(setup: Setup) -> bool:
    return search_for(setup) is not None


def needs_search(setup: Setup) -> bool:
    """Whether one position of this game can take long to solve."""
    return getmodule(search_for(setup)) not in (None, closed_forms)


def score(setup: Setup, position: Position) -> float:
    """The mistakes or the regret so far."""
    return board_of(setup).score(position)


def par(setup: Setup) -> float | None:
    """The score of a perfect game, or None if this kind of game has no par.

    >>> par(Setup("advice", "weighted-majority", experts=8, rounds=200, budget=2))
    10
    """
    solution = solve(setup)
    return None if solution is None else solution.value


def solve(
    setup: Setup, position: Position | None = None, history: History = (), limit: int = LIMIT
) -> Plan | None:
    """Perfect play from a position or the start, with the final score as its value.

    Most boards never read `history`.
    """
    if not (search := search_for(setup)):
        return None
    board, budget = board_of(setup), setup.budget or 0
    assert isinstance(board, Solvable)
    if setup.experts < 1 or setup.rounds < 1 or budget < 0:
        raise Refusal("A game needs an expert and a round, and its budget cannot be negative.")
    if setup.experts > MOST_EXPERTS or budget > MOST_BUDGET or setup.rounds > MOST_ROUNDS:
        raise too_hard(board.learner)
    position = position or Playthrough(setup).position
    scored = board.score(position) if position.played else 0
    if position.over:
        return Plan(scored)
    memory, left = position.algorithms[setup.learner].memory, setup.rounds - position.played
    rest = RestOfGame(setup, position.totals, memory, left, board.examples(history))
    if not (plan := answer(search, rest, limit)):
        raise too_hard(board.learner, ceiling_of(board))
    return plan._replace(value=scored + plan.value)


def perfect_game(setup: Setup, seed: int = 0) -> tuple[list[Move], list[Round], list[Position]]:
    """A game that reaches par: its moves, its rounds, and its positions from start to end.

    >>> moves, _, positions = perfect_game(Setup("advice", "halving", 8, 200, budget=0), seed=1)
    >>> len(moves), positions[-1].cost
    (3, 3.0)
    """

    def best_move(game: Playthrough) -> Move | None:
        plan = solve(setup, game.position, game.rounds)
        return plan.move if plan else None

    game = Playthrough(setup, seed).play(best_move)
    return game.moves, game.rounds, game.positions


@lru_cache(maxsize=1024)
def answer(search: Search, rest: RestOfGame, limit: int) -> Plan | None:
    """Run a search, and note the steps that it took. Giving up is remembered too."""
    work = Work(limit)
    with suppress(TooHard):
        return search(rest, work)._replace(steps=limit - work.left)
    return None


def ceiling_of(board: Board) -> str:
    """What the guarantee makes of this game's score, where it says more than the rules do."""
    setup, learner = board.setup, board.learner
    with suppress(ZeroDivisionError):  # an ε so small that half of it is 0
        bound = board.bound(setup.budget or 0, setup.rounds)
        if bound is not None and bound < setup.rounds:
            if isinstance(board, MistakeBoard):
                return f"; here, at most {math.floor(bound + TOLERANCE):,} mistakes"
            if learner.is_perfect:  # the others' bounds on regret depend on OPT
                return f"; here, regret of at most {math.ceil(bound * 100) / 100:,}"
    return ""


def too_hard(learner: Learner, ceiling: str = "") -> TooHard:
    return TooHard(
        "This game is too large to solve exactly, so its par is not known. "
        f"The learner’s guarantee: {learner.guarantee}{ceiling}."
    )
