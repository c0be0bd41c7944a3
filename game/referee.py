"""The order of a round, and its scoring. Every move of every game comes through here."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from game import seats
from game.adversaries import SCRIPTS, Scene, Script
from game.adversaries.base import RECENT
from game.boards import History, board_of
from game.boards.abilities import Repeatable, WithChance
from game.claims import is_settled, moment_at
from game.learners import Chooser, Learner
from game.learners.fixed_share import FixedShare
from game.moments import moments_of
from game.records import Move, Numbers, Position, Round, Setup, Tally
from game.routines import REMEMBERED
from game.search.optimal import learner_for
from game.vocabulary import DECIMALS, Feedback, Refusal, Vector, added


class Referee:
    """Runs a game with the given rules. It keeps nothing between calls.

    `seed` drives the script alone. Draws come from the generator given to each call, so that
    undoing a round does not tell the adversary the next draw.

    >>> setup = Setup("labels", "weighted-majority", 2, 20, script="optimist-and-pessimist")
    >>> referee = Referee(setup)
    >>> chance = np.random.default_rng(0)
    >>> position = referee.begin(chance)
    >>> for label in [1, 0] * 10:
    ...     _, position = referee.play(position, Move(label=label), chance)
    >>> position.cost, position.best, position.over
    (20.0, 10.0, True)
    """

    def __init__(
        self,
        setup: Setup,
        seed: int = 0,
        script: Script | None = None,
        learner: Learner | None = None,
    ) -> None:
        self.setup, self.seed = setup, seed
        self.board = board_of(setup, learner)
        self.learner = self.board.learner
        rivals = {name: learner_for(setup, name) for name in setup.rivals}
        self.algorithms = {setup.learner: self.learner} | rivals
        self.script = script or SCRIPTS.get(setup.script or "")

    def begin(self, chance: np.random.Generator) -> Position:
        experts = self.setup.experts
        tallies = {
            name: Tally(numbers(each.start(experts))) for name, each in self.algorithms.items()
        }
        if self.setup.source and not self.script:
            raise Refusal("A game on recorded rounds needs its recording as the script.")
        self.board.check(self.algorithms.values())
        totals, switches = (0.0,) * experts, self.setup.switches
        opening = Position(totals, tallies, cheapest=(totals,) * (switches and switches + 1))
        return self._opened(opening, chance)

    def play(
        self, position: Position, move: Move, chance: np.random.Generator, history: History = ()
    ) -> tuple[Round, Position]:
        """A round in which one player moves, in the seat that the board gives them."""
        return self.play_round(position, chance, history, **{self.board.seat: move})

    def play_round(
        self,
        position: Position,
        chance: np.random.Generator,
        history: History = (),
        learner: Move | None = None,
        adversary: Move | None = None,
    ) -> tuple[Round, Position]:
        """Judge both seats' moves, score the round and open the next. A bad move raises Refusal.

        The set-up's algorithm and its script take whichever seats are left empty.
        """
        if position.over:
            raise Refusal("This game is over.")
        assert not isinstance(history, Iterator)
        dealt = position.deal
        adversary = adversary or Move(label=dealt.label, advice=dealt.advice, costs=dealt.costs)
        deal = self.board.judge(position, adversary, history)
        prices = self.board.choice_costs(deal)
        costs = tuple(prices[call] for call in deal.advice) if deal.advice else prices
        vector = np.array(costs)

        tallies, moves = {}, {}
        for name, algorithm in self.algorithms.items():
            before = position.algorithms[name]
            memory = np.array(before.memory)
            early = position.peeked if algorithm is self.learner else None
            moves[name], followed = seats.by_algorithm(
                algorithm, memory, deal.advice, chance, early
            )
            memory = algorithm.learn(memory, Feedback(vector, deal.label, followed))
            expected = before.expected + dot(moves[name].odds or (), prices)
            tallies[name] = Tally(numbers(memory), expected)

        odds, choice = seats.odds_and_choice(learner or moves[self.setup.learner], len(prices))
        latest = Round(
            **vars(replace(deal, costs=costs)),
            number=position.played + 1,
            odds=odds,
            choice=choice,
            expected=dot(odds, prices),
            paid=prices[choice],
            call_costs=prices if deal.advice else (),
        )
        after = self.board.settle(self._scored(position, latest, tallies), latest, history)
        if (claim := self.setup.claim) and not claim.scored:
            moment = moments_of(self.setup, [*history, latest], claim.planned)[-1]
            after = replace(after, quantities=moment)
        if self._has_ended(after):
            return latest, replace(after, over=True)
        return latest, self._opened(after, chance)

    def bound(self, position: Position) -> float | None:
        """The most that the guarantee lets the algorithm have paid by now."""
        return self.bound_at(position.played, position.best, position.switching)

    def bound_at(self, played: int, best: float, best_sequence: float | None) -> float | None:
        if isinstance(self.learner, FixedShare) and best_sequence is not None:
            return self.learner.bound(
                self.setup.experts, best_sequence, played, self.setup.switches
            )
        return self.board.bound(best, played)

    def _has_ended(self, position: Position) -> bool:
        claim = self.setup.claim
        if claim and is_settled(claim, moment_at(claim, position) or {}):
            return True
        return position.played >= self.setup.rounds or self.board.exhausted(position)

    def _scored(self, position: Position, latest: Round, tallies: dict[str, Tally]) -> Position:
        totals = numbers(added(np.array(position.totals), np.array(latest.costs)))
        paid = round(position.paid + latest.paid, DECIMALS)
        sure = self.setup.peek or (position.cost == position.paid and max(latest.odds) == 1)
        calls = latest.advice or range(len(totals))
        sided = tuple(expert for expert, call in enumerate(calls) if call == latest.choice)
        labels = position.labels if latest.label is None else (*position.labels, latest.label)
        board, recent = self.board, position.recent
        if isinstance(board, Repeatable) and board.has_routines:
            recent = (*recent, board.number_of(latest))[-REMEMBERED:]
        return Position(
            totals=totals,
            algorithms=tallies,
            played=latest.number,
            cost=paid if sure else position.cost + latest.expected,
            paid=paid,
            best=min(totals),
            followed=(*position.followed, sided)[-RECENT:] if self.board.seat == "learner" else (),
            labels=labels[-RECENT:],
            cheapest=extended(position.cheapest, latest.costs),
            recent=recent,
            state=position.state,
        )

    def _opened(self, position: Position, chance: np.random.Generator) -> Position:
        setup, board = self.setup, self.board
        deal, peeked = position.deal, position.peeked
        if self.script:
            scene = Scene(
                position.played + 1,
                setup.rounds,
                setup.experts,
                self.seed,
                position.followed,
                position.labels,
                position.totals,
            )
            deal = board.deal(self.script, scene)
        if (setup.peek or board.sealed) and isinstance(self.learner, Chooser):
            peeked = seats.draw(self.learner.odds(board.memory(position)), chance)
        position = replace(position, deal=deal, peeked=peeked)
        return board.opened(position, chance) if isinstance(board, WithChance) else position


class Playthrough:
    """A whole game that is kept in memory, for a script that plays many rounds at once."""

    def __init__(self, setup: Setup, seed: int = 0, learner: Learner | None = None) -> None:
        self.referee, self.chance = (
            Referee(setup, seed, learner=learner),
            np.random.default_rng(seed),
        )
        self.board, self.position = self.referee.board, self.referee.begin(self.chance)
        self.moves, self.rounds, self.positions = list[Move](), list[Round](), [self.position]

    def play(self, policy: Callable[[Self], Move | None]) -> Self:
        """Make the policy's moves, until the game is over or it has none."""
        while not self.position.over and (move := policy(self)):
            latest, self.position = self.referee.play(self.position, move, self.chance, self.rounds)
            self.moves.append(move)
            self.rounds.append(latest)
            self.positions.append(self.position)
        return self


def extended(cheapest: tuple[Numbers, ...], costs: Numbers) -> tuple[Numbers, ...]:
    """`Position.cheapest` after one more round, in which a sequence may stay or switch.

    >>> extended(((0, 2), (0, 1)), costs=(1, 0))
    ((1, 2), (1, 0))
    """
    return tuple(
        tuple(round(min(t, switched) + c, DECIMALS) for t, c in zip(totals, costs, strict=True))
        for totals, switched in zip(cheapest, (np.inf, *map(min, cheapest)), strict=False)
    )


def dot(odds: Numbers, costs: Numbers) -> float:
    return sum(share * cost for share, cost in zip(odds, costs, strict=True))


def numbers(vector: Vector) -> Numbers:
    return tuple(vector.tolist())
