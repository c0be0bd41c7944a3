"""The worst games known against a learner. They are found once, and every claim is tried on them.

Each of them is played through the referee, whose totals are the ones that are kept.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, cycle
from typing import NamedTuple

from game.boards.advice import NO_BUDGET
from game.learners import Learner, Voter
from game.records import Move, Setup
from game.referee import Playthrough
from game.search.general import GeneralSearch, greedy_attack
from game.search.optimal import learner_for
from game.search.plans import LIMIT, QUICK, TOLERANCE, TooHard, Work
from game.search.weighted import needs_general_search
from game.simulation.eligibility import require_learner
from game.simulation.stepping import is_built_in
from game.solver.snapshots import searchable
from game.solver.solutions import has_par, perfect_game, solve
from game.vocabulary import Refusal

EXPERTS, MOST_OPT = (2, 3, 4), 3  # of the games that are searched
MOST_ROUNDS = 60  # that a search may take to run out of games
STRIDE = 20  # a claim is tried after each of a game's first so many rounds, and then at this stride
# A learner that pays this much while OPT is 0 may pay for each expert in turn, and not for log n of
# them. Only a game that is both large and long shows how far that goes.
GULLIBLE = 30
# Experts, budget and rounds. Only a thorough search plays the last two.
VOTER_ATTACKS = (
    (2, 60, 125),
    (8, 15, 60),
    (32, 0, 30),
    (256, 0, 30),
    (256, 30, 170),
    (4096, 0, 40),
    (512, 400, 1000),
)
CHOOSER_ATTACKS = (
    (2, 60, 125),
    (8, 0, 40),
    (8, 8, 100),
    (32, 0, 150),
    (2, 500, 1000),
    (32, 20, 1000),
)


@dataclass(frozen=True)
class PlayedGame:
    """A game's moves, with the learner's total and OPT at the start and after each of them."""

    setup: Setup
    moves: tuple[Move, ...]
    totals: tuple[tuple[float, float], ...]
    loop: int | None = None  # the index from which its moves can be repeated for ever
    allowed: float | None = None  # by the claim that it refutes

    @property
    def cost(self) -> float:
        return self.totals[-1][0]

    @property
    def best(self) -> float:
        return self.totals[-1][1]

    def cut_to(self, rounds: int) -> "PlayedGame":
        return PlayedGame(self.setup, self.moves[:rounds], self.totals[: rounds + 1])


class Searched(NamedTuple):
    """The worst of all games with its number of experts and a limit on OPT."""

    game: PlayedGame
    budget: int
    rounds: int | None = None  # a limit on their length, if the search had to have one


class Frontier(NamedTuple):
    games: tuple[PlayedGame, ...]  # the shortest first
    searched: tuple[Searched, ...]


def rules_of(learner: Learner) -> Setup:
    """A set-up for games against this learner, in which any move is legal."""
    require_learner(learner)
    if learner.bandit:
        raise Refusal(f"{learner.title} depends on its own draws, so no one game can refute it.")
    board = "advice" if isinstance(learner, Voter) else "traffic"
    if not is_built_in(learner):
        return Setup(board, "own", 2, NO_BUDGET, budget=NO_BUDGET)
    experts = len(getattr(learner, "prior", ())) or 2
    return Setup(board, learner.name, experts, NO_BUDGET, budget=NO_BUDGET, **vars(learner))


def played(
    setup: Setup, learner: Learner, policy: Callable[[Playthrough], Move | None]
) -> PlayedGame:
    """The game that a policy plays, until it has no move or would take too much work."""
    game = Playthrough(setup, learner=searchable(learner, setup.experts))
    with suppress(TooHard):
        game.play(policy)
    totals = tuple((each.cost, each.best) for each in game.positions)
    return PlayedGame(replace(setup, budget=NO_BUDGET), tuple(game.moves), totals)


def replayed(setup: Setup, learner: Learner, moves: Iterable[Move]) -> PlayedGame:
    left = iter(moves)
    return played(setup, learner, lambda _: next(left, None))


def attack(game: Playthrough) -> Move:
    board, position = game.board, game.position
    return greedy_attack(
        board.learner, board.memory(position), position.totals, board.setup.budget or 0
    )


def by_solver(rules: Setup, learner: Learner, most: int) -> Iterator[Searched]:
    """Perfect games from a search that is made for this learner, for as long as that is quick."""
    with suppress(TooHard):
        for budget in range(most + 1):
            setup = replace(rules, budget=budget)
            par = solve(setup, limit=QUICK // 10)
            if par and par.value < setup.rounds:
                yield Searched(replayed(setup, learner, perfect_game(setup)[0]), budget)


def by_general_search(
    setup: Setup, learner: Learner, most: int, work: Work
) -> tuple[list[PlayedGame], list[Searched]]:
    """Each game that costs the learner more than any shorter one with its OPT, and the worst."""
    search = GeneralSearch(searchable(learner, setup.experts), setup.experts, work)
    longest = MOST_ROUNDS if isinstance(learner, Voter) else 10
    games, worst, rounds = [], dict[int, PlayedGame](), None
    with suppress(TooHard):
        for rounds, layer in enumerate(search.layers(most, longest)):  # noqa: B007
            for each in sorted(layer, key=lambda each: -each.cost):
                if each.loop is not None:
                    forever = chain(each.moves, cycle(each.moves[each.loop :]))
                    once = replace(replayed(setup, learner, each.moves), loop=each.loop)
                    return [once, replayed(setup, learner, forever)], []
                budgets = range(int(each.spent), most + 1)
                if beaten := [
                    k
                    for k in budgets
                    if each.cost > (worst[k].cost if k in worst else 0) + TOLERANCE
                ]:
                    games.append(replayed(setup, learner, each.moves))
                    worst |= dict.fromkeys(beaten, games[-1])
        rounds = rounds if rounds == longest else None
    return games, [Searched(worst[budget], budget, rounds) for budget in sorted(worst)]


def frontier_of(learner: Learner, thorough: bool = True) -> Frontier:
    """Search a learner's small games, and attack it in long and large ones."""
    rules = rules_of(learner)
    return remembered(rules, thorough) if is_built_in(learner) else found(rules, learner, thorough)


@lru_cache(maxsize=64)
def remembered(rules: Setup, thorough: bool) -> Frontier:
    return found(rules, learner_for(rules, rules.learner), thorough)


def found(rules: Setup, learner: Learner, thorough: bool) -> Frontier:
    is_voter, games, searched = isinstance(learner, Voter), list[PlayedGame](), list[Searched]()
    most = 0 if learner.needs_a_perfect_rule and is_built_in(learner) else MOST_OPT
    has_solver = is_voter and has_par(rules) and not needs_general_search(rules)
    for experts in [rules.experts] if rules.prior else EXPERTS + (8,) * has_solver:
        setup = replace(rules, experts=experts, rounds=NO_BUDGET if thorough else 125)
        if has_solver:
            searched += by_solver(setup, learner, most)
        elif all(each.loop is None for each in games):
            records, worst = by_general_search(setup, learner, most, Work(QUICK * (1 + thorough)))
            games, searched = games + records, searched + worst
    attacks = VOTER_ATTACKS if is_voter else CHOOSER_ATTACKS
    for experts, budget, rounds in attacks if thorough else attacks[:-2]:
        if not is_built_in(learner):  # which may well compare each two experts in each round
            experts = min(experts, math.isqrt(LIMIT // rounds))
        setup = replace(rules, experts=len(rules.prior) or experts, rounds=rounds)
        games.append(played(replace(setup, budget=budget if most else 0), learner, attack))
    if thorough and most and any(each.cost >= GULLIBLE and not each.best for each in games):
        setup = replace(rules, experts=len(rules.prior) or 128, budget=30, rounds=1000)
        games.append(played(setup, learner, attack))

    games += [each.game for each in searched]
    moments = {}
    for game in sorted(games, key=lambda game: game.loop is not None):
        last = len(game.moves)
        for rounds in {*range(1, min(last, STRIDE)), *range(STRIDE, last, STRIDE), last} - {0}:
            part = game if rounds == last else game.cut_to(rounds)
            moments[rounds, game.setup.experts, game.totals[rounds]] = part
    if not moments:
        raise Refusal(f"{learner.title} keeps too much in itself to be copied for a search.")
    return Frontier(tuple(moments[key] for key in sorted(moments)), tuple(searched))
